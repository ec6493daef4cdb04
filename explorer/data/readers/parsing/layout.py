"""The rows of a file and the layout of its table: the width, and which columns hold numbers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import NamedTuple

from explorer.data.readers.options import Ambiguity
from explorer.data.readers.parsing.cells import EXACT, is_gap, spelling
from explorer.errors import DataError
from explorer.notation import counted, listing

# The layout is inferred from this many of the first rows, and this many of their columns.
HEAD_ROWS = 100
COLUMNS_STUDIED = 200
# More rows of text than this, with few rows of numbers among them, are data and not titles.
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
        """The row's number and the start of its text, for a message."""
        text = ", ".join(self.filled).replace(EXACT, "")
        return f"{self.line} ({text if len(text) <= 60 else text[:59] + '…'!r})"

    @property
    def starts_with_text(self) -> bool:
        """Whether it begins with text, as `Rows: 6` does."""
        return not _is_number(self.cells[0])

    @property
    def length(self) -> int:
        """The number of cells, not counting the empty ones at the end."""
        return next((j for j in range(len(self.cells), 0, -1) if self.cells[j - 1].strip()), 0)


@dataclass(frozen=True)
class RowFormat:
    """What the file's format says about its rows."""

    row_word: str = "line"  # what a message calls a row: "line" or "row"
    separator: str = ""
    quoted: bool = False  # whether rows begin with a quotation mark, as R's row names do


@dataclass(frozen=True)
class Layout:
    row_format: RowFormat
    width: int
    numeric: frozenset[int]  # the columns that hold numbers
    has_text: bool  # whether any column holds text
    units: frozenset[str]  # the units that are written beside more than one number
    labels: frozenset[str]  # the first cells that more than one of the first rows have
    start: int = 0  # the index of the first row of data
    headings: tuple[str, ...] | None = None
    row_names: bool = False  # whether the first column names the rows, and has no heading
    ambiguity: Ambiguity | None = None
    notes: tuple[str, ...] = ()  # about the rows above the data

    def numbers(self, row: Row) -> int:
        return sum(_is_number(cell, self.units) for cell in self._numeric_cells(row))

    def words(self, row: Row) -> list[str]:
        """The row's cells that hold text in a column of numbers."""
        return [
            cell
            for cell in self._numeric_cells(row)
            if not (is_gap(cell) or _is_number(cell, self.units))
        ]

    def _numeric_cells(self, row: Row) -> list[str]:
        return [row.cells[j].strip() for j in self.numeric if j < len(row.cells)]

    def fits(self, row: Row) -> bool:
        return row.length <= self.width <= len(row.cells)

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
        count = row.length if row.length > width else len(row.cells)
        return DataError(
            f"On {self.row_format.row_word} {row.line} there {'is' if count == 1 else 'are'} "
            f"{counted(count, 'cell')}, where the table has {width}. Correct or remove that row."
        )


def left_out(row_word: str, rows: Sequence[str], one: str, several: str = "") -> list[str]:
    """A note on these rows, if there are any. Each is given as its number and its text."""
    if len(rows) > 1:
        return [f"{row_word.capitalize()}s {listing(rows, quote=False)} are left out as {several}."]
    return [f"{row_word.capitalize()} {row} is left out as {one}." for row in rows]


def _is_number(cell: str, units: frozenset[str] = frozenset()) -> bool:
    """Whether it is a number with none but these `units`: `2024 results` and `3D` are text."""
    found = spelling(cell)
    return found is not None and (not found.unit.isalpha() or found.unit in units)


def infer_columns(head: Sequence[Row], row_format: RowFormat) -> Layout:
    """Infers the width and the numeric columns, from the rows with numbers if there are any."""
    found = (spelling(cell) for row in head for cell in row.cells[:COLUMNS_STUDIED])
    units = _repeated(each.unit for each in found if each)
    with_numbers = [
        row for row in head if any(_is_number(c, units) for c in row.cells[:COLUMNS_STUDIED])
    ]
    # Hash marks begin comments, unless they begin every row, as names such as #1 do.
    rows = [
        row for row in with_numbers if not row.cells[0].lstrip().startswith("#")
    ] or with_numbers
    if len(head) - len(with_numbers) > max(MOST_TITLES, 3 * len(with_numbers)) or not rows:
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
    width, labels = max(row.length for row in rows), _repeated(row.first for row in rows)
    return Layout(row_format, width, frozenset(numeric), has_text, units, labels)


def _repeated(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(text for text, count in Counter(texts).items() if count > 1)
