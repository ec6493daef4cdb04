"""Lays out and paints one set of axes and the marks inside them."""

import operator
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsScene, QStyleOptionGraphicsItem

from explorer.arrays import Array
from explorer.plots.compose import shares
from explorer.plots.figure import TICK_SIZE, Arrow, Axis, Figure, Image, Ink, Mark, Points
from explorer.render.arrows import PlacedArrow, paint_arrow, place_arrow
from explorer.render.axis_labels import label_margins, paint_label
from explorer.render.cached_layer import CachedLayer
from explorer.render.camera import Camera, paint_3d
from explorer.render.marks import ToPixels, paint_mark
from explorer.render.painter import Painter
from explorer.render.text import elided, width_of
from explorer.render.theme import Theme, font
from explorer.render.ticks import Ticks, ticks

TICK_ROW = 22.0  # the height of the row of tick labels
EDGE = 4.0  # no tick label is as near as this to its axis
HIT_TOLERANCE = 3.0  # how many pixels outside a marker the pointer still counts as on it


class TickedAxis(pg.AxisItem):
    """A pyqtgraph axis that runs from 0 to 1, with ticks that we place and label.

    It paints directly instead of replaying a cached QPicture, so that it is exact in exports.
    """

    def __init__(self, orientation: str) -> None:
        super().__init__(orientation, maxTickLength=4)
        self.setStyle(tickFont=font(TICK_SIZE), tickAlpha=255, hideOverlappingLabels=60)
        self.setStyle(autoExpandTextSpace=False, textFillLimits=[(0, 1e9)])
        self.setZValue(-1)
        self.setFlag(self.GraphicsItemFlag.ItemUsesExtendedStyleOption)  # for `exposedRect`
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

    def paint(
        self, qt: QPainter, option: QStyleOptionGraphicsItem | None = None, _: object = None
    ) -> None:
        self._specs = self._specs or self.generateDrawSpecs(qt)
        if self._specs:
            line, marks, labels = self._specs
            # Repainting the inside of the axes exposes only this axis's edge.
            edge = option and min(option.exposedRect.width(), option.exposedRect.height()) < EDGE
            self.drawPicture(qt, line, marks, [] if edge else labels)


