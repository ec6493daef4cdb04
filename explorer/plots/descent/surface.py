"""The plot of J's contours, with the optimiser's path across them."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.models.common import START
from explorer.models.optimising import OptimisedFit
from explorer.models.regression.fit import RegressionFit
from explorer.notation import number
from explorer.numerics.optimise.optimum import OptimumKind
from explorer.plots.descent import gradient, penalty_shape
from explorer.plots.descent.contour_labels import labelled
from explorer.plots.descent.cost_slice import (
    SURFACE_ACROSS,
    SURFACE_UP,
    CostGrid,
    CostSlice,
    cost_grid,
    detail_for,
    extent,
    slice_hints,
    slice_of,
)
from explorer.plots.figure import Axis, Figure, Ink, Layer, Line, Mark, Points, Text
from explorer.plots.marks import around
from explorer.plots.plot import Drag, Frame, Plot, Viewport, needs
from explorer.scene.scene import Box

# A step's dot is as wide as this share of the step, between the two sizes in pixels.
DOT_SHARE, DOT_SIZES = 0.8, (4.5, 7.5)
CURVE_NODES = 150
# In pixels: where the start's name may go, measured from the start, and half the name's size.
START_OFFSETS, START_ROOM = np.array([[0, 17], [0, -17], [26, 0], [-26, 0]]), np.array([16, 8])
PATH_SAMPLES = 200  # how many places along the path the contours' labels keep clear of
LEVEL = 1e-12  # J is level in a direction that has less than this share of its greatest curvature


def draw(frame: Frame) -> Figure:
    section = slice_of(frame)
    if section.across == section.up:
        return draw_curve(frame, section)
    if loss := penalty_shape.loss_slice(frame, section):
        section, box = loss, penalty_shape.extent_with_shape(loss, frame.viewport)
    else:
        box = extent(section, frame.viewport)
    if frame.zoom:
        box = frame.viewport.squared(frame.zoom)
    sampled = cost_grid(section, box, frame.time_budget, detail_for(frame))
    readout = ""
    if frame.focus.at:
        value = section.landscape.cost(section.theta_at(*frame.focus.at))[0]
        readout = f"{'loss' if loss else 'J'} = {number(value)}"
    return Figure(
        [
            *_fixed_marks(sampled, frame.viewport, frame.settings[gradient.SHOW_GRADIENT]),
            *(penalty_shape.shape_marks(sampled) if loss else ()),
            *gradient.marks(frame, section, box),
            *path_marks(
                *section.place(section.landscape.path), None, frame.index, box, frame.viewport
            ),
        ],
        *section.axes(box),
        notes=section.notes(),
        readout=readout,
        rough=sampled.rough,
    )


@lru_cache(maxsize=4)
def _fixed_marks(sampled: CostGrid, viewport: Viewport, with_arrow: bool) -> list[Mark]:
    """What is the same at every step: shading, contours with values, the minima and the start."""
    section, box = sampled.section, sampled.box
    shading, _, minima = sampled.background
    assert isinstance(minima, Points)
    path = np.column_stack(section.place(section.landscape.path))
    avoided = np.vstack([_evenly_along(path, box), np.c_[minima.x, minima.y]])
    if with_arrow:
        avoided = np.vstack([avoided, gradient.covered(section, box, viewport)])
    start: list[Mark] = []
    if not section.by_hand:
        ring, name = _start_marks(path, box, viewport, with_arrow)
        start, avoided = [ring, name], np.vstack([avoided, [name.x, name.y]])
    contours = labelled(sampled.contour_lines, sampled.levels, box, viewport, avoided)
    return [shading, *contours, _line_of_minima(section, box) or minima, *start]


def _line_of_minima(section: CostSlice, box: Box) -> Line | None:
    """The valley's level floor, where many θ in this slice fit equally well."""
    fit, landscape, axes = section.fit, section.landscape, [section.across, section.up]
    if not isinstance(fit, RegressionFit) or fit.regression.has_l1:
        return None
    misses_minimum = section.by_hand and len(landscape.symbols) > 2
    if misses_minimum or fit.optima[section.machine].kind is not OptimumKind.SINGULAR:
        return None
    (least, greatest), directions = np.linalg.eigh(landscape.hessian[np.ix_(axes, axes)])
    if not least < LEVEL * greatest:
        return None
    centre = landscape.centre[axes]
    reach = abs(np.reshape(box, (2, 2)).T - centre).sum()  # beyond every corner
    x, y = (centre + np.outer([-reach, reach], directions[:, 0])).T
    return Line(x, y, width=1.6, dashed=True, label="equally good fits")


