"""Converts the arrays, lists and data frames of the Python API to datasets and tables."""

from datetime import date, datetime, timedelta
from typing import Any

import numpy as np

from explorer.arrays import Array, Matrix
from explorer.data.dataset import Dataset, Task, select, split, strata
from explorer.data.encoding import Encoding
from explorer.data.holdout import hold_out
from explorer.data.table import MOST_VALUES, Column, Table
from explorer.errors import DataError

EPOCH, DAY = np.datetime64("1970-01-01"), np.timedelta64(1, "D")
TIMES = date, timedelta, np.datetime64, np.timedelta64


def as_texts(X: Any) -> list[str] | None:
    """X as a list of texts, or None if it is anything but one column of texts."""
    if isinstance(X, np.ndarray) and X.dtype.kind not in "OUT":
        return None
    cells = np.asarray(X, object)
    if not cells.size or cells.shape not in ((cells.size,), (cells.size, 1)):
        return None
    if not all(isinstance(cell, str) for cell in cells.flat):
        return None
    try:
        cells.astype(float)
    except ValueError:
        return cells.ravel().tolist()
    return None  # they are numbers written as text


def as_matrix(X: Any) -> Matrix:
    """X as a matrix with a row for each point. A flat list is one feature."""
    if hasattr(X, "toarray"):
        raise DataError("X is a sparse matrix. Pass X.toarray().")
    try:
        if np.iscomplexobj(X):
            raise TypeError("they are complex")
        matrix = np.asarray(_in_days(_unmasked(X)), float)
    except (TypeError, ValueError) as error:
        raise DataError(f"X must be rows of numbers, all of one length: {error}.") from None
    if matrix.ndim not in (1, 2) or matrix.shape[1:] == (0,):
        raise DataError(f"X must have the shape (rows, features), not {matrix.shape}.")
    if matrix.size > MOST_VALUES:
        raise DataError(f"X has {matrix.size:,} values, and the limit is {MOST_VALUES:,}.")
    return matrix if matrix.ndim == 2 else matrix[:, None]


def as_column(y: Any) -> Column | None:
    if y is None:
        return None
    name = getattr(y, "name", None)
    name = name if isinstance(name, str) else "y"
    y = _in_days(_unmasked(y))
    cells: Array = np.asarray(y) if hasattr(y, "dtype") else np.asarray(y, object)
    if cells.ndim == 2 and cells.shape[1] == 1:
        cells = cells[:, 0]
    if cells.ndim != 1 or cells.dtype.kind == "c":
        raise DataError(f"y must hold one real number or label a row. Its shape is {cells.shape}.")
    if cells.dtype.kind in "OUT" and any(isinstance(cell, str) for cell in cells):
        texts = [None if cell is None or _is_nan(cell) else str(cell) for cell in cells]
        return Column.of_text(name, texts)
    try:
        values = cells.astype(float)
    except (TypeError, ValueError) as error:
        raise DataError(f"y must be numbers or text labels: {error}.") from None
    if np.isinf(values).any():
        raise DataError(f"y is infinite in row {np.isinf(values).argmax()}.")
    return Column(name, values)


def dataset_of(X: Any, target: Column | None, task: Task, holdout: float, seed: int) -> Dataset:
    """The dataset that `select` would give. A matrix of numbers with no gaps is not copied."""
    if as_texts(X) is None:
        matrix = as_matrix(X)
        _check_lengths(len(matrix), target)
        with np.errstate(all="ignore"):
            # One dot product is the quickest test that every value is finite.
            flat = matrix.ravel("K")
            complete = np.isfinite(flat @ flat + (target.values.sum() if target else 0))
        if complete:
            data = Dataset(matrix, None, _names(X, matrix), np.arange(len(matrix)))
            classes = strata(target if holdout else None, task, data.rows)
            return split(data, target, task, hold_out(classes, holdout, seed))
    table = table_of(X, target)
    features = table.names[:-1] if target else table.names
    return select(table, task, features, table.names[-1] if target else "", holdout, seed)


