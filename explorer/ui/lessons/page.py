"""The page that shows one step of a lesson: its text, its controls, its question and its result."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from explorer.plots.figure import Ink
from explorer.scene.lessons.lesson import Record, Step
from explorer.scene.lessons.marking import is_done, is_missed, is_right
from explorer.ui.document import Document
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.keyboard.focus_outline import FocusOutline
from explorer.ui.lessons.answers import Choices, NumberAnswer
from explorer.ui.lessons.lesson_text import LONGEST_TEXT, Drawings, LessonText, typeset_all
from explorer.ui.lessons.markup import definitions, plain
from explorer.ui.lessons.progress import LessonProgress, condition_error
from explorer.ui.lessons.progress_ring import ProgressRing
from explorer.ui.lessons.step_bar import StepBar
from explorer.ui.style import Style
from explorer.ui.widgets import TextBox, plain_label, styled, tooltip

MARGIN = 14
LONGEST_NAME = 200
LAYOUT_MS = 30  # long enough for Qt to lay out widgets that have just been shown


def quiet_button(text: str, help: str) -> QToolButton:
    button = styled(QToolButton(), "fold")
    button.setText(text)
    button.setToolTip(tooltip(help))
    button.setAccessibleDescription(help)
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    return button


def set_contents(area: QScrollArea, column: QVBoxLayout) -> None:
    """Replace the scroll area's contents with this column, aligned to the top."""
    contents = QWidget()
    contents.setLayout(column)
    column.addStretch(1)
    area.setWidget(contents)


