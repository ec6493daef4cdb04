"""One set of axes and the marks inside them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsScene

from explorer.arrays import Array
from explorer.plots.compose import shares
from explorer.plots.figure import Axis, Figure, Ink, Points
from explorer.render.camera import Camera, paint_space
from explorer.render.marks import ToPixels, paint_mark
from explorer.render.painter import Painter
from explorer.render.text import elided, width_of, write
from explorer.render.theme import TEXT_SIZE, Theme, font
from explorer.render.ticks import Ticks, ticks

TICK_SIZE = 12
TICK_ROW = 22.0  # the height of the row of tick labels
LABEL_ROW = 20.0  # and of an axis's own label
REACH = 3.0  # pixels beyond a marker's edge at which the pointer is still on it


class TickedAxis(pg.AxisItem):
    """pyqtgraph's axis over shares from 0 to 1, painted directly so that it exports truly."""

    def __init__(self, orientation: str) -> None:
        super().__init__(orientation, maxTickLength=4)
        self.setStyle(tickFont=font(TICK_SIZE), tickAlpha=255, hideOverlappingLabels=60)
        self.setStyle(autoExpandTextSpace=False, textFillLimits=[(0, 1e9)])
        self.setZValue(-1)
        self._shown: tuple[object, ...] = ()
        self._specs: Any = None

    def show_ticks(self, places: list[tuple[float, str]], box: QRectF, theme: Theme) -> None:
        before, self._shown = self._shown, (places, box, theme)
        if before != self._shown:
            self._specs = None
            self.setTicks([places])
        if before[1:] != (box, theme):
            self.setPen(theme.pen(Ink.FAINT))
            self.setTextPen(theme.pen(Ink.MUTED))
            self.setMinimumSize(box.size())
            self.setMaximumSize(box.size())
            self.setGeometry(box)

    def paint(self, painter: QPainter, *_: object) -> None:
        self._specs = self._specs or self.generateDrawSpecs(painter)
        if self._specs:
            self.drawPicture(painter, *self._specs)