def features_of(X: Any, encoding: Encoding, by_name: bool) -> Matrix:
    """New rows, encoded as the training rows were. `by_name` looks up a data frame's columns."""
    names = encoding.columns
    if not encoding.numeric:
        if (texts := as_texts(X)) is None:
            raise DataError("This model was fitted to texts, so X must be a list of texts.")
        return encoding.encode([Column.of_text(names[0], texts)], np.arange(len(texts)))
    if by_name and hasattr(X, "columns"):
        if missing := [name for name in names if name not in X.columns]:
            raise DataError(f"X has no column {missing[0]!r}, which the model was fitted to.")
        X = X[list(names)]
    matrix = as_matrix(X)
    if names and matrix.shape[1] != len(names):
        raise DataError(f"X must have the shape (rows, {len(names)}), not {np.shape(X)}.")
    if not np.isfinite(matrix).all():
        raise DataError(f"X is not finite in row {np.isfinite(matrix).all(axis=1).argmin()}.")
    return matrix


def table_of(X: Any, target: Column | None) -> Table:
    if (texts := as_texts(X)) is not None:
        columns = [Column.of_text("text", texts)]
    else:
        matrix = as_matrix(X)
        if np.isinf(matrix).any():
            raise DataError(f"X is infinite in row {np.isinf(matrix).any(axis=1).argmax()}.")
        columns = list(map(Column, _names(X, matrix), matrix.T.copy()))
    _check_lengths(len(columns[0].values), target)
    if target is None:
        return Table("Data", tuple(columns), target=None)
    if target.name in (column.name for column in columns):
        raise DataError(f"{target.name!r} is both a column of X and y.")
    return Table("Data", (*columns, target), target=len(columns))


def check_aligned(X: Any, y: Any) -> None:
    """pandas pairs rows by their index and a fit by their position, so the two must agree."""
    indexes = [each.index for each in (X, y) if hasattr(each, "iloc")]
    if len(indexes) == 2 and len(X) == len(y) and not indexes[0].equals(indexes[1]):
        raise DataError(
            "X and y have different indexes. To pair their rows by index, pass y.loc[X.index]; "
            "to pair them by position, pass y.to_numpy()."
        )


def _in_days(values: Any) -> Any:
    """Dates as days since 1970-01-01 and durations as days, whatever unit they are stored in."""
    if hasattr(values, "dtype") or hasattr(values, "columns"):
        cells = np.asarray(values)
    else:
        cells = np.asarray(values, object)
    if cells.dtype.kind == "M":
        return (cells - EPOCH) / DAY
    if cells.dtype.kind == "m":
        return cells / DAY
    if cells.dtype.kind == "O" and any(issubclass(k, TIMES) for k in set(map(type, cells.flat))):
        return np.frompyfunc(_cell_in_days, 1, 1)(cells)
    return values


def _cell_in_days(cell: Any) -> Any:
    if isinstance(cell, datetime) and cell.tzinfo:
        return cell.timestamp() / timedelta(days=1).total_seconds()
    if isinstance(cell, date | np.datetime64):
        return (np.datetime64(cell) - EPOCH) / DAY
    return np.timedelta64(cell) / DAY if isinstance(cell, TIMES) else cell


def _unmasked(values: Any) -> Any:
    """The values, with None wherever a masked array or pandas marks one as missing."""
    if isinstance(values, np.ndarray):
        mask = getattr(values, "mask", None)
        return values if mask is None else np.where(mask, np.array(None), values)
    if hasattr(values, "isna") and (gaps := np.asarray(values.isna())).any():
        return np.where(gaps, np.array(None), np.asarray(values, object))
    return values


def _names(X: Any, matrix: Matrix) -> tuple[str, ...]:
    """A data frame's column names if they are distinct strings, and otherwise x1, x2, …"""
    names = tuple(getattr(X, "columns", ()))
    if len(set(names)) == matrix.shape[1] and all(isinstance(name, str) for name in names):
        return names
    return tuple(f"x{number}" for number in range(1, matrix.shape[1] + 1))


def _check_lengths(rows: int, target: Column | None) -> None:
    if target and len(target.values) != rows:
        raise DataError(f"X has {rows:,} rows but y has {len(target.values):,}.")


def _is_nan(cell: object) -> bool:
    return isinstance(cell, float) and np.isnan(cell)
