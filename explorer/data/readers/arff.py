"""Reads Weka's ARFF format, whose header names each column and says what it holds."""

import io
import re
from dataclasses import replace

import numpy as np

from explorer.arrays import Array
from explorer.data.dates import days_of
from explorer.data.readers.matrices import number_column
from explorer.data.readers.options import OnProgress, ReadOptions, ReadResult, check_shape
from explorer.data.readers.text import EncodedText
from explorer.data.table import Column, Table
from explorer.errors import DataError

OPENING = re.compile(r"(?i)(?:\s*+%.*+)*+\s*@relation\b")
SINGLE_QUOTED = re.compile(r"((?:^|,)\s*)'([^'\"]*)'")


def is_arff(text: EncodedText) -> bool:
    return bool(OPENING.match(text.opening()))


def read_arff(name: str, data: bytes, options: ReadOptions, report: OnProgress) -> ReadResult:
    from scipy.io import arff

    encoded = EncodedText.of(name, data)
    lines = [line.strip() for batch in encoded.batches() for line in batch]
    lines = [line for line in lines if line and not line.startswith("%")]
    declared = sum(line.startswith("@") for line in lines)
    check_shape(len(lines) - declared, declared - 2)
    if lines[-1].startswith("{"):
        raise DataError(f"{name} is sparse ARFF, which ML Explorer does not read. Save it as CSV.")
    # scipy takes the kind of quotation mark from the first row, and " if that row has none.
    lines = [line if line.startswith("@") else SINGLE_QUOTED.sub(r'\1"\2"', line) for line in lines]
    # scipy stores labels as ASCII, so other characters pass through it as escapes.
    text = "\n".join(lines).encode("ascii", "xmlcharrefreplace").decode()
    try:
        rows, header = arff.loadarff(io.StringIO(text))
    except (arff.ArffError, NotImplementedError, ValueError, IndexError, StopIteration) as error:
        raise DataError(
            f"{name} cannot be read as ARFF: {str(error).rstrip('.') or 'it has no data':.200}. "
            "Correct it, or save it as CSV."
        ) from None
    if not len(rows):
        raise DataError(f"{name} has no rows of data.")
    columns = tuple(_column(_unescaped(title), rows[title]) for title in header.names())
    return ReadResult(Table(name, columns))


def _column(name: str, cells: Array) -> Column:
    if cells.dtype.kind == "M":
        return Column(name, days_of(cells), dates=True)
    if cells.dtype.kind != "S":
        return number_column(name, cells)
    labels, codes = np.unique(cells.astype(str), return_inverse=True)
    column = Column.of_text(name, [None if each == "?" else _unescaped(each) for each in labels])
    return replace(column, values=column.values[codes])


def _unescaped(text: str) -> str:
    return re.sub(r"&#(\d{1,7});", lambda match: chr(int(match[1])), str(text)).strip("'\"")
