"""A table as the user has it: named columns of numbers or text, before any are chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Mask, Vector
from explorer.errors import DataError

MOST_VALUES = 50_000_000
MOST_CLASSES = 30
DRAWN_CLASSES = "ABCDEFGHIJ"

Label = str | int | float


@dataclass(frozen=True, eq=False)
class Column:
    """NaN is an empty cell. In a column of text, each value is an index into `labels`."""

    name: str
    values: Vector
    labels: tuple[str, ...] = ()
    spare: tuple[float, ...] = ()  # numeric classes that stay on offer with no point in them
    counter: bool = False  # row numbers or earlier predictions: never a feature unless named
    fault: str = ""  # why it cannot be used, such as a typo among numbers; raised if it is chosen
    notes: tuple[str, ...] = ()  # how its cells were interpreted; reported if it is chosen

    @classmethod
    def of_text(cls, name: str, cells: Sequence[str | None]) -> "Column":
        labels = sorted({cell for cell in cells if cell is not None})
        codes = {None: np.nan} | {label: float(code) for code, label in enumerate(labels)}
        return cls(name, np.array([codes[cell] for cell in cells], float), tuple(labels))

    @cached_property
    def levels(self) -> Vector:
        """The distinct values, read as classes. A class's place here fixes its colour."""
        if self.labels:
            return np.arange(len(self.labels), dtype=float)
        return np.union1d(self.values[~np.isnan(self.values)], self.spare)

    def holds_classes(self) -> bool:
        """Whether it is text, or whole numbers with at most min(10, m/2) values."""
        if self.labels:
            return True
        values = self.values[~np.isnan(self.values)]
        return bool((values == np.round(values)).all()) and (
            len(self.levels) <= min(10, len(values) / 2)
        )

    def label(self, value: float) -> Label:
        """A cell as the user wrote it."""
        if self.labels:
            return self.labels[int(value)]
        return int(value) if float(value).is_integer() and abs(value) < 2**53 else float(value)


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
    """Columns of one length, with distinct names. Compared by identity, so it keys a cache."""

    name: str
    columns: tuple[Column, ...]
    test: Mask | None = None  # the rows that the user made test points
    target: int | None = -1  # the column that is y unless another is named
    drawn: bool = False  # a drawing: two coordinates in like units, and a class
    recipe: str = ""  # the generator that made it
    notes: tuple[str, ...] = ()  # what was left out of its file, such as a title or a total
    split: Split | None = None  # stored at the first edit, so that edits move no point across it

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def marked(self) -> Mask:
        """`test`, also where no row is marked."""
        return np.zeros(len(self), bool) if self.test is None else self.test

    def find(self, key: str) -> int:
        """The index of the column with this name, or with this number counted from 1."""
        if key in self.names:
            return self.names.index(key)
        if key.isdecimal() and 1 <= int(key) <= len(self.columns):
            return int(key) - 1
        shown = ", ".join(self.names[:12]) + (", …" if len(self.columns) > 12 else "")
        raise DataError(f"There is no column {key!r}. The columns are: {shown}.")


def drawing(name: str, x1: Vector, x2: Vector, classes: Vector, recipe: str = "") -> Table:
    """A regression reads its points as (x, y), and a classifier as (x₁, x₂) with a class."""
    labels = tuple(DRAWN_CLASSES[: max(2, int(classes.max(initial=0)) + 1)])
    columns = Column("x1", x1), Column("x2", x2), Column("class", classes.astype(float), labels)
    return Table(name, columns, drawn=True, recipe=recipe)


def blank() -> Table:
    return drawing("Drawing", np.empty(0), np.empty(0), np.empty(0))
