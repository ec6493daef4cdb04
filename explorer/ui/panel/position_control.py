"""The control for the slice: a slider for a number or a date, and a menu for a category."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from explorer.data.dates import typed_date
from explorer.errors import DataError
from explorer.models.settings import Hint
from explorer.ui.panel.setting_control import SettingControl, named_row
from explorer.ui.panel.slider_scale import SliderScale, typed_form
from explorer.ui.widgets import Combo, Slider, TextBox, plain_label, show_message

# In pixels. A longer name is shortened, to leave room for the menu or box beside it.
WIDEST_NAME = 110


class PositionControl(SettingControl):
    """Its widgets are kept by the index of their column. A date also has a box to type in."""

    def build(self) -> None:
        self.sliders: dict[int, Slider] = {}
        self.menus: dict[int, Combo] = {}
        self.boxes: dict[int, TextBox] = {}
        self._labels: dict[int, QLabel] = {}
        self._hint = Hint()
        self._values: list[float | str] = []
        self._body = QWidget()
        self.heading()
        self.rows.addWidget(self._body)

    def display(self, value: Any, hint: Hint, auto: bool) -> None:
        before, self._hint = self._hint, hint
        if _layout(hint) != _layout(before):
            self._rebuild()
        self._values = list(hint.value if isinstance(hint.value, tuple) else value)
        for index, menu in self.menus.items():
            menu.setCurrentIndex(hint.menus[index][1].index(str(self._values[index])))
        for index, slider in self.sliders.items():
            number = float(self._values[index])
            if index in self.boxes:
                self.boxes[index].setText(hint.dates[index].text(number))
            else:
                self._labels[index].setText(f"{hint.spans[index][0]} = {typed_form(number)}")
            if not slider.isSliderDown():
                with QSignalBlocker(slider):
                    slider.setValue(self._scale(index).position(number))

    def _scale(self, index: int) -> SliderScale:
        return SliderScale(*self._hint.spans[index][1:])

    def _rebuild(self) -> None:
        old, self._body = self._body, QWidget()
        self.rows.replaceWidget(old, self._body)
        old.deleteLater()
        self.sliders, self.menus, self.boxes, self._labels = {}, {}, {}, {}
        rows = QVBoxLayout(self._body)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setSpacing(0)
        for index, (name, values) in self._hint.menus.items():
            menu = self.menus[index] = Combo(name)
            menu.addItems(values)
            menu.activated.connect(partial(self._choose, index))
            self._add_named(rows, name, menu)
        for index, (name, _, _) in self._hint.spans.items():
            if index in self._hint.dates:
                box = self.boxes[index] = TextBox()
                box.setAccessibleName(name)
                box.editingFinished.connect(partial(self._type, index, box))
                self._add_named(rows, name, box)
            else:
                self._labels[index] = plain_label(name="note")
                rows.addWidget(self._labels[index])
            slider = self.sliders[index] = self.slider(name)
            stops = self._scale(index).stops
            slider.setRange(0, stops)
            slider.setSingleStep(stops // 50)
            slider.valueChanged.connect(partial(self._slide, index))
            rows.addWidget(slider)
        old.hide()  # which ends any drag of one of its sliders

    def _add_named(self, rows: QVBoxLayout, name: str, widget: QWidget) -> None:
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, WIDEST_NAME)
        row = named_row(plain_label(short, name="note", wrap=False), widget)
        row.setContentsMargins(0, 0, 0, 4)
        rows.addLayout(row)

    def _set(self, index: int, value: float | str) -> None:
        self._values[index] = value
        self.commit(self._values)

    def _choose(self, index: int, item: int) -> None:
        self._set(index, self._hint.menus[index][1][item])

    def _slide(self, index: int, position: int) -> None:
        value = self._scale(index).value(position)
        dates = self._hint.dates.get(index)
        self._document.drag(partial(self._set, index, dates.text(value) if dates else value))

    def _type(self, index: int, box: TextBox) -> None:
        if box.isModified():
            box.setModified(False)
            try:
                self._set(index, self._hint.dates[index].text(typed_date(box.text())))
            except DataError as error:
                show_message(self.problem, str(error))


def _layout(hint: Hint) -> object:
    """What decides which widgets there are."""
    return {index: span[0] for index, span in hint.spans.items()}, hint.menus, set(hint.dates)
