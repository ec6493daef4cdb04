"""The choice of x and y among the columns of a newly read table, before a model is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Mask
from explorer.data.dataset import Selection, Task, choose_columns, select
from explorer.data.readers.options import ReadResult, Undecided
from explorer.data.roles import why_not_y
from explorer.data.table import Column, Table
from explorer.errors import DataError
from explorer.notation import listing

# A choice is checked on this many rows, which is quick even for a large table.
TRIAL_ROWS = 200


@dataclass(frozen=True)
class ColumnChoice:
    table: Table
    x: tuple[int, ...]
    y: int | None

    @property
    def _chosen(self) -> tuple[int, ...]:
        return self.x if self.y is None else (*self.x, self.y)

    def with_y(self, y: int | None) -> "ColumnChoice":
        """The choice with another y. Default features are chosen again; the user's are kept."""
        if self.x == _usual_x(self.table, self.y):
            return ColumnChoice(self.table, _usual_x(self.table, y), y)
        return ColumnChoice(self.table, tuple(index for index in self.x if index != y), y)

    def with_column(self, index: int, column: Column) -> "ColumnChoice":
        """The choice with a column in another role. Unless it is y, it becomes a feature."""
        x = self.x if index == self.y else tuple(sorted({*self.x, index}))
        if column.words and index != self.y:
            x = (index,)  # word counts are not combined with other features
        return ColumnChoice(self.table.with_column(index, column), x, self.y)

    def gaps(self) -> Mask:
        """The rows in which a chosen column is empty."""
        empty = np.zeros(len(self.table), bool)
        for index in self._chosen:
            empty |= np.isnan(self.table.columns[index].values)
        return empty

    def notes(self) -> list[str]:
        """What was left out of the file, and how the chosen columns were interpreted."""
        columns = (self.table.columns[index] for index in self._chosen)
        return [*self.table.notes, *(note for column in columns for note in column.notes)]

    def problem(self) -> str:
        """Why these columns cannot be used, or "" if they can."""
        if not self.x:
            return "Tick at least one column as x."
        columns = [self.table.columns[index] for index in self._chosen]
        trial = Table("", tuple(replace(each, values=each.values[:TRIAL_ROWS]) for each in columns))
        y = "" if self.y is None else trial.names[-1]
        try:
            select(trial, Task.UNLABELLED, Selection(trial.names[: len(self.x)], y))
        except DataError as error:
            return str(error)
        return "Every row has an empty cell in a chosen column." if self.gaps().all() else ""

    def opened(self) -> tuple[Table, dict[str, object]]:
        """The table, and the settings `x` and `y` where they differ from the defaults."""
        table = replace(self.table, target=None) if self.y is None else self.table
        settings: dict[str, object] = {}
        if self.y is not None and self.y != _usual_y(table):
            settings["y"] = table.names[self.y]
        if self.x != _usual_x(table, self.y):
            names = table.names
            settings["x"] = tuple(names[index] for index in self.x)
        return table, settings


def usual_choice(table: Table) -> ColumnChoice:
    y = _usual_y(table)
    return ColumnChoice(table, _usual_x(table, y), y)


def named_choice(table: Table, x: Sequence[str], y: str, skip: Sequence[str]) -> ColumnChoice:
    """The choice that these settings make. It is the usual one if they name no real columns."""
    try:
        target = table.find(y) if y else _usual_y(table)
        features = choose_columns(table, Task.UNLABELLED, x, y, skip)[0]
    except DataError:
        return usual_choice(table)
    return ColumnChoice(table, tuple(index for index in features if index != target), target)


def doubt_about_y(table: Table) -> str:
    """Why the last column should not be y and which columns could be, or "" if it should."""
    if table.target != -1 or not (reason := why_not_y(table.columns[-1])):
        return ""
    others = [each.name for each in table.columns if not (each.error or why_not_y(each))]
    if not others:
        return ""
    return (
        f"The last column, {table.names[-1]!r:.60}, {reason}, so it is not taken as y. "
        f"The column to predict could be {listing(others, 'or')}."
    )


def check_decided(
    read: ReadResult, task: Task, x: Sequence[str], y: str, skip: Sequence[str]
) -> None:
    """Refuses a newly read table whose y, or whose chosen dates, are open to question."""
    table = read.table
    if not y and task is not Task.UNLABELLED and (doubt := doubt_about_y(table)):
        raise Undecided(f"{doubt} Name it with --y.")
    if questions := {str(each) for each in read.ambiguities}:
        features, target = choose_columns(table, task, x, y, skip)
        for index in features if target is None else (*features, target):
            if table.columns[index].error in questions:
                raise Undecided(table.columns[index].error)


def _usual_y(table: Table) -> int | None:
    if table.target is None or len(table.columns) == 1:
        return None
    return table.target % len(table.columns)


def _usual_x(table: Table, y: int | None) -> tuple[int, ...]:
    try:
        name = "" if y is None else table.columns[y].name
        return tuple(choose_columns(table, Task.UNLABELLED, (), name)[0])
    except DataError:
        return ()
