"""Shows where the focus is, for widgets that have no border of their own."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QWidget

from explorer.ui.widgets import RoundedFrame

BY_TAB = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason


class FocusOutline(QObject):
    """When Tab gives the widget the focus, the card that holds it is outlined."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and isinstance(watched, QWidget):
            shown = event.gotFocus() and event.reason() in BY_TAB
            # Every card is checked, since the widget may have moved from one to another.
            for card in watched.window().findChildren(RoundedFrame):
                _outline(card, shown and card.isAncestorOf(watched))
        return False


def _outline(card: QWidget, shown: bool) -> None:
    if shown != bool(card.property("focused")):
        card.setProperty("focused", shown)
        card.style().polish(card)
        card.update()
