"""Lays out and paints a note with an arrow."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt

from explorer.arrays import Matrix
from explorer.plots.figure import Arrow, Ink
from explorer.render.marks import ToPixels
from explorer.render.painter import Painter
from explorer.render.theme import TEXT_SIZE
from explorer.render.typesetting import math_text

WIDEST = 190.0  # text that is wider than this wraps
PADDING = QSizeF(10, 5)  # around the text, both sides together
USUAL_REACH = QPointF(26, 30)  # from the tip to the nearest corner of a text that has no place
HEAD_LENGTH, HEAD_WIDTH = 8.0, 6.0
TIP_GAP = 3.0  # the arrow stops this far short, so that it does not cover what it points at


class PlacedArrow(NamedTuple):
    tip: QPointF
    box: QRectF  # of the text
    block: math_text.Block

    @property
    def length(self) -> float:
        return QLineF(self.tip, nearest_in(self.box, self.tip)).length()

    @property
    def head(self) -> QPointF:
        """The wide end of the head, which is clear of any point that the arrow is aimed at."""
        return self.before_tip(TIP_GAP + HEAD_LENGTH)

    def before_tip(self, distance: float) -> QPointF:
        back = nearest_in(self.box, self.tip) - self.tip
        return self.tip + back * (distance / max(self.length, distance))


def place_arrow(
    arrow: Arrow, project: ToPixels, area: QRectF, points: Matrix
) -> PlacedArrow | None:
    """Keep the text inside `area`. There is no arrow to show if its tip is outside.

    A text with no place of its own avoids `points`, which are rows of pixel coordinates.
    """

    def pixel(place: tuple[float, float]) -> QPointF:
        with np.errstate(all="ignore"):
            x, y = np.nan_to_num(project(np.array(place[0]), np.array(place[1]), None), nan=-1)
        return QPointF(x, y)

    tip = pixel(arrow.tip)
    if not area.contains(tip):
        return None
    block = math_text.lay_out(arrow.text, min(WIDEST, 0.6 * area.width()), TEXT_SIZE)
    box = QRectF(QPointF(), block.size + PADDING)
    middle = pixel(arrow.at) if arrow.at else _clear_place(tip, box, area, points)
    half = box.center() + QPointF(2, 2)
    box.moveCenter(nearest_in(area.adjusted(half.x(), half.y(), -half.x(), -half.y()), middle))
    return PlacedArrow(tip, box, block)


def _clear_place(tip: QPointF, box: QRectF, area: QRectF, points: Matrix) -> QPointF:
    """Of four places around the tip, one that is in the area and covers the fewest points."""
    reach, half = USUAL_REACH + box.center(), np.array([box.width(), box.height()]) / 2 + 5

    def drawbacks(middle: QPointF) -> tuple[bool, int]:
        covered = (np.abs(points - [middle.x(), middle.y()]) < half).all(axis=1)
        return not area.contains(box.translated(middle - box.center())), int(covered.sum())

    corners = (1, -1), (-1, -1), (1, 1), (-1, 1)
    return min((tip + QPointF(x * reach.x(), y * reach.y()) for x, y in corners), key=drawbacks)


def paint_arrow(painter: Painter, placed: PlacedArrow) -> None:
    qt, theme, (tip, box, block) = painter.qt, painter.theme, placed
    qt.setPen(Qt.PenStyle.NoPen)
    qt.setBrush(theme.colour(Ink.PAPER, 0.85))
    qt.drawRoundedRect(box, 4, 4)
    block.paint(painter, box)
    if placed.length < HEAD_LENGTH + TIP_GAP:
        return
    point, base = placed.before_tip(TIP_GAP), placed.before_tip(TIP_GAP + HEAD_LENGTH)
    along = (point - base) / HEAD_LENGTH
    across = QPointF(along.y(), -along.x()) * HEAD_WIDTH / 2
    qt.setPen(theme.pen(Ink.TEXT, 1.2))
    qt.drawLine(nearest_in(box, tip), base)
    qt.setPen(Qt.PenStyle.NoPen)
    qt.setBrush(theme.colour(Ink.TEXT))
    qt.drawPolygon([point, base + across, base - across])


def nearest_in(box: QRectF, place: QPointF) -> QPointF:
    x = min(max(place.x(), box.left()), box.right())
    return QPointF(x, min(max(place.y(), box.top()), box.bottom()))
