"""The column in which a teacher lists, reorders and edits a lesson's steps."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from explorer.errors import ExplorerError
from explorer.plots.catalogue import SETTINGS
from explorer.scene.lessons import authoring, goals
from explorer.scene.lessons.lesson import Lesson
from explorer.scene.lessons.steps import begun
from explorer.scene.scene import Scene
from explorer.ui.document import Document
from explorer.ui.engine.redraw_scheduler import RedrawScheduler
from explorer.ui.engine.solver import Solver
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.lessons.markup import plain
from explorer.ui.style import Style
from explorer.ui.teaching.fields import line_box, show_line
from explorer.ui.teaching.step_form import StepForm
from explorer.ui.widgets import plain_label, styled, tooltip

MOST_ROWS = 4.5  # of the list of steps, before it scrolls


class StepEditor(QWidget):
    said = Signal(str)

    def __init__(
        self, document: Document, solver: Solver, scheduler: RedrawScheduler, style: Style
    ) -> None:
        super().__init__()
        self._document, self._solver = document, solver
        self._shown: tuple[Lesson, int] | None = None
        self._own_edit = False
        self._gathered: object = None
        # The form scrolls, so the editor never needs to make the window taller.
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.title = line_box("The lesson's title", "The lesson's title")
        self.chapter = line_box("The lesson's chapter", "Chapter")
        self.steps = QListWidget()
        self.steps.setAccessibleName("Steps")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.add = _button("Add step", "Record the scene as a new step after this one.")
        self.up, self.down = _tool("↑", "Move the step up"), _tool("↓", "Move the step down")
        self.remove = _tool("Remove", "Remove the step")
        self.record = _tool("Update the step", "Make this scene the one that the step sets up")
        self.revert = _tool("Go back", "Return to the scene that the step sets up")
        self.changed_note = QWidget()
        self.form = StepForm(style, scheduler)
        self.present = _button("Present", "Show the steps full screen.")
        self.hand_out = _button("Handout…", "Save a copy without the answers and takeaways.")
        self.done = _button("Done", "See the lesson as a student does.")
        self.add.setObjectName("primary")
        self._gatherer = Worker(self)  # of the facts that a goal is checked against
        self.workers = self._gatherer, self.form.typesetter
        self._lay_out()
        self._gatherer.reported.connect(self._receive_facts)
        self.title.textEdited.connect(partial(self._edit_lesson, "title"))
        self.chapter.textEdited.connect(partial(self._edit_lesson, "chapter"))
        self.steps.currentRowChanged.connect(document.go_to_step)
        self.add.clicked.connect(self.add_step)
        self.up.clicked.connect(partial(self._move, -1))
        self.down.clicked.connect(partial(self._move, 1))
        self.remove.clicked.connect(self._remove)
        self.record.clicked.connect(self._record_again)
        self.revert.clicked.connect(self._revert)
        self.form.edited.connect(self._edit_step)
        self.form.side_plot_chosen.connect(self._choose_side_plot)
        document.changed.connect(self._follow)
        document.changed.connect(self._gather_facts)
        style.changed.connect(self._follow)
        solver.changed.connect(self._gather_facts)
        scheduler.shown.connect(self._show_controls)
        solver.playback_changed.connect(self._show_difference)

    def add_step(self) -> None:
        try:
            scene = authoring.add_step(self._document.scene, self._paused_at())
        except ExplorerError as error:
            self.said.emit(str(error))
        else:
            self._document.switch(scene, "add a step")
            self.form.words["text"].setFocus()

    def showEvent(self, _: QShowEvent) -> None:
        self._follow()
        self._gather_facts()

    def _lay_out(self) -> None:
        buttons, ending, note = QHBoxLayout(), QHBoxLayout(), QHBoxLayout(self.changed_note)
        buttons.addWidget(self.add)
        buttons.addStretch()
        for button in self.up, self.down, self.remove:
            buttons.addWidget(button)
        note.setContentsMargins(0, 0, 0, 0)
        note.setSpacing(2)
        note.addWidget(plain_label("Scene changed.", "note", wrap=False), 1)
        note.addWidget(self.record)
        note.addWidget(self.revert)
        for each in self.present, self.hand_out, self.done:
            ending.addWidget(each)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        inside = QVBoxLayout(contents := QWidget())
        inside.setContentsMargins(0, 0, 0, 0)
        inside.addWidget(self.form)
        scroller.setWidget(contents)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(heading := QHBoxLayout())
        heading.addWidget(self.title, 2)
        heading.addWidget(self.chapter, 1)
        column.addWidget(self.steps)
        column.addLayout(buttons)
        column.addWidget(self.changed_note)
        column.addWidget(scroller, 1)
        column.addLayout(ending)

    def _follow(self) -> None:
        scene = self._document.scene
        if not (self.isVisible() and scene.lesson) or self._document.in_gesture:
            return
        lesson, at = scene.lesson, scene.work.at
        moved = not self._shown or self._shown[1] != at or len(lesson.steps) != self.steps.count()
        another = moved or not (self._own_edit or (self._shown and self._shown[0] is lesson))
        self._shown = lesson, at
        show_line(self.title, lesson.title)
        show_line(self.chapter, lesson.chapter)
        with QSignalBlocker(self.steps):
            while self.steps.count() > len(lesson.steps):
                self.steps.takeItem(0)
            self.steps.addItems([""] * (len(lesson.steps) - self.steps.count()))
            for row, step in enumerate(lesson.steps):
                words = " ".join(plain(step.text[:200]).split()) or "(no text yet)"
                self.steps.item(row).setText(f"{row + 1}   {words}")
            self.steps.setCurrentRow(at)
        rows = min(len(lesson.steps), MOST_ROWS)
        self.steps.setFixedHeight(round(rows * self.steps.sizeHintForRow(0)) + 8)
        self.steps.scrollToItem(self.steps.item(at))
        for button, possible in (self.up, at > 0), (self.down, at < len(lesson.steps) - 1):
            if button.hasFocus() and not possible:
                self.steps.setFocus()  # Qt would choose the next button, which may be Remove
            button.setEnabled(possible)
        self.form.show_step(scene, another)
        self._show_difference()

    def _show_controls(self) -> None:
        if self.isVisible() and not self._document.in_gesture:
            self.form.show_controls(self._document.scene)

    def _show_difference(self) -> None:
        scene = self._document.scene
        if self.isVisible() and scene.lesson and not self._document.in_gesture:
            paused = self._paused_at()
            held_elsewhere = paused not in (None, scene.lesson.steps[scene.work.at].pause)
            self.changed_note.setVisible(held_elsewhere or authoring.has_left_step(scene))

    def _paused_at(self) -> int | None:
        """The step of the run on show, if the timeline is held before its end."""
        playback, fit = self._solver.playback, self._solver.fit
        if not fit or playback.playing or playback.at_end or len(fit.steps) != playback.count:
            return None
        return int(fit.steps[playback.index])

    def _gather_facts(self) -> None:
        scene, fit = self._document.scene, self._solver.fit
        if not self.isVisible() or self._solver.busy or self._document.in_gesture:
            return
        if self._gathered != (state := (fit, scene.settings, scene.view, scene.pins)):
            self._gathered = state
            self._gatherer.call(lambda: goals.gather(scene, fit, SETTINGS) if fit else {})

    def _receive_facts(self, report: Report) -> None:
        if report.error:
            raise report.error
        if report.finished:
            self.form.question.show_facts(report.value)

    def _revert(self) -> None:
        scene = self._document.scene
        assert scene.lesson
        self._document.open(begun(scene.lesson, scene.work), "go back", self._document.origin)

    def _edit_lesson(self, name: str, text: str) -> None:
        self._amend(authoring.edit_lesson(self._document.scene, **{name: text}), f"edit the {name}")

    def _edit_step(self, name: str, fields: Mapping[str, Any]) -> None:
        self._amend(authoring.edit_step(self._document.scene, **fields), f"edit the step's {name}")

    def _amend(self, scene: Scene, name: str) -> None:
        self._own_edit = True
        self._document.amend(scene, name)
        self._own_edit = False

    def _choose_side_plot(self, name: str) -> None:
        self._document.switch(authoring.with_side_plot(self._document.scene, name), "choose a plot")

    def _move(self, by: int) -> None:
        scene = self._document.scene
        self._document.edit(authoring.move_step(scene, scene.work.at + by), "move a step")

    def _remove(self) -> None:
        self._document.switch(authoring.remove_step(self._document.scene), "remove a step")

    def _record_again(self) -> None:
        scene = authoring.record_again(self._document.scene, self._paused_at())
        self._document.switch(scene, "update a step")


def _button(text: str, help: str) -> QPushButton:
    button = styled(QPushButton(text))
    button.setToolTip(tooltip(help))
    return button


def _tool(text: str, name: str) -> QToolButton:
    button = styled(QToolButton(), name=name)
    button.setText(text)
    button.setToolTip(name)
    return button
