"""Selects from a table what a model is fitted to: a matrix X, perhaps y, and the test rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

import numpy as np

from explorer.arrays import Indices, Mask, Matrix, Vector
from explorer.data.encoding import Encoding
from explorer.data.holdout import hold_out
from explorer.data.roles import left_out_notes, usual_features
from explorer.data.table import MOST_CLASSES, Column, Label, Table
from explorer.errors import DataError
from explorer.notation import counted


class Task(Enum):
    """The kind of y that a model needs."""

    NUMBERS = "numbers"
    CLASSES = "classes"
    UNLABELLED = "unlabelled"  # a y, if named, only colours the points
    NO_DATA = "no data"


@dataclass(frozen=True, eq=False)
class Dataset:
    """The training rows. Test rows are kept separately, in `test`, so that no fit uses them."""

    X: Matrix  # (m, n), finite, in the data's own units
    y: Vector | None  # numbers, or indices into `classes` (−1: a class that only test rows have)
    features: tuple[str, ...]
    rows: Indices  # each row's index in the table
    target: str = ""
    classes: tuple[Label, ...] = ()  # sorted; those that have a training row
    colours: tuple[int, ...] = ()  # each class's index in the palette
    skipped: int = 0
    test: "Dataset | None" = None
    encoding: Encoding = field(default_factory=Encoding)  # how the columns became `features`
    notes: tuple[str, ...] = ()  # a sentence for each thing that was left out or interpreted

    def __post_init__(self) -> None:
        """Features that the encoding did not make, such as those of φ(x), are plain numbers."""
        made = self.encoding.features
        if made is not self.features and made != self.features:
            object.__setattr__(self, "encoding", Encoding(self.features))

    def __len__(self) -> int:
        return len(self.X)

    def take(self, chosen: Indices | Mask) -> "Dataset":
        y = None if self.y is None else self.y[chosen]
        return replace(self, X=self.X[chosen], y=y, rows=self.rows[chosen], test=None)

    def fold(self, training: Indices, scored: Indices) -> tuple["Dataset", "Dataset"]:
        """Two sets of rows, with their categories encoded as if learnt from the first alone."""
        first, second = self.take(training), self.take(scored)
        for encoder, span in self.encoding.categories:
            encoder.relearn(first.X[:, span], second.X[:, span])
        return first, second


NO_DATA = Dataset(np.empty((0, 0)), None, (), np.empty(0, int))


class Selection(NamedTuple):
    """Which columns and rows of a table to fit. A column is given by its name or its number."""

    x: Sequence[str] = ()  # none: the default features
    y: str = ""  # none: the default target
    skip: Sequence[str] = ()  # columns to leave out of the default features
    holdout: float = 0.0  # the share of the rows to hold out at random, with this seed
    seed: int = 0
    every_value: bool = False  # a category of k values is k indicators instead of k − 1


DEFAULTS = Selection()


def choose_columns(
    table: Table, task: Task, x: Sequence[str] = (), y: str = "", skip: Sequence[str] = ()
) -> tuple[list[int], int | None]:
    """The indices of the feature columns and of the target: those named, or the defaults."""
    features = [table.find(key) for key in x]
    target = table.find(y) if y else None
    if target is None and task is not Task.UNLABELLED:
        if table.target is None:
            raise DataError(f"{table.name} has no y. Name a column as y, or use k-means.")
        target = 1 if table.drawn and task is Task.NUMBERS else table.target % len(table.columns)
    if target in features:
        raise DataError(f"{table.names[target]!r} is both x and y. Name another column as y.")
    if len(set(features)) < len(features):
        raise DataError("A column is named twice in x.")
    return features or usual_features(table, target, [table.find(key) for key in skip]), target


def select(table: Table, task: Task, selection: Selection = DEFAULTS) -> Dataset:
    """The dataset of the chosen columns, without the rows in which any of them is empty."""
    if task is Task.NO_DATA:
        return NO_DATA
    x, y, skip, holdout, seed, every_value = selection
    indices, target_index = choose_columns(table, task, x, y, skip)
    left_out = () if x else left_out_notes(table, {*indices, target_index})
    columns = [table.columns[index] for index in indices]
    target = None if target_index is None else table.columns[target_index]
    complete = np.ones(len(table), bool)
    used = [*columns, target] if target else columns
    for column in used:
        if column.error:
            raise DataError(column.error)
        complete &= ~np.isnan(column.values)
    rows = np.flatnonzero(complete)
    held = table.marked[complete]
    if table.split and table.split.applies(holdout, seed, target.name if target else ""):
        held |= table.split.held[rows]
    elif holdout:
        held[~held] = hold_out(strata(target, task, rows[~held]), holdout, seed)
    encoding = Encoding.learn(columns, rows[~held] if held.any() else rows, every_value)
    data = Dataset(
        encoding.encode(columns, rows),
        None,
        encoding.features,
        rows,
        skipped=len(table) - len(rows),
        encoding=encoding,
        notes=(
            *table.notes,
            *left_out,
            *(note for column in used for note in column.notes),
            *_unseen_notes(encoding, columns, rows[held]),
        ),
    )
    return split(data, target, task, held)


def gap_notes(skipped: int) -> list[str]:
    """The window's note on rows with gaps. A summary gives their count as `skipped_rows`."""
    rows = counted(skipped, "row")
    return [f"{rows} left out: a chosen column has no value there."] if skipped else []