class Axes:
    """The area that a figure's marks are drawn in, and the map from its data to pixels."""

    def __init__(self, scene: QGraphicsScene) -> None:
        self.figure = Figure()
        self.area = QRectF()  # inside the axes
        self.project: ToPixels = self._project_2d
        self._box = QRectF()
        self._grid: tuple[list[float], list[float]] = [], []
        self._scene, self._cache = scene, CachedLayer()
        self._painted: list[Mark] = []  # the last frame's marks, in painting order
        self._axes: tuple[TickedAxis, ...] = ()  # slow to make, and so made when first shown

    def arrange(self, figure: Figure, box: QRectF, theme: Theme, turn: tuple[float, float]) -> None:
        """Fit the axes and their labels into `box`. `turn` is the direction of a 3-D view."""
        area = box
        if figure.x and figure.y and not figure.z:
            labels = label_margins(figure, box)
            below = 0 if _is_hidden(figure.x) else TICK_ROW + labels.bottom()
            height = max(int(box.height() - below - 4), 10)
            ticks_width = y_ticks_width(figure.y, QRectF(0, 0, box.width(), height))
            left = round(box.left() + ticks_width + labels.left())
            area = QRectF(left, round(box.top() + 4), max(int(box.right()) - left, 10), height)
        self.place(figure, box, area, theme)
        if figure.z:
            self.project = Camera(figure, box, turn)

    def place(self, figure: Figure, box: QRectF, area: QRectF, theme: Theme) -> None:
        """Put 2-D axes around `area`. Their ticks and labels take the rest of `box`."""
        self.figure, self._box, self.area, self.project = figure, box, area, self._project_2d
        if not (figure.x and figure.y) or figure.z:
            self.show_numbers(False, False)
            return
        if not self._axes:
            self._axes = TickedAxis("bottom"), TickedAxis("left")
            for axis in self._axes:
                self._scene.addItem(axis)
        self.show_numbers(not _is_hidden(figure.x), not _is_hidden(figure.y))
        y_ticks = _y_ticks(figure.y, box.width(), area.height())
        ticks_width = round(area.left() - box.left() - label_margins(figure, box).left())
        x_ticks = ticks(figure.x, area.width())
        if figure.x.ticks:
            widest = max((width_of(label, TICK_SIZE) for _, label in x_ticks), default=0)
            x_ticks = _legible(x_ticks, 0, area.width() / min(widest + 6, 38), figure.x)
            x_ticks = _legible(x_ticks, area.width() / max(len(x_ticks), 1) - 4, np.inf, figure.x)
        xs = shares(figure.x, np.array([value for value, _ in x_ticks])).tolist()
        ys = shares(figure.y, np.array([value for value, _ in y_ticks])).tolist()
        self._grid = xs, ys
        self._axes[0].show_ticks(
            [
                (place, label)
                for place, (_, label) in zip(xs, x_ticks, strict=True)
                if width_of(label, TICK_SIZE) / 2 < (1 - place) * area.width() + 12
            ],
            QRectF(area.left(), area.bottom(), area.width(), TICK_ROW),
            theme,
        )
        self._axes[1].show_ticks(
            [(place, label) for place, (_, label) in zip(ys, y_ticks, strict=True)],
            QRectF(area.left() - ticks_width, area.top(), ticks_width, area.height()),
            theme,
        )

    def show_numbers(self, along_x: bool, along_y: bool) -> None:
        """Show or hide each axis's line and ticks."""
        for item, shown in zip(self._axes, (along_x, along_y), strict=False):
            if item.isVisible() != shown:
                item.setVisible(shown)

    @property
    def label_boxes(self) -> tuple[QRectF, ...]:
        """Where the x and y labels are. One with no label is empty, and 3-D axes have neither."""
        if self.figure.z or not (self.figure.x and self.figure.y):
            return ()
        area, labels = self.area, label_margins(self.figure, self._box)
        return (
            QRectF(area.left(), area.bottom() + TICK_ROW, area.width(), labels.bottom()),
            QRectF(self._box.left() - 2, area.top(), labels.left(), area.height()),
        )

    @property
    def arrows(self) -> list[PlacedArrow | None]:
        """Each of the figure's notes, in order, or None for one that is out of view."""
        marks = self.figure.marks
        if not (arrows := [mark for mark in marks if isinstance(mark, Arrow)]):
            return []
        data = (mark for mark in marks if isinstance(mark, Points) and mark.rows is not None)
        places = (np.column_stack(self.project(mark.x, mark.y, None)) for mark in data)
        points = np.vstack([np.empty((0, 2)), *places])
        return [place_arrow(arrow, self.project, self.area, points) for arrow in arrows]

    def paint_labels(self, painter: Painter) -> None:
        for upright, box in enumerate(self.label_boxes):
            paint_label(painter, self.figure, bool(upright), box, self._box)

    @np.errstate(all="ignore")  # values that are not finite are not drawn
    def paint(self, painter: Painter) -> None:
        figure, area, qt = self.figure, self.area, painter.qt
        if not (figure.x and figure.y):
            return
        painter = replace(painter, clip=area)
        if isinstance(self.project, Camera):
            paint_3d(painter, self.project, self._cache)
            return
        qt.save()
        qt.setClipRect(area, Qt.ClipOperation.IntersectClip)
        marks, before = sorted(figure.marks, key=lambda mark: mark.layer), self._painted
        self._painted, kept = marks, 0
        if marks and isinstance(marks[0], Image):  # without one, copying pixels would be no quicker
            kept = sum(1 for _ in takewhile(bool, map(operator.is_, marks, before)))
        if kept:  # this many of the lowest marks are the same as in the last frame
            key = marks[:kept], figure.x, figure.y, figure.grid
            self._cache.paint(
                painter, key, partial(self._paint_on_background, marks[:kept]), opaque=True
            )
            for mark in marks[kept:]:
                paint_mark(painter, mark, self.project)
        else:
            self._paint_on_background(marks, painter)
        for arrow in filter(None, self.arrows):
            paint_arrow(painter, arrow)
        qt.restore()

    def paint_axes(self, qt: QPainter) -> None:
        """Paint the axis lines and ticks for an export. On the screen, Qt paints them."""
        for axis in self._axes:
            if axis.isVisible():
                qt.save()
                qt.translate(axis.pos())
                axis.paint(qt)
                qt.restore()

    def paint_highlight(self, painter: Painter, row: int) -> None:
        """Draw a ring around the point that shows this row of the table."""
        for mark in self.figure.marks:
            if isinstance(mark, Points) and mark.rows is not None:
                found = np.flatnonzero(mark.rows == row)[:1]
                z = None if mark.z is None else mark.z[found]
                x, y = self.project(mark.x[found], mark.y[found], z)
                if len(found) and self.area.contains(x[0], y[0]):
                    ring = Points(x, y, colour=Ink.RUN, fill=None, width=2.5)
                    painter.qt.save()
                    painter.qt.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
                    painter.markers(ring, x, y, 22)
                    painter.qt.restore()

    @np.errstate(all="ignore")
    def row_at(self, place: QPointF) -> int | None:
        """The table row of the nearest point under the pointer, if there is one."""
        best, row = HIT_TOLERANCE, None
        for mark in self.figure.marks:
            if isinstance(mark, Points) and mark.rows is not None and len(mark.rows):
                x, y = self.project(mark.x, mark.y, mark.z)
                gaps = np.hypot(x - place.x(), y - place.y()) - min(np.min(mark.size), 12) / 2
                nearest = np.nan_to_num(gaps, nan=np.inf).argmin()
                if gaps[nearest] < best:
                    best, row = gaps[nearest], int(mark.rows[nearest])
        return row

    def shares_at(self, place: QPointF) -> tuple[float, float]:
        """A pixel's position as fractions of the axes' width and height, from the bottom left."""
        area = self.area
        return (place.x() - area.left()) / area.width(), (area.bottom() - place.y()) / area.height()

    def value_at(self, place: QPointF) -> tuple[float, float] | None:
        """A pixel's position in the data's coordinates. None unless the figure is 2-D."""
        if not (self.figure.x and self.figure.y) or self.figure.z:
            return None
        x, y = self.shares_at(place)
        return _value(self.figure.x, x), _value(self.figure.y, y)

    def _project_2d(self, x: Array, y: Array, _: Array | None = None) -> tuple[Array, Array]:
        assert self.figure.x and self.figure.y
        return (
            self.area.left() + self.area.width() * shares(self.figure.x, x),
            self.area.bottom() - self.area.height() * shares(self.figure.y, y),
        )

    def _paint_on_background(self, marks: list[Mark], painter: Painter) -> None:
        """Paint the grid and these marks on the bare background."""
        if grid := self.figure.grid:
            self._paint_grid(painter)
        for place, mark in enumerate(marks):
            paint_mark(painter, mark, self.project, on_paper=not (place or grid))

    def _paint_grid(self, painter: Painter) -> None:
        area, colour = self.area, painter.theme.colour(Ink.GRID)
        for share in self._grid[0]:
            x = int(area.left() + share * area.width())
            painter.qt.fillRect(QRectF(x, area.top(), 1, area.height()), colour)
        for share in self._grid[1]:
            y = int(area.bottom() - share * area.height())
            painter.qt.fillRect(QRectF(area.left(), y, area.width(), 1), colour)


