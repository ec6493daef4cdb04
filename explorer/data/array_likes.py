"""Converts the arrays, lists and data frames of the Python API to datasets and tables."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import chain, count
from typing import Any

import numpy as np

from explorer.arrays import Array, Matrix
from explorer.data.dataset import Dataset, Selection, Task, select, split, strata
from explorer.data.encoders import Dates, Encoder, Numbers, WordCounts
from explorer.data.encoding import Encoding
from explorer.data.holdout import hold_out
from explorer.data.roles import has_identifiers, with_roles
from explorer.data.series import categories_of, column_of
from explorer.data.table import MOST_VALUES, Column, Table
from explorer.errors import DataError

TIMES = date, timedelta, np.datetime64, np.timedelta64


def _holds_only_numbers(X: Any) -> bool:
    """Whether X is a plain matrix. A data frame's true/false columns are categories."""
    if hasattr(X, "columns"):
        return all(_is_number(dtype) for dtype in set(getattr(X, "dtypes", ())))
    if hasattr(X, "dtype") and not isinstance(X, np.ndarray) and hasattr(X, "name"):
        return _is_number(X.dtype)
    try:
        return hasattr(X, "toarray") or np.asarray(X).dtype.kind in "iufbc"
    except ValueError:
        return True  # its rows differ in length, which `as_matrix` reports


def _is_number(dtype: Any) -> bool:
    return bool(dtype.is_numeric() if hasattr(dtype, "is_numeric") else dtype.kind in "iufc")


def _series(X: Any) -> list[Any]:
    """The columns of X, each as a series or a flat array. A flat X is one column."""
    if hasattr(X, "columns"):
        found = [each for _, each in X.items()] if hasattr(X, "iloc") else list(X)
    elif hasattr(X, "name") and not isinstance(X, np.ndarray):
        found = [X]
    else:
        cells = _unmasked(X) if isinstance(X, np.ndarray) else np.array(X, object)
        _check_shape(cells.shape)
        found = list(cells.T) if cells.ndim == 2 else [cells]
    _check_shape((len(X), len(found)))
    return found


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) not in (1, 2) or shape[1:] == (0,):
        raise DataError(f"X must have the shape (rows, features), not {shape}.")
    if (size := math.prod(shape)) > MOST_VALUES:
        raise DataError(f"X has {size:,} values, and the limit is {MOST_VALUES:,}.")


def as_matrix(X: Any) -> Matrix:
    """X as a matrix with a row for each point. A flat list is one feature."""
    if hasattr(X, "toarray"):
        raise DataError("X is a sparse matrix. Pass X.toarray().")
    try:
        if np.iscomplexobj(X):
            raise TypeError("they are complex")
        matrix = np.asarray(_unmasked(X), float)
    except (TypeError, ValueError) as error:
        raise DataError(f"X must be rows of numbers, all of one length: {error}.") from None
    _check_shape(matrix.shape)
    return matrix if matrix.ndim == 2 else matrix[:, None]


def as_column(y: Any) -> Column | None:
    if y is None:
        return None
    name = getattr(y, "name", None)
    name = name if isinstance(name, str) else "y"
    y = _unmasked(y)
    cells: Array = np.asarray(y) if hasattr(y, "dtype") else np.asarray(y, object)
    if cells.ndim == 2 and cells.shape[1] == 1:
        cells = cells[:, 0]
    if cells.ndim != 1 or cells.dtype.kind == "c":
        raise DataError(f"y must hold one real number or label a row. Its shape is {cells.shape}.")
    if cells.dtype.kind in "OUT" and any(isinstance(cell, str) for cell in cells):
        return categories_of(name, y if hasattr(y, "factorize") else cells, str)
    kinds = set(map(type, cells)) if cells.dtype.kind == "O" else {cells.dtype.type}
    if any(issubclass(kind, TIMES) for kind in kinds):
        return column_of(name, cells)
    try:
        values = cells.astype(float)
    except (TypeError, ValueError) as error:
        raise DataError(f"y must be numbers or text labels: {error}.") from None
    if np.isinf(values).any():
        raise DataError(f"y is infinite in row {np.isinf(values).argmax()}.")
    return Column(name, values)


def dataset_of(X: Any, target: Column | None, task: Task, selection: Selection) -> Dataset:
    """The dataset that `select` would give. A matrix of numbers with no gaps is not copied."""
    if _holds_only_numbers(X) and not (selection.x or selection.skip):
        matrix = as_matrix(X)
        _check_lengths(len(matrix), target)
        with np.errstate(all="ignore"):
            # One dot product is the quickest test that every value is finite.
            flat = matrix.ravel("K")
            complete = np.isfinite(flat @ flat + (target.values.sum() if target else 0))
        names = column_names(X)
        if complete and not (names and has_identifiers(names, matrix)):
            data = Dataset(matrix, None, _names(X, matrix.shape[1]), np.arange(len(matrix)))
            classes = strata(target if selection.holdout else None, task, data.rows)
            return split(data, target, task, hold_out(classes, selection.holdout, selection.seed))
    table = table_of(X, target)
    return select(table, task, selection._replace(y=table.names[-1] if target else ""))


def column_names(X: Any) -> tuple[str, ...]:
    """A data frame's column names if they are distinct strings, and otherwise none."""
    names = tuple(getattr(X, "columns", ()))
    distinct = len(set(names)) == len(names) and all(isinstance(name, str) for name in names)
    return names if distinct else ()


