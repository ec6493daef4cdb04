"""Paints one mark, given the map from its coordinates to pixels."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from explorer.arrays import Array
from explorer.plots.figure import Area, Bars, Image, Ink, Line, Mark, Points, Rule, Segments, Text
from explorer.render.painter import Painter, polygon
from explorer.render.theme import font

ToPixels: TypeAlias = Callable[[Array, Array, Array | None], tuple[Array, Array]]
FAR = 1e5  # pixels: out of sight, yet small enough for every paint device


def paint_mark(brush: Painter, mark: Mark, project: ToPixels) -> None:
    painter, theme = brush.painter, brush.theme

    def place(x: object, y: object, z: object = None) -> tuple[Array, Array]:
        height = None if z is None else np.asarray(z, float)
        across, down = project(np.asarray(x, float), np.asarray(y, float), height)
        return np.clip(across, -FAR, FAR), np.clip(down, -FAR, FAR)

    match mark:
        case Points():
            brush.markers(mark, *project(mark.x, mark.y, mark.z), mark.size)
        case Line():
            pen = theme.pen(mark.colour, mark.width, mark.opacity)
            brush.line(*project(mark.x, mark.y, mark.z), pen, mark.dashed)
        case Segments():
            pen = theme.pen(mark.colour, mark.width, mark.opacity)
            brush.segments(*project(mark.x, mark.y, mark.z), pen)
        case Rule():
            across, down = place([mark.x or 0] * 2, [mark.y or 0] * 2)
            if mark.x is None:
                across = np.array([brush.clip.left(), brush.clip.right()])
            else:
                down = np.array([brush.clip.bottom(), brush.clip.top()])
            brush.line(across, down, theme.pen(mark.colour, mark.width, mark.opacity), mark.dashed)
        case Bars():
            lefts, tops = place(mark.x - mark.width / 2, mark.y)
            rights, bases = place(mark.x + mark.width / 2, np.full(len(mark.x), mark.base))
            edges = np.column_stack([lefts, tops, rights, np.nan_to_num(bases, nan=FAR)])
            for left, top, right, base in edges[np.isfinite(edges).all(axis=1)].tolist():
                bar = QRectF(QPointF(left, top), QPointF(right, base)).normalized()
                painter.fillRect(bar & brush.clip, theme.colour(mark.colour, mark.opacity))
        case Area():
            across, down = place(mark.x, mark.y)
            finite = np.isfinite(across + down)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(mark.colour, mark.opacity))
            painter.drawPolygon(polygon(across[finite], down[finite]))
        case Image():
            (left, right), (bottom, top) = place(mark.box[:2], mark.box[2:])
            brush.image(mark, QRectF(left, top, right - left, bottom - top))
        case Text():
            across, down = place(mark.x, mark.y, mark.z)
            if np.isfinite(across + down):
                painter.setFont(font(12, mark.bold))
                painter.setPen(theme.colour(mark.colour, mark.opacity))
                paint_anchored(
                    brush, float(across), float(down), mark.text, mark.anchor, mark.backed
                )


def paint_anchored(
    brush: Painter, x: float, y: float, text: str, anchor: tuple[float, float], backed: bool = False
) -> None:
    size = QFontMetricsF(brush.painter.font()).size(0, text)
    width, height = size.width() + 6, size.height() + 2
    box = QRectF(x - anchor[0] * width, y - (1 - anchor[1]) * height, width, height)
    if backed:
        brush.painter.fillRect(box.adjusted(1, 1, -1, -1), brush.theme.colour(Ink.PAPER, 0.8))
    brush.painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