class Axes:
    def __init__(self, scene: QGraphicsScene) -> None:
        self.figure = Figure()
        self.area = QRectF()  # inside the axes
        self.project: ToPixels = self._flat
        self._box = QRectF()
        self._grid: tuple[list[float], list[float]] = [], []
        self._axes = TickedAxis("bottom"), TickedAxis("left")
        for axis in self._axes:
            scene.addItem(axis)

    def arrange(self, figure: Figure, box: QRectF, theme: Theme, turn: tuple[float, float]) -> None:
        self.figure, self._box, self.area = figure, box, box
        self.project = Camera(figure, box, turn) if figure.z else self._flat
        if not (figure.x and figure.y) or figure.z:
            for item in self._axes:
                item.hide()
            return
        bare = [axis.ticks == () and not axis.label for axis in (figure.x, figure.y)]
        for item, is_bare in zip(self._axes, bare, strict=True):
            item.setVisible(not is_bare)
        below = 0 if bare[0] else TICK_ROW + (LABEL_ROW if figure.x.label else 0)
        height = max(int(box.height() - below - 4), 10)
        up = _legible(ticks(figure.y, height, True), box.width() / 4, height / 15, figure.y)
        widest = max((width_of(label, TICK_SIZE) for _, label in up), default=0)
        least = 36 if box.width() > 480 else 24
        # In steps, so that the plot does not twitch as its numbers change.
        numbers = 0 if bare[1] else max(np.ceil(widest / 12) * 12, least) + 10
        left = round(box.left() + numbers + (LABEL_ROW if figure.y.label else 0))
        area = self.area = QRectF(
            left, round(box.top() + 4), max(int(box.right()) - left, 10), height
        )
        across = ticks(figure.x, area.width())
        if figure.x.ticks:
            across = _legible(across, 0, area.width() / 38, figure.x)
            across = _legible(across, area.width() / max(len(across), 1) - 4, np.inf, figure.x)
        xs = shares(figure.x, np.array([value for value, _ in across])).tolist()
        ys = shares(figure.y, np.array([value for value, _ in up])).tolist()
        self._grid = xs, ys
        self._axes[0].show_ticks(
            [
                (place, label)
                for place, (_, label) in zip(xs, across, strict=True)
                if width_of(label, TICK_SIZE) / 2 < (1 - place) * area.width() + 12
            ],
            QRectF(area.left(), area.bottom(), area.width(), TICK_ROW),
            theme,
        )
        self._axes[1].show_ticks(
            [(place, label) for place, (_, label) in zip(ys, up, strict=True)],
            QRectF(area.left() - numbers, area.top(), numbers, area.height()),
            theme,
        )

    def paint_labels(self, brush: Painter) -> None:
        figure, area, painter = self.figure, self.area, brush.painter
        if figure.z or not (figure.x and figure.y):
            return
        row = QRectF(area.left(), area.bottom() + TICK_ROW, area.width(), LABEL_ROW)
        _write_label(brush, row, figure.x.label)
        painter.save()
        painter.translate(self._box.left(), area.bottom())
        painter.rotate(-90)
        row = QRectF(0, -2, area.height(), LABEL_ROW)
        _write_label(brush, row, figure.y.label)
        painter.restore()

    @np.errstate(all="ignore")  # what is not finite is left out
    def paint(self, brush: Painter) -> None:
        figure, area, painter = self.figure, self.area, brush.painter
        if not (figure.x and figure.y):
            return
        brush = replace(brush, clip=area)
        if isinstance(self.project, Camera):
            paint_space(brush, self.project)
            return
        painter.save()
        painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
        if figure.grid:
            self._paint_grid(brush)
        for mark in sorted(figure.marks, key=lambda mark: mark.layer):
            paint_mark(brush, mark, self.project)
        painter.restore()

    def paint_axes(self, painter: QPainter) -> None:
        """For an export. On the screen, the graphics view paints them."""
        for axis in self._axes:
            if axis.isVisible():
                painter.save()
                painter.translate(axis.pos())
                axis.paint(painter)
                painter.restore()

    def paint_ring(self, brush: Painter, row: int) -> None:
        """Light up a row's point."""
        for mark in self.figure.marks:
            if isinstance(mark, Points) and mark.rows is not None:
                found = np.flatnonzero(mark.rows == row)[:1]
                z = None if mark.z is None else mark.z[found]
                x, y = self.project(mark.x[found], mark.y[found], z)
                if len(found) and self.area.contains(x[0], y[0]):
                    ring = Points(x, y, colour=Ink.RUN, fill=None, width=2.5)
                    brush.painter.save()
                    brush.painter.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
                    brush.markers(ring, x, y, 22)
                    brush.painter.restore()

    @np.errstate(all="ignore")
    def row_at(self, place: QPointF) -> int | None:
        """The row of the nearest point that the pointer is on."""
        best, row = REACH, None
        for mark in self.figure.marks:
            if isinstance(mark, Points) and mark.rows is not None and len(mark.rows):
                x, y = self.project(mark.x, mark.y, mark.z)
                gaps = np.hypot(x - place.x(), y - place.y()) - min(np.min(mark.size), 12) / 2
                nearest = np.nan_to_num(gaps, nan=np.inf).argmin()
                if gaps[nearest] < best:
                    best, row = gaps[nearest], int(mark.rows[nearest])
        return row

    def shares_at(self, place: QPointF) -> tuple[float, float]:
        area = self.area
        return (place.x() - area.left()) / area.width(), (area.bottom() - place.y()) / area.height()

    def value_at(self, place: QPointF) -> tuple[float, float] | None:
        """The data's coordinates of a place in a 2-D figure."""
        if not (self.figure.x and self.figure.y) or self.figure.z:
            return None
        across, up = self.shares_at(place)
        return _value(self.figure.x, across), _value(self.figure.y, up)

    def _flat(self, x: Array, y: Array, _: Array | None = None) -> tuple[Array, Array]:
        assert self.figure.x and self.figure.y
        return (
            self.area.left() + self.area.width() * shares(self.figure.x, x),
            self.area.bottom() - self.area.height() * shares(self.figure.y, y),
        )

    def _paint_grid(self, brush: Painter) -> None:
        area, colour = self.area, brush.theme.colour(Ink.GRID)
        for share in self._grid[0]:
            x = int(area.left() + share * area.width())
            brush.painter.fillRect(QRectF(x, area.top(), 1, area.height()), colour)
        for share in self._grid[1]:
            y = int(area.bottom() - share * area.height())
            brush.painter.fillRect(QRectF(area.left(), y, area.width(), 1), colour)


def _write_label(brush: Painter, row: QRectF, label: str) -> None:
    """A long one reaches a little past its axis, and is set smaller before it is cut."""
    room = row.width() + 20
    size = TEXT_SIZE if width_of(label) <= room else 11
    write(brush, row, elided(label, room, size), Qt.AlignmentFlag.AlignCenter, size=size)


def _legible(found: Ticks, width: float, most: float, axis: Axis) -> Ticks:
    """Named ticks, at most so many, and cut to a width if one is given."""
    if axis.ticks is None:
        return found
    kept = found[:: max(int(np.ceil(len(found) / max(most, 1))), 1)]
    return [(value, elided(label, width, TICK_SIZE) if width else label) for value, label in kept]


def _value(axis: Axis, share: float) -> float:
    assert axis.limits is not None
    low, high = axis.limits
    return low * (high / low) ** share if axis.log else low + share * (high - low)
