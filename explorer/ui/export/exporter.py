"""Exports from the window: asks what to write and where, then writes it in the background."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QProgressDialog, QWidget

from explorer.errors import ExplorerError
from explorer.models.fit import Fit, Progress
from explorer.render.export.formats import TEXTS, TextFormat
from explorer.render.export.job import Encoding, Job, saving
from explorer.render.export.offscreen import Offscreen, Snapshot, fitted, with_fit
from explorer.render.export.options import Size
from explorer.render.export.picture import PICTURES, PictureFormat
from explorer.scene.scene import Scene
from explorer.ui.export.dialog import Choices, ExportDialog
from explorer.ui.export.export_runner import ExportRunner
from explorer.ui.export.finished import surely_finished
from explorer.ui.files.destination import Destination, PendingFile
from explorer.ui.files.importing import DIALOG_DELAY_MS
from explorer.ui.widgets import plain_label

Encoder: TypeAlias = Callable[[Offscreen], Encoding]

# A copied picture is this many times the size of its page, so that it is sharp on a slide.
COPY_SCALE = 2


class Exporter(QObject):
    """Its dialogs are children of `parent`. Call `stop` before the parent closes."""

    done = Signal(str)
    failed = Signal(str)
    settings_chosen = Signal(object)  # changes to the scene, made in the picture dialog

    def __init__(
        self,
        parent: QWidget | None = None,
        data_files: Callable[[], Iterable[Path]] = tuple,
        work_folder: Callable[[], Path] = Path.cwd,
    ) -> None:
        super().__init__(parent)
        self._window, self._work_folder = parent, work_folder
        self._last_folder: Path | None = None
        self._previewing: ExportRunner | None = None
        self._choices: Choices | None = None
        self._picture_dialog: ExportDialog | None = None
        self._destination = Destination(parent, data_files)
        self._destination.refused.connect(self.failed)
        self.requests: list[ExportRequest] = []
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop)

    def export_picture(self, snapshots: Sequence[Snapshot]) -> None:
        """Open the export dialog on these plots, with the first one selected."""
        self._previewing = self._previewing or ExportRunner(self)
        self._dismiss()
        self._picture_dialog = dialog = ExportDialog(snapshots, self._previewing, self._window)
        if self._choices:
            dialog.choose(self._choices)
        dialog.accepted.connect(self._take_picture)
        dialog.rejected.connect(self._dismiss)
        dialog.open()

    def export_text(self, suffix: str, scene: Scene, fit: Fit | None = None) -> None:
        """Ask for a path and export. If `fit` is given, it must be the fit of this scene."""
        kind = TEXTS[suffix]
        try:
            kind.check(scene)
        except ExplorerError as error:
            self.failed.emit(str(error))
        else:
            name = _file_name(scene, scene.model.name)
            self._ask_where(kind.title, name, suffix, lambda _: _text(kind, scene, fit))

    def copy(self, snapshot: Snapshot) -> None:
        self._start(partial(_copy, snapshot), "Copied the picture.")

    @property
    def dialog(self) -> QDialog | None:
        """The dialog that is waiting for the user, if there is one."""
        return self._picture_dialog or self._destination.dialog

    @property
    def writing(self) -> bool:
        return any(request.runner.busy for request in self.requests)

    @property
    def idle(self) -> bool:
        return not (self.writing or (self._previewing and self._previewing.busy))

    def stop(self) -> None:
        """Cancel all exports. No file is left half written."""
        self._dismiss()
        for request in self.requests:
            request.cancel()
            request.runner.stop()
            request.deleteLater()
        if self._previewing:
            self._previewing.stop()
            self._previewing.deleteLater()
        self._previewing, self.requests = None, []

    def _dismiss(self) -> None:
        self._destination.dismiss()
        if dialog := self._picture_dialog:
            self._picture_dialog = None
            dialog.hide()
            dialog.deleteLater()

    def _take_picture(self) -> None:
        dialog = self._picture_dialog
        assert dialog
        (snapshot, size), suffix = dialog.picture(), dialog.suffix
        self._choices = dialog.choices
        self.settings_chosen.emit(dialog.changes)
        kind, name = PICTURES[suffix], _file_name(snapshot.frame.scene, snapshot.plot.name)
        self._ask_where(kind.title, name, suffix, partial(_picture, kind, snapshot, size))

    def _ask_where(self, title: str, name: str, suffix: str, encoder: Encoder) -> None:
        self._dismiss()
        folder = self._last_folder or self._work_folder()
        pending = PendingFile(title, suffix, partial(self._write, encoder))
        self._destination.ask(pending, folder / (name + suffix))

    def _write(self, encoder: Encoder, path: Path) -> None:
        self._last_folder = path.parent
        self._start(lambda offscreen: saving(encoder(offscreen), path), f"Saved {path}")

    def _start(self, job: Callable[[Offscreen], Job], success: str) -> None:
        request = next((each for each in self.requests if not each.runner.busy), None)
        if request is None:
            self.requests.append(request := ExportRequest(self, self._window))
        request.start(job(request.runner.offscreen), success)


class ExportRequest(QObject):
    """An export under way, with the dialog that shows its progress if it takes long."""

    def __init__(self, exporter: Exporter, window: QWidget | None) -> None:
        super().__init__(exporter)
        self._exporter, self._success = exporter, ""
        self.runner = ExportRunner(self)
        self.runner.advanced.connect(self._advance)
        self.runner.ended.connect(self._end)
        self.progress = QProgressDialog(window)
        self.progress.setWindowTitle("Exporting")
        self.progress.setLabel(plain_label())
        self.progress.setMinimumWidth(340)
        self.progress.setAutoReset(False)
        # We show the dialog from our own timer. Qt's needs a progress value, which a fit lacks.
        self.progress.setMinimumDuration(2**31 - 1)
        self.progress.reset()
        self.progress.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.progress.canceled.connect(self.cancel)
        self.destroyed.connect(self.progress.deleteLater)
        self._delay = QTimer(self, singleShot=True, interval=DIALOG_DELAY_MS)
        self._delay.timeout.connect(self.progress.show)

    def start(self, job: Job, success: str) -> None:
        self._success = success
        self._advance(Progress("Drawing"))
        self._delay.start()
        self.runner.start(job)

    def cancel(self) -> None:
        self.runner.cancel()
        self._delay.stop()
        self.progress.hide()

    def _advance(self, progress: Progress) -> None:
        self.progress.setLabelText(f"{progress.message}…")
        self.progress.setMaximum(0 if progress.share is None else 100)
        self.progress.setValue(int(100 * (progress.share or 0)))

    def _end(self, error: Exception | None) -> None:
        self.cancel()
        if error is None:
            self._exporter.done.emit(self._success)
        elif isinstance(error, ExplorerError):
            self._exporter.failed.emit(str(error))
        else:
            raise error


def _picture(kind: PictureFormat, snapshot: Snapshot, size: Size, offscreen: Offscreen) -> Encoding:
    if (kind.moves or snapshot.sweep) and isinstance(snapshot.frame.result, Fit):
        # The run on the screen may have been warm-started, and an animation shows the whole run.
        snapshot = snapshot.unfitted()
    snapshot = yield from with_fit(snapshot)
    yield from kind.encode(offscreen, snapshot, size)


def _text(kind: TextFormat, scene: Scene, fit: Fit | None) -> Encoding:
    if fit is None or kind.from_start or not surely_finished(fit):
        fit = yield from fitted(scene, watched=False)
    yield from kind.encode(scene, fit)


def _copy(snapshot: Snapshot, offscreen: Offscreen) -> Job:
    snapshot = yield from with_fit(snapshot)
    page = snapshot.page.toSize() * COPY_SCALE
    yield from offscreen.set_up(snapshot, COPY_SCALE)
    image = offscreen.image((page.width(), page.height()))
    yield lambda: QGuiApplication.clipboard().setImage(image)


def _file_name(scene: Scene, what: str) -> str:
    """A name that every file system and Octave accept, and that differs from the data file's."""
    return "_".join(
        [*re.findall(r"\w+", Path(scene.table.name).stem.lower()[:60]), what.replace("-", "_")]
    )
