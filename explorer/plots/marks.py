"""Marks that many plots share: the data's points, shaded fields and contours."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.models.fit import Fit
from explorer.plots.figure import Area, Colour, Image, Ink, Layer, Line, Mark, Points, Shade, Text
from explorer.scene.scene import Box

# Contours are traced on about this many cells a side, which is smooth on any screen.
CONTOUR_CELLS = 150
# Linear interpolation errs by an eighth of the second difference, so by half a shade at this one.
GRADUAL = 4
ARROW_HEAD = 11  # its length in pixels


def point_size(count: int, largest: float = 12.0) -> float:
    """The size of a marker, which shrinks as the number of points grows."""
    return float(np.clip(largest * (150 / max(count, 1)) ** 0.27, 3.5, largest).round())


def by_cluster(data: Dataset, fit: Fit, at: int) -> Dataset:
    """The rows with their clusters as their classes, which gives each cluster a colour."""
    scores = fit.scores(data.X, at)
    clusters = tuple(range(scores.shape[1]))
    return replace(data, y=fit.decide(scores), classes=clusters, colours=clusters)


def data_points(
    data: Dataset,
    x: Vector,
    y: Vector,
    z: Vector | None = None,
    *,
    size: float | None = None,
    test: bool = False,
    named: bool = False,
) -> list[Points]:
    """One mark for each class, given the rows' coordinates. Test points are hollow."""
    size = size or point_size(len(data), 10)
    groups: list[tuple[Colour, str, Array]] = [(0, "", np.arange(len(data)))]
    if data.classes:
        names = zip(data.colours, map(str, data.classes), strict=True)
        groups = [(*name, np.flatnonzero(data.y == code)) for code, name in enumerate(names)]
        groups.append((Ink.MUTED, "", np.flatnonzero(data.y == -1)))
    return [
        Points(
            x[chosen],
            y[chosen],
            None if z is None else z[chosen],
            colour=colour,
            size=size - 2 if test else size,
            fill=0.0 if test else 1.0,
            width=1.6 if test else 1.2,
            rows=data.rows[chosen],
            label=name if named else "",
        )
        for colour, name, chosen in groups
        if len(chosen)
    ]


@cache
def ramp(colour: Colour, strength: float, levels: int = 256) -> tuple[Shade, ...]:
    """From clear to `colour` at an opacity of `strength`."""
    return tuple((colour, strength * level / (levels - 1)) for level in range(levels))


def quantised(shares: Array, levels: int = 256) -> Array:
    """Numbers from 0 to 1 as bytes. Beyond that range they are clipped, and NaN is 0."""
    scaled = shares * np.float32(levels - 1) + np.float32(0.5)
    return np.fmin(np.fmax(scaled, 0, out=scaled), levels - 1, out=scaled).astype(np.uint8)


def shaded(shares: Matrix, box: Box, colour: Colour = Ink.ACCENT, strength: float = 0.35) -> Image:
    """An image of values from 0 (clear) to 1."""
    return Image(quantised(shares), ramp(colour, strength), box)


@cache
def two_ramps(low: Colour, high: Colour, strength: float) -> tuple[Shade, ...]:
    return ramp(low, strength, 128)[::-1] + ramp(high, strength, 128)


def two_sided(values: Matrix, box: Box, low: Colour, high: Colour, strength: float = 0.32) -> Image:
    """An image of values from −1 through 0 (clear) to 1."""
    return Image(quantised((values + 1) / 2), two_ramps(low, high, strength), box)


def is_gradual(image: Image) -> bool:
    """Whether an image has no edges or sharp bends, so that enlarging it loses nothing."""
    if len(image.shades) < 128:  # with few shades, each is a region and any change is an edge
        return False
    pixels = image.pixels.astype(np.int16)
    bends = (np.diff(pixels, 2, axis=axis) for axis in (0, 1))
    return all(np.abs(each).max(initial=0) <= GRADUAL for each in bends)


@cache
def coarse(count: int) -> Array:
    """The indices of the nodes, out of `count`, that a contour is traced on."""
    return np.linspace(0, count - 1, min(count, CONTOUR_CELLS)).round().astype(int)


def contours(
    xs: Vector, ys: Vector, values: Matrix, levels: Iterable[float]
) -> tuple[Vector, Vector]:
    """The x and y of one `Line` through every place where `values[row, column]` is at a level."""
    x, y = np.concatenate([np.empty((0, 2)), *each_contour(xs, ys, values, levels)]).T
    return x, y


def each_contour(xs: Vector, ys: Vector, values: Matrix, levels: Iterable[float]) -> list[Matrix]:
    """For each level, its vertices as rows of (x, y), with a row of NaN after each piece."""
    from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

    rows, columns = coarse(len(ys)), coarse(len(xs))
    z = values.take(rows, axis=0).take(columns, axis=1)
    tracer = SerialContourGenerator(  # contourpy's factory takes longer than the tracing does
        np.broadcast_to(xs[columns], z.shape),
        np.broadcast_to(ys[rows, None], z.shape),
        z,
        ~np.isfinite(z),
        corner_mask=True,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    traced, gap = (tracer.lines(level)[0][0] for level in levels), np.full((1, 2), np.nan)
    return [gap[:0] if each is None else np.concatenate([each, gap]) for each in traced]


def around(values: Array, margin: float = 0.06) -> tuple[float, float]:
    """Limits that hold the finite values, with a share of their range to spare at each end."""
    finite = values[np.isfinite(values)]
    if not finite.size:
        return 0.0, 1.0
    low, high = float(finite.min()), float(finite.max())
    size = max(abs(low), abs(high))
    spare = margin * (high - low) if high - low > 1e-12 * size else (size / 2 or 1.0)
    return low - spare, high + spare


def named_arrow(symbol: str, foot: Vector, pixels: Vector, unit: Vector) -> Iterator[Mark]:
    """An arrow that reaches `pixels` across and up. `unit` is a pixel's size along each axis."""
    forward = ARROW_HEAD * pixels / np.hypot(*pixels)
    neck, tip, name = (foot + (pixels + heads * forward) * unit for heads in (-1, 0, 1.2))
    barb = 0.42 * np.array([-forward[1], forward[0]]) * unit
    head = np.c_[neck + barb, tip, neck - barb]
    yield Line(*np.c_[foot, neck], colour=Ink.GOOD, width=2, layer=Layer.FRONT, symbol=symbol)
    yield Area(*head, colour=Ink.GOOD, layer=Layer.FRONT, symbol=symbol)
    yield Text(name[0], name[1], symbol, colour=Ink.GOOD, bold=True, backed=True, symbol=symbol)
