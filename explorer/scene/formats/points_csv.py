"""Writes the points and their predictions as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.arrays import Indices
from explorer.data.readers.parsing.cells import guarded, is_gap, spelling, unguarded
from explorer.data.readers.parsing.exported import PREDICTED, TEST, TEST_LABELS, heading
from explorer.data.readers.parsing.names import distinct
from explorer.data.table import Column, LeftOut, Table
from explorer.models.fit import Fit
from explorer.scene.predictions import predictions, score_columns, tested

# Cells written in one call: few enough that other threads never wait long.
BLOCK = 20_000
# Without this at its start, Excel reads a CSV in the system's code page and not as UTF-8.
BYTE_ORDER_MARK = "\ufeff"


def csv_pieces(table: Table, fit: Fit) -> Iterator[str]:
    """Yields the text, a block of rows at a time. It reads back as the points that were fitted."""
    has_test = table.test is not None or fit.data.test is not None
    step = max(1, BLOCK // len(table.columns))
    leading, used, others = _arranged(table, fit)
    for start in range(0, max(len(table), 1), step):
        rows = np.arange(start, min(start + step, len(table)))
        each_row = np.arange(len(rows))
        columns = [(column.name, _as_written(column, rows)) for column in leading]
        columns += [(column.name, _as_read(column, rows)) for column in used]
        if has_test:
            marks = Column(TEST, tested(table, fit, rows).astype(float), TEST_LABELS)
            columns.append((TEST, _as_read(marks, each_row)))
        for column in predictions(table, fit, rows):
            what = fit.data.target if fit.supervised else column.name
            columns.append((PREDICTED + what, _as_read(column, each_row)))
        scores = score_columns(table, fit, rows)
        columns += [(column.name, _as_read(column, each_row)) for column in scores]
        columns += [(column.name, _as_written(column, rows)) for column in others]
        text = io.StringIO()
        writer = csv.writer(text)
        if not start:
            text.write(BYTE_ORDER_MARK)
            writer.writerow(map(guarded, distinct([name for name, _ in columns])))
        writer.writerows(zip(*(cells for _, cells in columns), strict=True))
        yield text.getvalue()


def _arranged(table: Table, fit: Fit) -> tuple[list[Column], list[Column], list[Column]]:
    """The row numbers, the columns that were fitted under their headings, and the rest."""
    data = fit.data
    features = data.encoding.columns
    unused = {column.name: column for column in table.columns}
    used = [replace(column, name=heading(column)) for column in map(unused.pop, features)]
    if fit.supervised:
        used.append(unused.pop(data.target))
    others = list(unused.values())
    first = table.columns[0]
    leading = [first] if first.left_out is LeftOut.ROW_NUMBERS and first in others else []
    return leading, used, others[len(leading) :]


def _as_read(column: Column, rows: Indices) -> list[str]:
    texts = column.plain_texts(rows)
    return [_formula_safe(text) for text in texts] if column.labels else texts


def _as_written(column: Column, rows: Indices) -> list[str]:
    """Each cell's original text, or its value where it has no original text."""
    texts = column.written_texts(rows)
    rest = [at for at, text in enumerate(texts) if not text]
    texts = [_formula_safe(unguarded(text)) for text in texts]
    for at, text in zip(rest, _as_read(column, rows[rest]), strict=True):
        texts[at] = text
    return texts


def _formula_safe(text: str) -> str:
    """Text that a spreadsheet will not run. A number such as -1, or a lone dash, is unchanged."""
    if text[:1] in "+-" and (
        text[1:].replace(".", "").isdecimal() or is_gap(text) or spelling(text)
    ):
        return text
    return guarded(text)
