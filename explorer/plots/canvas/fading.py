"""Fades the points that lie off the slice, since the picture behind them is not about them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from explorer.arrays import Array, Indices, Mask
from explorer.data.dataset import Dataset
from explorer.models.fit import Fit
from explorer.plots.canvas.field import scores_on
from explorer.plots.canvas.slice import CanvasSlice, machine
from explorer.plots.figure import Ink, Mark, Points
from explorer.plots.plot import Frame

# From the nearest points to the furthest. The last is for those that lie on the colour of another
# class than the one predicted for them.
OPACITIES = 1.0, 0.62, 0.36, 0.14
# The distances at which a point fades further, as a root mean square of standard deviations.
STEPS = 0.8, 1.25
# A category other than the slice's counts as this many standard deviations away.
OTHER_VALUE = 1.5
# With more points than this, predicting each one would take longer than a frame.
MOST_CHECKED = 20_000
# The rows that a feature's standard deviation is estimated from.
SAMPLE = 2000


def faded(marks: Iterable[Mark], levels: Array | None) -> list[Mark]:
    """The data's points, with the faintest drawn first, and an entry for them in the legend."""
    if levels is None or not levels.any():
        return list(marks)
    parts = [part for mark in marks for part in _split(mark, levels)]
    nowhere = np.empty(0), np.empty(0)
    entry = Points(*nowhere, colour=Ink.MUTED, opacity=OPACITIES[2], label="off the slice")
    return [*sorted(parts, key=lambda part: part.opacity), entry]


def attached(marks: Iterable[Mark], levels: Array | None) -> Iterator[Mark]:
    """An overlay's marks. Those that name rows fade with those rows' points, and are not linked."""
    for mark in marks:
        for part in [mark] if levels is None else _split(mark, levels):
            yield replace(part, rows=None) if isinstance(part, Points) else part


def _split(mark: Mark, levels: Array) -> Iterator[Mark]:
    if not isinstance(mark, Points) or mark.rows is None:
        yield mark
        return
    own = levels.take(mark.rows, mode="clip")  # a fit may be an edit behind the table
    fields = vars(mark).items()
    arrays: dict[str, Any] = {name: each for name, each in fields if isinstance(each, np.ndarray)}
    for level, opacity in enumerate(OPACITIES):
        chosen = np.flatnonzero(own == level)
        part = replace(mark, **{name: value[chosen] for name, value in arrays.items()})
        if not level:
            yield part  # even if it is empty, since it has the label
        elif len(chosen):
            yield replace(part, opacity=mark.opacity * opacity, label="")


def levels_of(frame: Frame, canvas: CanvasSlice) -> Array | None:
    """For each row of the table, an index into `OPACITIES`. None if the canvas is not a slice."""
    data = canvas.data
    if not (canvas.hidden and len(data)):
        return None
    levels = distance_levels(data, canvas.hidden, tuple(canvas.origin))
    fit = frame.result
    if isinstance(fit, Fit) and fit.data is data and len(data) <= MOST_CHECKED:
        levels = levels.copy()
        levels[_misplaced(frame, canvas)] = len(OPACITIES) - 1
    return levels


@lru_cache(maxsize=2)
def distance_levels(data: Dataset, hidden: tuple[str, ...], origin: tuple[float, ...]) -> Array:
    """For each row of the table, how far it is from `origin` in the `hidden` columns: 0 is near."""
    parts = [part for part in (data, data.test) if part]
    levels = np.zeros(max(part.rows.max() for part in parts) + 1, np.uint8)
    spans = [span for encoder, span in data.encoding.spans() if encoder.column in hidden]
    spreads = data.X[:: 1 + len(data) // SAMPLE].std(axis=0)
    for part in parts:
        squares = np.zeros(len(part))
        for span in spans:
            if data.encoding.indicators[span].all():
                if set(origin[span]) <= {0, 1}:  # no value counts as far from the average of all
                    squares += OTHER_VALUE**2 * (part.X[:, span] != origin[span]).any(axis=1)
            elif spread := spreads[span.start]:
                squares += ((part.X[:, span.start] - origin[span.start]) / spread) ** 2
        levels[part.rows] = np.searchsorted(np.square(STEPS), squares / len(spans))
    return levels


def _misplaced(frame: Frame, canvas: CanvasSlice) -> Indices:
    """The rows whose predicted class or cluster is not the one shown where they are drawn."""
    fit, data = frame.fit, canvas.data
    training = fit.training_scores(frame.at)
    if (fit.supervised and not data.classes) or fit.decide(training[:1]).ndim > 1:
        return np.empty(0, int)  # the picture has no regions
    grid, field = scores_on(canvas, fit, frame.at)
    alone = machine(frame.settings, data) if fit.supervised else None
    found = []
    for part in filter(None, (data, data.test)):
        own = training if part is data else fit.scores(part.X, frame.at)
        x, y = canvas.place(part)
        shown = field[:, _nearest(grid.ys, y), _nearest(grid.xs, x)].T
        differs: Mask = fit.decide(own) != fit.decide(shown)
        if alone is not None:
            differs = (own[:, alone] > 0) != (shown[:, alone] > 0)
        found.append(part.rows[differs])
    return np.concatenate(found)


def _nearest(nodes: Array, places: Array) -> Indices:
    return np.searchsorted((nodes[1:] + nodes[:-1]) / 2, places)
