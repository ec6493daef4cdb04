"""A fit's predictions for a table's rows, as columns to show beside the table's own."""

from dataclasses import replace

import numpy as np

from explorer.arrays import Indices, Mask, Matrix
from explorer.data.dataset import Task
from explorer.data.readers.parsing.exported import DECISION_VALUE, PROBABILITY
from explorer.data.table import Column, Table
from explorer.models.catalogue import MODEL, MODELS
from explorer.models.fit import Fit


def predictions(table: Table, fit: Fit, rows: Indices, at: int = -1) -> list[Column]:
    """The predictions for these rows at step `at`. A row whose y is empty is predicted too."""
    if MODELS[fit.settings[MODEL]].task is Task.NO_DATA:
        return []
    X, complete = _features(table, fit, rows)
    with np.errstate(all="ignore"):  # a run that diverged has no finite predictions
        # If there is no row to predict, a training row still gives the shape of the result.
        answers = fit.predict(X if len(X) else fit.data.X[:1], at)[: len(X)]
    if answers.ndim == 2:
        found = [Column(f"PC{j}", values) for j, values in enumerate(answers.T, 1)]
    elif not fit.supervised:
        found = [Column("cluster", answers + 1)]
    else:
        found = [Column("predicted", answers, tuple(map(str, fit.data.classes)))]
    return [_spread(column, complete) for column in found]


def score_columns(table: Table, fit: Fit, rows: Indices) -> list[Column]:
    """A classifier's probability or g(x) for these rows: one column, or one for each class."""
    if not fit.classifies:
        return []
    X, complete = _features(table, fit, rows)
    score = fit.probabilities if fit.probabilistic else fit.scores
    with np.errstate(all="ignore"):
        values = score(X if len(X) else fit.data.X[:1])[: len(X)]
    title = PROBABILITY if fit.probabilistic else DECISION_VALUE
    names = [f"{title} of {label}" for label in fit.data.classes]
    found = [Column(*each) for each in zip(names, values.T, strict=False)]
    if len(names) == 2:
        found = [found[fit.decision.positive] if fit.probabilistic else Column(title, values[:, 0])]
    return [_spread(column, complete) for column in found]


def misclassified(table: Table, fit: Fit, rows: Indices, predicted: Column) -> Mask:
    """Which of the rows have a class, and are predicted to be of another."""
    wrong = np.zeros(len(rows), bool)
    target = table.columns[table.find(fit.data.target)]
    for place in np.flatnonzero(np.isfinite(target.values[rows] + predicted.values)):
        actual = target.label(target.values[rows[place]])
        wrong[place] = actual != fit.data.classes[int(predicted.values[place])]
    return wrong


def row_columns(fit: Fit, rows: Indices, at: int = -1) -> list[Column]:
    """The fit's own numbers for these rows of the table. They are NaN except in training rows."""
    if not fit.row_titles:
        return []
    places = np.searchsorted(fit.data.rows, rows).clip(max=len(fit.data) - 1)
    trained = fit.data.rows[places] == rows
    values = np.where(trained[:, None], fit.row_values(at)[places], np.nan)
    return [Column(*each) for each in zip(fit.row_titles, values.T, strict=True)]


def _features(table: Table, fit: Fit, rows: Indices) -> tuple[Matrix, Mask]:
    """X for those of the rows that can be predicted, and a mask of those rows.

    A row needs every feature. Unless it is a test row, which the fit's scores count, it also needs
    categories that some training row has.
    """
    encoding = fit.data.encoding
    columns = [table.columns[table.find(name)] for name in encoding.columns]
    complete = np.logical_and.reduce([np.isfinite(column.values[rows]) for column in columns])
    filled = np.flatnonzero(complete)
    for _, _, new in encoding.unseen(columns, rows[filled]):
        complete[filled[new]] = tested(table, fit, rows[filled[new]])
    return encoding.encode(columns, rows[complete]), complete


def _spread(column: Column, complete: Mask) -> Column:
    values = np.full(len(complete), np.nan)
    values[complete] = np.where(np.isfinite(column.values), column.values, np.nan)
    return replace(column, values=values)


def tested(table: Table, fit: Fit | None, rows: Indices) -> Mask:
    """Which of the rows are test points, whether marked by the user or held out at random."""
    ticked = table.marked[rows]
    if fit is None or not fit.data.test:
        return ticked
    held = fit.data.test.rows
    return ticked | (held[np.searchsorted(held, rows).clip(max=len(held) - 1)] == rows)
