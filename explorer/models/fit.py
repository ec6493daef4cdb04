"""What every model returns: a fit, which can predict at any recorded step of its run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Mapping
from copy import copy
from dataclasses import KW_ONLY, dataclass, field
from time import perf_counter
from typing import ClassVar, Self, TypeVar, cast

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.models.classes import winning_class
from explorer.models.evaluation.decision import (
    DECISION_SETTINGS,
    Decision,
    class_probabilities,
    log_odds,
)
from explorer.models.evaluation.metrics import Assessment, Scored
from explorer.models.settings import Hint, Settings
from explorer.notation import number, percent
from explorer.numerics.grid import Grid
from explorer.numerics.run import Outcome, Run, Status, Trace

S = TypeVar("S")
N = TypeVar("N")
R = TypeVar("R")
F = TypeVar("F", bound="Fit")
Reading = tuple[str, str]  # a label and a value, as the panel shows them

# Seconds between snapshots of a long run. It can be cancelled at each.
SNAPSHOT_INTERVAL = 0.04


@dataclass(frozen=True, eq=False)
class Fit(ABC):
    """Wherever a method takes `at`, it is an index into `steps`, and −1 is the last."""

    data: Dataset
    settings: Settings  # with every `auto` resolved
    outcome: Outcome
    steps: tuple[int, ...]  # the number of each recorded step, from 0
    _: KW_ONLY
    continued: bool = False  # whether it was warm-started from the previous fit
    cv_error: float | None = None  # the cross-validated error, if any setting was `auto`
    _as_solved: "Fit | None" = field(default=None, init=False, repr=False)
    # A classifier's scores at its last step (True) and at one other (False), with the step's index.
    _scored: dict[bool, tuple[int, list[Scored]]] = field(
        default_factory=dict, init=False, repr=False
    )

    supervised: ClassVar[bool] = True
    iterative: ClassVar[bool] = False  # whether its steps have `curves` to plot
    # The canvas shades a classifier's regions by tanh(sharpness · score).
    sharpness: ClassVar[float] = 0.5
    # Whether its scores are piecewise constant in x, as a tree's are.
    stepped: ClassVar[bool] = False
    row_titles: ClassVar[tuple[str, ...]] = ()  # of the columns of `row_values`

    @abstractmethod
    def scores(self, X: Matrix, at: int = -1) -> Matrix:
        """Shape (m, k), for X in the data's units.

        A regression has one column, h. Two classes have one, positive for the second class.
        Otherwise there is one for each class, cluster or component.
        """

    def results(self) -> dict[str, object]:
        """The model's own keys of the result, such as `theta`. Arrays may stay arrays."""
        return {}

    def readings(self, at: int = -1) -> list[Reading]:
        """The model's own numbers for the panel, which adds the training and test scores."""
        return []

    def row_values(self, at: int = -1) -> Matrix:
        """The model's own numbers for each training row, shown in the table and on hovering."""
        return np.empty((len(self.data), 0))

    def curves(self) -> Mapping[str, Vector]:
        """What is optimised, by title, at each recorded step. The first title labels the axis."""
        return {}

    def notes(self) -> tuple[str, ...]:
        """A sentence for each thing in the data that was left out or interpreted."""
        return self.data.notes

    def hints(self) -> Mapping[str, Hint]:
        """What to show beside the settings' controls, by setting name."""
        return {}

    def field(self, grid: Grid, at: int = -1) -> Array:
        """The scores at every node, with shape (k, rows, columns). float32 is precise enough."""
        return self.scores(grid.points(), at).T.reshape(-1, *grid.shape)

    def finest_field(self) -> float:
        """About how many nodes `field` can compute in one frame. An idle window asks for more.

        Infinity means that the nodes cost next to nothing, so the first picture is the finest.
        """
        return 40_000

    def training_scores(self, at: int = -1) -> Matrix:
        """`scores` of the training rows, which a solver may already have."""
        return self.scores(self.data.X, at)

    @property
    def _clusters(self) -> bool:
        """A fit to features with no y is a clustering, unless it overrides `decide`."""
        return not self.supervised and bool(self.data.features)

    @property
    def classifies(self) -> bool:
        return self.supervised and bool(self.data.classes)

    @property
    def probabilistic(self) -> bool:
        """Whether it is a classifier whose scores are log-odds."""
        return False

    def probabilities(self, X: Matrix, at: int = -1) -> Matrix:
        """Shape (m, classes), for a `probabilistic` fit."""
        return class_probabilities(self.scores(X, at))

    @property
    def decision(self) -> Decision:
        """The positive class and the threshold. A SettingError says if they do not suit the fit."""
        return Decision.of(self.data, self.settings, self.probabilistic)

    def with_decision(self, settings: Settings) -> Self:
        """The fit under these settings' threshold and positive class. Nothing is computed again."""
        changes = {each.name: settings.given.get(each.name) for each in DECISION_SETTINGS}
        if (updated := self.settings.updated(changes)) == self.settings:
            return self
        Decision.of(self.data, updated, self.probabilistic)  # refuses what does not suit the fit
        twin = copy(self)  # unlike `replace`, this keeps whatever the fit has cached
        vars(twin).update(settings=updated, _as_solved=self.as_solved)
        return twin

    @property
    def as_solved(self) -> "Fit":
        """The fit before any `with_decision`, to key what does not depend on the threshold."""
        return self._as_solved or self

    def decide(self, scores: Matrix) -> Vector:
        """From scores to h, or to the index of the winning class or cluster."""
        if self._clusters:
            return scores.argmax(axis=1)
        if len(self.data.classes) == 2:
            return self.decision.classes_of(scores[:, 0])
        return winning_class(scores) if self.data.classes else scores[:, 0]

    def predict(self, X: Matrix, at: int = -1) -> Array:
        return self.decide(self.scores(X, at))

    def describe(self, x: Vector, at: int = -1) -> str:
        """The prediction at one point, in words."""
        prediction = self.predict(x[None], at)[0]
        if self._clusters:
            return f"cluster {prediction + 1}"
        if self.probabilistic:
            about = self.decision.positive if len(self.data.classes) == 2 else prediction
            highest = 1.0 if self.stepped else 0.999  # only a vote can be certain
            chance = percent(min(self.probabilities(x[None], at)[0, about], highest))
            return f"{self.data.classes[prediction]}   P({self.data.classes[about]}) = {chance}"
        if self.data.classes:
            return str(self.data.classes[prediction])
        return f"h = {number(prediction)}"

    def assessments(self, at: int = -1) -> list[Assessment]:
        """How well a classifier does on the training rows, and then on any test rows."""
        index = at % len(self.steps)
        last = index == len(self.steps) - 1
        kept, parts = self._scored.get(last, (None, []))
        if kept != index:
            assert self.data.y is not None
            parts = [Scored(self.data.y, self.training_scores(at))]
            if (test := self.data.test) is not None and test.y is not None:
                parts.append(Scored(test.y, self.scores(test.X, at)))
            self._scored[last] = index, parts
        positive = self.decision.positive
        return [Assessment(part, self.decide(part.scores), positive) for part in parts]

    def quality(self, at: int = -1) -> dict[str, float]:
        """`accuracy` or `r2` on the training rows, and `test_…` on those held out."""
        if not self.supervised:
            return {}
        if self.data.classes:
            parts = zip(("accuracy", "test_accuracy"), self.assessments(at), strict=False)
            return {name: part.accuracy for name, part in parts}
        assert self.data.y is not None
        found = {"r2": _r2(self.data.y, self.decide(self.training_scores(at)))}
        if (test := self.data.test) is not None and test.y is not None:
            found["test_r2"] = _r2(test.y, self.predict(test.X, at))
        return found

    def quality_readings(self, at: int = -1) -> list[Reading]:
        titles = {"accuracy": "Accuracy", "test_accuracy": "Test accuracy"}
        titles |= {"r2": "R²", "test_r2": "Test R²"}
        chosen = [] if self.cv_error is None else [("Cross-validated error", number(self.cv_error))]
        return chosen + [
            (titles[key], percent(value) if self.data.classes else number(round(value, 4)))
            for key, value in self.quality(at).items()
        ]


