"""The small inputs that the step editor is made of."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit, QPushButton, QSizePolicy

from explorer.ui.widgets import menu_text, styled, tooltip


def line_box(name: str, placeholder: str) -> QLineEdit:
    box = QLineEdit(placeholderText=placeholder)
    box.setAccessibleName(name)
    return box


def show_line(box: QLineEdit, text: str) -> None:
    """Text that is already there is left alone, so that the cursor stays where it is."""
    if box.text() != text:
        box.setText(text)
        box.setCursorPosition(0)


class Paragraphs(QPlainTextEdit):
    """A box of text that is as tall as its lines, so that only the form around it scrolls."""

    edited = Signal(str)

    def __init__(self, name: str, placeholder: str, fewest_lines: int = 1) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=placeholder)
        self._fewest_lines = fewest_lines
        self.setAccessibleName(name)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(1)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.textChanged.connect(lambda: self.edited.emit(self.toPlainText()))

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        document, block = self.document(), self.document().firstBlock()
        height = 0.0
        while block.isValid():
            height += document.documentLayout().blockBoundingRect(block).height()
            block = block.next()
        least = self._fewest_lines * (self.fontMetrics().lineSpacing() + 1)
        self.setFixedHeight(round(max(height, least)) + 15)


class _StayingMenu(QMenu):
    """A menu that stays open while its entries are ticked."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (entry := self.actionAt(event.position().toPoint())) and entry.isCheckable():
            entry.trigger()
        else:
            super().mouseReleaseEvent(event)


class Ticks(QPushButton):
    """A button that names what is ticked in its menu."""

    edited = Signal(tuple)  # the keys that are ticked

    def __init__(self, name: str, unticked: str = "None") -> None:
        """`unticked` is the button's text while nothing is ticked."""
        super().__init__()
        self._unticked = unticked
        styled(self, "ticks", name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._menu, self._more = _StayingMenu(self), _StayingMenu("More", self)
        self.setMenu(self._menu)
        self._options: Mapping[str, str] = {}
        self.entries: dict[str, tuple[QMenu, QAction]] = {}

    def show_options(
        self, options: Mapping[str, str], ticked: Collection[str], folded: Collection[str] = ()
    ) -> None:
        """The `folded` options go in a submenu."""
        if options != self._options and not (self._menu.isVisible() or self._more.isVisible()):
            self._options, self.entries = options, {}
            self._menu.clear()
            self._more.clear()
            for key, title in options.items():
                menu = self._more if key in folded else self._menu
                entry = menu.addAction(menu_text(title), self._report)
                entry.setCheckable(True)
                self.entries[key] = menu, entry
            if folded:
                self._menu.addMenu(self._more)
        for key, (_, entry) in self.entries.items():
            entry.setChecked(key in ticked)
        titles = [title for key, title in options.items() if key in ticked]
        more = f" + {len(titles) - 1}" if len(titles) > 1 else ""
        # The spaces stand in for padding, which Qt ignores on the left of a button with a menu.
        self.setText(f"  {menu_text(titles[0])}{more}" if titles else f"  {self._unticked}")
        self.setToolTip(tooltip(", ".join(titles)) if titles else "")

    def _report(self) -> None:
        self.edited.emit(
            tuple(key for key, (_, entry) in self.entries.items() if entry.isChecked())
        )
