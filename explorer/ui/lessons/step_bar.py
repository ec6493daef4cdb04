"""The row of segments that shows which step is open and which are done."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.plots.figure import Ink
from explorer.ui.style import Style

HEIGHT, GAP = 14, 4.0


class StepBar(QWidget):
    chosen = Signal(int)

    def __init__(self, style: Style) -> None:
        super().__init__()
        self._style, self._at = style, 0
        self.done: Sequence[bool] = ()
        self.missed: Collection[int] = ()  # the steps that are done, but with a wrong choice
        self.setFixedHeight(HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_steps(self, done: Sequence[bool], missed: Collection[int], at: int) -> None:
        self.done, self.missed, self._at = done, missed, at
        self.setAccessibleName(f"Step {at + 1} of {len(done)}")
        self.setToolTip(f"Step {at + 1} of {len(done)}. Click to go to another.")
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = int(event.position().x() / self.width() * len(self.done))
        if 0 <= index < len(self.done):
            self.chosen.emit(index)

    def paintEvent(self, _: QPaintEvent) -> None:
        pitch = self.width() / max(len(self.done), 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index, done in enumerate(self.done):
                here = index == self._at
                height = 7 if here else 3
                if index in self.missed:
                    ink = Ink.BAD
                else:
                    ink = Ink.GOOD if done else Ink.ACCENT if here else Ink.FAINT
                painter.setBrush(self._style.theme.colour(ink))
                box = QRectF(
                    index * pitch, (HEIGHT - height) / 2, pitch - min(GAP, pitch / 4), height
                )
                painter.drawRoundedRect(box, height / 2, height / 2)
