"""The side panel for lessons, which shows either the gallery or the current lesson's page."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSettings, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QStackedLayout, QWidget

from explorer.plots.catalogue import checked
from explorer.scene.lessons.course import lesson_names, load_lesson
from explorer.scene.lessons.lesson import Lesson
from explorer.scene.lessons.marking import share_done
from explorer.scene.lessons.steps import begun, without_lesson
from explorer.scene.scene import Scene
from explorer.ui.document import Document, Origin
from explorer.ui.engine.solver import Solver
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.lessons.gallery import Gallery
from explorer.ui.lessons.page import LessonPage
from explorer.ui.lessons.progress import LessonProgress
from explorer.ui.style import Style
from explorer.ui.widgets import finish_typing


class Lessons(QWidget):
    opening = Signal(Scene, str)  # a lesson's scene, and the edit's name for Undo
    turned = Signal()  # `browsing` has changed
    saving = Signal()  # the user has reached the end of a lesson that is to be handed in
    left = Signal()  # the user has left the lesson, so the panel can close

    def __init__(self, document: Document, solver: Solver, style: Style, memory: QSettings) -> None:
        super().__init__()
        self._document, self._solver, self._style = document, solver, style
        self.course: Sequence[Scene] = ()  # read when the panel is first shown
        self._followed: tuple[Origin, Lesson | None] | None = None
        self._reader = Worker(self)
        self.progress = LessonProgress(document, solver, memory)
        self.gallery, self.page = (
            Gallery(self.progress, style),
            LessonPage(document, self.progress, style),
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.gallery)
        self._stack.addWidget(self.page)
        self._reader.reported.connect(self._receive)
        self.gallery.chosen.connect(self._open_from_gallery)
        # These take no focus, so a box that is being typed in would outlast its step.
        self.page.steps.chosen.connect(lambda: finish_typing(self.window()))
        for button in self.page.back, self.page.again, self.page.next, self.page.gallery:
            button.clicked.connect(lambda: finish_typing(self.window()))
        self.page.gallery.clicked.connect(self._browse)
        self.page.whole_app.clicked.connect(self._toggle_whole_app)
        self.page.steps.chosen.connect(document.go_to_step)
        self.page.back.clicked.connect(self._go_back)
        self.page.again.clicked.connect(self._start_again)
        self.page.next.clicked.connect(self._go_on)
        self.page.leave.clicked.connect(self._leave)
        document.changed.connect(self._follow)
        document.relabelled.connect(self._follow)
        self._follow()

    @property
    def browsing(self) -> bool:
        """Whether the gallery is showing, in which case it needs the whole column."""
        return self._stack.currentWidget() is self.gallery

    @property
    def idle(self) -> bool:
        return all(worker.idle for worker in self._workers()) and not self.gallery.runner.busy

    def resume(self) -> None:
        """Give a lesson that has no work yet whatever is remembered of it, which is not an edit."""
        scene, origin = self._document.scene, self._document.origin
        if scene.lesson and not scene.work.steps:
            steps = self.progress.remembered(scene.lesson).steps
            if origin.saved and origin.saved.lesson is scene.lesson and not origin.saved.work.steps:
                origin.saved = replace(origin.saved, work=replace(origin.saved.work, steps=steps))
            self._document.note(replace(scene.work, steps=steps))

    def stop(self) -> None:
        self.gallery.runner.stop()
        for worker in self._workers():
            worker.stop()

    def showEvent(self, _: QShowEvent) -> None:
        if not self.course and self._reader.idle:
            self._reader.call(lambda: [checked(load_lesson(name)) for name in lesson_names()])

    def _workers(self) -> list[Worker]:
        return [self._reader, self.progress.worker, self.page.worker]

    def _receive(self, report: Report) -> None:
        if report.error:
            raise report.error
        if report.finished:
            self.course = report.value
            named = zip(lesson_names(), self.course, strict=True)
            self.progress.set_course({name: each.lesson for name, each in named if each.lesson})
            self.resume()
            self.gallery.show_course(self.course)
            self._show_page()

    def _course_index(self) -> int | None:
        """The position of the scene's lesson in the course, or None if it is not part of it."""
        lesson = self._document.scene.lesson
        name = self.progress.in_course(lesson) if lesson else None
        return lesson_names().index(name) if name else None

    def _follow(self) -> None:
        scene, origin = self._document.scene, self._document.origin
        if self._followed != (origin, scene.lesson):
            opened = self._followed is not None and self._followed[0] is not origin
            self._followed = origin, scene.lesson
            if opened:
                self._document.show_whole_app(False)
                self.resume()
            self._show_page()
            self._switch_to(self.page if scene.lesson else self.gallery)

    def _show_page(self) -> None:
        number = None if (index := self._course_index()) is None else index + 1
        self.page.show_place(number, number is not None and number < len(self.course))
        if index is not None:
            self.gallery.tiles.setCurrentItem(self.gallery.items[index])

    def _switch_to(self, widget: QWidget) -> None:
        if widget is not self._stack.currentWidget():
            focus = QApplication.focusWidget()
            self._stack.setCurrentWidget(widget)
            if focus and self.isAncestorOf(focus):
                widget.setFocus()
            self.turned.emit()

    def _toggle_whole_app(self) -> None:
        self._document.show_whole_app(not self._document.whole_app)

    def _browse(self) -> None:
        self._document.show_whole_app(True)
        self._switch_to(self.gallery)

    def _open_from_gallery(self, index: int, by_keyboard: bool) -> None:
        self._choose(index)
        if by_keyboard and self.page.isVisible():
            self.page.focus_text()

    def _choose(self, index: int) -> None:
        """Open a lesson of the course. If it is already open, return to it without resetting it."""
        if index == self._course_index():
            self._switch_to(self.page)
            self._document.show_whole_app(False)
            return
        lesson = self.course[index].lesson
        assert lesson
        work = self.progress.remembered(lesson)
        work = replace(work, at=0) if share_done(lesson, work) == 1 else work
        self.opening.emit(begun(lesson, work), "open a lesson")

    def _go_back(self) -> None:
        self._document.go_to_step(self._document.scene.work.at - 1)

    def _go_on(self) -> None:
        scene, index = self._document.scene, self._course_index()
        if scene.lesson and scene.work.at + 1 < len(scene.lesson.steps):
            self._document.go_to_step(scene.work.at + 1)
        elif index is not None and index + 1 < len(self.course):
            self._choose(index + 1)
        elif index is not None:
            self._leave()
        else:
            self.saving.emit()

    def _start_again(self) -> None:
        assert self._document.scene.lesson
        self.progress.forget_lesson(self._document.scene.lesson)
        self._document.start_lesson_again()

    def _leave(self) -> None:
        self.left.emit()
        self._document.edit(without_lesson(self._document.scene), "leave the lesson")
