"""The widgets in which a student makes a choice or types a number."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from explorer.ui.lessons.lesson_text import Drawings, LessonText
from explorer.ui.lessons.markup import plain
from explorer.ui.style import Style
from explorer.ui.widgets import TextBox, plain_label, styled

MARKS = {"right": "✓", "wrong": "✗", "": ""}


class _Choice(QPushButton):
    """A button whose text wraps, and may hold formulas."""

    def __init__(self, text: LessonText) -> None:
        super().__init__()
        self.setCheckable(True)
        styled(self, "choice", plain(text.text)).setCursor(Qt.CursorShape.PointingHandCursor)
        text.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 6, 10, 7)
        self.mark = plain_label(wrap=False)
        row.addWidget(text, 1)
        row.addWidget(self.mark)
        self.setSizePolicy(text.sizePolicy())

    def show_verdict(self, verdict: str) -> None:
        """`verdict` is a key of MARKS."""
        if verdict != self.accessibleDescription():
            self.setAccessibleDescription(verdict)
            self.mark.setText(MARKS[verdict])
            for widget in self, self.mark:
                widget.setProperty("verdict", verdict)
                widget.style().polish(widget)


class Choices(QWidget):
    answered = Signal(object)  # the choice's index

    def __init__(self, choices: Sequence[str], drawings: Drawings, style: Style) -> None:
        super().__init__()
        self.buttons = [
            _Choice(LessonText(style, text, drawings, centres_formulas=False)) for text in choices
        ]
        column = QVBoxLayout(self)
        column.setSpacing(6)
        column.setContentsMargins(0, 0, 0, 0)
        for index, button in enumerate(self.buttons):
            button.clicked.connect(partial(self._choose, index))
            column.addWidget(button)

    def show_answer(self, answer: float | None) -> None:
        for index, button in enumerate(self.buttons):
            button.setChecked(index == answer)

    def show_right(self, right: float | None) -> None:
        """Mark the right choice, and the chosen one if that is wrong. None clears the marks."""
        for index, button in enumerate(self.buttons):
            wrong = right is not None and button.isChecked()
            button.show_verdict("right" if index == right else "wrong" if wrong else "")

    def _choose(self, index: int) -> None:
        self.show_answer(index)
        self.answered.emit(index)


class NumberAnswer(QWidget):
    answered = Signal(object)  # the number

    def __init__(self) -> None:
        super().__init__()
        self._shown: float | None = None
        self.box = TextBox(placeholderText="Your answer")
        self.box.setAccessibleName("Your answer")
        self.button, self.problem = styled(QPushButton("Answer")), plain_label(name="problem")
        self.box.editingFinished.connect(self._submit)
        self.button.clicked.connect(self._submit)
        row, column = QHBoxLayout(), QVBoxLayout(self)
        row.addWidget(self.box, 1)
        row.addWidget(self.button)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(row)
        column.addWidget(self.problem)
        self.problem.hide()

    def show_answer(self, answer: float | None) -> None:
        if answer != self._shown:
            self._shown = answer
            self.box.setText("" if answer is None else repr(answer).removesuffix(".0"))

    def _submit(self) -> None:
        if not (text := self.box.text().strip()):
            return
        try:
            number = float(text.replace("−", "-"))
        except ValueError:
            number = math.nan
        self.problem.setText("Type one number, such as 0.25 or -3.")
        self.problem.setHidden(math.isfinite(number))
        if math.isfinite(number):
            self._shown = number
            self.box.setText(text)  # which clears its own undo history, so Ctrl+Z leaves it alone
            self.answered.emit(number)
