"""The points with their predictions, as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.data.cells import guarded, spelling
from explorer.data.exported import PREDICTED, TEST, TEST_LABELS
from explorer.data.rows import distinct
from explorer.data.table import Column, Table
from explorer.models.fit import Fit
from explorer.scene.predictions import predictions, tested

# Cells written at one go: few enough that other threads never wait long.
BLOCK = 20_000


def csv_pieces(table: Table, fit: Fit) -> Iterator[str]:
    """The text, a block of rows at a time. It reads back as the points that were fitted."""
    has_test = table.test is not None or fit.data.test is not None
    step = max(1, BLOCK // len(table.columns))
    before, after = _arranged(table, fit)
    for start in range(0, max(len(table), 1), step):
        rows = np.arange(start, min(start + step, len(table)))
        columns = [replace(column, values=column.values[rows]) for column in before]
        if has_test:
            columns.append(Column(TEST, tested(table, fit, rows).astype(float), TEST_LABELS))
        for column in predictions(table, fit, rows):
            what = fit.data.target if fit.supervised else column.name
            columns.append(replace(column, name=PREDICTED + what))
        columns += [replace(column, values=column.values[rows]) for column in after]
        text = io.StringIO()
        writer = csv.writer(text)
        if not start:
            writer.writerow(map(guarded, distinct([column.name for column in columns])))
        writer.writerows(zip(*map(_cells, columns), strict=True))
        yield text.getvalue()


def _arranged(table: Table, fit: Fit) -> tuple[list[Column], list[Column]]:
    """The columns to write before the predictions, and those that would pass for features there."""
    data = fit.data
    features = (data.vocabulary.column,) if data.vocabulary else data.features
    used = [table.columns[table.find(name)] for name in features]
    if fit.supervised:
        used.append(table.columns[table.find(data.target)])
    others = [column for column in table.columns if column not in used]
    leading = [each for each in others[:1] if each.counter and each is table.columns[0]]
    return [*leading, *used], others[len(leading) :]


def _cells(column: Column) -> list[str]:
    values = column.values.tolist()
    if column.labels:
        return ["" if np.isnan(code) else _label(column.labels[int(code)]) for code in values]
    return ["" if text == "nan" else text.removesuffix(".0") for text in map(repr, values)]


def _label(text: str) -> str:
    """A class such as -1 is a number, and no formula."""
    return text if text[:1] in "+-" and spelling(text) else guarded(text)
