"""The heading of a section of the panel."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QLabel, QScrollArea

LINES_BELOW = 2  # the room that the section's first control needs to be legible, with its spacing


class Heading(QLabel):
    """It is not painted while its controls are scrolled out of view, where it would look empty."""

    def __init__(self, title: str, scroller: QScrollArea) -> None:
        super().__init__(title.upper(), textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setObjectName("heading")
        self._scroller = scroller
        scroller.verticalScrollBar().valueChanged.connect(self._redraw)
        scroller.verticalScrollBar().rangeChanged.connect(self._redraw)

    def paintEvent(self, event: QPaintEvent) -> None:
        fold = self._scroller.verticalScrollBar().value() + self._scroller.viewport().height()
        if self.geometry().bottom() + LINES_BELOW * self.fontMetrics().height() <= fold:
            super().paintEvent(event)

    def _redraw(self) -> None:
        self.update()
