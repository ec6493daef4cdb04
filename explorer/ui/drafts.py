"""Unsaved work, kept on disk so that it outlives a quit, a crash or a kill."""

import uuid
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from explorer.scene import file
from explorer.scene.scene import Scene
from explorer.ui.document import Document, Origin
from explorer.ui.worker import Report, Worker

DELAY_MS = 250
VALUES_PER_MS = 300  # a large table is written less often, in proportion


class Drafts(QObject):
    """Each running copy has a draft of its own, and holds a lock on it while it lives."""

    failed = Signal(str)

    def __init__(self, document: Document, folder: Path) -> None:
        super().__init__(document)
        self._document, self._folder = document, folder
        self._path = folder / f"{uuid.uuid4().hex}{file.SUFFIX}"
        self._lock: QLockFile | None = None
        self._written: tuple[Origin, Scene] | None = None
        self._complained = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        self._worker = Worker(self)
        self._worker.reported.connect(self._receive)
        document.changed.connect(self._schedule)
        document.relabelled.connect(self._schedule)

    @property
    def idle(self) -> bool:
        return self._worker.idle and not self._timer.isActive()

    def left_behind(self) -> list[Path]:
        """The drafts of copies that no longer run, the newest first."""
        found = []
        for path in self._folder.glob(f"*{file.SUFFIX}"):
            if lock := _locked(path):
                found += [(path.stat().st_mtime, path)] if path.exists() else []
                lock.unlock()
        return [path for _, path in sorted(found, reverse=True)]

    def take_over(self, path: Path, scene: Scene) -> bool:
        """Go on with a draft that was left behind, and leave the present one behind in its turn."""
        lock = _locked(path)
        if lock:
            self.close()
            self._document.open(scene, "bring back unsaved work", saved=False)
            self._path, self._lock, self._written = path, lock, (self._document.origin, scene)
        return lock is not None

    def close(self) -> None:
        """Bring the draft up to date, and let go of it."""
        self._timer.stop()
        self._write()
        self._worker.finish()
        if self._lock:
            self._lock.unlock()
            self._lock = None

    def stop(self) -> None:
        self.close()
        self._worker.stop()

    def _schedule(self) -> None:
        table = self._document.scene.table
        if not self._timer.isActive():
            self._timer.start(DELAY_MS + len(table) * len(table.columns) // VALUES_PER_MS)

    def _write(self) -> None:
        document = self._document
        if document.modified and self._written != (document.origin, document.scene):
            self._lock = self._lock or _locked(self._path)
            self._written = document.origin, document.scene
            self._worker.call(partial(file.save, document.scene, self._path))
        elif not document.modified and self._written and self._written[0] is document.origin:
            # Saved or undone. Merely opening something else leaves the draft where it is.
            self._written = None
            self._worker.call(partial(self._path.unlink, missing_ok=True))

    def _receive(self, report: Report) -> None:
        if report.error and not self._complained:
            self._complained = True
            self.failed.emit(
                f"Unsaved work cannot be kept safe, so save it yourself. {report.error}"
            )


def _locked(path: Path) -> QLockFile | None:
    """None if a running copy holds it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old
    return lock if lock.tryLock(0) else None
