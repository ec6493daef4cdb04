"""The part of the step editor that sets what a step asks: a choice, a number or a goal."""

import math
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from explorer.data.readers.parsing.cells import typed_number
from explorer.errors import DataError, SettingError
from explorer.notation import number
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.scene.formats.lesson_json import MOST_CHOICES
from explorer.scene.lessons import goals
from explorer.scene.lessons.lesson import Step
from explorer.ui.panel.slider_scale import typed_form
from explorer.ui.teaching.fields import Paragraphs, line_box, show_line
from explorer.ui.widgets import Combo, plain_label, tooltip

KEYS = goals.keys_for(SETTINGS, PLOTS)
KINDS = {"": "Nothing", "choice": "A choice", "number": "A number", "goal": "A goal to reach"}
NO_QUESTION = {"goal": "", "choices": (), "tolerance": None, "answer": None, "check": ""}


class QuestionForm(QWidget):
    edited = Signal(str, object)  # the name of the edit, and the step's new fields

    def __init__(self) -> None:
        super().__init__()
        self._step = Step()
        self._facts: goals.Facts = {}
        self._typing = False  # the boxes hold what is being typed, which the step must not replace
        self.kind = Combo("What the step asks")
        for key, title in KINDS.items():
            self.kind.addItem(title, key)
        self.choices = Paragraphs("Choices", "One choice on each line", 2)
        self.right = Combo("The right choice")
        self.answer, self.tolerance = line_box("Answer", "answer"), line_box("Tolerance", "0")
        self.goal = line_box("Goal", "status == diverged")
        self.keys = Combo("Insert a key")
        self.status, self.problem = plain_label(name="note"), plain_label(name="problem")
        self._parts = {
            "choice": _column(self.choices, labelled("Answer", self.right)),
            "number": labelled("Answer", self.answer, plain_label("±"), self.tolerance),
            "goal": _column(self.goal, self.keys, self.status),
        }
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for widget in labelled("Asks", self.kind), *self._parts.values(), self.problem:
            column.addWidget(widget)
        self.kind.activated.connect(self._choose_kind)
        self.choices.edited.connect(self._edit_choices)
        self.right.activated.connect(lambda index: self._send("answer", answer=index))
        self.answer.textEdited.connect(self._edit_number)
        self.tolerance.textEdited.connect(self._edit_number)
        self.goal.textEdited.connect(self._edit_goal)
        self.keys.activated.connect(self._insert_key)

    def show_step(self, step: Step, another: bool) -> None:
        """`another` says that this is not the step that was shown before, edited."""
        unchanged = all(getattr(step, name) == getattr(self._step, name) for name in NO_QUESTION)
        self._step = step
        if another or not (self._typing or unchanged):
            self.kind.setCurrentIndex(self.kind.findData(_kind_of(step)))
            self._show_boxes()
        self.right.clear()
        self.right.addItems(step.choices)
        self.right.setCurrentIndex(-1 if step.answer is None else int(step.answer))
        for key, part in self._parts.items():
            part.setVisible(key == self.kind.currentData())
        self._check()

    def show_facts(self, facts: goals.Facts) -> None:
        """List the keys that have a value now, and check the goal against them."""
        self._facts = facts
        self.keys.clear()
        self.keys.addItem("Insert a key…")
        for name, key in KEYS.items():
            if facts.get(name) is not None:
                self.keys.addItem(f"{name} = {_value_text(facts[name]):.40}", name)
                row = self.keys.count() - 1
                self.keys.setItemData(row, tooltip(key.help), Qt.ItemDataRole.ToolTipRole)
        self._check()

    def _show_boxes(self) -> None:
        step = self._step
        self.choices.show_text("\n".join(step.choices))
        show_line(self.goal, step.goal)
        for box, value in (self.answer, step.answer), (self.tolerance, step.tolerance):
            show_line(box, typed_form(value) if step.asks_number and value is not None else "")

    def _send(self, name: str, **fields: Any) -> None:
        self._typing = True
        self.edited.emit(name, fields)
        self._typing = False
        self._check()

    def _choose_kind(self) -> None:
        """The boxes keep their text, so that choosing a kind again brings its question back."""
        edits = {"choice": self._choice_fields, "number": self._number_fields}
        kind = self.kind.currentData()
        if kind != _kind_of(self._step):
            fields = edits[kind]() if kind in edits else {"goal": self.goal.text().strip()}
            self._send("question", **NO_QUESTION | (fields if kind else {}))
        self.show_step(self._step, another=False)

    def _choice_fields(self) -> dict[str, Any]:
        """The answer follows its choice when lines are added, removed or reordered."""
        step, choices = self._step, self._typed_choices()[:MOST_CHOICES]
        index = int(step.answer) if step.choices and step.answer is not None else 0
        if step.choices and step.choices[index] in choices:
            index = choices.index(step.choices[index])
        return {"choices": choices, "answer": min(index, len(choices) - 1) if choices else None}

    def _typed_choices(self) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, self.choices.toPlainText().splitlines())))

    def _number_fields(self) -> dict[str, Any]:
        tolerance = abs(_number(self.tolerance.text()) or 0.0)
        return {"answer": _number(self.answer.text()), "tolerance": tolerance}

    def _edit_choices(self) -> None:
        self._send("choices", **self._choice_fields())

    def _edit_number(self) -> None:
        self._send("answer", **self._number_fields())

    def _edit_goal(self) -> None:
        self._send("goal", goal=self.goal.text().strip())

    def _insert_key(self) -> None:
        if name := self.keys.currentData():
            self.keys.setCurrentIndex(0)
            self.goal.insert(f"{name} ")
            self.goal.setFocus()
            self.goal.deselect()

    def _check(self) -> None:
        kind, status, problem = self.kind.currentData(), "", ""
        if kind == "goal" and self._step.goal:
            try:
                status = _status(goals.parse(self._step.goal, KEYS), self._facts)
            except SettingError as error:
                problem = str(error)
        elif kind == "choice" and len(self._typed_choices()) > MOST_CHOICES:
            problem = f"Only the first {MOST_CHOICES} choices are kept."
        elif kind == "number":
            texts = self.answer.text().strip(), self.tolerance.text().strip()
            if unread := [text for text in texts if text and _number(text) is None]:
                problem = f"{unread[0]:.40} is not a number."
        for label, text in (self.status, status), (self.problem, problem):
            label.setText(text)
            label.setVisible(bool(text))
        self.goal.setAccessibleDescription(problem or status)


