"""A table as the user has it: named columns of numbers or text, before x and y are chosen."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np

from explorer.arrays import Array, Indices, Mask, Vector
from explorer.data.dates import date_texts
from explorer.data.written import EDITED, Written
from explorer.errors import DataError

MOST_VALUES = 50_000_000
MOST_CLASSES = 30
DRAWN_CLASSES = "ABCDEFGHIJ"
# Whole numbers with more different values than this are amounts, and not classes.
MOST_NUMERIC_CLASSES = 10

Label = str | int | float


class LeftOut(Enum):
    """Why a column is a feature only if it is named."""

    ROW_NUMBERS = "row numbers"
    IDENTIFIER = "identifier"
    NAMES = "names or codes"
    MANY_VALUES = "too many values"
    ONE_VALUE = "one value"
    EMPTY = "mostly empty"
    UNUSED = "unused"  # its source says so, as an export does of its predictions


@dataclass(frozen=True, eq=False)
class Column:
    """NaN is an empty cell. In a column of text, each value is an index into `labels`."""

    name: str
    values: Vector
    labels: tuple[str, ...] = ()
    spare: tuple[float, ...] = ()  # numeric classes that stay available when no point has them
    left_out: LeftOut | None = None
    error: str = ""  # why it is unusable, such as a typo among numbers; raised if it is chosen
    notes: tuple[str, ...] = ()  # how its cells were interpreted; reported if it is chosen
    written: Written | None = None  # the original text of its cells
    dates: bool = False  # its values are days since 1970-01-01
    words: bool = False  # its labels are sentences, to be compared by their words

    @classmethod
    def of_text(cls, name: str, cells: Sequence[str | None]) -> "Column":
        labels = sorted({cell for cell in cells if cell is not None})
        codes = {None: np.nan} | {label: float(code) for code, label in enumerate(labels)}
        return cls(name, np.array([codes[cell] for cell in cells], float), tuple(labels))

    @cached_property
    def levels(self) -> Vector:
        """The distinct values, taken as classes. A class's index here decides its colour."""
        if self.labels:
            return np.arange(len(self.labels), dtype=float)
        return np.union1d(self.filled(), self.spare)

    def filled(self) -> Vector:
        """The values of the cells that are not empty. With no empty cell, nothing is copied."""
        empty = np.isnan(self.values)
        return self.values[~empty] if empty.any() else self.values

    def has_phrases(self) -> bool:
        """Whether any of its labels has more than one word."""
        return any(" " in label for label in self.labels)

    def has_few_whole_numbers(self) -> bool:
        """Whether it holds up to ten different whole numbers, and nothing else."""
        head = self.values[:1000]  # enough to rule most columns out without sorting them
        if self.labels or self.dates or has_fractions(head):
            return False
        if len(np.unique(head[~np.isnan(head)])) > MOST_NUMERIC_CLASSES:
            return False
        return len(self.levels) <= MOST_NUMERIC_CLASSES and not has_fractions(self.levels)

    def holds_classes(self) -> bool:
        """Whether it is text, or whole numbers with at most min(10, m/2) values."""
        if self.has_few_whole_numbers():
            return 2 * len(self.levels) <= len(self.filled())
        return bool(self.labels)

    def label(self, value: float) -> Label:
        """A value as the user knows it: its text, or a number, which is an int if it is whole."""
        if self.labels:
            return self.labels[int(value)]
        return int(value) if float(value).is_integer() and abs(value) < 2**53 else float(value)

    def plain_texts(self, rows: Indices) -> list[str]:
        """The values in these rows, each as the shortest text that gives it exactly."""
        if self.dates:
            return date_texts(self.values[rows])
        values = self.values[rows].tolist()
        if self.labels:
            return ["" if math.isnan(code) else self.labels[int(code)] for code in values]
        return ["" if text == "nan" else text.removesuffix(".0") for text in map(repr, values)]

    def written_texts(self, rows: Indices) -> list[str]:
        """The file's own text in these rows, such as 01234. It is empty where there is none."""
        return self._written.cells(rows) if self._written else [""] * len(rows)

    def with_rows_added(self, values: Vector) -> "Column":
        m, length = len(self.values), len(self.values) + len(values)

        def copy(old: Array, new: Array) -> None:
            new[:m] = old

        return self._edited(length, copy, slice(m, None), values)

    def with_rows_kept(self, rows: Indices) -> "Column":
        # In its default mode, `take` would fill a buffer first.
        return self._edited(len(rows), lambda old, new: old.take(rows, out=new, mode="clip"))

    def with_cells(self, rows: Indices | int, values: Vector | float) -> "Column":
        return self._edited(len(self.values), lambda old, new: np.copyto(new, old), rows, values)

    @property
    def _written(self) -> Written | None:
        """`written`, unless `values` was replaced without it and the text is out of date."""
        return self.written if self.written and self.written.values is self.values else None

    def _edited(
        self,
        length: int,
        copy: Callable[[Array, Array], object],
        rows: Indices | slice | int = slice(0),
        values: Vector | float = np.nan,
    ) -> "Column":
        """A column of this length, filled by `copy(old, new)`, and then with `values` in `rows`.

        The places of the cells' text are edited in the same way.
        """

        def edited(old: Array, cells: Vector | float) -> Array:
            # For an array of its own, numpy asks Linux for huge pages. Getting those can take
            # several times as long as the copy, and the window waits for an edit.
            new = np.frombuffer(bytearray(length * old.itemsize), old.dtype)
            copy(old, new)
            new[rows] = cells
            return new

        changed = edited(self.values, values)
        if written := self._written:
            written = replace(written, values=changed, places=edited(written.row_places(), EDITED))
        return replace(self, values=changed, written=written)


