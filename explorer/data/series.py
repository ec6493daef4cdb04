"""Converts one column of a pandas or polars frame, or of an array, to a `Column`.

Neither library is imported. A column's type is told from what it converts to in numpy.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import numpy as np

from explorer.arrays import Array, Indices, Vector
from explorer.data.dates import days_of, days_of_one
from explorer.data.readers.parsing.cells import is_gap
from explorer.data.table import Column
from explorer.data.written import CELL_SEPARATOR
from explorer.errors import DataError

DAY = np.timedelta64(1, "D")
# This many of a column's first cells show whether equal cells are one object.
SAMPLE = 1000


def column_of(name: str, series: Any) -> Column:
    """Numbers, dates or categories. Text that spells numbers or dates is read as those."""
    kind = getattr(getattr(series, "dtype", None), "kind", "")
    if hasattr(series, "iloc") and kind in ("i", "u", "f"):
        return Column(name, series.to_numpy(float, copy=True, na_value=np.nan))
    if hasattr(series, "iloc") and kind == "M":
        series = series.to_numpy("datetime64[ms]")  # in UTC, if it has a time zone
    if _is_categorical(series):
        return categories_of(name, series)
    if not (hasattr(series, "iloc") or _is_polars_text(series)) or kind == "m":
        series = np.asarray(series)
        if series.dtype.kind in "iuf":
            return Column(name, series.astype(float))
        if series.dtype.kind == "M":
            return Column(name, days_of(series), dates=True)
        if series.dtype.kind == "m":
            return Column(name, series / DAY)
    codes, cells = _distinct(name, series)
    return _expanded(_converted(name, cells), codes)


def _text(cell: Any) -> str | None:
    """A category's name. 2 and 2.0 are one value, since a gap turns whole numbers into floats."""
    if cell is None:
        return None
    return (str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)) or None


def categories_of(name: str, series: Any, text: Callable[[Any], str | None] = _text) -> Column:
    """The values as text, whatever their type."""
    codes, cells = _distinct(name, series)
    texts = [None if cell is None else text(cell) for cell in cells]
    return _expanded(Column.of_text(name, texts), codes)


def _is_categorical(series: Any) -> bool:
    """Whether its library has been told that it holds categories, even if they are numbers."""
    return str(getattr(series, "dtype", "")).casefold().startswith(("categor", "enum"))


def _is_polars_text(series: Any) -> bool:
    if not hasattr(series, "replace_strict"):
        return False
    return str(series.dtype) == "String" or _is_categorical(series)


def _distinct(name: str, series: Any) -> tuple[Indices, list[Any]]:
    """The different cells, the last of which is None, and each row's index among them.

    A missing value may have the index −1.
    """
    try:
        if hasattr(series, "factorize"):
            codes, found = _factorize_objects(series) if _is_objects(series) else series.factorize()
            return codes, [*found, None]
        if _is_polars_text(series):
            found = (texts := series.cast(str)).unique(maintain_order=True).drop_nulls().to_list()
            codes = texts.replace_strict(found, range(len(found)), default=-1, return_dtype=int)
            return codes.to_numpy(), [*found, None]
        cells = np.asarray(series, object).tolist()
        place = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    except TypeError:
        raise DataError(f"Each cell of {name!r} must be one number, date or text.") from None
    codes = np.fromiter(map(place.__getitem__, cells), int, len(cells))
    return codes, [*(None if _is_missing(cell) else cell for cell in place), None]


def _is_objects(series: Any) -> bool:
    """Whether it is a pandas series that holds a Python object for each cell."""
    python_strings = getattr(series.dtype, "storage", "") == "python"
    return hasattr(series, "iloc") and (python_strings or series.dtype == object)


def _factorize_objects(series: Any) -> tuple[Indices, Any]:
    """What `series.factorize()` gives, but sooner.

    Equal cells are often one object, as they are after `read_csv`. Such cells are first grouped by
    their addresses, which is several times as fast as hashing the text of each.
    """

    def factorize(values: Array) -> Any:
        return type(series)(values, dtype=values.dtype, copy=False).factorize()

    cells = np.asarray(series)
    if 2 * len(set(map(id, cells[:SAMPLE]))) > SAMPLE:
        return factorize(cells)
    objects, addresses = factorize(np.frombuffer(cells.tobytes(), np.intp))
    examples = np.empty(len(addresses), int)
    examples[objects] = np.arange(len(cells))
    codes, found = factorize(cells[examples])
    return codes[objects], found


def _expanded(column: Column, codes: Indices) -> Column:
    return replace(column, values=column.values[codes], written=None)


def _converted(name: str, cells: list[Any]) -> Column:
    filled = [cell for cell in cells if not _is_gap(cell)]
    if filled and all(isinstance(cell, date | np.datetime64) for cell in filled):
        return Column(name, _numbers(cells, days_of_one), dates=True)
    if filled and all(isinstance(cell, timedelta | np.timedelta64) for cell in filled):
        return Column(name, _numbers(cells, lambda cell: np.timedelta64(cell) / DAY))
    if any(isinstance(cell, complex) for cell in filled):
        raise DataError(f"{name!r} must hold real numbers, and some are complex.")
    if not filled or not all(isinstance(cell, bool | np.bool_) for cell in filled):
        with suppress(TypeError, ValueError):
            return Column(name, _numbers(cells, float))
    texts = [_text(cell) for cell in cells]
    return _written_dates(name, texts) or Column.of_text(name, texts)


def _written_dates(name: str, texts: list[str | None]) -> Column | None:
    """The texts as dates, if they would be read as dates in a file."""
    from explorer.data.readers.parsing.columns import Cells
    from explorer.data.readers.parsing.date_columns import date_columns

    block = CELL_SEPARATOR.join(text or "" for text in texts)
    cells = Cells(name, [block])
    if block.count(CELL_SEPARATOR) >= len(texts) or not cells.dated:
        return None
    columns, _, unordered = date_columns([cells], None, np.arange(len(texts)), "row")
    if not (column := columns[name]).error:
        return column
    wrong = (text for text, day in zip(texts, column.values, strict=True) if np.isnan(day))
    if unordered:
        problem = unordered[0].question
    else:
        problem = f"In {name!r}, {next(t for t in wrong if not _is_gap(t))!r:.60} is not a date."
    return replace(column, error=f"{problem} Convert the column first, as to_datetime does.")


def _numbers(cells: list[Any], convert: Callable[[Any], Any]) -> Vector:
    return np.array([np.nan if _is_gap(cell) else convert(cell) for cell in cells], float)


def _is_missing(cell: Any) -> bool:
    """None, NaN or NaT, or pandas' NA, which cannot say whether it equals itself."""
    try:
        return cell is None or bool(cell != cell)
    except TypeError:
        return True


def _is_gap(cell: Any) -> bool:
    """Among numbers and dates, marks such as ? are gaps too, as they are in a file."""
    return cell is None or (isinstance(cell, str) and is_gap(cell))
