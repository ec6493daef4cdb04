"""A regression on a graph of y against one feature: the curve h, and the residuals."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.data.encoders import Categories
from explorer.plots.canvas.slice import CanvasSlice
from explorer.plots.canvas.strokes import is_zero_or_one
from explorer.plots.figure import Ink, Layer, Line, Mark, Rule, Segments
from explorer.plots.marks import contours
from explorer.plots.plot import Frame
from explorer.plots.switches import RESIDUALS

# With more points than this, residuals would hide the curve.
MOST_RESIDUALS = 600


def draw(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    x, X = canvas.line()
    h = frame.fit.predict(X, frame.at)
    yield from lines(frame, canvas, x, h)
    yield from annotations(frame, canvas, x, h)


def lines(
    frame: Frame, canvas: CanvasSlice, x: Vector, h: Vector, label: str = "h"
) -> Iterator[Line]:
    """The slice's curve h or, with a category, a curve for each value. The slice's is thickest."""
    if not canvas.grouping:
        yield Line(x, h, colour=Ink.RUN, width=3, label=label, symbol="h")
        return
    encoder, span = canvas.grouping
    for code, (value, X) in enumerate(each_value(canvas, x, encoder, span)):
        own = value == encoder.value_at(canvas.origin[span])
        heights = h if own else frame.fit.predict(X, frame.at)
        yield Line(
            x, heights, colour=code, width=3.2 if own else 2, layer=canvas.line_layer, symbol="h"
        )


def each_value(
    canvas: CanvasSlice, x: Vector, encoder: Categories, span: slice
) -> Iterator[tuple[str, Matrix]]:
    """Each value of a category, with these places along the graph as rows of X that have it."""
    for code, value in enumerate(encoder.values):
        X = canvas.points(x, x)
        X[:, span] = encoder.indicators(np.array([code]))
        yield value, X


def annotations(frame: Frame, canvas: CanvasSlice, x: Vector, h: Vector) -> Iterator[Mark]:
    """The residuals and, if y is 0 or 1, the places where the curve h(x) crosses one half."""
    data, table = frame.fit.data, frame.scene.table
    assert data.y is not None
    if canvas.hidden:
        return  # on a slice, a point's h is not on the curve
    if len(data) <= MOST_RESIDUALS:
        xs = data.X[:, [canvas.across, canvas.across]]
        ys = np.c_[data.y, frame.fit.training_scores(frame.at)]
        residuals = Segments(
            xs, ys, colour=Ink.MUTED, opacity=0.5, layer=Layer.BACK, symbol="residual"
        )
        yield replace(residuals, label="residual", switch=RESIDUALS)
    if len(data) > 2 and is_zero_or_one(table.columns[table.find(data.target)]):
        # A regression can classify by where it crosses one half, which an outlier moves.
        yield Rule(y=0.5, colour=Ink.FAINT)
        for place in contours(x, np.arange(2.0), np.array([h, h]), [0.5])[0][::3]:
            yield Rule(x=place, width=2, dashed=False, label="h = 0.5")
