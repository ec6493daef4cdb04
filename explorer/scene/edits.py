"""Edits to a scene's points. Columns are given by index, and classes by their value there."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from explorer.arrays import Indices, Mask, Vector
from explorer.data.table import DRAWN_CLASSES, Column
from explorer.errors import DataError
from explorer.scene.scene import Scene

Cells = Mapping[int, Vector | float]


def add_rows(scene: Scene, count: int, cells: Cells, test: bool = False) -> Scene:
    """Columns not given are left empty; in a drawing, where any may be read next, they get 0."""
    table = scene.table
    missing = 0.0 if table.drawn else np.nan
    columns = tuple(
        _with_values(column, np.r_[column.values, np.full(count, cells.get(index, missing))])
        for index, column in enumerate(table.columns)
    )
    mask = np.r_[_test_mask(scene), np.full(count, test)]
    return replace(scene, table=replace(table, columns=columns, test=mask if mask.any() else None))


def remove_rows(scene: Scene, rows: Indices) -> Scene:
    if not len(rows):
        return scene
    table = scene.table
    columns = tuple(_with_values(each, np.delete(each.values, rows)) for each in table.columns)
    mask = None if table.test is None else np.delete(table.test, rows)
    return replace(scene, table=replace(table, columns=columns, test=mask)).with_view(picked=())


def clear(scene: Scene) -> Scene:
    return remove_rows(scene, np.arange(len(scene.table)))


def set_cells(scene: Scene, rows: Indices | int, cells: Cells) -> Scene:
    columns = list(scene.table.columns)
    for index, value in cells.items():
        values = columns[index].values.copy()
        values[rows] = value
        columns[index] = _with_values(columns[index], values)
    return replace(scene, table=replace(scene.table, columns=tuple(columns)))


def set_test(scene: Scene, rows: Indices | int, test: bool) -> Scene:
    mask = _test_mask(scene).copy()
    mask[rows] = test
    return replace(scene, table=replace(scene.table, test=mask if mask.any() else None))


def add_label(scene: Scene, index: int, label: str) -> tuple[Scene, float]:
    """The scene with this text on offer in a text column, and the value that stands for it."""
    column = scene.table.columns[index]
    if label not in column.labels:
        column = replace(column, labels=(*column.labels, label))
        scene = _with_column(scene, index, column)
    return scene, float(column.labels.index(label))


def add_class(scene: Scene, index: int) -> Scene:
    column = scene.table.columns[index]
    if len(column.levels) >= len(DRAWN_CLASSES):
        raise DataError(f"Up to {len(DRAWN_CLASSES)} classes can be drawn.")
    if column.labels:
        unused = next(name for name in DRAWN_CLASSES if name not in column.labels)
        return add_label(scene, index, unused)[0]
    spare = (*column.levels.tolist(), float(column.levels.max(initial=-1)) + 1)
    return _with_column(scene, index, replace(column, spare=spare))


def pick_row(scene: Scene, row: int) -> Scene:
    earlier = [each for each in scene.view.picked if each != row]
    return scene.with_view(picked=(*earlier[-1:], row))


def _with_values(column: Column, values: Vector) -> Column:
    """A numeric class keeps its place, and so its colour, after its last point has gone."""
    head = column.values[:1000]  # enough to rule most columns out without sorting them
    if not column.labels and (np.isnan(head) | (head == np.round(head))).all():
        few = len(column.levels) <= len(DRAWN_CLASSES)
        if few and (column.spare or column.holds_classes()):
            return replace(column, values=values, spare=tuple(column.levels.tolist()))
    return replace(column, values=values)


def _with_column(scene: Scene, index: int, column: Column) -> Scene:
    columns = (*scene.table.columns[:index], column, *scene.table.columns[index + 1 :])
    return replace(scene, table=replace(scene.table, columns=columns))


def _test_mask(scene: Scene) -> Mask:
    return np.zeros(len(scene.table), bool) if scene.table.test is None else scene.table.test
