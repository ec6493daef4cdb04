"""The data's points on the canvas, coloured by class, category, y or cluster."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from explorer.arrays import Array
from explorer.data.dataset import Dataset, Task
from explorer.plots.canvas.fading import MOST_CHECKED, distance_levels, faded
from explorer.plots.canvas.slice import CanvasSlice, by_value, few_valued
from explorer.plots.figure import Ink, Mark, Points
from explorer.plots.marks import around, by_cluster, data_points, point_size
from explorer.plots.plot import Frame, Viewport
from explorer.scene.scene import Box


def draw(frame: Frame, canvas: CanvasSlice, levels: Array | None, regions: bool) -> list[Mark]:
    """`levels` says how far each point fades, and `regions` whether the fit's are on show."""
    data, task = canvas.data, frame.scene.model.task
    if regions and task is Task.UNLABELLED and len(data) and not data.classes:
        return faded(_clustered(frame, canvas), levels)
    marks = _valued if task is Task.NUMBERS else _plain
    if len(data) <= MOST_CHECKED:
        return faded(marks(canvas), levels)
    return _crowd(
        marks, data, canvas.across, canvas.up, tuple(canvas.origin), bool(canvas.grouping)
    )


@lru_cache(maxsize=1)
def _crowd(
    marks: Callable[[CanvasSlice], Iterator[Mark]],
    data: Dataset,
    across: int,
    up: int | None,
    origin: tuple[float, ...],
    grouped: bool,
) -> list[Mark]:
    """Sorting very many points into marks takes several frames, so it is done once.

    So many fade by their distance alone, and depend on neither the fit nor the view.
    """
    grouping = few_valued(data) if grouped else None
    canvas = CanvasSlice(
        data, across, up, np.array(origin), Box(0, 1, 0, 1), Viewport(), 1, grouping
    )
    levels = distance_levels(data, canvas.hidden, origin) if canvas.hidden else None
    return faded(marks(canvas), levels)


def _plain(canvas: CanvasSlice) -> Iterator[Mark]:
    size = point_size(len(canvas.data))

    def coloured(part: Dataset) -> Dataset:
        return by_value(part, *canvas.grouping) if canvas.grouping else part

    yield from data_points(coloured(canvas.data), *canvas.place(canvas.data), size=size, named=True)
    if test := canvas.data.test:
        yield from data_points(coloured(test), *canvas.place(test), size=size, test=True)
        yield Points(np.empty(0), np.empty(0), colour=Ink.MUTED, fill=0.0, label="test")


def _valued(canvas: CanvasSlice) -> Iterator[Mark]:
    """On a regression's map, a point's colour is darker the higher its y is."""
    data = canvas.data
    if canvas.up is None or data.y is None:
        yield from _plain(canvas)
        return
    low, high = around(data.y, 0)
    depth = np.round((data.y - low) / (high - low) * 8)
    x, y = canvas.place(data)
    for level in range(9):
        chosen = depth == level
        points = Points(x[chosen], y[chosen], colour=0, rows=data.rows[chosen])
        label = {0: "low", 8: f"high {data.target}"}.get(level, "")
        yield replace(points, size=point_size(len(data)), fill=level / 8.01, label=label)
    if data.test:
        hollow = data_points(data.test, *canvas.place(data.test), test=True)
        yield from (replace(each, colour=Ink.RUN, label="test") for each in hollow)


def _clustered(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    """With no y, a point takes the colour of its cluster."""
    data = canvas.data
    for part in filter(None, (data, data.test)):
        coloured, size = by_cluster(part, frame.fit, frame.at), point_size(len(data))
        yield from data_points(coloured, *canvas.place(part), size=size, test=part is not data)
