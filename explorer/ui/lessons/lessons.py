"""The side panel of lessons: the gallery, or the page of the scene's own lesson."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from PySide6.QtCore import QSettings, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QStackedLayout, QWidget

from explorer.plots.catalogue import checked
from explorer.scene.lessons.course import lesson_names, load_lesson
from explorer.scene.scene import Lesson, Scene
from explorer.ui.document import Document, Origin
from explorer.ui.engine.solver import Solver
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.lessons.dialog import LessonDialog
from explorer.ui.lessons.gallery import Gallery
from explorer.ui.lessons.page import Page
from explorer.ui.lessons.progress import Record
from explorer.ui.style import Style


class Lessons(QWidget):
    opening = Signal(Scene, str)  # a lesson's scene, and the edit's name for Undo
    turned = Signal()  # `browsing` has changed
    left = Signal()  # the user has ended the lesson, and has no more use for the panel

    def __init__(self, document: Document, solver: Solver, style: Style, memory: QSettings) -> None:
        super().__init__()
        self._document, self._solver, self._style = document, solver, style
        self.course: Sequence[Scene] = ()  # read when the panel is first shown
        self.dialog: LessonDialog | None = None
        self._followed: tuple[Origin, Lesson | None] | None = None
        self._starts: WeakKeyDictionary[Origin, dict[Lesson, Scene]] = WeakKeyDictionary()
        self._written: Lesson | None = None
        self._begun: Lesson | None = None  # what the dialog was opened on
        self._reader = Worker(self)
        self.record = Record(document, solver, memory)
        self.gallery, self.page = Gallery(self.record, style), Page(self.record, style)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.gallery)
        self._stack.addWidget(self.page)
        self._reader.reported.connect(self._receive)
        self.gallery.chosen.connect(self._choose)
        self.page.back.clicked.connect(self._browse)
        self.page.again.clicked.connect(self._start_again)
        self.page.next.clicked.connect(self._go_on)
        self.page.leave.clicked.connect(self._leave)
        document.changed.connect(self._follow)
        document.relabelled.connect(self._follow)
        self._follow()

    @property
    def browsing(self) -> bool:
        """The gallery is on show, and wants the whole column."""
        return self._stack.currentWidget() is self.gallery

    @property
    def idle(self) -> bool:
        return all(worker.idle for worker in self._workers()) and not self.gallery.runner.busy

    def write_own(self) -> None:
        """Make the present scene a lesson, or edit its lesson."""
        scene, fit = self._document.scene, None if self._solver.busy else self._solver.fit
        if self.dialog:
            cancelled = self.dialog.result() == self.dialog.DialogCode.Rejected
            if cancelled and self._begun == scene.lesson:
                scene = replace(scene, lesson=self.dialog.lesson)  # Esc loses no writing
            self.dialog.deleteLater()
        self._begun = self._document.scene.lesson
        self.dialog = LessonDialog(self.window(), scene, fit, self._style)
        self.dialog.accepted.connect(self._adopt)
        self.dialog.open()

    def stop(self) -> None:
        self.gallery.runner.stop()
        for worker in self._workers():
            worker.stop()

    def showEvent(self, _: QShowEvent) -> None:
        if not self.course and self._reader.idle:
            self._reader.call(lambda: [checked(load_lesson(name)) for name in lesson_names()])

    def _workers(self) -> list[Worker]:
        of_dialog = self.dialog.workers if self.dialog else ()
        return [self._reader, self.record.worker, self.page.worker, *of_dialog]

    def _receive(self, report: Report) -> None:
        if report.error:
            raise report.error
        if report.finished:
            self.course = report.value
            self.gallery.show_course(self.course)
            self._show_page()

    def _place(self) -> int | None:
        """Of the scene's lesson in the course."""
        lessons, lesson = [scene.lesson for scene in self.course], self._document.scene.lesson
        return lessons.index(lesson) if lesson in lessons else None

    def _follow(self) -> None:
        scene, origin = self._document.scene, self._document.origin
        self.page.hand_out.setVisible(scene.lesson is self._written and self._document.modified)
        if self._followed != (origin, scene.lesson):
            self._followed = origin, scene.lesson
            if scene.lesson:
                self._starts.setdefault(origin, {}).setdefault(scene.lesson, scene)
            self._show_page()
            self._turn_to(self.page if scene.lesson else self.gallery)

    def _show_page(self) -> None:
        if lesson := self._document.scene.lesson:
            number = None if (place := self._place()) is None else place + 1
            self.page.show_lesson(lesson, number, number is not None and number < len(self.course))
            if place is not None:
                self.gallery.tiles.setCurrentRow(place)

    def _turn_to(self, widget: QWidget) -> None:
        if widget is not self._stack.currentWidget():
            focus = QApplication.focusWidget()
            self._stack.setCurrentWidget(widget)
            if focus and self.isAncestorOf(focus):
                widget.setFocus()
            self.turned.emit()

    def _browse(self) -> None:
        self._turn_to(self.gallery)

    def _choose(self, place: int) -> None:
        """The lesson under way is gone back to, as it stands."""
        if place == self._place():
            self._turn_to(self.page)
        else:
            self.opening.emit(self.course[place], "open a lesson")

    def _go_on(self) -> None:
        if (place := self._place()) is not None:
            self._choose(place + 1)

    def _start_again(self) -> None:
        origin, lesson, place = self._document.origin, self._document.scene.lesson, self._place()
        assert lesson
        start = self._starts[origin][lesson]
        if origin.saved is None and place is not None:  # recovered work, which is no start
            start = self.course[place]
        self.opening.emit(start, "start the lesson again")

    def _leave(self) -> None:
        self.left.emit()
        self._document.edit(replace(self._document.scene, lesson=None), "leave the lesson")

    def _adopt(self) -> None:
        assert self.dialog
        document, self._written = self._document, self.dialog.lesson
        scene = replace(document.scene, lesson=self._written)
        self._starts.setdefault(document.origin, {})[self._written] = scene
        document.edit(scene, "write a lesson")
        self._turn_to(self.page)
