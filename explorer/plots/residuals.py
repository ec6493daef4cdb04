"""What a regression leaves over, against its predictions or against one column."""

from dataclasses import replace

import numpy as np

from explorer.arrays import Vector
from explorer.data.dataset import Dataset, Task
from explorer.data.encoders import Categories
from explorer.models.settings import Hint, Name
from explorer.notation import pretty
from explorer.plots.canvas.groups import scatter
from explorer.plots.canvas.slice import feature_axis
from explorer.plots.figure import Axis, Figure, Ink, Line, Mark, Rule
from explorer.plots.marks import around, data_points
from explorer.plots.plot import Frame, Plot

AGAINST = Name(
    "against",
    label="residuals against",
    default="",
    outdated_by=("x", "y"),
    help="The column of x that the residuals are plotted against. By default, the prediction h.",
)

# The trend joins the means of up to MOST_BINS groups of at least FEWEST_IN_BIN points.
MOST_BINS, FEWEST_IN_BIN = 12, 20
# The trend is estimated from about this many points.
SAMPLE = 20_000
# The most columns to offer in the menu.
MOST_OFFERED = 200
# Residuals below this share of y's size are rounding, and the axis is not stretched to show them.
ROUNDING = 1e-9


def _offered(data: Dataset) -> tuple[str, ...]:
    return data.encoding.columns[:MOST_OFFERED] if data.encoding.drawable else ()


def _across(part: Dataset, h: Vector, column: str) -> tuple[Vector, Axis]:
    if column not in _offered(part):
        return h, Axis("predicted h")
    encoder, span = next(each for each in part.encoding.spans() if each[0].column == column)
    if not isinstance(encoder, Categories):
        return part.X[:, span.start], feature_axis(part, span.start)
    codes, values = encoder.decode(part.X[:, span]), encoder.values
    axis = Axis(pretty(column), (-0.5, len(values) - 0.5), ticks=list(enumerate(values)))
    return np.where(codes < 0, np.nan, codes) + 0.7 * scatter(part, 0), axis


def _trend(x: Vector, residuals: Vector) -> list[Mark]:
    """The mean residual of each group of neighbours. It is level if the model misses no pattern."""
    step = 1 + len(x) // SAMPLE
    x, residuals = x[::step], residuals[::step]
    if (count := min(MOST_BINS, len(x) // FEWEST_IN_BIN)) < 3 or not np.isfinite(x).all():
        return []
    # Equal values of x share a group. Splitting them by row would show a pattern that is not there.
    edges = np.quantile(x, np.arange(1, count) / count)
    _, bins, sizes = np.unique(np.searchsorted(edges, x), return_inverse=True, return_counts=True)
    xs, ys = (np.bincount(bins, values) / sizes for values in (x, residuals))
    return [Line(xs, ys, colour=Ink.RUN, width=2.2, label="local mean")]


def draw(frame: Frame) -> Figure:
    fit, data, column = frame.fit, frame.fit.data, frame.settings[AGAINST]
    assert data.y is not None
    h = fit.decide(fit.training_scores(frame.at))
    x, axis = _across(data, h, column)
    residuals = data.y - h
    marks: list[Mark] = [Rule(y=0, colour=Ink.MUTED), *data_points(data, x, residuals)]
    reach = max(abs(end) for end in around(np.append(residuals, ROUNDING * abs(data.y).max()), 0))
    if (test := data.test) and test.y is not None:
        h = fit.predict(test.X, frame.at)
        hollow = data_points(test, _across(test, h, column)[0], test.y - h, test=True)
        marks += (replace(each, label="test") for each in hollow)
        reach = float(np.nanmax(np.append(abs(test.y - h), reach)))
    if axis.ticks is None:
        marks += _trend(x, residuals)
    return Figure(marks, axis, Axis("residual y − h", (-1.12 * reach, 1.12 * reach)), grid=True)


def hints(frame: Frame) -> dict[str, Hint]:
    names = {name: pretty(name) for name in _offered(frame.fit.data)}
    return {AGAINST.name: Hint(options={"": "The prediction", **names}, hidden=not names)}


PLOT = Plot(
    "residuals",
    "Residuals",
    "What the fit leaves over. A pattern in it is something that the model has missed.",
    draw,
    suits=lambda model: model.task is Task.NUMBERS,
    settings=(AGAINST,),
    hints=hints,
)
