"""The last rows of a file, which may be totals and remarks, or points that only look like them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from explorer.arrays import Vector
from explorer.data.cells import spelling
from explorer.data.layout import Layout, Row
from explorer.data.notes import left_out
from explorer.data.reading import Mark
from explorer.data.totals import TOTAL, agreeing, claim
from explorer.errors import DataError


class Numbers(NamedTuple):
    """A column of numbers above the foot, and the decimal mark that it was read with."""

    values: Vector
    mark: Mark


def may_close(row: Row, layout: Layout) -> bool:
    return bool(claim(row.filled[0])) or layout.is_remark(row)


def judge_foot(
    foot: Sequence[Row], columns: Mapping[int, Numbers], layout: Layout
) -> tuple[list[Row], list[str]]:
    """The rows that are points after all, and notes on what became of each row."""
    place = layout.form.place
    above = {j: column.values for j, column in columns.items()}
    points, remarks, notes = [], [], []
    for row in foot:
        kind, stated = claim(row.filled[0]), _stated(row, columns)
        if not kind or (not stated and layout.is_remark(row)):
            remarks.append(row.quoted)
        elif _is_summary(row, kind, stated, above, layout):
            notes += left_out(place, [row.quoted], f"the {kind} of the rows above it", "")
        else:
            points.append(row)
            above = {j: np.append(values, stated.get(j, np.nan)) for j, values in above.items()}
            if row.filled[0] not in layout.labels:
                notes.append(
                    f"{place.capitalize()} {row.quoted} is read as a point, since it is not the "
                    f"{kind} of the rows above it."
                )
    return points, notes + left_out(place, remarks, "a remark", "remarks")


def _stated(row: Row, columns: Mapping[int, Numbers]) -> dict[int, float]:
    found = {j: spelling(cell) for j, cell in enumerate(row.cells) if j in columns}
    values = {j: each.value(columns[j].mark) for j, each in found.items() if each}
    return {j: value for j, value in values.items() if value is not None}


def _is_summary(
    row: Row, kind: str, stated: Mapping[int, float], above: Mapping[int, Vector], layout: Layout
) -> bool:
    """A row that is neither clearly a total nor clearly a point is refused."""
    is_class = row.filled[0] in layout.labels  # as `average` is, among `good` and `poor`
    if not stated or (is_class and kind != TOTAL):
        return False
    agreed = agreeing(kind, stated, above)
    if len(agreed) == len(stated) or kind != TOTAL:
        return len(agreed) == len(stated)
    where = f"On {layout.form.place} {row.quoted}"
    doubled = {j: 2 * number for j, number in stated.items()}
    subtotals = any(claim(label) == TOTAL for label in layout.labels)
    if subtotals and len(agreeing(TOTAL, doubled, above)) == len(stated):
        raise DataError(f"{where} is a total, with subtotals above it. Remove all those rows.")
    if is_class or not any(stated[j] for j in agreed):
        return False
    # A row of totals often gives the mean of a column that it makes no sense to add up.
    if len(agreed | agreeing("mean", stated, above)) == len(stated):
        return True
    raise DataError(
        f"{where} only some of the numbers are the totals of their columns. "
        "Remove that row, or give it another label if it is a point."
    )
