"""The SVM on the canvas: its margins, its support vectors, their slack, and SMO's current pair."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.models.settings import Switch
from explorer.models.svm.fit import SvmFit
from explorer.plots.canvas.field import scores_on
from explorer.plots.canvas.overlays import similarity
from explorer.plots.canvas.overlays.support_vectors import (
    faintness,
    moved_pairs,
    sides_of,
    support_vectors,
)
from explorer.plots.canvas.overlays.svm_geometry import geometry
from explorer.plots.canvas.slice import CanvasSlice, Overlay, machine
from explorer.plots.figure import Colour, Ink, Layer, Line, Mark, Segments
from explorer.plots.marks import contours
from explorer.plots.plot import Frame

SLACK = Switch(
    "slack",
    label="slack ξ",
    default=False,
    help="Draw how far each point falls short of its own margin.",
)
SIMILARITY = Switch(
    "similarity",
    label="similarity on hover",
    default=False,
    help="Hover a point for K(x, ·), or anywhere else for each support vector's share of g(x).",
)

# More slack lines than this are thinned.
MOST_SLACK_LINES = 600
# Pixels to a unit of ξ, where it is drawn as an upright stem.
STEM = 22


def draw(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    fit = frame.fit
    assert isinstance(fit, SvmFit)
    alone = machine(frame.settings, fit.data)
    shown = list(range(fit.machines)) if alone is None else [alone]

    grid, scores = scores_on(canvas, fit, frame.at)
    for k in shown:
        # With several classifiers, drawing the margin on the rest's side too would be clutter.
        for y in (-1, 1) if len(shown) == 1 else (1,):
            margin, colour = contours(grid.xs, grid.ys, scores[k], [y]), sides_of(fit)[k][y > 0]
            if canvas.line_layer is Layer.FRONT:
                yield Line(*margin, colour=Ink.PAPER, width=4, layer=Layer.FRONT)
            edge = Line(*margin, colour=colour, width=1.5, dashed=True, symbol="margin")
            yield replace(edge, layer=canvas.line_layer)
            if frame.settings[SLACK]:
                xi = fit.slack(frame.at)[:, k] * (fit.setup.Y[k] == y)
                yield from _slack(canvas, fit, xi, np.column_stack(margin), colour)
    yield Line(np.empty(0), np.empty(0), colour=Ink.MUTED, width=1.5, dashed=True, label="margins")

    yield from support_vectors(frame, canvas, fit, shown)
    if len(shown) == 1 and frame.viewport.roomy:
        yield from geometry(frame, canvas, fit, shown[0])
    yield from moved_pairs(frame, canvas, fit, shown)

    if frame.settings[SIMILARITY]:
        if (point := similarity.centre(frame, canvas)) is not None:
            yield from similarity.around_point(frame, canvas, fit, point)
        elif frame.focus.at:
            yield from similarity.shares(frame, canvas, fit, alone)


def _slack(
    canvas: CanvasSlice, fit: SvmFit, xi: Vector, margin: Matrix, colour: Colour
) -> Iterator[Mark]:
    """A line from each point with slack to the nearest place on its own margin.

    Where the margin is out of sight, or the points are off the slice, it is a stem as tall as ξ.
    """
    places = np.column_stack(canvas.place(fit.data))
    corners = np.reshape(canvas.box, (2, 2)).T
    in_view = ((corners[0] <= places) & (places <= corners[1])).all(axis=1)
    rows = np.flatnonzero((xi > 1e-4) & in_view)
    rows = rows[:: 1 + len(rows) // MOST_SLACK_LINES]
    starts = (places[rows] - corners[0]) / canvas.unit
    if len(fit.data.features) <= 2 and np.isfinite(margin).any():
        ends = _nearest(starts, (margin - corners[0]) / canvas.unit)
    else:
        ends = starts + np.outer(STEM * xi[rows], [0, 1])
    x, y = (np.stack([starts, ends], axis=1) * canvas.unit + corners[0]).transpose(2, 0, 1)
    yield Segments(x, y, colour=colour, width=2 * faintness(len(rows)) ** 2, symbol="ξ")


def _nearest(points: Matrix, path: Matrix) -> Array:
    """For each point, the nearest place on a polyline that NaN breaks into pieces."""
    whole = np.isfinite(path[:-1] + path[1:]).all(axis=1)
    starts, steps = path[:-1][whole], np.diff(path, axis=0)[whole]
    middles = starts + steps / 2
    closest = ((middles**2).sum(axis=1) / 2 - points @ middles.T).argmin(axis=1)
    # A long piece's end can be nearer than the short piece beside it, whose middle is nearest.
    around: Array = (closest[:, None] + [-1, 0, 1]) % len(starts)
    offset, step = starts[around] - points[:, None], steps[around]
    along = -(offset * step).sum(axis=2) / np.maximum((step**2).sum(axis=2), 1e-12)
    reach = offset + along.clip(0, 1)[:, :, None] * step
    return points + reach[np.arange(len(points)), (reach**2).sum(axis=2).argmin(axis=1)]


def shades(frame: Frame, canvas: CanvasSlice) -> bool:
    return frame.settings[SIMILARITY] and similarity.centre(frame, canvas) is not None


OVERLAY = Overlay(SvmFit, draw, settings=(SLACK, SIMILARITY), shades=shades)
