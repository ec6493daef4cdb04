"""Reads NumPy's .npy files, and makes columns of the arrays that binary formats hold."""

import io

import numpy as np

from explorer.arrays import Array
from explorer.data.dates import days_of
from explorer.data.readers.options import OnProgress, ReadOptions, ReadResult, check_shape
from explorer.data.readers.parsing.names import column_names
from explorer.data.table import Column, Table
from explorer.errors import DataError

SIGNATURE = b"\x93NUMPY"


def read_npy(name: str, data: bytes, options: ReadOptions, report: OnProgress) -> ReadResult:
    """A matrix with y as its last column, or a structured array with a column for each field."""
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except ValueError as error:
        raise DataError(
            f"{name} cannot be read ({error!s:.80}). Save it again as an array of numbers."
        ) from None
    fields = array.dtype.names
    flat = not fields or (array.ndim == 1 and all(array[each].ndim == 1 for each in fields))
    if array.ndim not in (1, 2) or not array.size or not flat:
        raise DataError(f"{name} has the shape {array.shape}. Save it with a row for each point.")
    matrix = array.reshape(len(array), -1)
    check_shape(len(array), len(fields) if fields else matrix.shape[1])
    names = fields or column_names([""] * matrix.shape[1], headed=False)
    cells = [array[field] for field in fields] if fields else matrix.T
    return ReadResult(Table(name, tuple(map(_column, names, cells))))


def _column(name: str, cells: Array) -> Column:
    if cells.dtype.kind == "M":
        return Column(name, days_of(cells), dates=True)
    if cells.dtype.kind in "SU":
        return Column.of_text(name, [text or None for text in cells.astype(str).tolist()])
    return number_column(name, cells / np.timedelta64(1, "D") if cells.dtype.kind == "m" else cells)


def number_column(name: str, values: Array) -> Column:
    if values.dtype.kind == "c":
        raise DataError(f"{name} holds complex numbers. Save their real parts.")
    values = np.array(values, float)
    infinite = np.flatnonzero(np.isinf(values))
    values[infinite] = np.nan
    error = f"On row {infinite[0] + 1}, {name} is infinite. Correct it." if len(infinite) else ""
    return Column(name, values, error=error)