def _unseen_notes(encoding: Encoding, columns: list[Column], test: Indices) -> Iterator[str]:
    for _, column, new in encoding.unseen(columns, test):
        example = column.label(column.values[test[new.argmax()]])
        yield (
            f"In {counted(int(new.sum()), 'test row')}, {column.name!r} has a value that no "
            f"training row has, such as {example!r:.60}. It counts as the average of the others."
        )


def strata(target: Column | None, task: Task, rows: Indices) -> Vector:
    """The class of each of these rows, for a stratified split. Without classes, all are 0."""
    if target and (task is Task.CLASSES or target.holds_classes()):
        return target.values[rows]
    return np.zeros(len(rows))


def split(data: Dataset, target: Column | None, task: Task, held: Mask) -> Dataset:
    """`data` with its y, and with the `held` rows moved to `test`."""
    if target is not None:
        data = replace(data, y=target.values[data.rows], target=target.name)
        if task is Task.CLASSES or (task is Task.UNLABELLED and target.holds_classes()):
            data = _with_classes(data, target, held)
        elif len(target.labels) > 2:
            raise DataError(f"{target.name!r} is text, and a regression needs numbers as y.")
        elif target.labels:
            codes = [f"{label!r:.60} as {code}" for code, label in enumerate(target.labels)]
            note = f"{target.name!r:.60} is text, so the regression reads {' and '.join(codes)}."
            data = replace(data, notes=(*data.notes, note))
    return replace(data.take(~held), test=data.take(held)) if held.any() else data


def _with_classes(data: Dataset, target: Column, held: Mask) -> Dataset:
    levels = target.levels
    colour = np.searchsorted(levels, target.values[data.rows])
    present = np.flatnonzero(np.bincount(colour[~held], minlength=len(levels)))
    if len(present) > MOST_CLASSES:
        raise DataError(
            f"{target.name!r} has {len(present):,} different values, and the limit is "
            f"{MOST_CLASSES} classes. Name another column as y, or use linear regression."
        )
    classes = sorted((target.label(levels[index]), int(index)) for index in present)
    colours = [index for _, index in classes]
    codes = np.full(len(levels), -1)
    codes[colours] = np.arange(len(colours))
    labels = tuple(label for label, _ in classes)
    return replace(data, y=codes[colour], classes=labels, colours=tuple(colours))
