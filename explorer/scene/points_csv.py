"""The points with their predictions, as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.data.cells import guarded, spelling
from explorer.data.rows import distinct
from explorer.data.table import Column, Table
from explorer.models.fit import Fit
from explorer.scene.predictions import predictions, tested

# Cells written at one go: few enough that other threads never wait long.
BLOCK = 20_000


def points_csv(table: Table, fit: Fit) -> str:
    return "".join(csv_pieces(table, fit))


def csv_pieces(table: Table, fit: Fit) -> Iterator[str]:
    """The same text a block of rows at a time, for work that shows progress."""
    has_test = table.test is not None or fit.data.test is not None
    step = max(1, BLOCK // len(table.columns))
    for start in range(0, max(len(table), 1), step):
        rows = np.arange(start, min(start + step, len(table)))
        columns = [replace(column, values=column.values[rows]) for column in table.columns]
        if has_test:
            columns.append(Column("test", tested(table, fit, rows).astype(float), ("no", "yes")))
        columns += predictions(table, fit, rows)
        text = io.StringIO()
        writer = csv.writer(text)
        if not start:
            writer.writerow(map(guarded, distinct([column.name for column in columns])))
        writer.writerows(zip(*map(_cells, columns), strict=True))
        yield text.getvalue()


def _cells(column: Column) -> list[str]:
    values = column.values.tolist()
    if column.labels:
        return ["" if np.isnan(code) else _label(column.labels[int(code)]) for code in values]
    return ["" if text == "nan" else text.removesuffix(".0") for text in map(repr, values)]


def _label(text: str) -> str:
    """A class such as -1 is a number, and no formula."""
    return text if text[:1] in "+-" and spelling(text) else guarded(text)
