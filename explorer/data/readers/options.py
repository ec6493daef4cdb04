"""The options that every reader takes, the result that it gives, and the size limits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeAlias

from explorer.data.table import MOST_VALUES, Table
from explorer.errors import DataError

MOST_BYTES = 500_000_000
# Each column takes time and memory, however few rows it has.
MOST_COLUMNS = 50_000

DecimalMark: TypeAlias = Literal["point", "comma"]
# Called with the share done, from 0 to 1. It may raise an exception to cancel the reading.
OnProgress: TypeAlias = Callable[[float], object]


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. An option that is None is inferred from the file."""

    sheet: str | None = None  # a name, or a number from 1; in a .mat file, a matrix
    header: bool | None = None
    decimal: DecimalMark | None = None
    day_first: bool | None = None  # whether 02/01/2024 is in January
    missing: tuple[str, ...] = ()  # marks that mean a gap, besides the usual ones


AUTOMATIC = ReadOptions()


class Undecided(DataError):
    """A file cannot be used until the user decides something, which the window can ask."""


@dataclass(frozen=True)
class Ambiguity:
    """A question that the file does not answer, and the field of `ReadOptions` that does."""

    option: Literal["sheet", "header", "decimal", "day_first"]
    question: str

    def __str__(self) -> str:
        flags = {
            "sheet": "--sheet NAME",
            "header": "--header yes or --header no",
            "decimal": "--decimal point or --decimal comma",
            "day_first": "--day-first yes or --day-first no",
        }
        return f"{self.question} Settle it with {flags[self.option]}."


@dataclass(frozen=True)
class ReadResult:
    """A table, and how it was read. If there are ambiguities, the table is only a best guess."""

    table: Table
    options: ReadOptions = AUTOMATIC  # an option is None if this format does not have it
    sheets: tuple[str, ...] = ()
    ambiguities: tuple[Ambiguity, ...] = ()

    @property
    def questions(self) -> list[Ambiguity]:
        """The ambiguities of the whole table. That of a column of dates is the column's error."""
        return [each for each in self.ambiguities if each.option != "day_first"]

    @property
    def clean(self) -> bool:
        """Whether it can be opened with no questions."""
        columns = self.table.columns
        remarked = self.table.notes or any(
            each.error or each.notes or (each.left_out and not each.words) for each in columns
        )
        plain = not (remarked or self.ambiguities)
        return plain and len(self.sheets) < 2 and len(columns) in (2, 3)

    def with_notes(self, *notes: str) -> "ReadResult":
        """A copy whose table has these notes before its own."""
        return replace(self, table=replace(self.table, notes=(*notes, *self.table.notes)))

    def settled(self) -> Table:
        if self.questions:
            raise Undecided(str(self.questions[0]))
        return self.table


def gap_marks(lists: Iterable[str]) -> tuple[str, ...]:
    """The marks in these comma lists."""
    return tuple(mark for each in lists for mark in map(str.strip, each.split(",")) if mark)


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise DataError(f"The file is past the limit of {MOST_BYTES // 10**6} MB. Use a sample.")


def check_shape(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise DataError(f"{columns:,} columns are past the limit of {MOST_COLUMNS:,}.")
    if rows * columns > MOST_VALUES:
        raise DataError(
            f"{rows:,} rows of {columns:,} columns are past the limit of {MOST_VALUES:,} values. "
            "Use a sample."
        )


def choose_sheet(key: str, sheets: tuple[str, ...]) -> str:
    """The sheet with this name, or with this number counted from 1."""
    numbered = {str(place): sheet for place, sheet in enumerate(sheets, 1)}
    if key not in sheets and key not in numbered:
        raise DataError(f"There is no sheet {key!r:.60}. There are: {', '.join(sheets):.200}.")
    return key if key in sheets else numbered[key]


def read_bytes(path: Path) -> bytes:
    """A file's content, if it is within the limit."""
    try:
        size = path.stat().st_size
        check_bytes(size)
        with path.open("rb") as file:
            data = file.read(size or MOST_BYTES + 1)  # a pipe does not know its size
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror}.") from None
    check_bytes(len(data))
    return data
