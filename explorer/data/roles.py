"""Gives each column a role, and decides which columns an analyst would leave out of x.

The decision is made once, when a table is read, and is stored in its columns. So it costs nothing
to look up, and editing the points never changes it.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from enum import Enum

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.data.encoders import WordCounts
from explorer.data.readers.parsing.cells import spelling
from explorer.data.readers.parsing.names import counts_rows
from explorer.data.table import MOST_CLASSES, MOST_VALUES, Column, LeftOut, Table, has_fractions
from explorer.errors import DataError
from explorer.notation import listing

# A category with more values than this would swamp the other features with its indicators.
MOST_CATEGORIES = 60
# Whole numbers that count up may be a real x, such as a week. Under a heading that says nothing,
# they are taken for row numbers only in a table with at least this many columns and rows.
MANY_COLUMNS, MANY_ROWS = 5, 8
# Under such a heading, numbers this large that hardly repeat are taken for identifiers.
SMALLEST_IDENTIFIER = 100_000
# A numeric code with this many values or fewer is more likely a scale or a group than a name.
FEW_CODES = 10
EARLIEST_YEAR = 1000

# These headings name an identifier, even one that repeats: id, patient_id, PassengerId.
IDENTIFIER = re.compile(r"(?i:(.*[ _.-])?(id|uuid|identifier)|id[ _.-].*)|.*[a-z]I[dD]")
# These do so only above numbers that never repeat, since `number` may also be a count.
SERIAL = re.compile(
    r"(?i)(idx|index|rows?|row.?names|obs|case|record|serial|#|№|unnamed: 0|\.\.\.1|s/n"
    r"|(s|sl|sr|row|roll|serial)\W*(no|num|number)|([a-z]+[ _.-])?(no|nr)|num|number"
    r"|(case|record|order|account|customer|student|sample|invoice|ticket).?(num|number))\.?"
)
CODE = re.compile(r"(?i)(.*[ _.-])?(code|zip|zip.?code|post.?code|fips|isbn|phone)")
YEAR = re.compile(r"(?i)year|yr")
REMARKS = re.compile(r"(?i)(remark|comment|note)s?")
# The names that this program, R and Weka give to a column that has none.
UNNAMED = re.compile(r"x1|X|V1|column 1")

NOTES = {
    LeftOut.ROW_NUMBERS: ("numbers the rows", "number the rows"),
    LeftOut.IDENTIFIER: ("holds identifiers or codes", "hold identifiers or codes"),
    LeftOut.NAMES: ("holds text that hardly repeats", "hold text that hardly repeats"),
    LeftOut.MANY_VALUES: ("has too many different values", "have too many different values"),
    LeftOut.ONE_VALUE: ("has only one value", "have only one value each"),
    LeftOut.EMPTY: ("is more than half empty", "are more than half empty"),
}


class Role(Enum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    TEXT = "text"


def role_of(column: Column) -> Role:
    if column.labels:
        return Role.TEXT if column.words else Role.CATEGORY
    return Role.DATE if column.dates else Role.NUMBER


def with_roles(table: Table) -> Table:
    """The newly read table, with its sentences and the columns to leave out marked."""
    wide = len(table.columns) >= MANY_COLUMNS and len(table) >= MANY_ROWS
    columns = [
        _judged(column, wide and not place and bool(UNNAMED.fullmatch(column.name)))
        for place, column in enumerate(table.columns)
    ]
    # The widest categories give way until X is within the limit on values.
    width = sum(len(each.labels) or 1 for each in columns if not each.left_out)
    for place in sorted(range(len(columns)), key=lambda at: -len(columns[at].labels)):
        column = columns[place]
        if width * len(table) > MOST_VALUES and column.labels and not column.left_out:
            columns[place] = replace(column, left_out=LeftOut.MANY_VALUES)
            width -= len(column.labels)
    return replace(table, columns=tuple(columns))


def has_identifiers(names: Sequence[str], matrix: Matrix) -> bool:
    """Whether `with_roles` may leave out a column of this matrix, which has no empty cell."""
    return any(
        _reason_for_numbers(name, values, not place and bool(UNNAMED.fullmatch(name)))
        for place, (name, values) in enumerate(zip(names, matrix.T, strict=True))
    )


def _judged(column: Column, unnamed: bool) -> Column:
    if column.left_out:
        return column
    filled = column.filled()
    if column.labels:
        reason = _reason_for_text(column, filled)
    else:
        reason = None if column.dates else _reason_for_numbers(column.name, filled, unnamed)
    mistyped = column.error and len(filled)  # such cells are NaN too, but they are not empty
    if 2 * len(filled) < len(column.values) and not mistyped:
        reason = LeftOut.EMPTY
    words = reason in (LeftOut.NAMES, LeftOut.MANY_VALUES) and WordCounts.suits(column)
    return replace(column, left_out=reason, words=words) if reason else column


def _reason_for_text(column: Column, codes: Vector) -> LeftOut | None:
    counts = np.bincount(codes.astype(int))
    if len(counts) == 1:
        return LeftOut.ONE_VALUE
    if len(counts) == 2 < len(codes):
        return None
    if IDENTIFIER.fullmatch(column.name):
        return LeftOut.IDENTIFIER
    if 2 * np.count_nonzero(counts == 1) > len(codes):
        return LeftOut.NAMES
    return LeftOut.MANY_VALUES if len(counts) > MOST_CATEGORIES else None


def _reason_for_numbers(name: str, values: Vector, unnamed: bool) -> LeftOut | None:
    identifier, serial, code = (each.fullmatch(name) for each in (IDENTIFIER, SERIAL, CODE))
    if not (identifier or serial or code or unnamed) or not len(values) or has_fractions(values):
        return None
    if counts_rows(values):
        return LeftOut.ROW_NUMBERS
    different = len(np.unique(values))
    if unnamed:
        found = different >= 0.9 * len(values) and np.median(values) >= SMALLEST_IDENTIFIER
    else:
        most = 2 if identifier else FEW_CODES if code else len(values)
        found = different == len(values) or different > most
    return LeftOut.IDENTIFIER if found else None


def usual_features(table: Table, target: int | None, skipped: Collection[int] = ()) -> list[int]:
    """The default x: the columns that are not left out, or else sentences, or else any numbers."""
    if table.drawn:
        others = {at: table.columns[at] for at in ((0,) if target == 1 else (0, 1))}
    else:
        others = dict(enumerate(table.columns))
    if target is None and table.target is not None and not table.drawn:
        # A model with no y is still not given the labels that it might be compared with.
        label = table.columns[table.target]
        if table.target >= 0 or (role_of(label) is Role.CATEGORY and len(others) > 1):
            target = table.target % len(others)
    others = {at: each for at, each in others.items() if at != target and at not in skipped}
    usable = [at for at, each in others.items() if not (each.left_out or each.words)]
    features = usable or [at for at, each in others.items() if each.words][:1]
    if not (features or skipped):
        features = [at for at, each in others.items() if not (each.labels or _is_empty(each))]
    if features:
        return features
    raise DataError(
        f"{table.name} has no column of numbers, dates or categories to use as x. "
        "Name one with --x."
    )


def _is_empty(column: Column) -> bool:
    return column.left_out is LeftOut.EMPTY and bool(np.isnan(column.values).all())


def left_out_notes(table: Table, used: Collection[int | None]) -> Iterator[str]:
    """A sentence for each reason why columns, other than those `used`, are not in the default x."""
    names: dict[LeftOut, list[str]] = {}
    for place, column in enumerate(table.columns):
        if column.left_out and column.left_out in NOTES and place not in used:
            names.setdefault(column.left_out, []).append(column.name)
    for reason, found in names.items():
        one, several = NOTES[reason]
        if len(found) == 1:
            yield f"The column {listing(found)} {one}, so it is x only if you name it."
        else:
            yield f"The columns {listing(found)} {several}, so they are x only if you name them."


def why_not_y(column: Column) -> str:
    """Why a column is not what a table is meant to predict, or "" if it may be."""
    if column.dates:
        return "holds dates"
    if len(column.values) <= 3:  # too few rows to tell
        return ""
    if column.left_out and column.left_out in NOTES:
        awaited = column.left_out is LeftOut.EMPTY and _could_be_predicted(column)
        return "" if awaited else NOTES[column.left_out][0]
    if column.labels and REMARKS.fullmatch(column.name) and np.isnan(column.values).any():
        return "holds remarks"
    if YEAR.fullmatch(column.name) and _holds_years(column):
        return "holds years"
    if len(column.labels) > MOST_CLASSES:
        return NOTES[LeftOut.MANY_VALUES][0]
    constant = not column.error and (column.values == column.values[0]).all()
    return NOTES[LeftOut.ONE_VALUE][0] if constant else ""


def _holds_years(column: Column) -> bool:
    """Whether its numbers are calendar years, and not a count of years."""
    filled = column.filled()
    return not column.labels and bool(((filled % 1 == 0) & (filled >= EARLIEST_YEAR)).all())


def _could_be_predicted(column: Column) -> bool:
    """Whether a mostly empty column is like a y for which most rows await a prediction."""
    if column.labels:
        filled = len(column.filled())
        repeats = 2 <= len(column.labels) <= min(MOST_CLASSES, filled / 2)
        return repeats and not (WordCounts.suits(column) or REMARKS.fullmatch(column.name))
    return not _is_empty(column)


def possible_roles(column: Column) -> list[Role]:
    """The roles that the user can give to a column."""
    if column.error:
        return [role_of(column)]
    if not column.labels:
        return [role_of(column), Role.CATEGORY]
    numeric = len(column.labels) <= MOST_CATEGORIES and _label_numbers(column) is not None
    return [*([Role.NUMBER] if numeric else []), Role.CATEGORY, Role.TEXT]


def in_role(column: Column, role: Role) -> Column:
    """The column in another of its `possible_roles`."""
    if role is role_of(column):
        return column
    filled = ~np.isnan(column.values)
    values = column.values.copy()
    if not column.labels:
        levels, first = np.unique(values[filled], return_index=True)
        if len(levels) > MOST_CATEGORIES:
            raise DataError(
                f"{column.name!r:.60} has {len(levels):,} different values, which is too many for "
                f"a category. The limit is {MOST_CATEGORIES}."
            )
        labels = column.plain_texts(np.flatnonzero(filled)[first])
        values[filled] = np.searchsorted(levels, values[filled])
        return Column(column.name, values, tuple(labels))
    if role is Role.NUMBER and (numbers := _label_numbers(column)) is not None:
        values[filled] = numbers[values[filled].astype(int)]
        return Column(column.name, values)
    return replace(column, words=role is Role.TEXT, left_out=None)


def _label_numbers(column: Column) -> Vector | None:
    """The number that each label spells, or None unless all are plain numbers."""
    found = [spelling(label) for label in column.labels]
    numbers = [each.point for each in found if each and not each.unit and each.point is not None]
    return np.array(numbers) if len(numbers) == len(found) else None
