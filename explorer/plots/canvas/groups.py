"""The canvas when every feature is a category: the points of each value, and what is predicted.

A regression has y upwards, a column of points for each value, and a bar at h. Classes and clusters
have a cell for each pair of values, in the colour of its prediction.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.data.dataset import Dataset, Task
from explorer.data.encoders import Categories
from explorer.models.fit import Fit
from explorer.models.fitting import make_problem
from explorer.models.settings import Hint
from explorer.notation import pretty
from explorer.plots.canvas.fading import distance_levels, faded
from explorer.plots.canvas.position import SLICE, origin_of, position_hint, position_words
from explorer.plots.canvas.slice import ACROSS, MOST_COLOURS, UP, by_value, decoded, shown_data
from explorer.plots.figure import Axis, Figure, Image, Ink, Layer, Line, Mark, Rule
from explorer.plots.kernels.projection import HasComponents
from explorer.plots.marks import around, by_cluster, data_points, point_size
from explorer.plots.plot import Frame, Plot

# With more values than this, a category is not put on an axis.
MOST_VALUES = 100
# The share of a value's width that its points are spread over.
SPREAD = 0.72
# Multiples of these two numbers, modulo 1, cover a square evenly.
SCATTER = 0.7548776662, 0.5698402910

Category = tuple[Categories, slice]


@dataclass(frozen=True, eq=False)
class Groups:
    data: Dataset
    across: Category
    second: Category | None  # upwards, or for a regression in colours
    origin: Vector

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.second[0].values) if self.second else 1, len(self.across[0].values)

    @property
    def on_axes(self) -> list[str]:
        return [encoder.column for encoder, _ in filter(None, (self.across, self.second))]

    def cells(self, rows: Indices, columns: Indices) -> Matrix:
        """The rows of X that have these values of the second category and of the first."""
        X = np.tile(self.origin, (len(rows), 1))
        for category, codes in (self.across, columns), (self.second, rows):
            if category:
                X[:, category[1]] = category[0].indicators(codes)
        return X

    def codes(self, part: Dataset) -> tuple[Vector, Vector]:
        """Each point's value of the first category and of the second. NaN is an unseen value."""
        first, second = (
            decoded(part, *each) if each else np.zeros(len(part))
            for each in (self.across, self.second)
        )
        return np.where(first < 0, np.nan, first), np.where(second < 0, np.nan, second)


def _offered(frame: Frame) -> tuple[Dataset, dict[str, Category]]:
    data = shown_data(frame, make_problem(frame.scene.table, frame.settings).data)
    few = (each for each in data.encoding.categories if len(each[0].values) <= MOST_VALUES)
    return data, {each[0].column: each for each in few}


def suits(frame: Frame) -> bool:
    data, offered = _offered(frame)
    predicts = not isinstance(frame.result, HasComponents)
    return bool(len(data) and offered and data.encoding.indicators.all() and predicts)


def _is_regression(frame: Frame) -> bool:
    return frame.scene.model.task is Task.NUMBERS


def _seconds(frame: Frame, offered: dict[str, Category], across: str) -> list[str]:
    most = MOST_COLOURS if _is_regression(frame) else MOST_VALUES
    return [
        name for name, (each, _) in offered.items() if name != across and len(each.values) <= most
    ]


def _lay_out(frame: Frame) -> Groups:
    (data, offered), settings = _offered(frame), frame.settings
    across = settings[ACROSS] if settings[ACROSS] in offered else next(iter(offered))
    seconds = _seconds(frame, offered, across)
    second = settings[UP] if settings[UP] in seconds else next(iter(seconds), "")
    return Groups(data, offered[across], offered.get(second), origin_of(data, settings))


def scatter(part: Dataset, direction: int) -> Vector:
    """An offset for each point, which depends on its row alone so that it never jumps."""
    return SPREAD * ((part.rows * SCATTER[direction]) % 1 - 0.5)


