"""The last rows of a file, which may be totals and remarks, or points that only look like them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from explorer.arrays import Indices, Vector
from explorer.data.readers.options import DecimalMark
from explorer.data.readers.parsing.cells import spelling
from explorer.data.readers.parsing.layout import Layout, Row
from explorer.data.readers.parsing.notes import left_out
from explorer.data.readers.parsing.totals import TOTAL, agreeing, claim
from explorer.data.table import Table
from explorer.errors import DataError


class Numbers(NamedTuple):
    """A column of numbers above the foot, and the decimal mark that it was read with."""

    values: Vector
    mark: DecimalMark


def may_close(row: Row, layout: Layout) -> bool:
    return bool(claim(row.first)) or layout.is_remark(row) or _is_unlabelled(row, layout)


def _is_unlabelled(row: Row, layout: Layout) -> bool:
    """Whether it has numbers alone where the other rows begin with a name, as a total may."""
    nameless = layout.has_text and 0 not in layout.numeric and not row.cells[0].strip()
    return nameless and layout.numbers(row) == len(row.filled)


def check_subtotals(table: Table, lines: Indices, place: str) -> None:
    """Refuses a table with totals among its rows, which is known by the first of them."""
    names = next((column for column in table.columns if column.labels), None)
    if names is None:
        return
    codes = [at for at, text in enumerate(names.labels) if "total" in text.lower()]
    rows = np.flatnonzero(np.isin(names.values, codes))
    if not len(rows) or (row := rows[0]) < 2:
        return
    columns = {j: each.values for j, each in enumerate(table.columns) if not each.labels}
    stated = {j: values[row] for j, values in columns.items() if not np.isnan(values[row])}
    above = {j: values[:row] for j, values in columns.items()}
    if any(stated.values()) and agreeing(TOTAL, stated, above) == stated.keys():
        raise DataError(
            f"On {place} {lines[row]}, {names.label(names.values[row])!r:.60} is the total of the "
            "rows above it, and more rows follow. Remove every subtotal from the table."
        )


def judge_foot(
    foot: Sequence[Row], columns: Mapping[int, Numbers], layout: Layout
) -> tuple[list[Row], list[str]]:
    """The rows that are points after all, and notes on what became of each row."""
    place = layout.form.place
    above = {j: column.values for j, column in columns.items()}
    points, remarks, notes = [], [], []
    for row in foot:
        kind, stated = claim(row.first), _stated(row, columns)
        if not kind and _is_unlabelled(row, layout):
            several = all(len(values) > 1 for values in above.values())
            if stated and several and agreeing(TOTAL, stated, above) == stated.keys():
                notes += left_out(place, [row.quoted], "the total of the rows above it")
            else:
                points.append(row)
        elif not kind or (not stated and layout.is_remark(row)):
            remarks.append(row.quoted)
        elif _is_summary(row, kind, stated, above, layout):
            notes += left_out(place, [row.quoted], f"the {kind} of the rows above it")
        else:
            points.append(row)
            if row.first not in layout.labels:
                notes.append(
                    f"{place.capitalize()} {row.quoted} is read as a point, since it is not the "
                    f"{kind} of the rows above it."
                )
        if row in points:
            above = {j: np.append(values, stated.get(j, np.nan)) for j, values in above.items()}
    return points, notes + left_out(place, remarks, "a remark", "remarks")


def _stated(row: Row, columns: Mapping[int, Numbers]) -> dict[int, float]:
    found = {j: spelling(cell) for j, cell in enumerate(row.cells) if j in columns}
    values = {j: each.value(columns[j].mark) for j, each in found.items() if each}
    return {j: value for j, value in values.items() if value is not None}


def _is_summary(
    row: Row, kind: str, stated: Mapping[int, float], above: Mapping[int, Vector], layout: Layout
) -> bool:
    """A row that is neither clearly a total nor clearly a point is refused."""
    is_class = row.first in layout.labels  # as `average` is, among `good` and `poor`
    if not stated or (is_class and kind != TOTAL):
        return False
    agreed = agreeing(kind, stated, above)
    if len(agreed) == len(stated):
        return True
    if kind != TOTAL or is_class or not any(stated[j] for j in agreed):
        return False
    # A row of totals often gives the mean of a column that it makes no sense to add up.
    if len(agreed | agreeing("mean", stated, above)) == len(stated):
        return True
    raise DataError(
        f"On {layout.form.place} {row.quoted} only some of the numbers are the totals "
        "of their columns. Remove that row, or give it another label if it is a point."
    )
