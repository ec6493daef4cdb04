"""The text box that appears over a title, a label or a note while it is edited."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.scene.annotations import LONGEST_TEXT, checked_text


def takes_escape(event: QEvent) -> bool:
    """If Escape is about to run the window's shortcut, claim it as an ordinary key press."""
    overriding = event.type() == QEvent.Type.ShortcutOverride
    if overriding and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
        event.accept()
        return True
    return False


class InPlaceEditor(QLineEdit):
    """A box that reports its text on Enter or on losing the focus, and nothing on Escape."""

    entered = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, maxLength=LONGEST_TEXT)
        self.setToolTip("LaTeX goes between dollar signs, as in $\\theta_1$.")
        self.hide()

    def event(self, event: QEvent) -> bool:
        return takes_escape(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.finish(keep=event.key() != Qt.Key.Key_Escape)
        else:
            super().keyPressEvent(event)
        event.accept()  # or the card would act on a key that the box has no use for

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        reasons = Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason
        if event.reason() not in reasons:
            self.finish(keep=True)

    def finish(self, keep: bool) -> None:
        if self.isReadOnly() or self.isHidden():
            return
        self.setReadOnly(True)  # moving the focus calls this again
        if self.hasFocus() and (card := self.parentWidget()):
            card.setFocus()
        self.hide()
        self.setReadOnly(False)
        if keep:
            self.entered.emit(checked_text(self.text()))
