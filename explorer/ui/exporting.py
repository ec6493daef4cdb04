"""Exports from the window: asks what and where, then works behind it and shows the progress."""

import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QCoreApplication, QObject, QStandardPaths, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QFileDialog, QProgressDialog, QWidget

from explorer.errors import ExplorerError
from explorer.models.fit import Fit, Progress
from explorer.models.fitting import pose, solve
from explorer.numerics.run import Status
from explorer.render.easel import Easel, Shot, Size
from explorer.render.export import TEXTS, TextFormat
from explorer.render.job import Encoding, Job, saving
from explorer.render.picture import PICTURES, PictureFormat
from explorer.scene.scene import Scene
from explorer.ui.errand import Errand
from explorer.ui.export_dialog import ExportDialog
from explorer.ui.importing import DIALOG_DELAY_MS
from explorer.ui.widgets import plain_label

__all__ = ["Exporter", "Shot"]

Encoder: TypeAlias = Callable[[Easel], Encoding]

# Of a copied picture to its page: sharp when pasted into a slide.
COPY_SCALE = 2


class Exporter(QObject):
    """Its dialogs belong to its parent. Call `stop` before that closes."""

    done = Signal(str)
    failed = Signal(str)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._window = parent
        self._folder = Path(
            QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        )
        self._previewing: Errand | None = None
        self._choices: tuple[int, ...] = ()
        self._asked: tuple[str, Encoder] | None = None
        self.dialog: QDialog | None = None  # the one that waits for an answer
        self.tasks: list[Task] = []
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop)

    def export_picture(self, shots: Sequence[Shot]) -> None:
        """The first is offered first."""
        self._previewing = self._previewing or Errand(self)
        dialog = ExportDialog(shots, self._previewing, self._window)
        dialog.choose(self._choices)
        self._ask(dialog, self._take_picture)

    def export_text(self, suffix: str, scene: Scene, fit: Fit | None = None) -> None:
        """`fit` saves fitting the scene again, so it must be of this very scene."""
        kind = TEXTS[suffix]
        try:
            kind.check(scene)
        except ExplorerError as error:
            self.failed.emit(str(error))
        else:
            name = _file_name(scene, scene.model.name)
            self._ask_where(kind.title, name, suffix, lambda _: _text(kind, scene, fit))

    def copy(self, shot: Shot) -> None:
        self._start(partial(_copy, shot), "Copied the picture.")

    @property
    def idle(self) -> bool:
        errands = self._previewing, *(task.errand for task in self.tasks)
        return not any(errand and errand.busy for errand in errands)

    def stop(self) -> None:
        """Drop whatever is being exported. No file is left half written."""
        self._dismiss()
        for task in self.tasks:
            task.cancel()
            task.errand.stop()
            task.deleteLater()
        if self._previewing:
            self._previewing.stop()
            self._previewing.deleteLater()
        self._previewing, self.tasks = None, []

    def _ask(self, dialog: QDialog, answered: Callable[[], None]) -> None:
        self._dismiss()
        self.dialog = dialog
        dialog.accepted.connect(answered)
        dialog.rejected.connect(self._dismiss)
        dialog.open()

    def _dismiss(self) -> None:
        if dialog := self.dialog:
            self.dialog = self._asked = None
            dialog.hide()
            dialog.deleteLater()

    def _take_picture(self) -> None:
        assert isinstance(self.dialog, ExportDialog)
        shot, suffix, size = self.dialog.shot, self.dialog.suffix, self.dialog.pixels
        self._choices = self.dialog.choices
        kind, name = PICTURES[suffix], _file_name(shot.frame.scene, shot.plot.name)
        self._ask_where(kind.title, name, suffix, partial(_picture, kind, shot, size))

    def _ask_where(self, title: str, name: str, suffix: str, encoder: Encoder) -> None:
        folder = self._folder if self._folder.is_dir() else Path.home()
        dialog = QFileDialog(self._window, f"Save the {title}", str(folder), f"*{suffix}")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(name + suffix)
        self._ask(dialog, self._take_path)
        self._asked = suffix, encoder

    def _take_path(self) -> None:
        assert isinstance(self.dialog, QFileDialog) and self._asked
        path, (suffix, encoder) = Path(self.dialog.selectedFiles()[0]), self._asked
        self._folder = path.parent
        self._dismiss()
        if path.suffix.lower() != suffix:  # as in "sigma 0.5"
            name, path = path.name, path.with_name(path.name + suffix)
            if path.exists():  # nobody has agreed to replace this one
                return self._ask_where("file", name, suffix, encoder)
        return self._start(lambda easel: saving(encoder(easel), path), f"Saved {path}")

    def _start(self, job: Callable[[Easel], Job], success: str) -> None:
        task = next((each for each in self.tasks if not each.errand.busy), None)
        if task is None:
            self.tasks.append(task := Task(self, self._window))
        task.start(job(task.errand.easel), success)


class Task(QObject):
    """An export under way, with the dialog that shows its progress if it takes long."""

    def __init__(self, exporter: Exporter, window: QWidget | None) -> None:
        super().__init__(exporter)
        self._exporter, self._success = exporter, ""
        self.errand = Errand(self)
        self.errand.advanced.connect(self._advance)
        self.errand.ended.connect(self._end)
        self.progress = QProgressDialog(window)
        self.progress.setWindowTitle("Exporting")
        self.progress.setLabel(plain_label())
        self.progress.setMinimumWidth(340)
        self.progress.setAutoReset(False)
        # Its own timing needs a value, which a fit or a study does not have.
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
        self.errand.start(job)

    def cancel(self) -> None:
        self.errand.cancel()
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


def _picture(kind: PictureFormat, shot: Shot, size: Size, easel: Easel) -> Encoding:
    if kind.moves and isinstance(shot.frame.result, Fit):
        # The run on the screen may be only the way from the answer before the last edit.
        fit = yield from _fitted(shot.frame.scene, watched=True)
        shot = replace(shot, frame=replace(shot.frame, result=fit, at=-1))
    yield from kind.encode(easel, shot, size)


def _text(kind: TextFormat, scene: Scene, fit: Fit | None) -> Encoding:
    if fit is None or kind.from_start or fit.outcome.status is Status.RUNNING:
        fit = yield from _fitted(scene, watched=False)
    yield from kind.encode(scene, fit)


def _fitted(scene: Scene, watched: bool) -> Generator[Progress, None, Fit]:
    for news in solve(replace(pose(scene.table, scene.fit_settings), watched=watched)):
        yield news if isinstance(news, Progress) else Progress("Fitting")
    assert isinstance(news, Fit)
    return news


def _copy(shot: Shot, easel: Easel) -> Job:
    page = shot.page.toSize() * COPY_SCALE
    yield from easel.set_up(shot, COPY_SCALE)
    image = easel.image((page.width(), page.height()))
    yield lambda: QGuiApplication.clipboard().setImage(image)


def _file_name(scene: Scene, what: str) -> str:
    """One that suits every disk and Octave, and is never that of the data's own file."""
    return "_".join(
        [*re.findall(r"\w+", Path(scene.table.name).stem.lower()[:60]), what.replace("-", "_")]
    )
