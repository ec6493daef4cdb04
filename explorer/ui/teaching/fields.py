"""The small inputs that the step editor is made of."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit, QPushButton, QSizePolicy

from explorer.ui.widgets import menu_text, styled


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
        if entry := self.actionAt(event.position().toPoint()):
            entry.trigger()
        else:
            super().mouseReleaseEvent(event)


class Ticks(QPushButton):
    """A button that names what is ticked in its menu."""

    edited = Signal(tuple)  # the keys that are ticked

    def __init__(self, name: str) -> None:
        super().__init__()
        styled(self, "ticks", name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.entries = _StayingMenu(self)
        self.entries.triggered.connect(self._report)
        self.setMenu(self.entries)
        self._options: Mapping[str, str] = {}

    def show_options(self, options: Mapping[str, str], ticked: Collection[str]) -> None:
        if options != self._options and not self.entries.isVisible():
            self._options = options
            self.entries.clear()
            for key, title in options.items():
                entry = self.entries.addAction(menu_text(title))
                entry.setCheckable(True)
                entry.setData(key)
        for entry in self.entries.actions():
            entry.setChecked(entry.data() in ticked)
        titles = [title for key, title in options.items() if key in ticked]
        more = f" + {len(titles) - 1}" if len(titles) > 1 else ""
        self.setText(menu_text(titles[0]) + more if titles else "None")
        self.setToolTip(", ".join(titles))

    def _report(self) -> None:
        self.edited.emit(tuple(each.data() for each in self.entries.actions() if each.isChecked()))