def _points(frame: Frame, groups: Groups, fit: Fit | None) -> Iterator[Mark]:
    data, size = groups.data, point_size(len(groups.data), 10)
    for part in filter(None, (data, data.test)):
        x, second = groups.codes(part)
        if _is_regression(frame):
            assert part.y is not None
            x, y = x + _lane(groups, second) + scatter(part, 0) / groups.shape[0] * 0.7, part.y
            part = by_value(part, *groups.second) if groups.second else part
        else:
            x, y = x + scatter(part, 0), second + scatter(part, 1)
            if fit and not data.classes:
                part = by_cluster(part, fit, frame.at)
        test = part.rows is not data.rows
        named = not test and (fit is None or fit.supervised or bool(data.classes))
        yield from data_points(part, x, y, size=size, test=test, named=named)


def _lane(groups: Groups, second: Vector | Indices) -> Vector:
    """In a regression, the values of the second category stand side by side."""
    return SPREAD * ((second + 0.5) / groups.shape[0] - 0.5)


def _predictions(frame: Frame, groups: Groups, fit: Fit) -> Iterator[Mark]:
    height, width = groups.shape
    rows, columns = np.indices(groups.shape).reshape(2, -1)
    predicted = fit.predict(groups.cells(rows, columns), frame.at)
    if _is_regression(frame):
        bar = np.array([-0.48, 0.48, np.nan]) * SPREAD / height  # its two ends, and then a gap
        x = (columns + _lane(groups, rows))[:, None] + bar
        y = np.repeat(predicted, 3)
        yield Line(x.ravel(), y, colour=Ink.RUN, width=3, label="h", layer=Layer.FRONT, symbol="h")
        return
    colours = fit.data.colours if fit.supervised else range(predicted.max() + 1)
    pixels = predicted.reshape(groups.shape).astype(np.uint8)
    shades = tuple((colour, 0.2) for colour in colours)
    yield Image(pixels, shades, (-0.5, width - 0.5, -0.5, height - 0.5), smooth=False)
    for x_edge in range(1, width):
        yield Rule(x=x_edge - 0.5, colour=Ink.PAPER, width=2, dashed=False)
    for y_edge in range(1, height):
        yield Rule(y=y_edge - 0.5, colour=Ink.PAPER, width=2, dashed=False)


def _axis(category: Category | None) -> Axis:
    if category is None:
        return Axis("", (-0.5, 0.5), ticks=())
    values = category[0].values
    return Axis(
        pretty(category[0].column), (-0.5, len(values) - 0.5), ticks=list(enumerate(values))
    )


def _readout(frame: Frame, groups: Groups, fit: Fit) -> str:
    assert frame.focus.at
    (x, y), (height, width) = frame.focus.at, groups.shape
    column = np.clip([round(x)], 0, width - 1)
    if _is_regression(frame):
        y = ((x - column[0]) / SPREAD + 0.5) * height - 0.5
    return fit.describe(groups.cells(np.clip([round(y)], 0, height - 1), column)[0], frame.at)


def draw(frame: Frame) -> Figure:
    groups, fit = _lay_out(frame), frame.result
    data = groups.data
    shown = fit if isinstance(fit, Fit) else None
    points = list(_points(frame, groups, shown))
    if hidden := tuple(name for name in data.encoding.columns if name not in groups.on_axes):
        levels = distance_levels(data, hidden, tuple(groups.origin))
        points = faded(points, levels)
    up = _axis(groups.second)
    if _is_regression(frame):
        ys = [part.y for part in (data, data.test) if part and part.y is not None]
        up = Axis(pretty(data.target), around(np.concatenate(ys), 0.12))
    return Figure(
        [*(_predictions(frame, groups, shown) if shown else ()), *points],
        _axis(groups.across),
        up,
        title=frame.scene.table.name + (", a slice" if hidden else ""),
        held=position_words(data, groups.origin, hidden),
        grid=_is_regression(frame),
        readout=_readout(frame, groups, shown) if shown and frame.focus.at else "",
    )


def hints(frame: Frame) -> dict[str, Hint]:
    groups, (_, offered) = _lay_out(frame), _offered(frame)
    across, *second = groups.on_axes
    seconds = {name: pretty(name) for name in _seconds(frame, offered, across)}
    names = {name: pretty(name) for name in offered}
    return {
        ACROSS.name: Hint(options=names, value=across, hidden=len(names) < 2),
        UP.name: Hint(options=seconds, value=next(iter(second), ""), hidden=len(seconds) < 2),
        SLICE.name: position_hint(groups.data, groups.origin, groups.on_axes),
    }


PLOT = Plot("groups", "Canvas", "The points of each category.", draw, hints=hints)