def features_of(X: Any, encoding: Encoding, given: Sequence[str] = ()) -> Matrix:
    """New rows, encoded as the training rows were.

    `given` is the `column_names` of the X that was fitted. A data frame's columns are then looked
    up by name. Any other X has either all of those columns, or just the ones that the model uses.
    """
    names = encoding.columns
    if given and hasattr(X, "columns"):
        if missing := [name for name in names if name not in X.columns]:
            raise DataError(f"X has no column {missing[0]!r}, which the model was fitted to.")
        X, given = X[list(names)], names
    if encoding.numeric and _holds_only_numbers(X):
        matrix = as_matrix(X)
        matrix = matrix[:, _places(X, matrix.shape[1], names, given)]
        if not np.isfinite(matrix).all():
            raise DataError(f"X is not finite in row {np.isfinite(matrix).all(axis=1).argmin()}.")
        return matrix
    if not names:
        return as_matrix(X)
    series = _series(X)
    places = np.arange(len(series))[_places(X, len(series), names, given)]
    pairs = zip(encoding.encoders(), places, strict=True)
    columns = [_column_for(encoder, series[place]) for encoder, place in pairs]
    rows = np.arange(len(columns[0].values))
    for column in columns:
        if not (finite := np.isfinite(column.values)).all():
            raise DataError(
                f"{column.name!r} is empty or not finite in row {finite.argmin()} of X."
            )
    for encoder, column, new in encoding.unseen(columns, rows):
        raise encoder.never_seen(column.labels[int(column.values[new.argmax()])])
    return encoding.encode(columns, rows)


def _places(X: Any, width: int, names: Sequence[str], given: Sequence[str]) -> slice | list[int]:
    """Which of X's columns are the ones with these names."""
    if width == len(given) and given != names:  # all were given, though `x` may reorder them
        place = {name: index for index, name in enumerate(given)}
        return [place[name] for name in names]
    if not names or width == len(names):
        return slice(None)
    raise DataError(f"X must have the shape (rows, {len(names)}), not {np.shape(X)}.")


def _column_for(encoder: Encoder, series: Any) -> Column:
    """A series, read as the kind of column that the encoder was learnt from."""
    name = encoder.column
    if not isinstance(encoder, Numbers):
        if isinstance(encoder, WordCounts) and _holds_only_numbers(series):
            raise DataError("This model was fitted to texts, so X must be a list of texts.")
        return categories_of(name, series)
    column = column_of(name, series)
    if column.error:
        raise DataError(column.error)
    if column.labels or (column.dates and not isinstance(encoder, Dates)):
        kind = "dates" if isinstance(encoder, Dates) else "numbers"
        raise DataError(f"{name!r} must hold {kind}, as it did when the model was fitted.")
    return column


def table_of(X: Any, target: Column | None) -> Table:
    if _holds_only_numbers(X):
        matrix = as_matrix(X)
        columns = list(map(Column, _names(X, matrix.shape[1]), matrix.T.copy()))
    else:
        series = _series(X)
        columns = list(map(column_of, _names(X, len(series)), series))
    for column in columns:
        if (infinite := np.isinf(column.values)).any():
            raise DataError(f"X is infinite in row {infinite.argmax()}.")
    _check_lengths(len(columns[0].values), target)
    if len(columns) == 1 and columns[0].labels:
        columns = [_lone_text(columns[0], bool(column_names(X)))]
    elif column_names(X):
        columns = list(with_roles(Table("", tuple(columns))).columns)
    if target is None:
        return Table("Data", tuple(columns), target=None)
    return Table("Data", (*columns, _named_apart(target, columns)), target=len(columns))


def _named_apart(target: Column, columns: list[Column]) -> Column:
    """y under a name that no column of X has. pandas gives `2 * X.a` the name of `X.a`."""
    by_name = {column.name: column for column in columns}
    if (namesake := by_name.get(target.name)) is None:
        return target
    if np.array_equal(namesake.values, target.values, equal_nan=True):
        raise DataError(f"{target.name!r} is both a column of X and y. Leave it out of X.")
    names = chain(["y", "target"], (f"target {number}" for number in count(2)))
    return replace(target, name=next(name for name in names if name not in by_name))


def _lone_text(column: Column, in_frame: bool) -> Column:
    """Texts of several words are word counts, unless they repeat in a frame as categories do."""
    varied = not in_frame or with_roles(Table("", (column,))).columns[0].left_out
    words = bool(varied) and column.has_phrases()
    return replace(column, name=column.name if in_frame else "text", words=words)


def check_aligned(X: Any, y: Any) -> None:
    """pandas pairs rows by their index and a fit by their position, so the two must agree."""
    indexes = [each.index for each in (X, y) if hasattr(each, "iloc")]
    if len(indexes) == 2 and len(X) == len(y) and not indexes[0].equals(indexes[1]):
        raise DataError(
            "X and y have different indexes. To pair their rows by index, pass y.loc[X.index]; "
            "to pair them by position, pass y.to_numpy()."
        )


def _unmasked(values: Any) -> Any:
    """The values, with None wherever a masked array or pandas marks one as missing."""
    if isinstance(values, np.ndarray):
        mask = getattr(values, "mask", None)
        return values if mask is None else np.where(mask, np.array(None), values)
    if hasattr(values, "isna") and (gaps := np.asarray(values.isna())).any():
        return np.where(gaps, np.array(None), np.asarray(values, object))
    return values


def _names(X: Any, width: int) -> tuple[str, ...]:
    return column_names(X) or tuple(f"x{number}" for number in range(1, width + 1))


def _check_lengths(rows: int, target: Column | None) -> None:
    if target and len(target.values) != rows:
        raise DataError(f"X has {rows:,} rows but y has {len(target.values):,}.")