def labelled(title: str, *widgets: QWidget) -> QWidget:
    row, label = QHBoxLayout(holder := QWidget()), plain_label(title, wrap=False)
    row.setContentsMargins(0, 0, 0, 0)
    row.addWidget(label, 3)
    inputs = QHBoxLayout()
    for widget in widgets:
        inputs.addWidget(widget, 0 if isinstance(widget, QLabel) else 1)
    row.addLayout(inputs, 8)
    return holder


def _kind_of(step: Step) -> str:
    """A key of KINDS."""
    return "goal" if step.goal else "choice" if step.choices else "number" if step.asks else ""


def _column(*widgets: QWidget) -> QWidget:
    column = QVBoxLayout(holder := QWidget())
    column.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        column.addWidget(widget)
    return holder


def _number(text: str) -> float | None:
    try:
        value = typed_number(text)
    except DataError:
        return None
    return value if math.isfinite(value) else None


def _status(comparisons: tuple[goals.Comparison, ...], facts: Mapping[str, object]) -> str:
    if not facts:
        return ""
    unmet = next((each for each in comparisons if not each.holds(facts)), None)
    if unmet is None:
        return "Met by the scene as it is now."
    value = _value_text(unmet.value(facts))
    return f"Not met yet: {unmet.subject} {f'is {value}' if value else 'has no value'}."


def _value_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value_text, value[:4]))}{', …' if len(value) > 4 else ''}]"
    return number(value) if isinstance(value, float) else "" if value is None else str(value)