@dataclass(frozen=True, eq=False)
class DirectFit(Fit):
    """The fit of a supervised model that has no steps to show: `DirectFit(data, settings, score)`.

    `score` maps rows of X, in the data's units, to h for a regression. For a classifier it gives
    one column for each class, even for two classes, and the largest wins.
    """

    score: Callable[[Matrix], Array]
    outcome: Outcome = field(default=Outcome(Status.CONVERGED), kw_only=True)
    steps: tuple[int, ...] = field(default=(0,), kw_only=True)

    def scores(self, X: Matrix, at: int = -1) -> Matrix:
        """A class's score is its lead over the best other class, so it is 0 on the boundary."""
        found = self.score(X)
        if not self.data.classes:
            return found.reshape(len(X), 1)
        if found.shape[1] == 2:
            return found[:, 1:] - found[:, :1]
        second, best = np.sort(found)[:, -2:].T[:, :, None]
        return found - np.where(found == best, second, best)


@dataclass(frozen=True, eq=False)
class ProbabilityFit(DirectFit):
    """The `DirectFit` of a classifier whose `score` gives each class's probability."""

    @property
    def probabilistic(self) -> bool:
        return True

    def scores(self, X: Matrix, at: int = -1) -> Matrix:
        found = self.score(X)
        return log_odds(found[:, 1:] if found.shape[1] == 2 else found)

    def probabilities(self, X: Matrix, at: int = -1) -> Matrix:
        return self.score(X)


def _r2(y: Vector, h: Vector) -> float:
    """NaN where y is constant, since there is then no variance to explain."""
    with np.errstate(all="ignore"):
        errors, deviations = y - h, y - y.mean()
        return float(1 - errors @ errors / (deviations @ deviations)) if np.ptp(y) else np.nan


@dataclass(frozen=True)
class Progress:
    """A report from work that has no fit to show yet. The work can be cancelled at each report."""

    message: str
    share: float | None = None


def pausing(
    work: Generator[S, None, R],
    news: Callable[[S], N],
    note: Callable[[S], None] = lambda _: None,
) -> Generator[N, None, R]:
    """Run `work` and pass each item to `note`. Yield `news(item)` once every snapshot interval.

    Solvers detect their own overflows, so numpy's warnings are switched off.
    """
    while True:
        due = perf_counter() + SNAPSHOT_INTERVAL
        with np.errstate(all="ignore"):
            try:
                note(item := next(work))
                while perf_counter() <= due:
                    note(item := next(work))
            except StopIteration as end:
                return cast(R, end.value)
        yield news(item)


def record(run: Run[S], density: int, make: Callable[[Trace[S], Outcome], F]) -> Iterator[F]:
    """Record a run. Yield a fit at each snapshot while it lasts, and then the finished fit.

    `make` must copy what it keeps of the trace, which goes on growing.
    """
    trace: Trace[S] = Trace(density)
    outcome = yield from pausing(run, lambda _: make(trace, Outcome(Status.RUNNING)), trace.add)
    yield make(trace, outcome)
