"""The results at the foot of the panel."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel

from explorer.models.fit import Reading
from explorer.ui.widgets import plain_label


class Readings(QFrame):
    """The current fit's main numbers, as rows of a name and a value."""

    def __init__(self, margin: int) -> None:
        super().__init__()
        self.setObjectName("readings")
        self.shown: Sequence[Reading] = ()
        self._rows: list[tuple[QLabel, QLabel]] = []
        self._grid = QGridLayout(self)
        self._margins = margin, 8, margin, margin - 2
        self._grid.setContentsMargins(*self._margins)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        self._heading = plain_label("RESULT", "heading")
        self._grid.addWidget(self._heading, 0, 0, 1, 2)

    def embed(self, embedded: bool) -> None:
        self._heading.setHidden(embedded)
        self._grid.setContentsMargins(*(0, 8, 0, 0) if embedded else self._margins)
        self.setStyleSheet("#readings { border: none; }" if embedded else "")

    def show_readings(self, readings: Sequence[Reading]) -> None:
        self.shown = readings
        self.setVisible(bool(readings))
        while len(self._rows) < len(readings):
            name, value = plain_label(name="note", wrap=False), plain_label(name="reading")
            name.setAlignment(Qt.AlignmentFlag.AlignTop)
            value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
            self._rows.append((name, value))
            self._grid.addWidget(name, len(self._rows), 0)
            self._grid.addWidget(value, len(self._rows), 1)
        for row, labels in enumerate(self._rows):
            for column, label in enumerate(labels):
                label.setText(readings[row][column] if row < len(readings) else "")
                label.setVisible(row < len(readings))
