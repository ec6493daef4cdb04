"""Fits a model to a table with given settings. The window, the CLI and the API all use it."""

import math
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from explorer.data.dataset import Dataset, Selection, Task, select
from explorer.data.table import Table
from explorer.errors import DataError
from explorer.models.catalogue import MODEL, MODELS, model_for, model_of
from explorer.models.common import HOLDOUT, NOISE, POINTS, SCALING, SEED, SKIP, X_COLUMNS, Y_COLUMN
from explorer.models.evaluation.decision import (
    POSITIVE,
    THRESHOLD,
    positive_class,
    unused_decision_notes,
    without_decision,
)
from explorer.models.evaluation.metrics import Assessment
from explorer.models.fit import Fit, Progress
from explorer.models.model import Model, Problem
from explorer.models.selection.search import choose, undecided
from explorer.models.settings import Settings
from explorer.models.unlisted import readable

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


def summarise(fit: Fit) -> dict[str, Any]:
    """The result, as strict JSON values."""
    return deferred_summary(fit)()


def deferred_summary(fit: Fit) -> Callable[[], dict[str, Any]]:
    """A function that gives the result. What depends on X is read now, and the rest only then."""
    assessments = fit.assessments() if fit.classifies else []
    return partial(_with_metrics, fit, {**fit.results(), **fit.quality()}, assessments)


def _with_metrics(fit: Fit, found: dict[str, Any], assessments: list[Assessment]) -> dict[str, Any]:
    summary = _summary(fit, found)
    for prefix, part in zip(("", "test_"), assessments, strict=False):
        summary = summary | {prefix + key: _plain(each) for key, each in part.results().items()}
    return summary


def notes_on(fit: Fit) -> tuple[str, ...]:
    """A sentence for each thing that was left out or interpreted."""
    return *fit.notes(), *unused_decision_notes(fit.data, fit.settings)


def _summary(fit: Fit, found: dict[str, Any]) -> dict[str, Any]:
    model, data, settings = model_of(fit), fit.data, fit.settings
    in_force: dict[str, object] = {MODEL.name: readable(model.name)}
    in_force |= {
        readable(each.name): settings[each] for each in model.settings if each.when(settings)
    }
    in_force |= {name: "inf" for name, value in in_force.items() if value == math.inf}
    if fit.classifies:
        in_force |= _decision_in_force(fit)
    target = settings[Y_COLUMN] and data.target if model.keeps_classes else data.target
    # A column of word counts is always the only x, and is reported as a name instead of a list.
    x = data.encoding.columns[0] if data.encoding.sparse else data.encoding.columns
    columns = {} if model.task is Task.NO_DATA else {"x": x, "y": target or None}
    held = {HOLDOUT.name: settings[HOLDOUT]} if columns else {}
    generated = settings.only((POINTS, NOISE)).given
    return _plain(
        {
            "rows": len(data),
            "skipped_rows": data.skipped,
            **({"test_rows": len(data.test)} if data.test else {}),
            "settings": {**in_force, **columns, **held, **generated, SEED.name: settings[SEED]},
            "status": fit.outcome.status.value,
            "steps": fit.steps[-1],
            "message": fit.outcome.message,
            "notes": notes_on(fit),
            **({"features": data.features} if columns else {}),
            **({"classes": data.classes} if model.task is Task.CLASSES else {}),
            **found,
            **({} if fit.cv_error is None else {"cv_error": fit.cv_error}),
        }
    )


def _decision_in_force(fit: Fit) -> dict[str, Any]:
    if len(fit.data.classes) > 2:
        return {THRESHOLD.name: None, POSITIVE.name: None}
    decision = fit.decision
    return {THRESHOLD.name: decision.threshold, POSITIVE.name: fit.data.classes[decision.positive]}


def _plain(value: Any) -> Any:
    if type(value) in (str, int) or value is None:
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "if" and np.isfinite(value).all():
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [item if type(item) is str else _plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
