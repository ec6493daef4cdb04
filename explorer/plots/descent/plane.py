"""The fitted plane or surface over two features, and the points around it."""

import numpy as np

from explorer.errors import ExplorerError
from explorer.notation import pretty
from explorer.numerics.grid import Grid
from explorer.numerics.optimise.costs import sigmoid
from explorer.plots.canvas.slice import feature_axis, lay_out, machine, measured_features
from explorer.plots.figure import Axis, Figure, Ink, Mark, Mesh, Segments
from explorer.plots.marks import around, data_points
from explorer.plots.plot import Frame, Plot

MESH_NODES = 25
# Past this many points, residuals would hide the surface.
MOST_RESIDUALS = 400


def draw(frame: Frame) -> Figure:
    fit, canvas = frame.fit, lay_out(frame)
    data, index = fit.data, machine(frame.settings, fit.data) or 0
    if canvas is None or len(measured := measured_features(data)) < 2:
        raise ExplorerError(
            "This plot needs from 2 to 20 numeric features. Try House prices, under Data."
        )
    across = canvas.across
    up = next(j for j in measured if j != across) if canvas.up is None else canvas.up
    spans = [around(data.X[:, j]) for j in (across, up)]
    grid = Grid(canvas.origin, across, up, *(np.linspace(*span, MESH_NODES) for span in spans))
    surface = fit.field(grid, frame.at)[index]
    assert data.y is not None
    z = Axis(pretty(data.target), around(data.y, 0.15))
    positive = index if len(data.classes) > 2 else 1
    shows_scores = fit.classifies and not fit.probabilistic
    if fit.probabilistic:
        surface, z = sigmoid(surface), Axis(f"P({data.classes[positive]})", (0, 1))
    elif shows_scores:
        limits = around(fit.training_scores(frame.at)[:, index], 0.15)
        z = Axis(f"score for {data.classes[positive]}", limits)
    assert z.limits is not None
    low, high = z.limits
    # Too far beyond the axis to draw.
    surface[abs(surface - (low + high) / 2) > 0.85 * (high - low)] = np.nan

    label = "score" if shows_scores else "h"
    xs, ys = np.meshgrid(grid.xs, grid.ys)
    marks: list[Mark] = [
        Mesh(xs, ys, surface, colour=Ink.RUN, opacity=0.45, label=label, symbol="h")
    ]
    for part in (data, data.test):
        if part is not None and part.y is not None:
            x, y = part.X[:, across], part.X[:, up]
            heights = (part.y == positive).astype(float) if fit.probabilistic else part.y
            if shows_scores:  # each point lies at its own score
                scores = (
                    fit.training_scores(frame.at) if part is data else fit.scores(part.X, frame.at)
                )
                heights = scores[:, index]
            marks += data_points(part, x, y, heights, test=part is not data, named=part is data)
    if len(data) <= MOST_RESIDUALS and len(data.features) == 2 and not data.classes:
        h = np.clip(fit.training_scores(frame.at)[:, 0], 2 * low - high, 2 * high - low)
        x, y = (np.repeat(data.X[:, [j]], 2, axis=1) for j in (across, up))
        marks.append(
            Segments(x, y, np.c_[data.y, h], colour=Ink.MUTED, opacity=0.5, symbol="residual")
        )
    notes = [f"Class {data.classes[index]} against the rest."] if len(data.classes) > 2 else []
    if len(data.features) > 2:
        notes.append("A slice, with the other features where the canvas has them.")
    x_axis, y_axis = (
        feature_axis(data, j, span) for j, span in zip((across, up), spans, strict=True)
    )
    return Figure(marks, x_axis, y_axis, z, notes=notes)


PLOT = Plot(
    "plane",
    "Fitted surface in 3-D",
    "h over two features, with the points about it. Drag to turn it.",
    draw,
    suits=lambda model: model.supervised,
)
