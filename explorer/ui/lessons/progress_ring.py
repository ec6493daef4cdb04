"""The ring that shows progress, beside a goal and on a lesson's thumbnail."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.plots.figure import Ink
from explorer.render.theme import Theme
from explorer.ui.style import Style

SIZE = 17
TICK_POINTS = QPointF(4.8, 8.8), QPointF(7.4, 11.4), QPointF(12.2, 5.9)
# Qt counts angles in sixteenths of a degree, anticlockwise from three o'clock.
FULL_TURN = 360 * 16


def paint_ring(painter: QPainter, box: QRectF, share: float, theme: Theme) -> None:
    """Paint a ring that is filled to the fraction `share`, with a tick once it is full."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(box.topLeft())
    painter.scale(box.width() / SIZE, box.height() / SIZE)
    ring = QRectF(1, 1, SIZE - 2, SIZE - 2)
    painter.setPen(theme.pen(Ink.GOOD if share else Ink.FAINT, 1.5))
    painter.setBrush(theme.colour(Ink.GOOD if share == 1 else Ink.PAPER))
    painter.drawEllipse(ring)
    if share == 1:
        pen = theme.pen(Ink.PAPER, 2)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        painter.drawPolyline(list(TICK_POINTS))
    elif share:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(Ink.GOOD))
        painter.drawPie(ring, FULL_TURN // 4, -round(share * FULL_TURN))
    painter.restore()


class ProgressRing(QWidget):
    def __init__(self, style: Style) -> None:
        super().__init__()
        self._style = style
        self.set_met(False)
        self._restyle()
        style.changed.connect(self._restyle)

    def set_met(self, met: bool) -> None:
        self.met = met
        self.setAccessibleName("Done" if met else "To do")
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_ring(painter, QRectF(self.rect()), self.met, self._style.theme)

    def _restyle(self) -> None:
        side = round(SIZE * self._style.magnification)
        self.setFixedSize(side, side)
