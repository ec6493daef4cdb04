"""The control that chooses what the compare plot varies."""

from functools import partial
from typing import Any

from explorer.models.settings import Hint
from explorer.scene.comparison import PINS
from explorer.ui.panel.setting_control import SettingControl, named_row
from explorer.ui.widgets import Combo, TextBox, plain_label

NOTHING = ""


class ComparisonControl(SettingControl):
    """For each of two settings, a drop-down list of names and a box for the values."""

    def build(self) -> None:
        self.combos = Combo("What to compare"), Combo("What else to compare")
        self.boxes = TextBox(), TextBox()
        self._labels = plain_label("Vary", wrap=False), plain_label("and", wrap=False)
        self._parts: list[str] = []
        for index, (combo, box) in enumerate(zip(self.combos, self.boxes, strict=True)):
            box.setAccessibleName(f"Values of {('the first', 'the second')[index]} setting")
            box.setToolTip("The values to compare, with commas between. Empty: suitable ones.")
            combo.activated.connect(partial(self._choose, index))
            box.editingFinished.connect(partial(self._type, index))
            box.returnPressed.connect(self.setFocus)  # which gives the keys back to the window
            self.rows.addLayout(named_row(self._labels[index], combo))
            self.rows.addWidget(box)

    def display(self, value: Any, hint: Hint, auto: bool) -> None:
        shown = [*(hint.value if isinstance(hint.value, tuple) else value), NOTHING, NOTHING]
        names = [part.partition("=")[0] for part in shown]
        self._parts = [*(value or names[:1]), NOTHING][:2]
        for index, (combo, box) in enumerate(zip(self.combos, self.boxes, strict=True)):
            options = {NOTHING: "nothing else"} if index else {}
            options |= hint.options
            options.setdefault(names[index], names[index])
            for taken in (names[0], PINS) if index else ():
                options.pop(taken, None)
            combo.clear()
            for name, title in options.items():
                combo.addItem(title, name)
            combo.setCurrentIndex(combo.findData(names[index]))
            box.setVisible(names[index] not in (NOTHING, PINS))
            if not (box.hasFocus() and box.isModified()):
                values = shown[index].partition("=")[2]
                box.setText(values if "|" in values else values.replace(",", ", "))
                box.setCursorPosition(0)
        for second in self._labels[1], self.combos[1]:
            second.setVisible(names[0] != PINS)

    def _choose(self, index: int, _row: int) -> None:
        name = self.combos[index].currentData()
        if name == PINS or name == self.combos[1 - index].currentData():
            self.commit([name])
        elif name != self._parts[index].partition("=")[0]:
            self._commit_part(index, name)

    def _type(self, index: int) -> None:
        if (box := self.boxes[index]).isModified():
            box.setModified(False)
            self._commit_part(index, f"{self.combos[index].currentData()}={box.text()}")

    def _commit_part(self, index: int, text: str) -> None:
        self.commit([text if place == index else part for place, part in enumerate(self._parts)])
