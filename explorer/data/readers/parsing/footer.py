"""Decides whether the last rows of a file are totals, remarks or ordinary points."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from explorer.arrays import Indices, Vector
from explorer.data.readers.options import DecimalMark
from explorer.data.readers.parsing.cells import spelling
from explorer.data.readers.parsing.layout import Layout, Row, left_out
from explorer.data.table import Table
from explorer.errors import DataError

TOTAL = "total"
LABELS = {
    TOTAL: r"((grand|sub)[ -]?)?(totals?\b.*|totale|totaal|sum|summe|suma|gesamt|somme)",
    "mean": r"mean|average|avg",
    "median": r"median",
    "minimum": r"min|minimum",
    "maximum": r"max|maximum",
    "count": r"count",
    "standard deviation": r"std|sd|stdev",
}
# For each summary, the values that count as right. A standard deviation may divide by m or m − 1.
SUMMARIES: dict[str, Callable[[Vector], list[float]]] = {
    TOTAL: lambda values: [values.sum()],
    "mean": lambda values: [values.mean()],
    "median": lambda values: [float(np.median(values))],
    "minimum": lambda values: [values.min()],
    "maximum": lambda values: [values.max()],
    "count": lambda values: [len(values)],
    "standard deviation": lambda values: [values.std(), values.std(ddof=min(1, len(values) - 1))],
}
# Numbers with more decimal places than this are taken to be exact.
MOST_PLACES = 9


class NumberColumn(NamedTuple):
    """A column of numbers above the footer, and the decimal mark that it was read with."""

    values: Vector
    mark: DecimalMark


def may_be_footer(row: Row, layout: Layout) -> bool:
    return bool(_summary_kind(row.first)) or layout.is_remark(row) or _is_unlabelled(row, layout)


def _is_unlabelled(row: Row, layout: Layout) -> bool:
    """Whether it has only numbers where other rows begin with a name, as a total often does."""
    nameless = layout.has_text and 0 not in layout.numeric and not row.cells[0].strip()
    return nameless and layout.numbers(row) == len(row.filled)


def check_subtotals(table: Table, lines: Indices, row_word: str) -> None:
    """Refuses a table that has subtotals among its rows. Only the first one is checked."""
    names = next((column for column in table.columns if column.labels), None)
    if names is None:
        return
    codes = [at for at, text in enumerate(names.labels) if "total" in text.lower()]
    rows = np.flatnonzero(np.isin(names.values, codes))
    if not len(rows) or (row := rows[0]) < 2:
        return
    columns = {
        j: each.values for j, each in enumerate(table.columns) if not (each.labels or each.dates)
    }
    stated = {j: values[row] for j, values in columns.items() if not np.isnan(values[row])}
    above = {j: values[:row] for j, values in columns.items()}
    if any(stated.values()) and _agreeing(TOTAL, stated, above) == stated.keys():
        label = names.label(names.values[row])
        raise DataError(
            f"On {row_word} {lines[row]}, {label!r:.60} is the total of the rows above it, and "
            "more rows follow. Remove every subtotal from the table."
        )


def classify_footer(
    footer: Sequence[Row], columns: Mapping[int, NumberColumn], layout: Layout
) -> tuple[list[Row], list[str]]:
    """The footer's rows that are ordinary points, and notes on how each row was treated."""
    row_word = layout.row_format.row_word
    above = {j: column.values for j, column in columns.items()}
    points, remarks, notes = [], [], []
    for row in footer:
        kind, stated = _summary_kind(row.first), _stated(row, columns)
        if not kind and _is_unlabelled(row, layout):
            several = all(len(values) > 1 for values in above.values())
            if stated and several and _agreeing(TOTAL, stated, above) == stated.keys():
                notes += left_out(row_word, [row.quoted], "the total of the rows above it")
            else:
                points.append(row)
        elif not kind or (not stated and layout.is_remark(row)):
            remarks.append(row.quoted)
        elif _is_summary(row, kind, stated, above, layout):
            notes += left_out(row_word, [row.quoted], f"the {kind} of the rows above it")
        else:
            points.append(row)
            if row.first not in layout.labels:
                notes.append(
                    f"{row_word.capitalize()} {row.quoted} is read as a point, since it is not the "
                    f"{kind} of the rows above it."
                )
        if row in points:
            above = {j: np.append(values, stated.get(j, np.nan)) for j, values in above.items()}
    return points, notes + left_out(row_word, remarks, "a remark", "remarks")


def _stated(row: Row, columns: Mapping[int, NumberColumn]) -> dict[int, float]:
    found = {j: spelling(cell) for j, cell in enumerate(row.cells) if j in columns}
    values = {j: each.value(columns[j].mark) for j, each in found.items() if each}
    return {j: value for j, value in values.items() if value is not None}


def _is_summary(
    row: Row, kind: str, stated: Mapping[int, float], above: Mapping[int, Vector], layout: Layout
) -> bool:
    """Whether the row summarises those above it. A total that is only partly right is refused."""
    is_class = row.first in layout.labels  # as `average` is, among `good` and `poor`
    if not stated or (is_class and kind != TOTAL):
        return False
    agreed = _agreeing(kind, stated, above)
    if len(agreed) == len(stated):
        return True
    if kind != TOTAL or is_class or not any(stated[j] for j in agreed):
        return False
    # A row of totals often gives the mean for a column whose sum would be meaningless.
    if len(agreed | _agreeing("mean", stated, above)) == len(stated):
        return True
    raise DataError(
        f"On {layout.row_format.row_word} {row.quoted} only some of the numbers are the totals "
        "of their columns. Remove that row, or give it another label if it is a point."
    )


def _summary_kind(label: str) -> str | None:
    """The kind of summary that this label names, such as "mean", or None."""
    found = (kind for kind, words in LABELS.items() if re.fullmatch(rf"(?i)({words})[.:]?", label))
    return next(found, None)


def _agreeing(kind: str, stated: Mapping[int, float], above: Mapping[int, Vector]) -> set[int]:
    """The columns in which the stated number is this summary of the values above it."""
    return {j for j, number in stated.items() if _agrees(kind, number, above[j])}


def _agrees(kind: str, stated: float, values: Vector) -> bool:
    """Whether it matches up to rounding, as it may have been computed from unrounded cells."""
    values = values[~np.isnan(values)]
    if not len(values):
        return stated == 0
    with np.errstate(all="ignore"):
        step = _step(values)
        slack = min(_step(np.array([stated])), step) / 2
        if step < 1:
            # The rounding errors of m cells sum to at most m half steps, and hardly ever 3√m.
            m = len(values) if kind == TOTAL else 1
            slack += step / 2 * min(m, 3 * math.sqrt(m))
        summaries = SUMMARIES[kind](values)
    return any(math.isclose(stated, each, rel_tol=1e-8, abs_tol=slack) for each in summaries)


def _step(values: Vector) -> float:
    """The smallest decimal place that the values use, such as 0.01."""
    places = (n for n in range(MOST_PLACES) if (values.round(n) == values).all())
    return 10.0 ** -next(places, MOST_PLACES)
