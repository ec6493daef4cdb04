"""Edits to a scene's points. Columns are given by index, and classes by their value there."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from explorer.arrays import Indices, Vector
from explorer.data.table import DRAWN_CLASSES, Column
from explorer.errors import DataError
from explorer.scene.scene import Scene
from explorer.scene.split import with_new_rows_placed, with_split_stored

NewValues = Mapping[int, Vector | float]


def add_rows(scene: Scene, count: int, cells: NewValues, test: bool = False) -> Scene:
    """Columns not given are left empty, or are 0 in a drawing, where a model may use any."""
    table = with_split_stored(scene)
    missing = 0.0 if table.drawn else np.nan
    columns = tuple(
        column.with_rows_added(np.full(count, cells.get(index, missing)))
        for index, column in enumerate(table.columns)
    )
    mask = np.r_[table.marked, np.full(count, test)]
    table = replace(table, columns=columns, test=mask if mask.any() else None)
    return replace(scene, table=with_new_rows_placed(table, scene.model.task))


def remove_rows(scene: Scene, rows: Indices) -> Scene:
    if not len(rows):
        return scene
    table = with_split_stored(scene)
    gone = np.zeros(len(table), bool)
    gone[rows] = True
    kept = np.flatnonzero(~gone)
    columns = tuple(_keeping_classes(each).with_rows_kept(kept) for each in table.columns)
    mask = None if table.test is None else table.test[kept]
    split = table.split and replace(table.split, held=table.split.held[kept])
    table = replace(table, columns=columns, test=mask, split=split)
    return replace(scene, table=table).with_view(picked=())


def clear(scene: Scene) -> Scene:
    return remove_rows(scene, np.arange(len(scene.table)))


def set_cells(scene: Scene, rows: Indices | int, cells: NewValues) -> Scene:
    columns = list(scene.table.columns)
    for index, value in cells.items():
        columns[index] = _keeping_classes(columns[index]).with_cells(rows, value)
    return replace(scene, table=replace(with_split_stored(scene), columns=tuple(columns)))


def set_test(scene: Scene, rows: Indices | int, test: bool) -> Scene:
    """Mark rows as test points, or as training points even if they were held out at random."""
    table = with_split_stored(scene)
    mask, split = table.marked.copy(), table.split
    mask[rows] = test
    if split:
        split = replace(split, held=split.held.copy())
        split.held[rows] = False
    return replace(scene, table=replace(table, test=mask if mask.any() else None, split=split))


def add_label(scene: Scene, index: int, label: str) -> tuple[Scene, float]:
    """The scene with this label available in a text column, and the value that stands for it."""
    column = scene.table.columns[index]
    if label not in column.labels:
        column = replace(column, labels=(*column.labels, label))
        scene = replace(scene, table=scene.table.with_column(index, column))
    return scene, float(column.labels.index(label))


def add_class(scene: Scene, index: int) -> Scene:
    column = scene.table.columns[index]
    if len(column.levels) >= len(DRAWN_CLASSES):
        raise DataError(f"Up to {len(DRAWN_CLASSES)} classes can be drawn.")
    if column.labels:
        unused = next(name for name in DRAWN_CLASSES if name not in column.labels)
        return add_label(scene, index, unused)[0]
    spare = (*column.levels.tolist(), float(column.levels.max(initial=-1)) + 1)
    return replace(scene, table=scene.table.with_column(index, replace(column, spare=spare)))


def pick_row(scene: Scene, row: int) -> Scene:
    earlier = [each for each in scene.view.picked if each != row]
    return scene.with_view(picked=(*earlier[-1:], row))


def _keeping_classes(column: Column) -> Column:
    """A numeric class keeps its index, and so its colour, after its last point has gone."""
    if column.has_few_whole_numbers() and (column.spare or column.holds_classes()):
        return replace(column, spare=tuple(column.levels.tolist()))
    return column