def _start_marks(
    path: Matrix, box: Box, viewport: Viewport, with_arrow: bool
) -> tuple[Points, Text]:
    """A ring, with its name on a side that has room, away from the first step and any arrow."""
    start, corners = path[0], np.reshape(box, (2, 2)).T
    unit = viewport.pixel_size(box)
    places, room = start + START_OFFSETS * unit, START_ROOM * unit
    inside = ((places > corners[0] + room) & (places < corners[1] - room)).all(axis=1)
    facing = np.sign(START_OFFSETS) @ np.nan_to_num(path[min(1, len(path) - 1)] - start)
    x, y = places[np.lexsort((abs(facing) if with_arrow else facing, ~inside))[0]]
    ring = Points(start[:1], start[1:], colour=Ink.RUN, size=15, fill=None, width=1.6)
    return ring, Text(x, y, "start", colour=Ink.RUN)


def _evenly_along(path: Matrix, box: Box) -> Matrix:
    """Evenly spaced places on the part of a path that is near the box."""
    low, high = np.reshape(box, (2, 2)).T
    path = path[np.isfinite(path).all(axis=1)].clip(2 * low - high, 2 * high - low)
    if not len(path):
        return path
    reached = np.r_[0, np.cumsum(np.hypot(*np.diff(path, axis=0).T))]
    along = np.linspace(0, reached[-1], PATH_SAMPLES)
    return np.column_stack([np.interp(along, reached, values) for values in path.T])


def path_marks(
    x: Vector, y: Vector, z: Vector | None, now: int, box: Box, viewport: Viewport
) -> Iterator[Mark]:
    """A path: solid as far as the present step, and dashed from there on."""

    def part(steps: slice | Vector) -> tuple[Vector, Vector, Vector | None]:
        return x[steps], y[steps], None if z is None else z[steps]

    dotted, sizes = step_dots(x[: now + 1], y[: now + 1], box, viewport)
    yield Line(*part(slice(now, None)), colour=Ink.MUTED, width=1.2, dashed=True)
    yield Line(*part(slice(now + 1)), colour=Ink.RUN, width=1.1, symbol="θ")
    yield Points(*part(dotted), colour=Ink.RUN, size=sizes, layer=Layer.FRONT, symbol="θ")
    yield Points(*part(slice(now, now + 1)), colour=Ink.RUN, size=11, layer=Layer.FRONT, symbol="θ")


def step_dots(x: Vector, y: Vector, box: Box, viewport: Viewport) -> tuple[Indices, Vector]:
    """Which steps of a path start with a dot, and each dot's size.

    A dot shrinks with its step, so that short steps crowd but still show. Of the steps that start
    within one pixel, only the last has a dot.
    """
    across = (x - box.left) * viewport.width / (box.right - box.left)
    up = (y - box.bottom) * viewport.height / (box.top - box.bottom)
    dotted = np.flatnonzero(np.hypot(np.diff(across.round()), np.diff(up.round())) > 0)
    lengths = np.hypot(np.diff(across), np.diff(up))[dotted]
    return dotted, (DOT_SHARE * lengths).clip(*DOT_SIZES)


def draw_curve(frame: Frame, section: CostSlice) -> Figure:
    """With one parameter, the surface is a curve."""
    x, values = _curve(section, (frame.zoom or extent(section, Viewport(1, 1)))[:2])
    box = frame.zoom or Box(x[0], x[-1], *around(values))
    steps = path_marks(
        section.landscape.path[:, 0],
        section.landscape.values,
        None,
        frame.index,
        box,
        frame.viewport,
    )
    marks = [
        Line(x, values, colour=Ink.ACCENT, symbol="J"),
        *gradient.marks(frame, section, box),
        *steps,
    ]
    return Figure(
        marks, section.axes(box)[0], Axis("J(θ)", box[2:]), notes=section.notes(), grid=True
    )


@lru_cache(maxsize=2)
def _curve(section: CostSlice, ends: tuple[float, float]) -> tuple[Vector, Vector]:
    x = np.linspace(*ends, CURVE_NODES)
    return x, np.array([section.landscape.cost(theta)[0] for theta in x[:, None]])


def pick(frame: Frame, *_: float) -> Drag | None:
    if not isinstance(frame.result, OptimisedFit):
        return None
    section = slice_of(frame)
    return lambda x, y: {START.name: section.fit.start_at(section.theta_at(x, y), section.machine)}


PLOT = Plot(
    "surface",
    "Cost surface",
    "J's contours and the path across them. Click or drag to start from there.",
    draw,
    suits=needs(OptimisedFit),
    settings=(SURFACE_ACROSS, SURFACE_UP, penalty_shape.SHOW_PENALTY, gradient.SHOW_GRADIENT),
    hints=lambda frame: slice_hints(frame) | penalty_shape.hints(frame),
    pick=pick,
    zooms=True,
    follows_focus=True,
)
