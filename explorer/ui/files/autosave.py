"""Writes unsaved work to draft files, so that it survives quitting or a crash.

Each piece of work has its own draft. A draft is "shelved" once the user has opened something else:
it is then listed under File > Recent, but is not reopened at the next start.
"""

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
VALUES_PER_MS = 300  # the delay grows by 1 ms for each so many values in the table
MOST_DRAFTS = 50  # the most to keep track of: each holds a lock file open and a scene in memory
SHELVED = ".shelved"


@dataclass
class Draft:
    """The draft of one piece of work. Its lock is held until this instance of the app exits."""

    stem: Path
    lock: QLockFile | None
    scene: Scene
    path: Path | None = None  # where it should be written; None once the work is saved or undone
    on_disk: tuple[Path | None, Scene | None] = None, None

    @property
    def paths(self) -> list[Path]:
        """The draft's path while it is the current work, and its path once it is shelved."""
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
        # A replaced scene's draft needs its own key in `_drafts`: one for each origin and step.
        self._shelves: dict[tuple[Origin, int], Origin] = {}
        self._failure_reported = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        self._worker = Worker(self)
        self._worker.reported.connect(self._receive)
        document.changed.connect(self._follow)
        document.relabelled.connect(self._follow)
        document.shelving.connect(self._shelve)

    @property
    def idle(self) -> bool:
        return self._worker.idle and not self._timer.isActive()

    def left_behind(self) -> list[Path]:
        """The drafts of instances that have exited: newest first, but with shelved ones last."""
        found = []
        for path in self._folder.glob(f"*{scene_file.SUFFIX}"):
            if lock := _locked(_stem(path)):
                with suppress(OSError):
                    found.append((not is_shelved(path), path.stat().st_mtime, path))
                lock.unlock()
        return [path for *_, path in sorted(found, reverse=True)]

    def take_over(self, path: Path, scene: Scene) -> bool:
        """Reopen a draft that was left behind. Returns False if another instance has claimed it."""
        if lock := _locked(_stem(path)):
            origin = Origin(None, None)
            self._drafts[origin] = Draft(_stem(path), lock, scene, path, (path, scene))
            self._document.open(scene, "bring back unsaved work", origin)
        return lock is not None

    def flush(self) -> list[Origin]:
        """Write the drafts now. Returns the origins of those that could not be written."""
        self._timer.stop()
        self._failure_reported = True  # the caller tells the user of any failure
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
            self._drafts[origin] = self._new_draft(scene)
        # Writing would delay a drag's frames, so it waits for the change that ends the gesture.
        if self._drafts and not (self._timer.isActive() or self._document.in_gesture):
            values = len(scene.table) * len(scene.table.columns)
            self._timer.start(DELAY_MS + values // VALUES_PER_MS)

    def _shelve(self, scene: Scene) -> None:
        """Keep a draft of a scene that is about to be replaced, as when a lesson changes step."""
        shelf = self._shelves.setdefault((self._document.origin, scene.work.at), Origin(None, None))
        if shelf not in self._drafts:
            self._drafts[shelf] = self._new_draft(scene)
        self._drafts[shelf].scene = scene

    def _new_draft(self, scene: Scene) -> Draft:
        title = scene.lesson.title if scene.lesson else scene.table.name
        stem = self._folder / "-".join([uuid.uuid4().hex, *re.findall(r"\w+", title[:40])])
        return Draft(stem, _locked(stem), scene)

    def _write(self) -> None:
        for origin, draft in self._drafts.items():
            current = origin is self._document.origin
            wanted = origin.differs(draft.scene) and (
                current or _worth_keeping(origin, draft.scene)
            )
            draft.path = draft.paths[0 if current else 1] if wanted else None
        self._worker.call(partial(_bring_up_to_date, [*self._drafts.values()]))
        if len(self._drafts) > MOST_DRAFTS:
            self._worker.finish()
            oldest = next(each for each in self._drafts if each is not self._document.origin)
            if self._drafts[oldest].up_to_date:
                del self._drafts[oldest]  # this also releases its lock

    def _receive(self, report: Report) -> None:
        if report.error and not self._failure_reported:
            self._failure_reported = True
            self.failed.emit(f"Unsaved work cannot be kept safe. Save it yourself. {report.error}")


def is_shelved(path: Path) -> bool:
    return SHELVED in path.suffixes


def subject_of(path: Path) -> str:
    """The words of the lesson's title or the table's name that are in a draft's file name."""
    return " ".join(_stem(path).name.split("-")[1:])


def _worth_keeping(origin: Origin, scene: Scene) -> bool:
    """Whether to shelve this work. Changes of settings alone on built-in data are not kept."""
    saved = origin.saved
    if origin.path or origin.data_file or not saved:
        return True
    return (saved.table, saved.pins, saved.lesson) != (scene.table, scene.pins, scene.lesson)


def _bring_up_to_date(drafts: Sequence[Draft]) -> None:
    """Store each draft that has changed. If some fail, store the rest and raise the first error."""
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
    """Lock a draft, or return None if a running instance holds its lock.

    If the lock file cannot be created, as on a full disk, the lock is still returned.
    """
    with suppress(OSError):  # writing the draft will report the error
        stem.parent.mkdir(parents=True, exist_ok=True)
    lock = QLockFile(str(stem.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old
    # Qt cannot tell whether a lock file is stale if it is empty or names another computer. Trying
    # to remove it is safe, because that fails for as long as its owner is running.
    if lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0)):
        return lock
    return None if lock.error() == QLockFile.LockError.LockFailedError else lock
