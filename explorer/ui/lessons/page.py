"""One lesson: its title, its text and its goals."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from explorer.scene.scene import Goal, Lesson
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.lessons.math_text import Drawings, MathText, typeset_all
from explorer.ui.lessons.progress import Record, fault_in
from explorer.ui.lessons.progress_ring import ProgressRing
from explorer.ui.style import Style
from explorer.ui.widgets import dressed, plain_label, tooltip

MARGIN = 11
# A file could hold any number, and each is a row of widgets.
MOST_GOALS = 20
HAND_OUT = "Now save the scene with File › Save as…, and hand that file out."


def quiet_button(text: str, help: str) -> QToolButton:
    button = dressed(QToolButton(), "fold")
    button.setText(text)
    button.setToolTip(tooltip(help))
    button.setAccessibleDescription(help)
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    return button


def scroll(area: QScrollArea, column: QVBoxLayout) -> None:
    """Show the column at the top of the area, in place of what was there."""
    contents = QWidget()
    contents.setLayout(column)
    column.addStretch(1)
    area.setWidget(contents)


class Page(QWidget):
    def __init__(self, record: Record, style: Style) -> None:
        super().__init__()
        self._record, self._style = record, style
        self.lesson: Lesson | None = None
        self.ticks: dict[Goal, ProgressRing] = {}
        self.worker = Worker(self)
        self.worker.reported.connect(self._receive)
        self.title = plain_label(name="reading")
        self.leave = quiet_button("Leave", "End the lesson, and keep the scene as it is.")
        self.hand_out = plain_label(HAND_OUT, "well")
        self.hand_out.setContentsMargins(8, 6, 8, 6)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setAccessibleName("The lesson's text")
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.back = quiet_button("‹ Lessons", "Back to all the lessons.")
        self.again = quiet_button("Start again", "Put the scene back as the lesson set it up.")
        self.next = dressed(QPushButton("Next"), name="Next lesson")
        self.next.setStyleSheet("padding: 3px 12px;")  # the text needs the height
        top, bottom = QHBoxLayout(), QHBoxLayout()
        bottom.setSpacing(10)
        top.addWidget(self.title, 1)
        top.addWidget(self.leave, alignment=Qt.AlignmentFlag.AlignTop)
        bottom.addWidget(self.back)
        bottom.addStretch()
        bottom.addWidget(self.again)
        bottom.addWidget(self.next)
        for row in top, bottom:
            row.setContentsMargins(0, 0, MARGIN - 3, 0)
        column = QVBoxLayout(self)
        column.setSpacing(3)
        column.setContentsMargins(MARGIN, 5, 0, 4)
        column.addLayout(top)
        column.addWidget(self.hand_out)
        column.addWidget(self.scroller, 1)
        column.addLayout(bottom)
        self.setFocusProxy(self.scroller)
        record.changed.connect(self._show_progress)

    def show_lesson(self, lesson: Lesson, number: int | None, has_next: bool) -> None:
        """`number` is its place in the course, if it has one."""
        self.title.setText(f"{number}. {lesson.title}" if number else f"{lesson.title:.200}")
        self.next.setVisible(has_next)
        if lesson != self.lesson:
            self.lesson, self.ticks = lesson, {}
            scroll(self.scroller, QVBoxLayout())
            texts = [lesson.text, *(goal.text for goal in lesson.goals[:MOST_GOALS])]
            self.worker.submit(partial(typeset_all, texts), lesson)

    def _receive(self, report: Report) -> None:
        if report.finished and report.ticket == self.lesson:
            self._fill(report.ticket, report.value)

    def _fill(self, lesson: Lesson, drawings: Drawings) -> None:
        column = QVBoxLayout()
        column.setSpacing(6)
        column.setContentsMargins(0, 0, MARGIN - 4, 0)
        column.addWidget(MathText(self._style, lesson.text, drawings))
        column.addSpacing(2)
        for goal in dict.fromkeys(lesson.goals[:MOST_GOALS]):
            tick = self.ticks[goal] = ProgressRing(self._style)
            tick.set_met(self._record.earned(lesson, goal))
            row = QHBoxLayout()
            row.addWidget(tick, alignment=Qt.AlignmentFlag.AlignTop)
            row.addWidget(MathText(self._style, goal.text, drawings), 1)
            column.addLayout(row)
            if fault := fault_in(goal.condition):
                column.addWidget(plain_label(f"This goal cannot be judged. {fault}", "problem"))
        scroll(self.scroller, column)
        self.scroller.setAccessibleDescription(lesson.text)
        self._show_progress()

    def _show_progress(self) -> None:
        if not self.lesson:
            return
        for goal, tick in self.ticks.items():
            met = self._record.earned(self.lesson, goal)
            if met and not tick.met:
                self.scroller.ensureWidgetVisible(tick)
                news = QAccessibleAnnouncementEvent(self, f"Done: {goal.text}")
                QAccessible.updateAccessibility(news)
            tick.set_met(met)
        self.next.setObjectName("primary" if self._record.share_done(self.lesson) == 1 else "")
        self.next.style().polish(self.next)
