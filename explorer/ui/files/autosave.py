"""Unsaved work, kept on disk so that it outlives a quit, a crash or a kill."""

import re
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from explorer.errors import DataError
from explorer.scene.formats import scene_file
from explorer.scene.formats.overwriting import stamp_of
from explorer.scene.scene import Scene
from explorer.ui.document import Document, Origin
from explorer.ui.engine.worker import Report, Worker

DELAY_MS = 250
VALUES_PER_MS = 300  # a large table is written less often, in proportion
MOST_HELD = 50  # each holds a file open, and its scene in memory
SHELVED = ".shelved"


@dataclass
class Draft:
    """Of one piece of work. Its lock is held for as long as this copy of the app runs."""

    stem: Path
    lock: QLockFile | None
    scene: Scene
    path: Path | None = None  # where it belongs now; None once it is saved or undone
    on_disk: tuple[Path | None, Scene | None] = None, None

    @property
    def paths(self) -> list[Path]:
        """While it is being worked on, and once the user has gone on to something else."""
        return [self.stem.with_suffix(ending + scene_file.SUFFIX) for ending in ("", SHELVED)]

    @property
    def up_to_date(self) -> bool:
        if self.path is None:
            return self.on_disk == (None, None)
        return self.on_disk == (self.path, self.scene) and stamp_of(self.path) is not None


class Autosave(QObject):
    failed = Signal(str)

    def __init__(self, document: Document, folder: Path) -> None:
        super().__init__(document)
        self._document, self._folder = document, folder
        self._drafts: dict[Origin, Draft] = {}
        self._complained = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        self._worker = Worker(self)
        self._worker.reported.connect(self._receive)
        document.changed.connect(self._follow)
        document.relabelled.connect(self._follow)

    @property
    def idle(self) -> bool:
        return self._worker.idle and not self._timer.isActive()

    def left_behind(self) -> list[Path]:
        """The drafts of copies that no longer run, the newest first, but shelved ones last."""
        found = []
        for path in self._folder.glob(f"*{scene_file.SUFFIX}"):
            if lock := _locked(_stem(path)):
                with suppress(OSError):
                    found.append((not is_shelved(path), path.stat().st_mtime, path))
                lock.unlock()
        return [path for *_, path in sorted(found, reverse=True)]

    def take_over(self, path: Path, scene: Scene) -> bool:
        """Go on with a draft that was left behind, unless another copy has just done so."""
        if lock := _locked(_stem(path)):
            origin = Origin(None, None)
            self._drafts[origin] = Draft(_stem(path), lock, scene, path, (path, scene))
            self._document.open(scene, "bring back unsaved work", origin)
        return lock is not None

    def flush(self) -> list[Origin]:
        """Write the drafts now, and return the work of which none could be written."""
        self._timer.stop()
        self._complained = True  # it is for the caller to tell the user
        self._write()
        self._worker.finish()
        return [each for each, draft in self._drafts.items() if draft.path and not draft.up_to_date]

    def stop(self) -> None:
        self.flush()
        self._worker.stop()
        for draft in self._drafts.values():
            if draft.lock:
                draft.lock.unlock()

    def _follow(self) -> None:
        origin, scene = self._document.origin, self._document.scene
        if origin in self._drafts:
            self._drafts[origin].scene = scene
        elif self._document.modified:
            title = scene.lesson.title if scene.lesson else scene.table.name
            stem = self._folder / "-".join([uuid.uuid4().hex, *re.findall(r"\w+", title[:40])])
            self._drafts[origin] = Draft(stem, _locked(stem), scene)
        if self._drafts and not self._timer.isActive():
            values = len(scene.table) * len(scene.table.columns)
            self._timer.start(DELAY_MS + values // VALUES_PER_MS)

    def _write(self) -> None:
        for origin, draft in self._drafts.items():
            present = origin is self._document.origin
            wanted = origin.differs(draft.scene) and (present or _is_work(origin, draft.scene))
            draft.path = draft.paths[0 if present else 1] if wanted else None
        self._worker.call(partial(_bring_up_to_date, [*self._drafts.values()]))
        if len(self._drafts) > MOST_HELD:
            self._worker.finish()
            oldest = next(each for each in self._drafts if each is not self._document.origin)
            if self._drafts[oldest].up_to_date:
                del self._drafts[oldest]  # and with it, its lock

    def _receive(self, report: Report) -> None:
        if report.error and not self._complained:
            self._complained = True
            self.failed.emit(f"Unsaved work cannot be kept safe. Save it yourself. {report.error}")


def is_shelved(path: Path) -> bool:
    return SHELVED in path.suffixes


def subject_of(path: Path) -> str:
    return " ".join(_stem(path).name.split("-")[1:])


def _is_work(origin: Origin, scene: Scene) -> bool:
    """Sliders moved on a built-in scene are not worth keeping once it has been left."""
    saved = origin.saved
    if origin.path or origin.data_file or not saved:
        return True
    return (saved.table, saved.pins, saved.lesson) != (scene.table, scene.pins, scene.lesson)


def _bring_up_to_date(drafts: Sequence[Draft]) -> None:
    """One that cannot be written does not hold up the others."""
    errors = []
    for draft in drafts:
        try:
            if not draft.up_to_date:
                _store(draft)
        except (DataError, OSError) as error:
            errors.append(error)
    if errors:
        raise errors[0]


def _store(draft: Draft) -> None:
    path, scene = draft.path, draft.scene
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        scene_file.save(scene, path)
    for other in set(draft.paths) - {path}:
        other.unlink(missing_ok=True)
    draft.on_disk = path, scene if path else None


def _stem(path: Path) -> Path:
    return path.with_name(path.name.partition(".")[0])


def _locked(stem: Path) -> QLockFile | None:
    """None if a running copy holds it. On a full disk, the lock is returned without its file."""
    with suppress(OSError):  # saving will say so
        stem.parent.mkdir(parents=True, exist_ok=True)
    lock = QLockFile(str(stem.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old
    # Qt cannot judge a lock file that is empty or names another computer. Removing it is safe:
    # the operating system refuses that for as long as its owner runs.
    if lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0)):
        return lock
    return None if lock.error() == QLockFile.LockError.LockFailedError else lock
