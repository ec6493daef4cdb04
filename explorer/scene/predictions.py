"""What a fit says of a table's rows, as columns to stand beside the table's own."""

from dataclasses import replace

import numpy as np

from explorer.arrays import Indices, Mask, Matrix
from explorer.data.dataset import Task, choose_columns
from explorer.data.table import Column, Table
from explorer.models.catalogue import MODEL, MODELS
from explorer.models.common import X_COLUMNS, Y_COLUMN
from explorer.models.fit import Fit


def predictions(table: Table, fit: Fit, rows: Indices, at: int = -1) -> list[Column]:
    """A row needs only its features: one whose y is empty is predicted too."""
    if MODELS[fit.settings[MODEL]].task is Task.NO_DATA:
        return []
    X, whole = _features(table, fit, rows)
    with np.errstate(all="ignore"):  # a run that diverged has no finite predictions
        # With no row to ask about, a training row still tells what kind of answer there is.
        answers = fit.predict(X if len(X) else fit.data.X[:1], at)[: len(X)]
    if answers.ndim == 2:
        found = [Column(f"PC{j}", values) for j, values in enumerate(answers.T, 1)]
    elif not fit.supervised:
        found = [Column("cluster", answers + 1)]
    else:
        found = [Column("predicted", answers, tuple(map(str, fit.data.classes)))]
    return [_spread(column, whole) for column in found]


def _features(table: Table, fit: Fit, rows: Indices) -> tuple[Matrix, Mask]:
    """X for those of the rows that have every feature, and which they are."""
    task = MODELS[fit.settings[MODEL]].task
    indices, _ = choose_columns(table, task, fit.settings[X_COLUMNS], fit.settings[Y_COLUMN])
    columns = [table.columns[index] for index in indices]
    whole = np.isfinite([column.values[rows] for column in columns]).all(axis=0)
    return fit.data.encoding.encode(columns, rows[whole]), whole


def _spread(column: Column, whole: Mask) -> Column:
    values = np.full(len(whole), np.nan)
    values[whole] = np.where(np.isfinite(column.values), column.values, np.nan)
    return replace(column, values=values)


def tested(table: Table, fit: Fit | None, rows: Indices) -> Mask:
    """Which of the rows are test points, whether ticked or held out by lot."""
    ticked = table.marked[rows]
    if fit is None or not fit.data.test:
        return ticked
    held = fit.data.test.rows
    return ticked | (held[np.searchsorted(held, rows).clip(max=len(held) - 1)] == rows)
