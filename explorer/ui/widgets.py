"""Small widgets that many parts of the window use."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QFocusEvent,
    QHideEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFrame,
    QLabel,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QStyledItemDelegate,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

B = TypeVar("B", bound=QAbstractButton)

# With Ctrl, these are the window's shortcuts for Undo, Redo and Export.
WINDOW_KEYS = Qt.Key.Key_Z, Qt.Key.Key_Y, Qt.Key.Key_E
# These scroll the panel and change no setting: a presenter's remote control sends them too.
PAGE_KEYS = Qt.Key.Key_PageUp, Qt.Key.Key_PageDown
HANDLE = 16  # a slider handle's width, as the style sheet has it


def plain_label(text: str = "", name: str = "", wrap: bool = True) -> QLabel:
    """A label that never takes its text for markup. `name` is for the style sheet."""
    label = QLabel(wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    label.setObjectName(name)
    label.setText(text)
    return label


def show_message(label: QLabel, text: str) -> None:
    """Show the label with this text, or hide it if the text is empty."""
    label.setText(text)
    label.setVisible(bool(text))


def styled(button: B, look: str = "", name: str = "") -> B:
    """Set a button up: `look` names it in the style sheet, and `name` to screen readers.

    A click leaves the focus where it was, so that Space still plays and pauses.
    """
    button.setObjectName(look)
    button.setAccessibleName(name)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def menu_text(text: str) -> str:
    """Escape text for a button or a menu, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>"


def action(
    owner: QWidget,
    text: str,
    slot: Callable[[], object],
    keys: str | QKeySequence.StandardKey = "",
    help: str = "",
) -> QAction:
    """An action whose keys work anywhere in the owner's window. It finishes any typing first."""
    made = QAction(text, owner)
    made.setShortcuts(QKeySequence.keyBindings(keys) if not isinstance(keys, str) else [])
    if keys and isinstance(keys, str):
        made.setShortcuts(QKeySequence.listFromString(keys))
    shown = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(f"{help or text}  ({shown})" if shown else help or text)
    made.triggered.connect(lambda: finish_typing(owner.window()))
    made.triggered.connect(lambda: slot())
    owner.addAction(made)
    return made


def finish_typing(window: QWidget) -> None:
    """Make the text box that has the focus report its text, as it does on losing the focus."""
    box = window.focusWidget()
    if not isinstance(box, QLineEdit):
        return
    if box.hasFocus():
        box.clearFocus()
    else:  # another window is active, so clearing the focus would send no event
        QApplication.sendEvent(box, QFocusEvent(QEvent.Type.FocusOut))
    (box if box.isVisible() else box.parentWidget() or window).setFocus()


def tool_button(source: QAction) -> QToolButton:
    button = styled(QToolButton())
    button.setDefaultAction(source)
    return button


def forget_hover(button: QWidget) -> None:
    """Clear a button's hover state. Qt sends no leave event while the button's menu is open."""
    button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
    button.update()


class RoundedFrame(QFrame):
    """A rounded card that holds one widget."""

    def __init__(self, margin: int, content: QWidget | None = None) -> None:
        super().__init__()
        self.setObjectName("card")
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(margin, margin, margin, margin)
        if content:
            self.hold(content)

    def hold(self, content: QWidget) -> None:
        self._layout.addWidget(content)


class Slider(QSlider):
    """A slider that can mark a limit. Unless it has the focus, the wheel scrolls the panel."""

    taken = Signal()  # before the press moves the handle, unlike sliderPressed
    released = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._mark: int | None = None
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def set_mark(self, position: int | None) -> None:
        if position != self._mark:
            self._mark = position
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press on the track brings the handle there, and goes on as a drag."""
        self.taken.emit()
        x, length = event.position().x() - HANDLE / 2, self.width() - HANDLE
        if abs(x - length * self.value() / self.maximum()) > HANDLE / 2:
            self.setValue(round(x / length * self.maximum()))
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in PAGE_KEYS:
            event.ignore()
        else:
            super().keyPressEvent(event)

    def hideEvent(self, _: QHideEvent) -> None:
        if self.isSliderDown():
            self.setSliderDown(False)
            self.released.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._mark is not None:  # drawn last, so that the handle cannot hide it
            x = HANDLE / 2 + (self.width() - HANDLE) * self._mark / self.maximum()
            with QPainter(self) as painter:
                painter.setPen(QPen(QColor("#e0453a"), 2))
                painter.drawLine(QPointF(x, 2), QPointF(x, self.height() - 2))


class TextBox(QLineEdit):
    """A text box that leaves Undo and similar keys to the window once its text is committed."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            control_held = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if control_held and not self.isModified() and event.key() in WINDOW_KEYS:
                return False
        return super().event(event)


class Combo(QComboBox):
    """A combo box that shrinks to the room available, and lets the wheel scroll the panel."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setItemDelegate(QStyledItemDelegate(self))  # the usual one ignores the style sheet
        self.setMaxVisibleItems(16)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in PAGE_KEYS:
            event.ignore()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
