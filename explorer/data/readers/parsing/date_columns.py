"""Builds the columns of dates and times, and decides whether the day or the month comes first."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from explorer.arrays import Indices, Vector
from explorer.data.dates import date_text
from explorer.data.readers.options import Ambiguity
from explorer.data.readers.parsing.columns import Cells
from explorer.data.readers.parsing.dates import (
    WRONG,
    YEAR_LAST,
    parts,
    read_dates,
    read_hours,
    swappable_days,
)
from explorer.data.table import Column
from explorer.data.written import Written

# The order of day and month is decided by this many days that are valid in only one order.
DECISIVE_DAYS = 15


def date_columns(
    dated: Sequence[Cells], given: bool | None, lines: Indices, row_word: str
) -> tuple[dict[str, Column], bool | None, tuple[Ambiguity, ...]]:
    """The columns by name, whether the day comes first if that matters, and any question.

    A column that does not show its order follows the others. If they do not settle it, the
    question becomes its error, so that it stops only a fit that uses the column.
    """
    swappable = [cells for cells in dated if _year_is_last(cells)]
    own = {cells.name: _shown_order(cells) if given is None else given for cells in swappable}
    shown = set(own.values()) - {None}
    usual = shown.pop() if len(shown) == 1 else None
    columns, ambiguities = {}, []
    for cells in dated:
        order = usual if own.get(cells.name) is None else own[cells.name]
        values = read_dates(cells.each_block(), bool(order) if cells.name in own else given)
        column = _column(cells, values, "a date", lines, row_word)
        if cells.name in own and (example := _example(cells)):
            text, day_first, month_first = example
            if order is None:
                question = (
                    f"In {cells.name!r:.60}, does {text!r} mean {day_first} or {month_first}?"
                )
                ambiguities.append(Ambiguity("day_first", question))
                column = replace(column, error=str(ambiguities[-1]))
            else:
                meant = day_first if order else month_first
                note = f"In {cells.name!r:.60}, {text!r} is read as {meant}."
                column = replace(column, notes=(note,))
        columns[cells.name] = replace(column, dates=True)
    orders = [order for order in own.values() if order is not None]
    return columns, any(orders[:1]) if own else None, tuple(ambiguities)


def time_column(cells: Cells, lines: Indices, row_word: str) -> Column:
    column = _column(cells, read_hours(cells.each_block()), "a time of day", lines, row_word)
    note = f"The times in {cells.name!r:.60} are read as hours, so 14:30 is 14.5."
    return replace(column, notes=(note,))


def _column(cells: Cells, values: Vector, kind: str, lines: Indices, row_word: str) -> Column:
    error, wrong = "", values == WRONG
    if wrong.any():
        row, values = int(wrong.argmax()), np.where(wrong, np.nan, values)
        error = (
            f"On {row_word} {lines[row]}, {cells.cell(row)!r:.60} in the column {cells.name!r:.60} "
            f"is not {kind} like the others. Correct it, or use other columns."
        )
    return Column(cells.name, values, error=error, written=Written(values, list(cells.blocks)))


def _year_is_last(cells: Cells) -> bool:
    """Whether it has dates such as 02/01/2024. A stray 24-01-05 among other forms is a typo."""
    days = [day for cell, _ in cells.sample if YEAR_LAST.fullmatch(day := parts(cell)[0])]
    return 2 * len(days) > len(cells.sample) or any(day[-4:].isdecimal() for day in days)


def _shown_order(cells: Cells) -> bool | None:
    """Whether the day comes first, by the days that are valid in only one order, if any are."""
    days = swappable_days(cells.each_block())
    decisive = (
        first != WRONG for _, first, second in days if (first == WRONG) != (second == WRONG)
    )
    votes = list(islice(decisive, DECISIVE_DAYS))
    return 2 * sum(votes) > len(votes) if votes else None


def _example(cells: Cells) -> tuple[str, str, str] | None:
    """The first day whose meaning depends on the order, and its two meanings."""
    for text, first, second in swappable_days(cells.each_block()):
        if first != second and WRONG not in (first, second):
            return text, date_text(first), date_text(second)
    return None
