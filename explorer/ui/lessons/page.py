"""The page that shows one lesson: its title, its text and its goals."""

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

from explorer.scene.lessons.lesson import Lesson
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.lessons.math_text import Drawings, MathText, typeset_all
from explorer.ui.lessons.progress import LessonProgress, condition_error
from explorer.ui.lessons.progress_ring import ProgressRing
from explorer.ui.style import Style
from explorer.ui.widgets import plain_label, styled, tooltip

MARGIN = 11
# A file could hold any number of goals, and each one needs a row of widgets.
MOST_GOALS = 20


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
    def __init__(self, progress: LessonProgress, style: Style) -> None:
        super().__init__()
        self._progress, self._style = progress, style
        self.lesson: Lesson | None = None
        self.rings: dict[int, ProgressRing] = {}
        self.worker = Worker(self)
        self.worker.reported.connect(self._receive)
        self.title = plain_label(name="reading")
        self.leave = quiet_button("Leave", "End the lesson, and keep the scene as it is.")
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setAccessibleName("The lesson's text")
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.back = quiet_button("‹ Lessons", "Back to all the lessons.")
        self.again = quiet_button("Start again", "Put the scene back as the lesson set it up.")
        self.next = styled(QPushButton("Next"), name="Next lesson")
        self.next.setStyleSheet("padding: 3px 12px;")  # to leave more height for the text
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
        column.addWidget(self.scroller, 1)
        column.addLayout(bottom)
        self.setFocusProxy(self.scroller)
        progress.changed.connect(self._show_progress)

    def show_lesson(self, lesson: Lesson, number: int | None, has_next: bool) -> None:
        """Show a lesson. `number` is its position in the course, if it is part of the course."""
        self.title.setText(f"{number}. {lesson.title}" if number else f"{lesson.title:.200}")
        self.next.setVisible(has_next)
        if lesson != self.lesson:
            self.lesson, self.rings = lesson, {}
            set_contents(self.scroller, QVBoxLayout())
            texts = [goal.text for goal in lesson.steps[:MOST_GOALS]]
            self.worker.submit(partial(typeset_all, texts), lesson)

    def _receive(self, report: Report) -> None:
        if report.finished and report.ticket == self.lesson:
            self._fill(report.ticket, report.value)

    def _fill(self, lesson: Lesson, drawings: Drawings) -> None:
        column = QVBoxLayout()
        column.setSpacing(6)
        column.setContentsMargins(0, 0, MARGIN - 4, 0)
        for index, goal in enumerate(lesson.steps[:MOST_GOALS]):
            ring = self.rings[index] = ProgressRing(self._style)
            ring.set_met(self._progress.is_met(lesson, goal))
            row = QHBoxLayout()
            row.addWidget(ring, alignment=Qt.AlignmentFlag.AlignTop)
            row.addWidget(MathText(self._style, goal.text, drawings), 1)
            column.addLayout(row)
            if error := goal.goal and condition_error(goal.goal):
                column.addWidget(plain_label(f"This goal cannot be judged. {error}", "problem"))
        set_contents(self.scroller, column)
        self.scroller.setAccessibleDescription(lesson.steps[0].text)
        self._show_progress()

    def _show_progress(self) -> None:
        if not self.lesson:
            return
        for index, ring in self.rings.items():
            goal = self.lesson.steps[index]
            met = self._progress.is_met(self.lesson, goal)
            if met and not ring.met:
                self.scroller.ensureWidgetVisible(ring)
                announcement = QAccessibleAnnouncementEvent(self, f"Done: {goal.text}")
                QAccessible.updateAccessibility(announcement)
            ring.set_met(met)
        self.next.setObjectName("primary" if self._progress.share_done(self.lesson) == 1 else "")
        self.next.style().polish(self.next)
