"""The dialog in which a teacher gives the current scene a title, a text and goals."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from explorer.models.fit import Fit
from explorer.notation import number
from explorer.plots.catalogue import SETTINGS
from explorer.scene.lessons import goals
from explorer.scene.lessons.lesson import Lesson, Step
from explorer.scene.lessons.steps import without_lesson
from explorer.scene.scene import Scene
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.lessons.math_text import MathText, typeset_all
from explorer.ui.lessons.page import MOST_GOALS, set_contents
from explorer.ui.lessons.progress import KEYS, condition_error
from explorer.ui.style import Style
from explorer.ui.widgets import RoundedFrame, plain_label, tooltip

SIZE = 900, 620
TEXT_HINT = r"A few sentences. Put LaTeX between dollar signs: $\theta_0 + \theta_1 x$"
SYNTAX_HELP = (
    "Compare a key with a value, using < <= > >= == or !=, and join comparisons with and."
    "\nFor a list: theta[1] > 0, classes.count == 3, plots has race."
)


class GoalRow(QWidget):
    """The boxes for one goal's text and condition. If both are empty, the goal is left out."""

    edited = Signal()

    def __init__(self, goal: Step, place: int) -> None:
        super().__init__()
        self.text = _line_edit(goal.text, f"Goal {place}: what to try")
        self.text.setPlaceholderText("What to try: Make descent diverge.")
        self.condition = _line_edit(goal.goal, f"Goal {place}: its condition")
        self.condition.setPlaceholderText("When it is met: status == diverged")
        self.note, self.problem = plain_label(name="note"), plain_label(name="problem")
        column = QVBoxLayout(self)
        column.setSpacing(3)
        column.setContentsMargins(0, 0, 0, 6)
        for widget in self.text, self.condition, self.note, self.problem:
            column.addWidget(widget)
        for box in self.text, self.condition:
            box.textChanged.connect(self.edited)

    @property
    def goal(self) -> Step | None:
        text, condition = self.text.text().strip(), self.condition.text().strip()
        return Step(text, controls=None, goal=condition) if text or condition else None

    def check(self, facts: goals.Facts) -> bool:
        """Show the goal's error, or whether it is met now. Returns whether it is valid."""
        goal, note, problem = self.goal, "", ""
        if goal and not (problem := condition_error(goal.goal)):
            note = _describe_status(goal.goal, facts) if facts else ""
            problem = "" if goal.text else "Say in words what to try."
        for label, text in (self.note, note), (self.problem, problem):
            label.setText(text)
            label.setVisible(bool(text))
        self.condition.setAccessibleDescription(problem or note)
        return not problem


