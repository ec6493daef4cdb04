"""Strokes, markers and images, in pixels. The same calls paint the screen and every export."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pyqtgraph import arrayToQPath
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf, ndarray_to_qimage
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen, QPixmap, QPolygonF, QTransform

from explorer.arrays import Array, Matrix, Vector
from explorer.plots.figure import Colour, Image, Ink, Points, Shade
from explorer.render.theme import Theme, marker

DASH, GAP = 5.0, 3.5


@dataclass(frozen=True)
class Painter:
    painter: QPainter
    theme: Theme
    clip: QRectF
    # On the screen, markers are stamped from small pictures and lines are drawn piece by piece,
    # which is many times quicker. In an export they are true shapes.
    live: bool

    def line(self, x: Vector, y: Vector, pen: QPen, dashed: bool = False) -> None:
        """NaN lifts the pen."""
        if len(x) < 2:
            return
        ends = self._clipped(np.array([x[:-1], y[:-1], x[1:], y[1:]]).T)
        if not len(ends):
            return
        if dashed:
            self._strokes(_dashes(ends), pen)
        elif self.live:
            self._strokes(_overlapped(ends), pen)
        else:
            starts = np.flatnonzero(np.r_[True, (ends[1:, :2] != ends[:-1, 2:]).any(axis=1)])
            corners = np.insert(ends[:, 2:], starts, ends[starts, :2], axis=0)
            joined = np.ones(len(corners), bool)
            joined[starts[1:] + np.arange(1, len(starts)) - 1] = False
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            self.painter.setPen(pen)
            self.painter.setBrush(Qt.BrushStyle.NoBrush)
            self.painter.drawPath(arrayToQPath(*corners.T, connect=joined))

    def segments(self, x: Matrix, y: Matrix, pen: QPen) -> None:
        self._strokes(self._clipped(np.column_stack([x[:, 0], y[:, 0], x[:, 1], y[:, 1]])), pen)

    def markers(self, mark: Points, x: Vector, y: Vector, sizes: Vector | float) -> None:
        clip = self.clip.adjusted(-20, -20, 20, 20)
        shown = (x > clip.left()) & (x < clip.right()) & (y > clip.top()) & (y < clip.bottom())
        x, y = x[shown], y[shown]
        rounded = (np.zeros(len(shown)) + sizes)[shown].round()
        shape = mark.shape
        if shape is None:
            shape = 0 if isinstance(mark.colour, Ink) else int(mark.colour)
        for size in np.flatnonzero(np.bincount(rounded.astype(int))).tolist():
            look = _Look(self.theme, mark.colour, mark.opacity, shape, size, mark.fill, mark.width)
            chosen = rounded == size
            if self.live:
                self._stamp(look, x[chosen], y[chosen])
            else:
                look.paint(self.painter, x[chosen], y[chosen])

    def image(self, mark: Image, target: QRectF) -> None:
        pixels = np.ascontiguousarray(mark.pixels[::-1], np.uint8)
        image = ndarray_to_qimage(pixels, QImage.Format.Format_Indexed8)
        image.setColorTable(_colour_table(self.theme, mark.shades, mark.opacity))
        image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        if not (mark.smooth or self.live):  # viewers of SVG and PDF would blur the cells
            image = image.scaled(image.size() * max(1, 600 // max(pixels.shape)))
        # A smooth field shows no steps at up to twice its size, and smoothing it takes time.
        enlarged = target.width() * self._density() > (2.1 if self.live else 1.01) * image.width()
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setRenderHint(
            QPainter.RenderHint.SmoothPixmapTransform, mark.smooth and enlarged
        )
        self.painter.drawImage(target, image)
        self.painter.restore()

    def _density(self) -> float:
        return self.painter.deviceTransform().m11()

    def _strokes(self, ends: Matrix, pen: QPen) -> None:
        if len(ends):
            lines = PrimitiveArray(QLineF, 4)
            lines.resize(len(ends))
            lines.ndarray()[:] = ends
            self.painter.setPen(pen)
            self.painter.drawLines(*lines.drawargs())

    def _stamp(self, look: "_Look", x: Vector, y: Vector) -> None:
        density = self._density()
        stamp = _stamp(look, density)
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(x))
        table = fragments.ndarray()
        table[:, 0], table[:, 1] = x, y
        table[:, 2:] = 0, 0, stamp.width(), stamp.height(), 1 / density, 1 / density, 0, 1
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        pointer, count = fragments.drawargs()
        self.painter.drawPixmapFragments(pointer, count, stamp)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, True)

    def _clipped(self, ends: Matrix) -> Matrix:
        """The parts of these segments that are in sight, by Liang and Barsky's method."""
        clip = self.clip.adjusted(-4, -4, 4, 4)
        least, most = np.array([[clip.left(), clip.top()] * 2, [clip.right(), clip.bottom()] * 2])
        within = (ends >= least) & (ends <= most)
        if within.all():
            return ends
        finite = np.isfinite(ends @ np.ones(4))
        ends, cut = ends[finite], ~within[finite].all(axis=1)
        if not cut.any():
            return ends
        low, high = least[:2], most[:2]
        start, run = ends[cut, :2], ends[cut, 2:] - ends[cut, :2]
        with np.errstate(all="ignore"):
            first, second = (low - start) / run, (high - start) / run
            enter = np.fmax(np.minimum(first, second).max(axis=1, keepdims=True), 0)
            leave = np.fmin(np.maximum(first, second).min(axis=1, keepdims=True), 1)
            inner = np.hstack([start + enter * run, ends[cut, 2:] - (1 - leave) * run])
        ends[cut] = np.where(enter < leave, np.clip(inner, least, most), np.nan)
        return ends[~np.isnan(ends[:, 0])]


