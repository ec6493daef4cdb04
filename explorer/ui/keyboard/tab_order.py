"""Makes Tab follow the controls as they lie on the screen.

Qt's own order is that in which the widgets were made, and many of ours are made at first use.
"""

from collections.abc import Iterator
from functools import cmp_to_key
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget


def order_tab_stops(window: QWidget) -> None:
    for first, second in pairwise(_tab_stops(window)):
        QWidget.setTabOrder(first, second)


def scroll_to_focus(window: QWidget) -> None:
    """A scroll area does this itself only if the focus was already inside it."""
    if focus := window.focusWidget():
        for area in window.findChildren(QScrollArea):
            if area.isAncestorOf(focus):
                area.ensureWidgetVisible(focus)


def _tab_stops(parent: QWidget) -> Iterator[QWidget]:
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    shown = [child for child in children if child.isVisible() and not child.isWindow()]
    for child in sorted(shown, key=cmp_to_key(_reading_order)):
        if child.focusPolicy() & Qt.FocusPolicy.TabFocus and not child.focusProxy():
            yield child
        yield from _tab_stops(child)


def _reading_order(first: QWidget, second: QWidget) -> int:
    """Compare two siblings: from the left if they are side by side, and otherwise from the top."""
    a, b = first.geometry(), second.geometry()
    side_by_side = a.top() < b.bottom() and b.top() < a.bottom()
    return a.left() - b.left() if side_by_side else a.top() - b.top()
