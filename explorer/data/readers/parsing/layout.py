"""Where a table lies among the rows of a file: below its titles, header and units."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import NamedTuple

from explorer.data.readers.options import Ambiguity
from explorer.data.readers.parsing.cells import EXACT, is_gap, spelling
from explorer.errors import DataError
from explorer.notation import counted

# How many of the first rows are studied, and how many of their columns.
HEAD = 100
COLUMNS_STUDIED = 200
# More rows of text than this, among few numbers, are data and not titles.
MOST_TITLES = 5

SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
MISTYPED_NUMBER = re.compile(rf"([<>≤≥]=? ?)?[-+]?[\d.,]+.?[\d.,]*|{SPREADSHEET_ERROR.pattern}")


class Row(NamedTuple):
    line: int
    cells: Sequence[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def first(self) -> str:
        """The first cell that is not blank, or "" if the whole row is."""
        return next(filter(None, map(str.strip, self.cells)), "")

    @property
    def quoted(self) -> str:
        """Its number and the start of its text, for a message."""
        text = ", ".join(self.filled).replace(EXACT, "")
        return f"{self.line} ({text if len(text) <= 60 else text[:59] + '…'!r})"

    @property
    def named(self) -> bool:
        """Whether it begins with text, as `Rows: 6` does."""
        return not _is_number(self.cells[0])

    @property
    def reach(self) -> int:
        """How many cells it has, less the empty ones at its end."""
        return next((j for j in range(len(self.cells), 0, -1) if self.cells[j - 1].strip()), 0)


@dataclass(frozen=True)
class Form:
    """What the kind of file says about its rows."""

    place: str = "line"  # what a message calls a row
    separator: str = ""
    quoted: bool = False  # whether rows begin with a quotation mark, as R's row names do


@dataclass(frozen=True)
class Layout:
    form: Form
    width: int
    numeric: frozenset[int]  # the columns that hold numbers
    has_text: bool  # whether any column holds text
    units: frozenset[str]  # those written beside several numbers
    labels: frozenset[str]  # what several of the first rows begin with
    start: int = 0  # the index of the first row of data
    headings: tuple[str, ...] | None = None
    row_names: bool = False  # whether the first column stands outside the header
    doubt: Ambiguity | None = None
    notes: tuple[str, ...] = ()  # on the rows above the data

    def numbers(self, row: Row) -> int:
        return sum(_is_number(cell, self.units) for cell in self._measured(row))

    def words(self, row: Row) -> list[str]:
        """The text where there should be numbers."""
        return [
            cell
            for cell in self._measured(row)
            if not (is_gap(cell) or _is_number(cell, self.units))
        ]

    def _measured(self, row: Row) -> list[str]:
        return [row.cells[j].strip() for j in self.numeric if j < len(row.cells)]

    def fits(self, row: Row) -> bool:
        return row.reach <= self.width <= len(row.cells)

    def is_comment(self, row: Row) -> bool:
        first = row.cells[0].strip()
        if not first.startswith("#") or SPREADSHEET_ERROR.fullmatch(first):
            return False
        return 0 in self.numeric or first[1:2] in ("", " ") or not self.fits(row)

    def is_remark(self, row: Row) -> bool:
        """Whether it is text alone that cannot be a point, such as a title or a source."""
        if not self.numeric or self.numbers(row) or is_gap(row.first):
            return False
        alone = len(row.filled) == 1 and self.width > 1 and bool(self.words(row))
        return (alone or not self.fits(row)) and not MISTYPED_NUMBER.fullmatch(row.first)

    def malformed(self, row: Row, width: int) -> DataError:
        count = row.reach if row.reach > width else len(row.cells)
        return DataError(
            f"On {self.form.place} {row.line} there {'is' if count == 1 else 'are'} "
            f"{counted(count, 'cell')}, where the table has {width}. Correct or remove that row."
        )


def _is_number(cell: str, units: frozenset[str] = frozenset()) -> bool:
    """With no unit but one of these, so that `2024 results` and `3D` are text."""
    found = spelling(cell)
    return found is not None and (not found.unit.isalpha() or found.unit in units)


def infer_columns(head: Sequence[Row], form: Form) -> Layout:
    """The width and the kinds of column, from the rows that have numbers if there are any."""
    found = (spelling(cell) for row in head for cell in row.cells[:COLUMNS_STUDIED])
    units = _repeated(each.unit for each in found if each)
    counting = [
        row for row in head if any(_is_number(c, units) for c in row.cells[:COLUMNS_STUDIED])
    ]
    # Hash marks begin comments, unless they begin every row, as names such as #1 do.
    rows = [row for row in counting if not row.cells[0].lstrip().startswith("#")] or counting
    if len(head) - len(counting) > max(MOST_TITLES, 3 * len(counting)) or not rows:
        rows = list(head)  # a table of text, with a stray number at most
    length = mode(len(row.cells) for row in reversed(rows))
    rows = [row for row in rows if len(row.cells) == length]
    numeric, has_text = set(), False
    for j in range(min(length, COLUMNS_STUDIED)):
        cells = [row.cells[j] for row in rows if not is_gap(row.cells[j])]
        if cells and 2 * sum(_is_number(cell, units) for cell in cells) >= len(cells):
            numeric.add(j)
        elif cells:
            has_text = True
    width, labels = max(row.reach for row in rows), _repeated(row.first for row in rows)
    return Layout(form, width, frozenset(numeric), has_text, units, labels)


def _repeated(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(text for text, count in Counter(texts).items() if count > 1)