class LessonPage(QWidget):
    pointed = Signal(str)  # the symbol under the pointer, or an empty string

    def __init__(self, document: Document, progress: LessonProgress, style: Style) -> None:
        super().__init__()
        self._document, self._progress, self._style = document, progress, style
        self._step: Step | None = None
        self._typeset: Step | None = None  # the step whose texts are on the page
        self._onward = ""  # what Next says on the last step, if it leads anywhere
        self.worker = Worker(self)
        self.worker.reported.connect(self._receive)
        self.place, self.title = plain_label(name="heading"), plain_label(name="lesson-title")
        self.steps = StepBar(style)
        self.name = TextBox(placeholderText="Your name", maxLength=LONGEST_NAME)
        self.name.setAccessibleName("Your name")
        self.name.textEdited.connect(self._sign)
        self.text, self.hint, self.takeaway = (
            LessonText(style),
            LessonText(style),
            LessonText(style),
        )
        self.terms = LessonText(style, ink=Ink.MUTED)
        self.question: Choices | NumberAnswer | None = None
        self.controls, self._asking = QVBoxLayout(), QVBoxLayout()  # the window fills `controls`
        self.ring, self.verdict = ProgressRing(style), plain_label()
        self.problem = plain_label(name="problem")
        self.ask_hint = quiet_button("Show a hint", "Show a hint for this step.")
        self.gallery = quiet_button("‹ Lessons", "Back to all the lessons.")
        self.whole_app = quiet_button("Whole app", "Show every control, or only this step's.")
        self.leave = quiet_button("Leave", "End the lesson, and keep the scene as it is.")
        self.again = quiet_button("Start again", "Go back to the first step, and clear the ticks.")
        self.back, self.next = styled(QPushButton("Back")), styled(QPushButton("Next"))
        self.scroller = QScrollArea(widgetResizable=True)
        FocusOutline(self.scroller)
        self.scroller.setAccessibleName("The lesson's text")
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._terms = _boxed(self.terms, "terms")
        self._hint, self._takeaway = _boxed(self.hint, "well"), _boxed(self.takeaway, "takeaway")
        self._lay_out()
        self.setFocusProxy(self.scroller)
        for turned in self.back.clicked, self.next.clicked, self.again.clicked, self.steps.chosen:
            turned.connect(self._keep_focus)
        self.ask_hint.clicked.connect(self._show_hint)
        for text in self.text, self.terms, self.hint, self.takeaway:
            text.setObjectName("" if text is self.terms else "prose")
            text.pointed.connect(self.pointed)
        progress.judged.connect(self.refresh)
        document.changed.connect(self.refresh)

    def show_place(self, number: int | None, has_next: bool) -> None:
        """`number` is the lesson's position in the course, if it is part of the course."""
        if lesson := self._document.scene.lesson:
            self.title.setText(f"{number}. {lesson.title}" if number else f"{lesson.title:.200}")
            self._onward = "Next lesson" if has_next else "Finish" if number else ""
            self.refresh()

    def focus_text(self) -> None:
        """Visibly give the text the focus, so that Tab goes on to the controls and the question."""
        self.scroller.clearFocus()
        self.scroller.setFocus(Qt.FocusReason.TabFocusReason)

    def refresh(self) -> None:
        scene = self._document.scene
        lesson, step, work = scene.lesson, scene.step, scene.work
        if not (lesson and step):
            return
        turning = self.next if self.next.hasFocus() else self.back if self.back.hasFocus() else None
        if turned := step is not self._step:
            self._step = step
            texts = [step.text, *step.choices, step.hint, step.takeaway]
            self.worker.submit(partial(typeset_all, texts), step)
        done = [is_done(each, work.record(index)) for index, each in enumerate(lesson.steps)]
        last = work.at == len(done) - 1
        missed = [at for at, each in enumerate(lesson.steps) if is_missed(each, work.record(at))]
        self.steps.show_steps(done, missed, work.at)
        place = f"Step {work.at + 1} of {len(done)}"
        self.place.setText("  ·  ".join(filter(None, (f"{lesson.chapter:.60}", place))).upper())
        to_hand_in = self._document.origin.path and any(each.asks for each in lesson.steps)
        self.name.setVisible(bool(work.name or to_hand_in))
        if self.name.text() != work.name:
            self.name.setText(work.name)
        # The toolbar's button has this key, but a step that guides the window hides that.
        self.gallery.setShortcut("L" if self._document.guide else "")
        self.whole_app.setVisible(step.controls is not None)
        self.whole_app.setText("This step only" if self._document.whole_app else "Whole app")
        self.back.setEnabled(work.at > 0)
        # Next is always as wide as its longest label, so that Back does not move on the last step.
        self.next.setText("Next lesson")
        self.next.setMinimumWidth(self.next.sizeHint().width())
        onward = self._onward or ("Save" if to_hand_in else "")
        self.next.setText(onward if last and onward else "Next")
        self.next.setEnabled(not last or bool(onward))
        if turned and turning and (step.asks or not turning.isEnabled()):
            self.focus_text()
        if self.next.objectName() != (look := "primary" if done[work.at] or not step.asks else ""):
            self.next.setObjectName(look)
            self.next.style().polish(self.next)
        if step is self._typeset:
            self._show_result(step, work.record(work.at))

    def _lay_out(self) -> None:
        widget: QWidget
        top, result, bottom, body = QHBoxLayout(), QHBoxLayout(), QHBoxLayout(), QVBoxLayout()
        top.addWidget(self.gallery)
        top.addStretch()
        top.addWidget(self.whole_app)
        top.addWidget(self.leave)
        top.setSpacing(12)
        result.addWidget(self.ring)
        result.addWidget(self.verdict, 1)
        result.addStretch()
        result.addWidget(self.ask_hint)
        result.setSpacing(7)
        bottom.addWidget(self.again)
        bottom.addStretch()
        bottom.addWidget(self.back)
        bottom.addWidget(self.next)
        body.setSpacing(12)
        body.setContentsMargins(0, 4, MARGIN - 2, 4)
        body.addWidget(self.text)
        body.addWidget(self._terms)
        for layout in self.controls, self._asking, result:
            body.addLayout(layout)
        for widget in self.problem, self._hint, self._takeaway:
            body.addWidget(widget)
        set_contents(self.scroller, body)
        for widget in (
            self._terms,
            self.ring,
            self.ask_hint,
            self.problem,
            self._hint,
            self._takeaway,
        ):
            widget.hide()
        head = QVBoxLayout()
        head.addLayout(top)
        for widget in self.place, self.title, self.steps, self.name:
            head.addWidget(widget)
        for layout in head, bottom:
            layout.setContentsMargins(0, 0, MARGIN - 2, 0)
        column = QVBoxLayout(self)
        column.setSpacing(4)
        column.setContentsMargins(MARGIN, 4, 0, 8)
        column.addLayout(head)
        column.addWidget(self.scroller, 1)
        column.addLayout(bottom)

    def _receive(self, report: Report) -> None:
        if report.finished and self._step and report.ticket is self._step:
            self._fill(self._step, report.value)
            self.refresh()

    def _fill(self, step: Step, drawings: Drawings) -> None:
        self._typeset = step
        self.text.show_text(step.text, drawings)
        self.terms.show_text(definitions(step.text[:LONGEST_TEXT]), drawings)
        self.hint.show_text(step.hint, drawings)
        takeaway = step.takeaway, definitions(step.takeaway[:LONGEST_TEXT])
        self.takeaway.show_text("\n".join(filter(None, takeaway)), drawings)
        self._terms.setVisible(bool(self.terms.text))
        self._hint.hide()
        self.ring.set_met(True)  # so that a step done earlier is not announced again
        self.scroller.verticalScrollBar().setValue(0)
        self.scroller.setAccessibleDescription(plain(self.text.text))
        if self.question:
            self.question.answered.disconnect()
            self.question.hide()
            self.question.deleteLater()
        self.question = None
        if step.choices or step.asks_number:
            choices = step.choices
            self.question = Choices(choices, drawings, self._style) if choices else NumberAnswer()
            self.question.answered.connect(partial(self._answer, step))
            self._asking.addWidget(self.question)

    def _show_result(self, step: Step, record: Record | None) -> None:
        done, answer = is_done(step, record), record.answer if record else None
        if self.question:
            self.question.show_answer(answer)
        if isinstance(self.question, Choices):
            self.question.show_right(step.answer if done else None)
        judged = step.answer is not None  # a handout has no answers
        right = done and (bool(step.goal) or (judged and is_right(step, answer)))
        self.verdict.setText(_verdict(step, record, right))
        self.verdict.setVisible(bool(self.verdict.text()))
        self.ring.setVisible(bool(step.goal) or right)
        self.ask_hint.setVisible(bool(step.hint) and not right and self._hint.isHidden())
        newly_shown = done and self._takeaway.isHidden()
        self._takeaway.setVisible(bool(step.takeaway) and (done or not step.asks))
        if done and not self.ring.met:
            announcement = f"{self.verdict.text()} {plain(self.takeaway.text)}"
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, announcement))
            if newly_shown:
                self._hint.hide()
                self._reveal(self._takeaway if step.takeaway else self.verdict)
        self.ring.set_met(done)
        if error := step.goal and condition_error(step.goal):
            self.problem.setText(f"This goal cannot be judged. {error}")
        elif obstacle := self._progress.obstacle:
            self.problem.setText(f"{obstacle} Undo that, or this step will not count.")
        else:
            self.problem.clear()
        self.problem.setVisible(bool(self.problem.text()))

    def _answer(self, step: Step, answer: float) -> None:
        scene = self._document.scene
        if step is scene.step:
            self._document.note(scene.work.with_record(scene.work.at, Record(answer)))

    def _keep_focus(self) -> None:
        """Take the focus from the step's own widgets, which are about to be hidden."""
        if (focus := self.window().focusWidget()) and self.scroller.isAncestorOf(focus):
            self.setFocus()

    def _sign(self, name: str) -> None:
        self._document.note(replace(self._document.scene.work, name=name))

    def _show_hint(self) -> None:
        if self.ask_hint.hasFocus():
            self.focus_text()
        self._hint.show()
        self.ask_hint.hide()
        self._reveal(self._hint)

    def _reveal(self, widget: QWidget) -> None:
        QTimer.singleShot(LAYOUT_MS, self, partial(self.scroller.ensureWidgetVisible, widget, 0, 8))


def _verdict(step: Step, record: Record | None, right: bool) -> str:
    if step.goal:
        return "Done." if right else "Not done yet."
    if record is None or record.answer is None:
        return ""
    if step.answer is None:
        return "Your answer is recorded."
    advice = "The right answer is ticked." if step.choices else "Try again."
    return "Right." if right else f"Not quite. {advice}"


def _boxed(text: LessonText, look: str) -> QFrame:
    box = QFrame()
    box.setObjectName(look)
    column = QVBoxLayout(box)
    column.setContentsMargins(*(9, 0, 0, 0) if look == "terms" else (11, 8, 10, 9))
    column.addWidget(text)
    return box
