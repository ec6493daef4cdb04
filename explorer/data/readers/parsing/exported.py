"""Recognises a CSV that this program exported, and restores its x, y and test points.

Such a file has the fitted columns, perhaps `test`, then `predicted` with the name of y, then a
classifier's scores, and then the unused columns.
"""

from dataclasses import replace

import numpy as np

from explorer.arrays import Vector
from explorer.data.table import DRAWN_CLASSES, Column, LeftOut, Table, drawing

PREDICTED = "predicted "
# How the names of a classifier's columns of scores begin.
PROBABILITY, DECISION_VALUE = "probability", "g(x)"
TEST, TEST_LABELS = "test", ("no", "yes")
# The name of the first predicted column of a model that has no y.
UNLABELLED = ("cluster", "PC1")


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
