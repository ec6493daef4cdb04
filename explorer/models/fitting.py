"""Fits a model to a table with given settings. The window, the CLI and the API all use it."""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cache, lru_cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from explorer.data.dataset import Dataset, Selection, Task, select
from explorer.data.table import Table
from explorer.errors import DataError
from explorer.models.catalogue import MODEL, MODELS, model_for
from explorer.models.common import HOLDOUT, SCALING, SEED, SKIP, X_COLUMNS, Y_COLUMN
from explorer.models.evaluation.decision import (
    positive_class,
    without_decision,
)
from explorer.models.fit import Fit, Progress
from explorer.models.model import Model, Problem
from explorer.models.selection.search import choose, undecided
from explorer.models.settings import Settings

T = TypeVar("T")

# The solver, the plots and the panel all ask for the same selection.
_select = lru_cache(maxsize=2)(select)


def make_problem(table: Table, settings: Settings, aside: bool = False) -> Problem:
    """The problem of fitting this table with these settings, which must name a model.

    Pass `aside` for a secondary fit, such as a pin's. It bypasses the cache of datasets, so that
    the scene's own dataset stays there.
    """
    model = model_for(table, settings)
    selection = selection_of(model, settings, columns_named(table, settings)[1])
    data = (select if aside else _select)(table, model.task, selection)
    return problem_from_data(data, settings, table.drawn)


def selection_of(model: Model, settings: Settings, y: str = "") -> Selection:
    return Selection(
        x=settings[X_COLUMNS],
        y=y,
        skip=settings[SKIP],
        holdout=settings[HOLDOUT],
        seed=settings[SEED],
        every_value=model.geometric,
    )


def columns_named(table: Table, settings: Settings) -> tuple[tuple[str, ...], str]:
    """The names of x and y. An empty one means the default columns."""
    x, y = settings[X_COLUMNS], settings[Y_COLUMN]
    if table.drawn and MODELS[settings[MODEL]].keeps_classes and not y and table.names[-1] not in x:
        y = table.names[-1]
    return x, y


def problem_from_data(data: Dataset, settings: Settings, drawn: bool = False) -> Problem:
    same_units = drawn or data.encoding.normalised
    if MODELS[settings[MODEL]].geometric and SCALING not in settings and same_units:
        settings = settings.updated({SCALING.name: "none"})
    return Problem(data, settings)


def solve(problem: Problem) -> Iterator[Fit | Progress]:
    """Yields progress reports and partial fits while it works, and the finished fit last."""
    positive_class(problem.data, problem.settings)  # so that a misspelt class is refused at once
    for update in _solve(replace(problem, settings=without_decision(problem.settings))):
        yield update.with_decision(problem.settings) if isinstance(update, Fit) else update


def _solve(problem: Problem) -> Iterator[Fit | Progress]:
    model = MODELS[problem.settings[MODEL]].for_data(problem.data)
    _check_enough(problem.data, model.task)
    settings = problem.settings
    by_data = {
        each.name: each.by_data(problem.data, settings)
        for each in model.settings
        if each.by_data and each.when(settings) and each not in settings
    }
    problem = replace(problem, settings=settings.updated(by_data))
    if not undecided(problem.settings):
        yield from model.solve(problem)
        return
    chosen = yield from choose(problem.data, problem.settings)
    for update in model.solve(replace(problem, settings=problem.settings.updated(chosen.values))):
        yield replace(update, cv_error=chosen.error) if isinstance(update, Fit) else update


def fit_table(table: Table, settings: Settings, watched: bool = False) -> Fit:
    return finish(replace(make_problem(table, settings), watched=watched))


def finish(problem: Problem) -> Fit:
    """Solves the problem to the end.

    Kernel models and searches make many small matrix products, which BLAS's threads slow down by up
    to ten times, so they run on one thread.
    """
    small = MODELS[problem.settings[MODEL]].geometric or undecided(problem.settings)
    with one_blas_thread() if small else nullcontext():
        fit = last(solve(problem))
    assert isinstance(fit, Fit)
    return fit


def one_blas_thread() -> AbstractContextManager[object]:
    return _blas("scipy.linalg" in sys.modules).limit(limits=1)


@cache
def _blas(_scipy_loaded: bool) -> ThreadpoolController:
    """The loaded BLAS libraries, cached because finding them takes longer than a small fit.

    The argument only keys the cache: importing scipy loads a second BLAS.
    """
    return ThreadpoolController().select(user_api="blas")


def last(items: Iterator[T]) -> T:
    return deque(items, maxlen=1)[0]


def _check_enough(data: Dataset, task: Task) -> None:
    if task is not Task.NO_DATA and not len(data):
        if data.skipped:
            raise DataError("Every row has an empty cell in a chosen column. Choose fewer columns.")
        raise DataError("There are no points to fit. Add some.")
    if task is not Task.NO_DATA and not data.features:
        name = data.encoding.columns[0]
        raise DataError(f"{name!r} is the same in every training row. Name another column as x.")
    if task is Task.CLASSES and len(data.classes) < 2:
        how = "with a right-click" if data.target == "class" else "or name another column as y"
        raise DataError(
            f"Every point is of class {data.classes[0]}. For a boundary, add a point of another "
            f"class, {how}."
        )