def polygon(x: Array, y: Array) -> QPolygonF:
    corners = create_qpolygonf(x.size)
    if x.size:
        ndarray_from_qpolygonf(corners)[:] = np.column_stack([x.ravel(), y.ravel()])
    return corners


def _lengths(ends: Matrix) -> Vector:
    return np.hypot(ends[:, 2] - ends[:, 0], ends[:, 3] - ends[:, 1])


def _overlapped(ends: Matrix) -> Matrix:
    """Each a trifle longer, so that no seam shows where two meet."""
    return ends + (ends - ends[:, [2, 3, 0, 1]]) * (0.2 / (_lengths(ends) + 1e-9))[:, None]


def _dashes(ends: Matrix) -> Matrix:
    """Straight dashes at even distances along the segments."""
    lengths = np.maximum(_lengths(ends), 1e-9)
    reached = np.cumsum(lengths)
    starts = np.arange(0, reached[-1], DASH + GAP)
    along = np.column_stack([starts, np.minimum(starts + DASH, reached[-1])])
    index = np.searchsorted(reached, along)
    back = ((reached[index] - along) / lengths[index])[:, :, None]
    dashes = (ends[index, 2:] * (1 - back) + ends[index, :2] * back).reshape(-1, 4)
    return dashes[_lengths(dashes) <= DASH + 0.01]  # a longer one leaps a gap in the line


@dataclass(frozen=True)
class _Look:
    theme: Theme
    colour: Colour
    opacity: float
    shape: int | str
    size: float
    fill: float | None
    width: float

    def paint(self, painter: QPainter, xs: Vector, ys: Vector) -> None:
        theme, solid = self.theme, self.fill is not None and self.fill >= 1
        # A solid marker has a rim of paper, which parts it from its neighbours.
        width = min(self.width, self.size / 10) if solid else self.width
        pen = theme.pen(Ink.PAPER if solid else self.colour, width, self.opacity)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        if self.fill is None:
            painter.setBrush(Qt.BrushStyle.NoBrush)
        else:
            painter.setBrush(theme.tint(self.colour, self.fill, self.opacity))
        path = QTransform.fromScale(self.size, self.size).map(marker(self.shape))
        for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
            painter.drawPath(path.translated(QPointF(x, y)))


@lru_cache(maxsize=512)
def _stamp(look: _Look, density: float) -> QPixmap:
    reach = 0.5 if look.shape == 0 else 0.76
    side = 2 * int(np.ceil((look.size * reach + look.width / 2) * density))
    stamp = QPixmap(side, side)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(density, density)
        look.paint(painter, np.zeros(1), np.zeros(1))
    return stamp


@lru_cache(maxsize=64)
def _colour_table(theme: Theme, shades: tuple[Shade, ...], opacity: float) -> list[int]:
    return [theme.colour(colour, share * opacity).rgba() for colour, share in shades]