class LessonDialog(QDialog):
    def __init__(self, parent: QWidget, scene: Scene, fit: Fit | None, style: Style) -> None:
        super().__init__(parent)
        lesson = scene.lesson or Lesson("", (), scene)
        self._start = without_lesson(scene)
        self._facts: goals.Facts = {}
        self.rows: list[GoalRow] = []
        self.workers = self._fact_gatherer, self._typesetter = Worker(self), Worker(self)
        self._fact_gatherer.reported.connect(self._receive_facts)
        self._typesetter.reported.connect(self._receive_drawings)
        self.title = _line_edit(lesson.title, "Title")
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName("Text")
        self.text.setPlaceholderText(TEXT_HINT)
        self.preview, self.formula_error = MathText(style), plain_label(name="problem")
        self.add = QPushButton("Add a goal", autoDefault=False)
        self.keys, self.meaning = QTreeWidget(), plain_label("Choose a key to see what it means.")
        self.keys.setAccessibleName("The keys on offer")
        self.keys.setRootIsDecorated(False)
        self.keys.setHeaderLabels(["Key", "Its value now"])
        self.keys.currentItemChanged.connect(self._explain)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.make = self.buttons.addButton("Make the lesson", self.buttons.ButtonRole.AcceptRole)
        self.make.setDefault(True)
        self._goals = QVBoxLayout()
        self._lay_out()
        self.setWindowTitle("Make this a lesson")
        self.resize(*SIZE)
        for goal in lesson.steps[:MOST_GOALS] or [Step()]:
            self._add_row(goal)
        self.title.textChanged.connect(self._check)
        self.text.textChanged.connect(self._typeset)
        self.add.clicked.connect(self._add_goal)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._fact_gatherer.call(lambda: goals.gather(scene, fit, SETTINGS) if fit else {})

    @property
    def lesson(self) -> Lesson:
        found = tuple(row.goal for row in self.rows if row.goal)
        text = self.text.toPlainText().strip()
        steps = (Step(text, controls=None), *found) if text or not found else found
        return Lesson(self.title.text().strip(), steps, self._start)

    def done(self, result: int) -> None:
        for worker in self.workers:
            worker.stop()
        super().done(result)

    def _lay_out(self) -> None:
        shown, adding = QVBoxLayout(), QHBoxLayout()
        shown.addWidget(self.preview)
        shown.addWidget(self.formula_error)
        adding.addWidget(self.add)
        adding.addStretch()
        listed = QVBoxLayout()
        listed.addLayout(self._goals)
        listed.addLayout(adding)
        writing, helping = QVBoxLayout(), QVBoxLayout()
        for widget in self.title, plain_label("TEXT", "heading"), self.text:
            writing.addWidget(widget)
        helping.addWidget(plain_label(SYNTAX_HELP, "note"))
        helping.addWidget(self.keys, 1)
        helping.addWidget(self.meaning)
        grid = QGridLayout(self)
        grid.setSpacing(8)
        grid.setHorizontalSpacing(16)
        for layout in writing, helping:
            layout.setSpacing(8)
        grid.setContentsMargins(16, 14, 16, 14)
        for column, headings in enumerate((("TITLE", "GOALS"), ("PREVIEW", "KEYS"))):
            grid.setColumnStretch(column, 1)
            for row, heading in enumerate(headings):
                grid.addWidget(plain_label(heading, "heading"), 2 * row, column)
                grid.setRowStretch(2 * row + 1, 3 + 2 * row)
        grid.addLayout(writing, 1, 0)
        grid.addWidget(_scrolled(listed), 3, 0)
        grid.addWidget(RoundedFrame(margin=10, content=_scrolled(shown)), 1, 1)
        grid.addLayout(helping, 3, 1)
        grid.addWidget(self.buttons, 4, 0, 1, 2)

    def _add_goal(self) -> None:
        self._add_row(Step())
        self.rows[-1].text.setFocus()

    def _add_row(self, goal: Step) -> None:
        before = self.rows[-1].condition if self.rows else self.text
        row = GoalRow(goal, len(self.rows) + 1)
        row.edited.connect(self._check)
        self.rows.append(row)
        self._goals.addWidget(row)
        row.show()
        self.setTabOrder(before, row.text)
        self.setTabOrder(row.text, row.condition)
        self.add.setEnabled(len(self.rows) < MOST_GOALS)
        self._check()

    def _check(self) -> None:
        valid = [row.check(self._facts) for row in self.rows]
        self.make.setEnabled(all(valid) and bool(self.lesson.title))

    def _typeset(self) -> None:
        text = self.text.toPlainText()
        self._typesetter.submit(partial(typeset_all, [text]), text)

    def _receive_drawings(self, report: Report) -> None:
        if report.finished:
            self.preview.show_text(report.ticket, report.value)
            failed = self.preview.not_typeset
            self.formula_error.setText(f"This cannot be typeset: {failed[0]:.60}" if failed else "")

    def _receive_facts(self, report: Report) -> None:
        if report.error:
            raise report.error
        if not report.finished:
            return
        self._facts = report.value
        for name in sorted(KEYS, key=lambda name: self._facts.get(name) is None):
            item = QTreeWidgetItem(self.keys, [name, _format_value(self._facts.get(name))])
            item.setToolTip(0, tooltip(KEYS[name].help))
        self.keys.resizeColumnToContents(0)
        self._check()

    def _explain(self, item: QTreeWidgetItem) -> None:
        key = KEYS[item.text(0)]
        self.meaning.setText(key.help + (f" Values: {', '.join(key.words)}." if key.words else ""))


def _line_edit(text: str, name: str) -> QLineEdit:
    box = QLineEdit(text)
    box.setAccessibleName(name)
    box.setCursorPosition(0)
    return box


def _scrolled(layout: QVBoxLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    layout.setContentsMargins(0, 0, 0, 0)
    set_contents(area, layout)
    return area


def _describe_status(condition: str, facts: goals.Facts) -> str:
    unmet = [each for each in goals.parse(condition, KEYS) if not each.holds(facts)]
    if not unmet:
        return "This is met already, so a student would have nothing to do."
    value = _format_value(unmet[0].value(facts))
    return f"Not met yet: {unmet[0].subject} {f'is {value}' if value else 'has no value'}."


def _format_value(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_format_value, value[:4]))}{', …' if len(value) > 4 else ''}]"
    return number(value) if isinstance(value, float) else "" if value is None else str(value)
