"""Paints one mark, given the map from its coordinates to pixels."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from explorer.arrays import Array
from explorer.plots.figure import (
    Area,
    Bars,
    Image,
    Ink,
    Line,
    Mark,
    MathText,
    Points,
    Rule,
    Segments,
    Text,
)
from explorer.render.painter import Painter, polygon
from explorer.render.theme import font
from explorer.render.typesetting import math_text

ToPixels: TypeAlias = Callable[[Array, Array, Array | None], tuple[Array, Array]]
FAR = 1e5  # a pixel coordinate that is far off the page, yet small enough for every paint device


def paint_mark(painter: Painter, mark: Mark, project: ToPixels, on_paper: bool = False) -> None:
    """`on_paper` says that nothing has been painted under the mark but the background."""
    qt, theme = painter.qt, painter.theme

    def place(x: object, y: object, z: object = None) -> tuple[Array, Array]:
        height = None if z is None else np.asarray(z, float)
        across, down = project(np.asarray(x, float), np.asarray(y, float), height)
        return np.clip(across, -FAR, FAR), np.clip(down, -FAR, FAR)

    match mark:
        case Points() | Line() if not len(mark.x):
            pass  # it is there for the legend
        case Points():
            painter.markers(mark, *project(mark.x, mark.y, mark.z), mark.size)
        case Line():
            pen = theme.pen(mark.colour, mark.width, mark.opacity)
            painter.line(*project(mark.x, mark.y, mark.z), pen, mark.dashed)
        case Segments():
            pen = theme.pen(mark.colour, mark.width, mark.opacity)
            painter.segments(*project(mark.x, mark.y, mark.z), pen)
        case Rule():
            across, down = place([mark.x or 0] * 2, [mark.y or 0] * 2)
            if mark.x is None:
                across = np.array([painter.clip.left(), painter.clip.right()])
            else:
                down = np.array([painter.clip.bottom(), painter.clip.top()])
            painter.line(
                across, down, theme.pen(mark.colour, mark.width, mark.opacity), mark.dashed
            )
        case Bars():
            lefts, tops = place(mark.x - mark.width / 2, mark.y)
            rights, bases = place(mark.x + mark.width / 2, np.full(len(mark.x), mark.base))
            edges = np.column_stack([lefts, tops, rights, np.nan_to_num(bases, nan=FAR)])
            for left, top, right, base in edges[np.isfinite(edges).all(axis=1)].tolist():
                bar = QRectF(QPointF(left, top), QPointF(right, base)).normalized()
                qt.fillRect(bar & painter.clip, theme.colour(mark.colour, mark.opacity))
        case Area():
            across, down = place(mark.x, mark.y)
            finite = np.isfinite(across + down)
            qt.setPen(Qt.PenStyle.NoPen)
            qt.setBrush(theme.colour(mark.colour, mark.opacity))
            qt.drawPolygon(polygon(across[finite], down[finite]))
        case Image():
            (left, right), (bottom, top) = place(mark.box[:2], mark.box[2:])
            painter.image(mark, QRectF(left, top, right - left, bottom - top), on_paper)
        case Text():
            across, down = place(mark.x, mark.y, mark.z)
            if np.isfinite(across + down):
                qt.setFont(font(12, mark.bold))
                qt.setPen(theme.colour(mark.colour, mark.opacity))
                paint_anchored(
                    painter, float(across), float(down), mark.text, mark.anchor, mark.backed
                )


def paint_anchored(
    painter: Painter,
    x: float,
    y: float,
    text: str,
    anchor: tuple[float, float],
    backed: bool = False,
) -> None:
    """Write text so that its `anchor` is at (x, y): (0, 0) is bottom left and (1, 1) top right.

    With `backed`, the text gets a translucent background.
    """
    current = painter.qt.font()
    block = (
        math_text.lay_out(text, FAR, current.pixelSize()) if isinstance(text, MathText) else None
    )
    size = block.size if block else QFontMetricsF(current).size(0, text)
    width, height = size.width() + 6, size.height() + 2
    box = QRectF(x - anchor[0] * width, y - (1 - anchor[1]) * height, width, height)
    if backed:
        painter.qt.fillRect(box.adjusted(1, 1, -1, -1), painter.theme.colour(Ink.PAPER, 0.8))
    if block:
        block.paint(painter, box)
    else:
        painter.qt.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
