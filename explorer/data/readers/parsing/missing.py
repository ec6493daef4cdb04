"""Empties the cells that hold a mark which the user has named as meaning a gap, such as -999."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.data.readers.parsing.cells import EXACT, spelling
from explorer.data.table import Table


def gap_pattern(marks: Sequence[str]) -> re.Pattern[str]:
    """Matches a cell that holds one of the marks."""
    return re.compile(rf"\s*(?:{'|'.join(map(_forms, marks))})\s*")


def _forms(mark: str) -> str:
    """A number also matches with more zeros after either decimal mark: -999 matches -999,00."""
    if not (match := re.fullmatch(r"([-−]?)(\d+)(?:\.(\d*?)0*)?", mark)):
        return re.escape(mark)
    sign, whole, fraction = match.groups("")
    decimals = f"[.,]{fraction}0*" if fraction else "(?:[.,]0*)?"
    return f"{'[-−]' if sign else ''}{whole}{decimals}(?:{EXACT})?"


def without_marks(table: Table, marks: Sequence[str]) -> Table:
    """The same for a table that was not read from text."""
    numbers = [found.point for found in map(spelling, marks) if found and found.point is not None]
    columns = []
    for column in table.columns:
        codes = [code for code, label in enumerate(column.labels) if label in marks]
        marked = np.isin(column.values, codes if column.labels else numbers)
        columns.append(replace(column, values=np.where(marked, np.nan, column.values)))
    return replace(table, columns=tuple(columns))
