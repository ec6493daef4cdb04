"""Fits the panels of a comparison.

A background study fits every panel to its end. Studies pause during a drag, so a panel that the
study found quick is also fitted as it is drawn, from a warm start. A slow panel keeps its last fit
until the study catches up.
"""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from time import thread_time
from typing import NamedTuple, TypeAlias
from weakref import WeakSet, WeakValueDictionary

from explorer.data.table import Table
from explorer.errors import ExplorerError
from explorer.models.evaluation.decision import DECISION_SETTINGS
from explorer.models.fit import Fit, Progress
from explorer.models.fitting import make_problem, solve
from explorer.models.selection.search import undecided
from explorer.models.settings import Settings
from explorer.notation import counted, number, percent
from explorer.numerics.run import Status
from explorer.plots.compare.variants import Variant
from explorer.scene.comparison import MOST_PANELS

# The seconds of fitting that one drawing may include, for all its panels together.
FITTING_PER_DRAWING = 0.08


class Request(NamedTuple):
    key: object  # the variant's
    table: Table
    settings: Settings
    # The panels differ in how the optimum is reached, so each run is made whole and counted.
    counts_steps: bool

    @classmethod
    def of(cls, variant: Variant) -> "Request":
        solved_by = [each for each in variant.named if each not in DECISION_SETTINGS]
        counts_steps = not all(each.affects_optimum for each in solved_by)
        return cls(variant.key, variant.scene.table, variant.scene.solver_settings, counts_steps)


@dataclass(frozen=True, eq=False)
class Answer:
    request: Request
    result: Fit | ExplorerError
    score: str
    seconds: float  # of processor time, not counting any cross-validation

    @property
    def fit(self) -> Fit | None:
        return self.result if isinstance(self.result, Fit) else None

    def with_decision(self, settings: Settings) -> "Answer":
        """The answer under these settings' threshold and positive class, which need no new fit."""
        try:
            fit = self.fit and self.fit.with_decision(settings)
        except ExplorerError as error:
            return replace(self, result=error)
        if fit is None or fit is self.fit:
            return self
        return replace(self, result=fit, score=_caption(fit, self.request))


class Answers(NamedTuple):
    """The study's result. While it is partial, some answers are missing or out of date."""

    table: Table
    by_key: Mapping[object, Answer]


Question: TypeAlias = tuple[Request, ...]

# Each panel's last answer, for as long as a result of the study holds it.
_latest: WeakValueDictionary[object, Answer] = WeakValueDictionary()
# Quick answers whose refit proved slow, as when a slider has added many points. It is not retried.
_outgrown: WeakSet[Answer] = WeakSet()


def study(question: Question) -> Iterator[Answers]:
    found = {each.key: answer for each in question if (answer := _latest.get(each.key))}
    partial = Answers(question[0].table, dict(found))
    for request in question:
        known = found.get(request.key)
        if known and known.request == request:
            continue
        for answer in _fitting(request, known.fit if known else None):
            if answer:
                found[request.key] = _latest[request.key] = answer
                partial = partial._replace(by_key=dict(found))
            yield partial
    yield partial


def newest(question: Sequence[Request], studied: Answers | None) -> list[Answer | None]:
    """The best answer to each request that can be had at once. It may be to an earlier one."""
    found = [studied.by_key.get(each.key) if studied else None for each in question]
    stale = [
        (answer.seconds, index, answer)
        for index, answer in enumerate(found)
        if answer and answer.request != question[index] and answer not in _outgrown
    ]
    deadline = thread_time() + FITTING_PER_DRAWING
    for seconds, index, answer in sorted(stale):
        if thread_time() + seconds < deadline:
            found[index] = _refitted(answer, question[index])
    return found


@lru_cache(maxsize=MOST_PANELS)
def _refitted(known: Answer, request: Request) -> Answer:
    """A quick fit that keeps what `auto` chose last. If it proves slow, `known` is returned."""
    searched = undecided(request.settings)
    chosen = known.fit.settings if known.fit else Settings()
    if not set(searched) <= set(undecided(known.request.settings)) or (searched and not known.fit):
        return known
    settings = request.settings.updated({each.name: chosen[each] for each in searched})
    deadline = thread_time() + FITTING_PER_DRAWING
    for answer in _fitting(request._replace(settings=settings), known.fit):
        if thread_time() > deadline:
            _outgrown.add(known)
            break
        if answer:
            return replace(answer, request=request)
    return known


def _fitting(request: Request, previous: Fit | None) -> Generator[Answer | None, None, None]:
    """Yields None wherever the work may be paused or dropped, and the answer last."""
    began = thread_time()
    try:
        problem = make_problem(request.table, request.settings)
        if not request.counts_steps:
            problem = replace(problem, previous=previous, hurried=True)
        for update in solve(problem):
            if isinstance(update, Progress) and undecided(request.settings):
                began = thread_time()
            yield None
        assert isinstance(update, Fit)
        if update.outcome.status is Status.DIVERGED:
            raise ExplorerError(update.outcome.message)
        yield Answer(request, update, _caption(update, request), thread_time() - began)
    except ExplorerError as error:
        yield Answer(request, error, "", thread_time() - began)


def _caption(fit: Fit, request: Request) -> str:
    steps = [counted(fit.steps[-1], "step")] if request.counts_steps else []
    return ", ".join(filter(None, [_score(fit), *steps]))


def _score(fit: Fit) -> str:
    """The accuracy or R², with that of any test points. Without a y, the fit's first reading."""
    if not fit.supervised:
        return next((f"{label} = {value}" for label, value in fit.readings()), "")
    quality, classes = fit.quality(), fit.data.classes
    key, title = ("accuracy", "accuracy") if classes else ("r2", "R²")
    values = [quality[each] for each in (key, f"test_{key}") if each in quality]
    texts = [percent(value) if classes else number(round(value, 3), 3) for value in values]
    return f"{title} {', test '.join(texts)}"
