"""The edits that the drawing tools make to a scene."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Indices, Vector
from explorer.data.dataset import Dataset, Task, choose_columns
from explorer.data.encoders import Categories
from explorer.data.table import Column
from explorer.errors import ExplorerError
from explorer.models.catalogue import MODELS
from explorer.models.common import TASK, X_COLUMNS, Y_COLUMN
from explorer.models.fit import Fit
from explorer.plots.canvas.slice import CanvasSlice
from explorer.plots.plot import Frame
from explorer.scene import edits
from explorer.scene.scene import Scene


@dataclass(frozen=True)
class PointKind:
    """What kind of point is drawn."""

    colour: int = 0  # the class, by its index in the palette
    test: bool = False


def task_follows_classes(scene: Scene) -> bool:
    """Whether the model fits a regression to a drawing of one class, and classifies one of more."""
    free = TASK not in scene.settings and not scene.settings[Y_COLUMN]
    return scene.table.drawn and free and MODELS[scene.model.name].regressor is not None


def class_column(scene: Scene) -> int | None:
    """The column that holds the points' classes, where the model has a use for them."""
    model, settings, table = scene.model, scene.settings, scene.table
    if model.task is Task.NO_DATA:
        return None
    if table.drawn and not settings[Y_COLUMN]:
        used = model.task is Task.CLASSES or model.keeps_classes or task_follows_classes(scene)
        return len(table.columns) - 1 if used else None
    try:
        _, target = choose_columns(table, model.task, settings[X_COLUMNS], settings[Y_COLUMN])
    except ExplorerError:
        return None
    if target is None or model.task is Task.CLASSES:
        return target
    column = table.columns[target]
    return target if column.labels or is_zero_or_one(column) else None


def is_zero_or_one(column: Column) -> bool:
    """Whether its values are 0 and 1. The first rows rule most columns out without a sort."""
    head = column.values[:100]
    return bool(np.isin(head[~np.isnan(head)], (0, 1)).all()) and column.levels.tolist() == [0, 1]


def add(
    scene: Scene, frame: Frame, canvas: CanvasSlice, x: Vector, y: Vector, point_kind: PointKind
) -> Scene:
    """New points, with the features that are on no axis at the slice's values."""
    table, data, X = scene.table, canvas.data, canvas.points(x, y)
    cells: dict[int, Vector | float] = {}
    for encoder, span in data.encoding.spans():
        index = table.find(encoder.column)
        if isinstance(encoder, Categories):
            labels, value = table.columns[index].labels, encoder.value_at(canvas.origin[span])
            value = value or (encoder.values[encoder.commonest] if encoder.values else labels[0])
            cells[index] = labels.index(value)
        else:
            cells[index] = X[:, span.start] = _as_stored(data, span.start, X[:, span.start])
    classes = class_column(scene)
    if classes is not None:
        levels = table.columns[classes].levels
        cells[classes] = levels[point_kind.colour % len(levels)] if len(levels) else 0.0
        if canvas.up is None and not data.classes and task_follows_classes(scene):
            cells[table.find(data.target)] = y
        elif canvas.up is None and not data.classes:  # a regression on two classes, at 0 and 1
            cells[classes] = np.clip(np.round(y), 0, len(levels) - 1)
    elif data.target and canvas.up is None:
        cells[table.find(data.target)] = y
    elif data.target and isinstance(frame.result, Fit) and frame.fit.supervised:
        cells[table.find(data.target)] = frame.fit.predict(X)  # on a map, a click gives no y
    elif data.target:
        cells[table.find(data.target)] = data.y.mean() if data.y is not None and len(data) else 0.0
    return edits.add_rows(scene, len(x), cells, point_kind.test)


def move(scene: Scene, canvas: CanvasSlice, row: int, x: float, y: float) -> Scene:
    table, data = scene.table, canvas.data
    cells = {table.find(data.features[canvas.across]): _as_stored(data, canvas.across, x)}
    if canvas.up is not None:
        cells[table.find(data.features[canvas.up])] = _as_stored(data, canvas.up, y)
    elif data.target and class_column(scene) != table.find(data.target):
        cells[table.find(data.target)] = y
    return edits.set_cells(scene, row, cells)


def _as_stored(data: Dataset, feature: int, place: Vector | float) -> Vector | float:
    """A place on an axis as a cell's value. A date is rounded as its column's others are."""
    dates = data.encoding.dates.get(feature)
    return dates.rounded(np.asarray(place)) if dates else place


def rows_near(data: Dataset, canvas: CanvasSlice, x: float, y: float, radius: float) -> Indices:
    """Those of the training and test points that are within `radius` pixels of a place."""
    found = []
    for part in data, data.test:
        if part is not None:
            xs, ys = canvas.place(part)
            reach = radius * canvas.unit[0]
            strip = np.flatnonzero((xs >= x - reach) & (xs <= x + reach))  # a quick first filter
            found.append(part.rows[strip[canvas.distances(xs[strip], ys[strip], x, y) <= radius]])
    return np.concatenate(found)


def next_class(scene: Scene, row: int) -> Scene:
    index = class_column(scene)
    if index is None:
        return scene
    column = scene.table.columns[index]
    place = int(np.searchsorted(column.levels, column.values[row]))
    return edits.set_cells(scene, row, {index: column.levels[(place + 1) % len(column.levels)]})