@dataclass(frozen=True, eq=False)
class Split:
    """The rows held out at random, with the share, seed and y that they were drawn for."""

    share: float
    seed: int
    target: str
    held: Mask

    def applies(self, share: float, seed: int, target: str) -> bool:
        return (share, seed, target) == (self.share, self.seed, self.target)


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of one length, with distinct names. Equality is identity, so it is a cheap key."""

    name: str
    columns: tuple[Column, ...]
    test: Mask | None = None  # the rows that the user made test points
    target: int | None = -1  # the column that is y unless another is named
    drawn: bool = False  # drawn on the canvas: two coordinates in the same units, and a class
    recipe: str = ""  # the generator that made it
    notes: tuple[str, ...] = ()  # what was left out of its file, such as a title or a total
    split: Split | None = None  # stored at the first edit, so that held-out rows stay held out

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    @property
    def marked(self) -> Mask:
        """`test` as a mask, which is all false if no row is marked."""
        return np.zeros(len(self), bool) if self.test is None else self.test

    def find(self, key: str) -> int:
        """The index of the column with this name, or with this number counted from 1."""
        if key in self._places:
            return self._places[key]
        if key.isdecimal() and 1 <= int(key) <= len(self.columns):
            return int(key) - 1
        shown = ", ".join(self.names[:12]) + (", …" if len(self.columns) > 12 else "")
        raise DataError(f"There is no column {key!r}. The columns are: {shown}.")

    def with_column(self, index: int, column: Column) -> "Table":
        return replace(self, columns=(*self.columns[:index], column, *self.columns[index + 1 :]))


def has_fractions(values: Vector) -> bool:
    """Whether any value is not a whole number. An empty cell does not count."""
    return bool((np.floor(values) < values).any())


def drawing(name: str, x1: Vector, x2: Vector, classes: Vector, recipe: str = "") -> Table:
    """A table of drawn points: (x, y) to a regression, (x₁, x₂) and a class to a classifier."""
    labels = tuple(DRAWN_CLASSES[: max(2, int(classes.max(initial=0)) + 1)])
    columns = Column("x1", x1), Column("x2", x2), Column("class", classes.astype(float), labels)
    return Table(name, columns, drawn=True, recipe=recipe)


def blank() -> Table:
    return drawing("Drawing", np.empty(0), np.empty(0), np.empty(0))
