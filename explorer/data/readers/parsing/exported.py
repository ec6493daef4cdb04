"""Recognises a CSV that this program exported, and restores its x, y and test points.

Such a file has the fitted columns, perhaps `test`, then `predicted` with the name of y, then a
classifier's scores, and then the unused columns.
"""

from dataclasses import replace

import numpy as np

from explorer.arrays import Vector
from explorer.data.readers.parsing.columns import Cells
from explorer.data.roles import with_roles
from explorer.data.table import DRAWN_CLASSES, Column, LeftOut, Table, drawing
from explorer.data.written import CELL_SEPARATOR

PREDICTED = "predicted "
# How the names of a classifier's columns of scores begin.
PROBABILITY, DECISION_VALUE = "probability", "g(x)"
TEST, TEST_LABELS = "test", ("no", "yes")
# The name of the first predicted column of a model that has no y.
UNLABELLED = ("cluster", "PC1")
# These follow the name of a feature whose cells alone would be read as something else.
CATEGORY, TEXT = " (category)", " (text)"
# About this many rows, spread over a column, show how its cells would be read.
SAMPLE = 2000


def heading(feature: Column) -> str:
    """The name to export a feature under, so that it is read back in the same role."""
    if feature.words:
        judged = with_roles(Table("", (replace(feature, left_out=None),))).columns[0]
        return feature.name if _as_used(judged, alone=True).words else feature.name + TEXT
    if not feature.labels:
        return feature.name
    m = len(feature.values)
    block = CELL_SEPARATOR.join(feature.plain_texts(np.arange(0, m, m // SAMPLE + 1)))
    cells = Cells(feature.name, [block])
    return feature.name + CATEGORY if cells.numeric or cells.dated or cells.timed else feature.name


def _in_stated_role(column: Column, table: Table) -> Column:
    """The column as it was before `heading` added its role to its name."""
    name = column.name.removesuffix(CATEGORY).removesuffix(TEXT)
    if name == column.name or name in table.names:
        return column
    if column.name.endswith(TEXT):
        return replace(column, name=name, words=True) if column.labels else column
    if column.written and not column.labels:
        return Cells(name, list(column.written.blocks)).labels()
    return column


def as_fitted(table: Table) -> Table:
    """An exported table with the roles that its columns had. Any other is returned as it is."""
    for place, column in enumerate(table.columns):
        if not column.name.startswith(PREDICTED):
            continue
        y, fitted, test = column.name.removeprefix(PREDICTED), table.columns[:place], None
        if fitted and _marks_tests(fitted[-1]) and fitted[-1].name != y:
            marks, fitted = fitted[-1], fitted[:-1]
            test = _codes(marks, TEST_LABELS) == 1
        names = [each.name for each in fitted]
        has_features = any(name != y for name in names)
        if not (has_features and (y in names or y in UNLABELLED)):
            continue
        after = table.names[place + 1 :]
        only_scores = all(name.startswith((PROBABILITY, DECISION_VALUE)) for name in after)
        if y == "class" and only_scores and _is_drawing(fitted):
            classes = _codes(fitted[2], tuple(DRAWN_CLASSES))
            drawn = drawing(table.name, fitted[0].values, fitted[1].values, classes)
            return replace(drawn, test=test, notes=table.notes)
        rest = (
            replace(each, left_out=LeftOut.UNUSED, words=False) for each in table.columns[place:]
        )
        features = [each for each in fitted if each.name != y and not _numbers_rows(each)]
        fitted = tuple(_as_used(each, alone=features == [each]) for each in fitted)
        fitted = tuple(each if each.name == y else _in_stated_role(each, table) for each in fitted)
        target = names.index(y) if y in names else None
        return replace(table, columns=(*fitted, *rest), test=test, target=target)
    return table


def _numbers_rows(column: Column) -> bool:
    return column.left_out is LeftOut.ROW_NUMBERS


def _as_used(column: Column, alone: bool) -> Column:
    """A fitted column is not left out. Varied phrases were word counts if they were all of x."""
    if _numbers_rows(column):
        return column
    phrases = bool(column.left_out) and column.has_phrases()
    return replace(column, left_out=None, words=alone and phrases)


def _marks_tests(column: Column) -> bool:
    named = column.name.partition(" (")[0] == TEST
    return named and _is_whole(column, TEST_LABELS)


def _is_whole(column: Column, labels: tuple[str, ...]) -> bool:
    """Whether every cell holds one of these labels."""
    known = bool(column.labels) and set(column.labels) <= set(labels)
    return known and not np.isnan(column.values).any()


def _is_drawing(columns: tuple[Column, ...]) -> bool:
    return (
        [each.name for each in columns] == ["x1", "x2", "class"]
        and _is_whole(columns[2], tuple(DRAWN_CLASSES))
        and all(np.isfinite(each.values).all() and not each.labels for each in columns[:2])
    )


def _codes(column: Column, labels: tuple[str, ...]) -> Vector:
    """Each cell's index among these labels."""
    return np.array([labels.index(label) for label in column.labels])[column.values.astype(int)]
