"""The teacher's tools, and which of them is in use."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMainWindow

from explorer.ui.document import Document
from explorer.ui.engine.redraw_scheduler import RedrawScheduler
from explorer.ui.engine.solver import Solver
from explorer.ui.engine.worker import Worker
from explorer.ui.files.files import Files
from explorer.ui.style import Style
from explorer.ui.teaching.editor import StepEditor
from explorer.ui.teaching.homework import Homework
from explorer.ui.teaching.presenter import Presenter

SHOWING_MS = 50  # long enough for the editor to be laid out and painted


class Teaching(QObject):
    changed = Signal()  # `editing` or `presenting` has
    editor_shown = Signal()

    def __init__(
        self,
        window: QMainWindow,
        document: Document,
        solver: Solver,
        scheduler: RedrawScheduler,
        files: Files,
        style: Style,
    ) -> None:
        super().__init__(window)
        self._document = document
        self._wants_editor = False
        self._origin = document.origin
        self.editor = StepEditor(document, solver, scheduler, style)
        self.presenter = Presenter(window, document, style)
        self.homework = Homework(window, document, files)
        self._adding = QTimer(self, singleShot=True, interval=1)
        self._adding.timeout.connect(self.open_editor)
        self._adding.timeout.connect(self.editor.add_step)
        self._showing = QTimer(self, singleShot=True, interval=SHOWING_MS)
        self._showing.timeout.connect(self.editor_shown)
        self.editor.said.connect(files.said)
        self.homework.said.connect(files.said)
        self.homework.failed.connect(files.failed)
        self.editor.present.clicked.connect(self.presenter.begin)
        self.editor.hand_out.clicked.connect(self.homework.save_handout)
        self.editor.done.clicked.connect(self.close_editor)
        self.presenter.changed.connect(self._announce)
        document.changed.connect(self._follow)

    @property
    def editing(self) -> bool:
        """Whether the editor is open. The whole app is then on offer, whatever the step allows."""
        scene, origin = self._document.scene, self._document.origin
        same_work = origin is self._origin and scene.lesson is not None
        return self._wants_editor and same_work and not self.presenting

    @property
    def presenting(self) -> bool:
        return self.presenter.presenting

    @property
    def idle(self) -> bool:
        waiting = self._adding.isActive() or self._showing.isActive()
        return all(worker.idle for worker in self._workers()) and not waiting

    def open_editor(self) -> None:
        self.presenter.end()
        self._wants_editor, self._origin = True, self._document.origin
        self._announce()
        self.editor.steps.setFocus()
        self._showing.start()

    def close_editor(self) -> None:
        self._wants_editor = False
        self._announce()

    def add_step(self) -> None:
        """Making the editor and showing it each take a frame or two, so events run in between."""
        self._adding.start()

    def stop(self) -> None:
        self._adding.stop()
        self._showing.stop()
        self.presenter.end()
        self.homework.saver.finish()  # so that a handout is saved whole
        for worker in self._workers():
            worker.stop()

    def _workers(self) -> list[Worker]:
        return [*self.editor.workers, *self.homework.workers, self.presenter.caption.worker]

    def _follow(self) -> None:
        if self.editing != self._document.authoring:
            self._announce()

    def _announce(self) -> None:
        self._document.set_authoring(self.editing)
        self.changed.emit()
