"""Where the canvas cuts the columns that are on neither axis."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from explorer.arrays import Vector
from explorer.data.dataset import Dataset
from explorer.data.encoders import Categories, Dates
from explorer.data.encoding import Encoding
from explorer.errors import DataError, SettingError
from explorer.models.settings import Hint, Position, Settings
from explorer.notation import counted, number, pretty
from explorer.plots.marks import around

SLICE = Position(
    "slice",
    label="slice at",
    default=(),
    outdated_by=("x", "y"),
    help="Where the canvas cuts the other columns: a number, date or category for each column of "
    "x. By default their means.",
)
# A category's mean: each indicator at its value's share of the training rows.
AVERAGE = "(average)"


def origin_of(data: Dataset, settings: Settings) -> Vector:
    """The slice as a row of X. A setting that no longer suits the data gives the means."""
    if settings[SLICE]:
        with suppress(DataError, SettingError):
            return point_at(data, settings[SLICE])
    return _means(data)


def point_at(data: Dataset, position: Sequence[float | str]) -> Vector:
    """The row of X that has these values, one for each column."""
    if len(position) != (count := len(data.encoding.columns)):
        raise SettingError(
            f"The slice takes {counted(count, 'value')}, one for each x, not {len(position)}."
        )
    x = _means(data).copy()
    for value, (encoder, span) in zip(position, data.encoding.spans(), strict=True):
        if isinstance(encoder, Categories):
            if value == AVERAGE:
                continue
            # A category such as 01 reaches here as the number 1.
            same = (each for each in encoder.values if SLICE.parse([each]) == (value,))
            value = next(same, str(value))
        x[span] = encoder.encode_typed(value, x[span]) if isinstance(value, str) else value
    return x


def position_of(encoding: Encoding, x: Vector) -> tuple[float | str, ...]:
    """The value of each column at a row of X. It is the inverse of `point_at`."""
    return tuple(
        (encoder.value_at(x[span]) or AVERAGE)
        if isinstance(encoder, Categories)
        else float(x[span.start])
        for encoder, span in encoding.spans()
    )


def position_words(data: Dataset, origin: Vector, hidden: Collection[str]) -> str:
    """Where the slice cuts the `hidden` columns, for a caption. It lists only those moved."""
    moved, means = [], _means(data)
    for encoder, span in data.encoding.spans():
        if encoder.column in hidden and (origin[span] != means[span]).any():
            if isinstance(encoder, Categories):
                value = encoder.value_at(origin[span])
            else:
                at = origin[span.start]
                value = encoder.text(at) if isinstance(encoder, Dates) else number(at)
            moved.append(f"{pretty(encoder.column)} = {value}")
    if len(moved) < len(hidden):
        moved.append("the means of the other columns")
    return f"Sliced at {', '.join(moved)}" if moved else ""


def position_hint(
    data: Dataset, origin: Vector, on_axes: Collection[str], grouped: str = ""
) -> Hint:
    """A menu for each category that is on no axis, and a slider for each number or date.

    The `grouped` column has a line for each of its values, and so none for their average.
    """
    spans, menus, dates = {}, {}, {}
    for index, (encoder, span) in enumerate(data.encoding.spans()):
        if encoder.column in on_axes:
            continue
        if isinstance(encoder, Categories):
            average = () if encoder.column == grouped else (AVERAGE,)
            menus[index] = pretty(encoder.column), (*average, *encoder.values)
        else:
            spans[index] = pretty(encoder.column), *around(data.X[:, span.start], 0)
        if isinstance(encoder, Dates):
            dates[index] = encoder
    value = position_of(data.encoding, origin)
    return Hint(value=value, spans=spans, menus=menus, dates=dates, hidden=not (spans or menus))


@lru_cache(maxsize=2)
def _means(data: Dataset) -> Vector:
    if not len(data):
        return np.zeros(len(data.features))
    means: Vector = data.X.mean(axis=0)
    for index, dates in data.encoding.dates.items():
        means[index] = dates.rounded(means[index])
    return means
