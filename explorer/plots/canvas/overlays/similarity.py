"""The kernel as similarity, under the pointer: K(x, ·) around a point, or the parts of g(x)."""

from collections.abc import Iterator

import numpy as np

from explorer.arrays import Vector
from explorer.models.svm.fit import SvmFit
from explorer.notation import number
from explorer.plots.canvas.overlays.support_vectors import sides_of
from explorer.plots.canvas.slice import CanvasSlice
from explorer.plots.figure import Ink, Layer, Line, Mark, Points, Segments, Text
from explorer.plots.marks import contours, two_sided
from explorer.plots.plot import Frame
from explorer.scene.lessons.steps import set_up

# More lines, or more numbers, than this cannot be read.
MOST_SHARES, MOST_LABELS = 40, 5
# A share below this part of the largest is not drawn.
LEAST_SHARE = 0.01
WIDEST_STROKE = 6.0
# Pixels across and up that a number needs to itself.
LABEL_ROOM = (52, 20)


def centre(frame: Frame, canvas: CanvasSlice) -> Vector | None:
    """The features of the point under the pointer, in any plot, or else the one a step picks."""
    row, scene = frame.focus.row, frame.scene
    if row is None and frame.guide and scene.lesson:
        row = next(iter(set_up(scene.lesson, scene.work.at).view.picked), None)
    for data in canvas.data, canvas.data.test:
        if data is not None and (found := data.rows == row).any():
            return data.X[found][0]
    return None


def around_point(frame: Frame, canvas: CanvasSlice, fit: SvmFit, x: Vector) -> Iterator[Mark]:
    """K(x, ·) as a depth of colour, grey where it is negative."""
    K = fit.similarity(x)
    if canvas.up is None:
        xs, X = canvas.line()
        ys, values = np.array(canvas.box[2:]), np.tile(K(X)[:, 0], (2, 1))
    else:
        grid = canvas.grid(K.finest_field() * frame.time_budget / 4)
        xs, ys, values = grid.xs, grid.ys, K.field(grid)[0]
    largest = float(np.nanmax(np.abs(values), initial=0)) or 1.0
    yield two_sided(values / largest, canvas.box, Ink.MUTED, Ink.GOOD, strength=0.6)
    half = contours(xs, ys, values, [largest / 2])
    yield Line(*half, colour=Ink.GOOD, width=1.2, label=f"K = {number(largest / 2, 2)}", symbol="σ")


def shares(frame: Frame, canvas: CanvasSlice, fit: SvmFit, machine: int | None) -> Iterator[Mark]:
    """A line to each support vector, as thick as its share, in the colour that it votes for.

    `machine` is the index of the classifier to explain, or None for that of the winning class.
    """
    assert frame.focus.at is not None
    x, y = frame.focus.at
    here = canvas.points(np.array([x]), np.array([y]))
    if machine is None:
        machine = int(fit.scores(here, frame.at).argmax())
    parts = fit.shares(here[0], frame.at)[:, machine]
    sizes = np.abs(parts) / (np.abs(parts).max() or 1)
    rows = np.flatnonzero(sizes > LEAST_SHARE)
    rows = rows[np.argsort(-sizes[rows])[:MOST_SHARES]]
    xs, ys = canvas.place(fit.data)
    for row in rows[::-1]:
        yield Segments(
            np.array([[x, xs[row]]]),
            np.array([[y, ys[row]]]),
            colour=sides_of(fit)[machine][int(parts[row] > 0)],
            width=max(0.8, WIDEST_STROKE * sizes[row]),
            opacity=0.7,
        )
    yield Points(np.array([x]), np.array([y]), size=7, layer=Layer.FRONT)

    places = np.column_stack([xs, ys])[rows] / canvas.unit / LABEL_ROOM
    labelled: list[int] = []
    for index, row in enumerate(rows[: 2 * MOST_LABELS]):
        clear = (np.abs(places[labelled] - places[index]).max(axis=1) > 1).all()
        if clear and len(labelled) < MOST_LABELS:
            labelled.append(index)
            text = ("+" if parts[row] > 0 else "") + number(parts[row], 3)
            away = -0.8 if ys[row] > y else 1.8
            yield Text(xs[row], ys[row], text, anchor=(0.5, away), bold=True, backed=True)
