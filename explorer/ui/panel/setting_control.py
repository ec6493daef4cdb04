"""The base class of the settings' controls, with the parts that they share."""

from typing import Any

from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from explorer.errors import SettingError
from explorer.models.settings import AUTO, Hint, Setting, Settings
from explorer.ui.document import Document
from explorer.ui.widgets import Slider, TextBox, plain_label, show_message, styled, tooltip

# In pixels. The name before a menu or a box gets at least this much room, so that most line up.
NAME_WIDTH = 64


def named_row(label: QLabel, field: QWidget) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(6)
    grid.setColumnMinimumWidth(0, NAME_WIDTH)
    grid.setColumnStretch(1, 1)
    grid.addWidget(label, 0, 0)
    grid.addWidget(field, 0, 1)
    return grid


def control_title(setting: Setting[Any]) -> str:
    symbol, label = setting.symbol, setting.label
    return f"{symbol}  {label}" if symbol else label[:1].upper() + label[1:]


class SettingControl(QWidget):
    """A setting's title and widgets, with a note and any error message below them."""

    def __init__(self, setting: Setting[Any], document: Document) -> None:
        super().__init__()
        self.setting, self._document = setting, document
        self._shown: object = None
        self.title = control_title(setting)
        self.setToolTip(tooltip(setting.help))
        self.symbol = plain_label(setting.symbol, wrap=False)  # a lesson gives it its colour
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
        """Create the widgets and add them to `self.rows`."""
        raise NotImplementedError

    def display(self, value: Any, hint: Hint, auto: bool) -> None:
        """Show the value. If the setting is auto, `value` is the one that was chosen for it."""
        raise NotImplementedError

    def show_value(self, settings: Settings, hint: Hint) -> None:
        value, auto = settings[self.setting], settings.is_auto(self.setting)
        if (auto or self.setting not in settings) and hint.value is not None:
            value = hint.value
        if self._shown != (value, hint, auto):
            self.problem.hide()
            self._shown = value, hint, auto
            show_message(self.note, hint.note)
            self.display(value, hint, auto)

    def commit(self, value: object) -> None:
        """Set the value in the document, or show why it is not valid."""
        try:
            self._document.set({self.setting.name: value})
        except SettingError as error:
            show_message(self.problem, str(error))
        else:
            self.problem.hide()

    def heading(self, *beside: QWidget) -> QLabel:
        """Add the title's row, and return the label that holds its words."""
        row = QHBoxLayout()
        row.setSpacing(4)
        if self.setting.symbol:
            row.addWidget(self.symbol)
            row.addSpacing(3)
        words = plain_label(self.setting.label if self.setting.symbol else self.title)
        row.addWidget(words, 1)
        for widget in beside:
            row.addWidget(widget)
        self.rows.addLayout(row)
        return words

    def text_box(self) -> QLineEdit:
        """A box whose text is committed on Enter or on losing focus. Empty means the default."""
        box = TextBox()
        box.setAccessibleName(self.title)
        box.editingFinished.connect(self._commit_text)
        box.returnPressed.connect(self._enter)
        self._box = box
        return box

    def show_text(self, text: str) -> None:
        if not (self._box.hasFocus() and self._box.isModified()):
            self._box.setText(text)
            self._box.setCursorPosition(0)

    def auto_button(self) -> list[QWidget]:
        """Create `self.auto`, and return it in a list, which is empty if auto is not offered."""
        self.auto = styled(QToolButton(), "auto", f"Choose {self.title} automatically")
        self.auto.setText(AUTO)
        self.auto.setCheckable(True)
        self.auto.clicked.connect(self._toggle_auto)
        return [self.auto] if self.setting.auto else []

    def slider(self, name: str) -> Slider:
        slider = Slider(name)
        slider.taken.connect(self._document.begin_gesture)
        slider.released.connect(self._document.end_gesture)
        return slider

    def typed(self, text: str) -> str:
        """Convert what the user typed to the text that the setting parses."""
        return text

    def _commit_text(self) -> None:
        if self._box.isModified():
            self._box.setModified(False)
            self.commit(self.typed(self._box.text().strip()) or None)

    def _enter(self) -> None:
        """Commit, and take the focus out of the box so that shortcuts work, unless that failed."""
        self._commit_text()
        if self.problem.isHidden():
            self.setFocus()  # not the canvas, where a second Enter would add a point

    def _toggle_auto(self, on: bool) -> None:
        value = self._shown[0] if isinstance(self._shown, tuple) else None
        self.commit(AUTO if on else None if value == AUTO else value)
