"""One control for each kind of setting."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from explorer.errors import DataError, SettingError
from explorer.models import settings as kinds
from explorer.models.settings import AUTO, Hint, Setting, Settings
from explorer.ui.document import Document
from explorer.ui.slider_scale import SliderScale, typed_form
from explorer.ui.widgets import Combo, Slider, TextBox, dressed, plain_label, tooltip

TYPED = "\0"  # stands in a list of options for an expression of the user's own
MOST_TICKS = 500


class Editor(QWidget):
    def __init__(self, setting: Setting[Any], document: Document) -> None:
        super().__init__()
        self.setting, self._document = setting, document
        self._shown: object = None
        symbol, label = setting.symbol, setting.label
        self.title = f"{symbol}  {label}" if symbol else label[:1].upper() + label[1:]
        self.setToolTip(tooltip(setting.help))
        self.note = plain_label(name="note")
        self.problem = plain_label(name="problem")
        self.rows = QVBoxLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setSpacing(3)
        self.build()
        for each in self.note, self.problem:
            each.hide()
            self.rows.addWidget(each)

    def build(self) -> None:
        raise NotImplementedError

    def display(self, value: Any, hint: Hint, auto: bool) -> None:
        """`value` is the one in force: where the setting is auto, what that came to."""
        raise NotImplementedError

    def show_value(self, settings: Settings, hint: Hint) -> None:
        value, auto = settings[self.setting], settings.is_auto(self.setting)
        if (auto or self.setting not in settings) and hint.value is not None:
            value = hint.value
        if self._shown != (value, hint, auto):
            self.problem.hide()
            self._shown = value, hint, auto
            self.note.setText(hint.note)
            self.note.setVisible(bool(hint.note))
            self.display(value, hint, auto)

    def commit(self, value: object) -> None:
        try:
            self._document.set({self.setting.name: value})
        except SettingError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            self.problem.hide()

    def heading(self, *beside: QWidget) -> None:
        row = QHBoxLayout()
        row.setSpacing(4)
        row.addWidget(plain_label(self.title), 1)
        for widget in beside:
            row.addWidget(widget)
        self.rows.addLayout(row)

    def text_box(self) -> QLineEdit:
        """What is typed counts at Enter or on leaving it. Empty means the default."""
        box = TextBox()
        box.setAccessibleName(self.title)
        box.editingFinished.connect(self._commit_text)
        self._box = box
        return box

    def show_text(self, text: str) -> None:
        if not (self._box.hasFocus() and self._box.isModified()):
            self._box.setText(text)
            self._box.setCursorPosition(0)

    def auto_button(self) -> list[QWidget]:
        self.auto = dressed(QToolButton(), "auto", f"Choose {self.title} automatically")
        self.auto.setText(AUTO)
        self.auto.setCheckable(True)
        self.auto.clicked.connect(self._toggle_auto)
        return [self.auto] if self.setting.auto else []

    def slider(self, name: str) -> Slider:
        slider = Slider(name)
        slider.taken.connect(self._document.begin_gesture)
        slider.let_go.connect(self._document.end_gesture)
        return slider

    def typed(self, text: str) -> str:
        return text

    def _commit_text(self) -> None:
        if self._box.isModified():
            self._box.setModified(False)
            self.commit(self.typed(self._box.text().strip()) or None)

    def _toggle_auto(self, on: bool) -> None:
        value = self._shown[0] if isinstance(self._shown, tuple) else None
        self.commit(AUTO if on else None if value == AUTO else value)


class NumberEditor(Editor):
    def build(self) -> None:
        assert isinstance(self.setting, kinds.Number | kinds.Count)
        self._scale = SliderScale.of(self.setting)
        self.box, self.bar = self.text_box(), self.slider(self.title)
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.box.setPlaceholderText("–")
        self.bar.setRange(0, self._scale.stops)
        self.bar.setSingleStep(max(self._scale.stops // 100, 1))
        self.bar.setPageStep(max(self._scale.stops // 10, 1))
        self.bar.valueChanged.connect(self._slide)
        self.heading(*self.auto_button(), self.box)
        self.rows.addWidget(self.bar)

    def display(self, value: Any, hint: Hint, auto: bool) -> None:
        known = isinstance(value, int | float)
        self.auto.setChecked(auto)
        self.show_text(typed_form(value) if known else "")
        self.box.setFixedWidth(self.box.fontMetrics().horizontalAdvance("0.00000") + 18)
        self.bar.set_mark(None if hint.mark is None else self._scale.position(hint.mark))
        if not self.bar.isSliderDown() and self._scale.value(self.bar.value()) != value:
            with QSignalBlocker(self.bar):
                self.bar.setValue(self._scale.position(value) if known else self._scale.stops)

    def typed(self, text: str) -> str:
        """With a decimal comma, as the table of points takes it."""
        from explorer.data.cells import typed_number

        with suppress(DataError):
            return repr(typed_number(text))
        return text

    def _slide(self, position: int) -> None:
        self.commit(self._scale.value(position))


class ChoiceEditor(Editor):
    """For a choice among fixed options, or among the names that the data offers."""

    def build(self) -> None:
        self.combo, self.box = Combo(self.title), self.text_box()
        self.combo.activated.connect(self._choose)
        row = QHBoxLayout()
        if not (isinstance(self.setting, kinds.Choice) and self.setting.bare):
            row.addWidget(plain_label(self.title, wrap=False))
        row.addWidget(self.combo, 1)
        self.rows.addLayout(row)
        self.rows.addWidget(self.box)
        self._options: Mapping[str, str] = {}

    def display(self, value: Any, hint: Hint, auto: bool) -> None:
        options, typed = dict(hint.options), False
        if isinstance(self.setting, kinds.Choice):
            options, typed = options or dict(self.setting.options), bool(self.setting.typed)
        if self.setting.auto:
            options.setdefault(AUTO, "Automatic")
        if auto and value != AUTO and value in options:
            options[AUTO], value = f"{options[value]} (auto)", AUTO
        if typed:
            options[TYPED] = "Type your own…"
        if options != self._options:
            self._options = options
            self.combo.clear()
            for key, title in options.items():
                self.combo.addItem(title, key)
        self.combo.setCurrentIndex(self.combo.findData(value if value in options else TYPED))
        self.box.setVisible(typed and bool(value) and not (value in options and value.isalpha()))
        self.show_text(value or "")

    def _choose(self) -> None:
        if self.combo.currentData() == TYPED:
            self.box.show()
            self.box.setFocus()
            self.box.selectAll()
        else:
            self._shown = None
            self.commit(self.combo.currentData())


class SwitchEditor(Editor):
    def build(self) -> None:
        self.tick = QCheckBox(self.title)
        self.tick.clicked.connect(self.commit)
        self.rows.addWidget(self.tick)

    def display(self, value: Any, hint: Hint, auto: bool) -> None:
        self.tick.setChecked(value)


class NumbersEditor(Editor):
    def build(self) -> None:
        self.box = self.text_box()
        self.heading()
        self.rows.addWidget(self.box)

    def display(self, value: Any, hint: Hint, auto: bool) -> None:
        self.show_text(", ".join(map(typed_form, value)))


class NamesEditor(Editor):
    def build(self) -> None:
        assert isinstance(self.setting, kinds.Names)
        self._inverted = self.setting.inverted
        self.list = QListWidget()
        self.list.setAccessibleName(self.title)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._tick)
        self.heading(*self.auto_button())
        self.rows.addWidget(self.list)
        self._options: Mapping[str, str] = {}
        self._names: tuple[str, ...] = ()

    def display(self, value: Any, hint: Hint, auto: bool) -> None:
        self.auto.setChecked(auto)
        self._names = () if value == AUTO else value
        named = set(self._names)
        with QSignalBlocker(self.list):
            if hint.options != self._options:
                self._options = hint.options
                self.list.clear()
                self.list.addItems(list(hint.options.values())[:MOST_TICKS])
            for row, name in zip(range(self.list.count()), hint.options, strict=False):
                ticked = (name in named) != self._inverted
                state = Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
                self.list.item(row).setCheckState(state)
        rows = min(self.list.count(), 6.5)
        self.list.setFixedHeight(round(rows * self.list.sizeHintForRow(0)) + 8)

    def _tick(self, item: QListWidgetItem) -> None:
        names = set(self._names) ^ {list(self._options)[self.list.row(item)]}
        self._shown = None
        self.commit([name for name in self._options if name in names] or None)


class PositionEditor(Editor):
    def build(self) -> None:
        self._sliders: dict[int, tuple[Slider, SliderScale, Any]] = {}
        self._spans: object = None
        self._values: list[float] = []
        self._body = QWidget()
        self.heading()
        self.rows.addWidget(self._body)

    def display(self, value: Any, hint: Hint, auto: bool) -> None:
        names = {index: span[0] for index, span in hint.spans.items()}
        if names != self._spans:
            self._spans, self._sliders = names, {}
            self._rebuild(hint)
        self._values = list(hint.value if isinstance(hint.value, tuple) else value)
        for index, (slider, _, label) in self._sliders.items():
            name, low, high = hint.spans[index]
            scale = SliderScale(low, high)
            self._sliders[index] = slider, scale, label
            label.setText(f"{name} = {typed_form(self._values[index])}")
            if not slider.isSliderDown():
                with QSignalBlocker(slider):
                    slider.setValue(scale.position(self._values[index]))

    def _rebuild(self, hint: Hint) -> None:
        old, self._body = self._body, QWidget()
        self.rows.replaceWidget(old, self._body)
        old.deleteLater()
        rows = QVBoxLayout(self._body)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setSpacing(0)
        for index, (name, low, high) in hint.spans.items():
            slider, scale, label = (
                self.slider(name),
                SliderScale(low, high),
                plain_label(name="note"),
            )
            slider.setRange(0, scale.stops)
            slider.setSingleStep(scale.stops // 50)
            slider.setProperty("feature", index)
            slider.valueChanged.connect(self._slide)
            rows.addWidget(label)
            rows.addWidget(slider)
            self._sliders[index] = slider, scale, label

    def _slide(self, position: int) -> None:
        index = self.sender().property("feature")
        self._values[index] = self._sliders[index][1].value(position)
        self.commit(self._values)


EDITORS: dict[type, type[Editor]] = {
    kinds.Number: NumberEditor,
    kinds.Count: NumberEditor,
    kinds.Choice: ChoiceEditor,
    kinds.Name: ChoiceEditor,
    kinds.Switch: SwitchEditor,
    kinds.Numbers: NumbersEditor,
    kinds.Names: NamesEditor,
    kinds.Position: PositionEditor,
}


def editor_for(setting: Setting[Any], document: Document) -> Editor:
    return next(EDITORS[kind] for kind in type(setting).__mro__ if kind in EDITORS)(
        setting, document
    )
