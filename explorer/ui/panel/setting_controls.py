"""One control for each kind of setting."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QToolButton

from explorer.errors import DataError
from explorer.models import settings as kinds
from explorer.models.catalogue import ModelChoice
from explorer.models.settings import AUTO, Hint, Setting
from explorer.scene.comparison import Comparison
from explorer.ui.document import Document
from explorer.ui.panel.comparison_control import ComparisonControl
from explorer.ui.panel.model_control import ModelControl
from explorer.ui.panel.position_control import PositionControl
from explorer.ui.panel.setting_control import SettingControl, named_row
from explorer.ui.panel.slider_scale import SliderScale, typed_form
from explorer.ui.widgets import Combo, plain_label, styled

TYPED = "\0"  # the key of the option for typing an expression of one's own
FIRST_CHECKBOXES, MOST_CHECKBOXES = 10, 500


class NumberControl(SettingControl):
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
        if hint.span and not self.bar.isSliderDown():
            self._scale = SliderScale(*hint.span)
        self.auto.setChecked(auto)
        self.show_text(typed_form(value) if known else "")
        self.box.setFixedWidth(self.box.fontMetrics().horizontalAdvance("0.00000") + 18)
        self.bar.set_mark(None if hint.mark is None else self._scale.position(hint.mark))
        if not self.bar.isSliderDown() and self._scale.value(self.bar.value()) != value:
            with QSignalBlocker(self.bar):
                self.bar.setValue(self._scale.position(value) if known else self._scale.stops)

    def typed(self, text: str) -> str:
        """Accept a decimal comma, as the table of points does."""
        from explorer.data.readers.parsing.cells import typed_number

        with suppress(DataError):
            return repr(typed_number(text))
        return text

    def _slide(self, position: int) -> None:
        self._document.drag(partial(self.commit, self._scale.value(position)))


class ChoiceControl(SettingControl):
    """A drop-down list of fixed options, or of names that come from the data."""

    def build(self) -> None:
        self.combo, self.box = Combo(self.title), self.text_box()
        self.combo.activated.connect(self._choose)
        if isinstance(self.setting, kinds.Choice) and self.setting.bare:
            self.rows.addWidget(self.combo)
        else:
            self.rows.addLayout(named_row(plain_label(self.title, wrap=False), self.combo))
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
        self.box.setVisible(
            typed and bool(value) and not (value in options and value.isidentifier())
        )
        self.show_text(value or "")

    def _choose(self) -> None:
        if self.combo.currentData() == TYPED:
            self.box.show()
            self.box.setFocus()
            self.box.selectAll()
        else:
            self._shown = None
            self.commit(self.combo.currentData())


class SwitchControl(SettingControl):
    def build(self) -> None:
        self.tick = QCheckBox(self.title)
        self.tick.clicked.connect(self.commit)
        self.rows.addWidget(self.tick)

    def display(self, value: Any, hint: Hint, auto: bool) -> None:
        self.tick.setChecked(value)


class NumbersControl(SettingControl):
    def build(self) -> None:
        self.box = self.text_box()
        self.words = self.heading()
        self.rows.addWidget(self.box)

    def display(self, value: Any, hint: Hint, auto: bool) -> None:
        self.words.setText(hint.title or self.title)
        self.box.setAccessibleName(self.words.text())
        self.show_text(", ".join(map(typed_form, value)))


class NamesControl(SettingControl):
    """A list of checkboxes. If the setting is inverted, it holds the names that are unticked."""

    def build(self) -> None:
        assert isinstance(self.setting, kinds.Names)
        self._inverted = self.setting.inverted
        self.list = QListWidget()
        self.list.setAccessibleName(self.title)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.show_all = styled(QToolButton(), "fold")
        self.show_all.setCheckable(True)
        self.show_all.toggled.connect(self._resize)
        self.list.itemChanged.connect(self._toggle)
        self.heading(*self.auto_button())
        self.rows.addWidget(self.list)
        self.rows.addWidget(self.show_all)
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
                self.list.addItems(list(hint.options.values())[:MOST_CHECKBOXES])
            for row, name in zip(range(self.list.count()), hint.options, strict=False):
                ticked = (name in named) != self._inverted
                state = Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
                self.list.item(row).setCheckState(state)
        self._resize()

    def _resize(self) -> None:
        """The list is as tall as its rows, so that only the panel scrolls."""
        count, whole = self.list.count(), self.show_all.isChecked()
        rows = count if whole else min(count, FIRST_CHECKBOXES)
        for row in range(count):
            self.list.setRowHidden(row, row >= rows)
        self.list.setFixedHeight(rows * self.list.sizeHintForRow(0) + 8)
        self.show_all.setText("Show fewer" if whole else f"Show all {count}")
        self.show_all.setVisible(count > FIRST_CHECKBOXES)

    def _toggle(self, item: QListWidgetItem) -> None:
        names = set(self._names) ^ {list(self._options)[self.list.row(item)]}
        self._shown = None
        self.commit([name for name in self._options if name in names] or None)


CONTROLS: dict[type, type[SettingControl]] = {
    kinds.Number: NumberControl,
    kinds.Count: NumberControl,
    kinds.Choice: ChoiceControl,
    kinds.Name: ChoiceControl,
    kinds.Switch: SwitchControl,
    kinds.Numbers: NumbersControl,
    kinds.Names: NamesControl,
    kinds.Position: PositionControl,
    Comparison: ComparisonControl,
    ModelChoice: ModelControl,
}


def control_for(setting: Setting[Any], document: Document) -> SettingControl:
    kind = next(each for each in type(setting).__mro__ if each in CONTROLS)
    return CONTROLS[kind](setting, document)