def y_ticks_width(axis: Axis, box: QRectF) -> float:
    """The room for a y axis's tick labels, in a plot of this size."""
    if _is_hidden(axis):
        return 0
    labels = (label for _, label in _y_ticks(axis, box.width(), box.height()))
    widest = max((width_of(label, TICK_SIZE) for label in labels), default=0)
    least = 36 if box.width() > 480 else 24
    # The width is rounded up in steps, so that the plot stays still as its tick labels change.
    return float(max(np.ceil(widest / 12) * 12, least) + 10)


def _y_ticks(axis: Axis, width: float, height: float) -> Ticks:
    return _legible(ticks(axis, height, True), width / 4, height / 15, axis)


def _is_hidden(axis: Axis) -> bool:
    return axis.ticks == () and not axis.label


def _legible(found: Ticks, width: float, most: float, axis: Axis) -> Ticks:
    """Thin out an axis's named ticks to `most`, and shorten them to `width` unless that is 0."""
    if axis.ticks is None:
        return found
    kept = found[:: max(int(np.ceil(len(found) / max(most, 1))), 1)]
    return [(value, elided(label, width, TICK_SIZE) if width else label) for value, label in kept]


def _value(axis: Axis, share: float) -> float:
    """The value at this fraction of the axis's length. It is the inverse of `shares`."""
    assert axis.limits is not None
    low, high = axis.limits
    return low * (high / low) ** share if axis.log else low + share * (high - low)
