"""Paints lines, markers and images at pixel coordinates, for the screen and for every export.

Line segments are passed as `ends`, a matrix with one row (x₁, y₁, x₂, y₂) for each segment.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pyqtgraph import arrayToQPath
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf, ndarray_to_qimage
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen, QPixmap, QPolygonF, QTransform

from explorer.arrays import Array, Mask, Matrix, Vector
from explorer.plots.figure import Colour, Image, Ink, Points, Shade
from explorer.render.theme import Theme, marker

DASH, GAP = 5.0, 3.5


@dataclass(frozen=True)
class Painter:
    """A QPainter, together with the theme and the rectangle outside which nothing is drawn."""

    qt: QPainter
    theme: Theme
    clip: QRectF
    # True on the screen, where markers are copied from cached pixmaps and lines are drawn segment
    # by segment, which is many times faster. In an export, both are vector paths.
    live: bool

    def line(self, x: Vector, y: Vector, pen: QPen, dashed: bool = False) -> None:
        """Draw a line through the points. A point that is not finite leaves a gap in it."""
        if len(x) < 2:
            return
        ends = self._clipped(np.array([x[:-1], y[:-1], x[1:], y[1:]]).T)
        if not len(ends):
            return
        if dashed:
            self._draw_segments(_dashes(ends), pen)
        elif self.live:
            self._draw_segments(_overlapped(ends), pen)
        else:
            starts = np.flatnonzero(np.r_[True, (ends[1:, :2] != ends[:-1, 2:]).any(axis=1)])
            corners = np.insert(ends[:, 2:], starts, ends[starts, :2], axis=0)
            joined = np.ones(len(corners), bool)
            joined[starts[1:] + np.arange(1, len(starts)) - 1] = False
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            self.qt.setPen(pen)
            self.qt.setBrush(Qt.BrushStyle.NoBrush)
            self.qt.drawPath(arrayToQPath(*corners.T, connect=joined))

    def segments(self, x: Matrix, y: Matrix, pen: QPen) -> None:
        """Draw separate segments. Each row of `x` and `y` holds the two ends of one."""
        self._draw_segments(
            self._clipped(np.column_stack([x[:, 0], y[:, 0], x[:, 1], y[:, 1]])), pen
        )

    def markers(self, mark: Points, x: Vector, y: Vector, sizes: Vector | float) -> None:
        clip = self.clip.adjusted(-20, -20, 20, 20)
        shown = (x > clip.left()) & (x < clip.right()) & (y > clip.top()) & (y < clip.bottom())
        x, y = x[shown], y[shown]
        shape = mark.shape
        if shape is None:
            shape = 0 if isinstance(mark.colour, Ink) else int(mark.colour)
        for size, chosen in _by_size(sizes, shown):
            style = _MarkerStyle(
                self.theme, mark.colour, mark.opacity, shape, size, mark.fill, mark.width
            )
            if self.live:
                self._draw_sprites(style, x[chosen], y[chosen])
            else:
                style.paint(self.qt, x[chosen], y[chosen])

    def image(self, mark: Image, target: QRectF, on_paper: bool = False) -> None:
        """With nothing but the background under it, an image can be opaque, which is faster."""
        opaque, Format = on_paper and self.live, QImage.Format
        pixels = np.ascontiguousarray(mark.pixels[::-1], np.uint8)
        image = ndarray_to_qimage(pixels, Format.Format_Indexed8)
        image.setColorTable(_colour_table(self.theme, mark.shades, mark.opacity, opaque))
        image = image.convertToFormat(
            Format.Format_RGB32 if opaque else Format.Format_ARGB32_Premultiplied
        )
        if not (mark.smooth or self.live):  # SVG and PDF viewers would blur small cells
            image = image.scaled(image.size() * max(1, 600 // max(pixels.shape)))
        enlarged = target.width() * self._pixel_ratio() > 1.01 * image.width()
        self.qt.save()
        self.qt.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.qt.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, mark.smooth and enlarged)
        self.qt.drawImage(target, image)
        self.qt.restore()

    def _pixel_ratio(self) -> float:
        return self.qt.deviceTransform().m11()

    def _draw_segments(self, ends: Matrix, pen: QPen) -> None:
        if len(ends):
            lines = PrimitiveArray(QLineF, 4)
            lines.resize(len(ends))
            lines.ndarray()[:] = ends
            self.qt.setPen(pen)
            self.qt.drawLines(*lines.drawargs())

    def _draw_sprites(self, style: "_MarkerStyle", x: Vector, y: Vector) -> None:
        ratio = self._pixel_ratio()
        sprite = _sprite(style, ratio)
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(x))
        table = fragments.ndarray()
        table[:, 0], table[:, 1] = x, y
        table[:, 2:] = 0, 0, sprite.width(), sprite.height(), 1 / ratio, 1 / ratio, 0, 1
        self.qt.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        pointer, count = fragments.drawargs()
        self.qt.drawPixmapFragments(pointer, count, sprite)
        self.qt.setRenderHint(QPainter.RenderHint.Antialiasing, True)

    def _clipped(self, ends: Matrix) -> Matrix:
        """The visible parts of these segments, by Liang-Barsky clipping."""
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


def _by_size(sizes: Vector | float, shown: Mask) -> list[tuple[int, Mask | slice]]:
    """Each size, in whole pixels, and which of the markers that are shown have it."""
    if not isinstance(sizes, np.ndarray):
        return [(round(sizes), slice(None))] if shown.any() else []
    rounded = sizes[shown].round().astype(int)
    return [(size, rounded == size) for size in np.flatnonzero(np.bincount(rounded)).tolist()]


def _lengths(ends: Matrix) -> Vector:
    return np.hypot(ends[:, 2] - ends[:, 0], ends[:, 3] - ends[:, 1])


def _overlapped(ends: Matrix) -> Matrix:
    """Lengthen each segment slightly, so that no gap shows where two of them meet."""
    return ends + (ends - ends[:, [2, 3, 0, 1]]) * (0.2 / (_lengths(ends) + 1e-9))[:, None]


def _dashes(ends: Matrix) -> Matrix:
    """Short segments at even distances along these ones, which draw them as a dashed line."""
    lengths = np.maximum(_lengths(ends), 1e-9)
    reached = np.cumsum(lengths)
    starts = np.arange(0, reached[-1], DASH + GAP)
    along = np.column_stack([starts, np.minimum(starts + DASH, reached[-1])])
    index = np.searchsorted(reached, along)
    back = ((reached[index] - along) / lengths[index])[:, :, None]
    dashes = (ends[index, 2:] * (1 - back) + ends[index, :2] * back).reshape(-1, 4)
    return dashes[_lengths(dashes) <= DASH + 0.01]  # a longer one would cross a gap in the line


@dataclass(frozen=True)
class _MarkerStyle:
    theme: Theme
    colour: Colour
    opacity: float
    shape: int | str
    size: float
    fill: float | None
    width: float

    def paint(self, qt: QPainter, xs: Vector, ys: Vector) -> None:
        theme, solid = self.theme, self.fill is not None and self.fill >= 1
        # A solid marker is outlined in the background colour, so that overlapping ones stay
        # distinct.
        width = min(self.width, self.size / 10) if solid else self.width
        pen = theme.pen(Ink.PAPER if solid else self.colour, width, self.opacity)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        qt.setPen(pen if width or solid else Qt.PenStyle.NoPen)  # Qt would draw 0 as a hairline
        if self.fill is None:
            qt.setBrush(Qt.BrushStyle.NoBrush)
        else:
            qt.setBrush(theme.tint(self.colour, self.fill, self.opacity))
        path = QTransform.fromScale(self.size, self.size).map(marker(self.shape))
        for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
            qt.drawPath(path.translated(QPointF(x, y)))


@lru_cache(maxsize=512)
def _sprite(style: _MarkerStyle, ratio: float) -> QPixmap:
    """One marker as a pixmap, with `ratio` device pixels to each logical pixel."""
    reach = 0.5 if style.shape == 0 else 0.76
    side = 2 * int(np.ceil((style.size * reach + style.width / 2) * ratio))
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as qt:
        qt.setRenderHint(QPainter.RenderHint.Antialiasing)
        qt.translate(side / 2, side / 2)
        qt.scale(ratio, ratio)
        style.paint(qt, np.zeros(1), np.zeros(1))
    return sprite


@lru_cache(maxsize=64)
def _colour_table(
    theme: Theme, shades: tuple[Shade, ...], opacity: float, opaque: bool
) -> list[int]:
    mix = theme.tint if opaque else theme.colour
    return [mix(colour, share * opacity).rgba() for colour, share in shades]
