"""The run of a regression, linear or logistic.

The exact minimum is found first. It is the answer of the normal equation and of Newton's method.
Any other optimiser is measured against it, so that `converged` is never a guess.
"""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.errors import SettingError
from explorer.models.common import ITERATIONS, START
from explorer.models.fit import Fit, Progress, pausing, record
from explorer.models.model import Problem
from explorer.models.optimising import (
    ALPHA,
    FROM_ZERO,
    OPTIMIZER,
    TRACE_DENSITY,
    choose_optimiser,
    optimiser_of,
    starting_point,
    step_cap,
    tuning_of,
)
from explorer.models.regression.fit import RegressionFit
from explorer.models.regression.outcomes import explain, outcome_of_optimum
from explorer.models.regression.setup import (
    PENALTY,
    Formulation,
    Regression,
    choose_terms,
    too_large,
)
from explorer.models.regression.shared import usual_for
from explorer.numerics.optimise.costs import LinearCost, LogisticCost, RegressionCost
from explorer.numerics.optimise.lasso import l1_optimum
from explorer.numerics.optimise.least_squares import greatest_eigenvalue, least_norm, least_squares
from explorer.numerics.optimise.optimisers import Optimiser, Step, Tuning
from explorer.numerics.optimise.optimum import Optimum, OptimumKind, find_optimum
from explorer.numerics.optimise.outliers import balanced_rank, far_outlier
from explorer.numerics.optimise.stopping import StoppingRule, error_against, follow, local_error
from explorer.numerics.run import Outcome, Run, Trace, together

# A run that cannot converge is shown for this many steps: it oscillates, or θ grows for ever.
STEPS_TO_WATCH = 200
# Descent gets this many steps to separate classes that can be separated.
STEPS_TO_SEPARATE = 5_000
# Stochastic descent never settles. It has done its work once J is within this share of the least.
NEAR_ENOUGH = 1e-4
# Its automatic rate has halved after at most this many steps, so that the noise dies down in time.
SLOWEST_DECAY = 1_000


def solve_regression(
    problem: Problem, kind: type[RegressionCost], usual_optimiser: str
) -> Iterator[Fit | Progress]:
    usual, l1 = usual_for(problem.settings, usual_optimiser), problem.settings[PENALTY] == "l1"
    name = choose_optimiser(problem.settings, kind, usual, l1)
    settings = problem.settings.updated({OPTIMIZER.name: name})
    regression = Regression(problem.data, settings, kind, choose_terms(problem.data, settings))
    optimiser = regression.optimiser
    try:
        optima = yield from pausing(_optima(regression), partial(Progress, "Finding the minimum"))
    except OverflowError:
        raise too_large("A value of x or y") from None
    exact = optimiser.exact and kind.convex
    formulation = regression.centred if exact else regression.scaled
    tuning = _tuning(regression, optima)
    if optimiser.has_alpha:
        settings = settings.updated({ALPHA.name: tuning.alpha})

    searches = [_Search(regression, formulation, *each, tuning) for each in enumerate(optima)]
    starts = _warm_start(problem, searches)
    continued = starts is not None
    if not continued and (START in settings or ITERATIONS in settings or not exact):
        starts = _cold_start(regression, formulation)
    runs = [each.replay() if starts is None else each.run(starts[each.index]) for each in searches]

    def make(trace: Trace[tuple[Step, ...]], outcome: Outcome) -> RegressionFit:
        run = problem.data, settings, outcome, tuple(trace.numbers), tuple(trace.steps), tuning
        return RegressionFit(*run, regression, formulation.basis, optima, continued=continued)

    yield from record(together(runs), TRACE_DENSITY if problem.watched else 0, make)


def _optima(regression: Regression) -> Generator[float | None, None, tuple[Optimum, ...]]:
    """The minimum of each cost, in centred coordinates. It yields the share of them found."""
    optima: list[Optimum] = []
    for cost in (costs := regression.centred.costs):
        zeros = np.zeros(cost.X.width)
        search = l1_optimum(cost, zeros) if regression.has_l1 else find_optimum(cost)
        optimum = yield from pausing(search, lambda _: len(optima) / len(costs) or None)
        if optimum.kind is OptimumKind.SINGULAR and _hidden_by_outlier(regression, cost):
            optimum = replace(optimum, kind=OptimumKind.ELUSIVE)
        elif optimum.kind is OptimumKind.SINGULAR and not regression.has_l1:
            optimum = _with_least_norm(regression, cost, optimum)
        optima.append(optimum)
        if len(optima) < len(costs):
            yield len(optima) / len(costs)
    return tuple(optima)


def _hidden_by_outlier(regression: Regression, cost: RegressionCost) -> bool:
    """Whether some terms look dependent only because one far row outweighs the others."""
    if far_outlier(regression.data.X) is None:
        return False
    return balanced_rank(cost.X) > least_squares(cost.X.whole(), cost.y)[1]


def _with_least_norm(regression: Regression, cost: RegressionCost, optimum: Optimum) -> Optimum:
    """Of all the θ that predict alike, the shortest over the scaled terms."""
    centred, scaled = regression.centred.basis, regression.scaled
    predictions = cost.X @ optimum.theta
    theta = centred.convert(least_norm(scaled.costs[0].X.whole(), predictions)[0], scaled.basis)
    tolerance = 1e-9 * abs(predictions).max()
    if abs(missed := predictions - cost.X @ theta).max() > tolerance:
        theta += least_squares(cost.X.whole(), missed)[0]  # the scaled terms lost digits
        if abs(predictions - cost.X @ theta).max() > tolerance:
            return optimum
    return Optimum([*optimum.steps[:-1], optimum.steps[-1]._replace(theta=theta)], optimum.kind)


def _tuning(regression: Regression, optima: tuple[Optimum, ...]) -> Tuning:
    settings = regression.settings
    optimiser, tuning = optimiser_of(settings), tuning_of(settings)
    if not (optimiser.has_alpha and settings.is_auto(ALPHA)):
        return tuning
    tuning = replace(tuning, alpha=_auto_alpha(regression, tuning))
    if not optimiser.stochastic:
        return tuning
    basis, (cost, *_) = regression.scaled
    # A rate that decays as c/t converges at full speed if c is at least 1/λmin.
    best = basis.convert(optima[0].theta, regression.centred.basis)
    flattest = np.linalg.eigvalsh(cost.hessian(best))[0]
    halved_after = 2 / max(tuning.alpha * flattest, 2 / SLOWEST_DECAY)
    return replace(tuning, halved_after=halved_after)


def _auto_alpha(regression: Regression, tuning: Tuning) -> float:
    optimiser, costs = optimiser_of(regression.settings), regression.scaled.costs
    starts = zip(costs, _cold_start(regression, regression.scaled), strict=True)
    slope = max(float(abs(cost(theta)[1]).max()) for cost, theta in starts)
    alpha = optimiser.auto_alpha(optimiser.curvature(costs[0], tuning), slope)
    return float(np.clip(alpha, *ALPHA.limits))


def _cold_start(regression: Regression, formulation: Formulation) -> Matrix:
    given = starting_point(regression.settings, len(regression.terms) + 1, len(formulation.costs))
    with np.errstate(all="ignore"):
        starts = formulation.basis.from_units(given)
        for cost, theta in zip(formulation.costs, starts, strict=True):
            if theta.any() and not np.isfinite(cost(theta)[0] + theta @ theta):
                raise SettingError("J overflows at this start. Start nearer to zero.", FROM_ZERO)
    return starts


def _warm_start(problem: Problem, searches: "list[_Search]") -> Matrix | None:
    """The last answer, where continuing from it must give the same result as starting again."""
    previous, (first, *_) = problem.previous, searches
    regression, basis = first.regression, first.formulation.basis
    if not (
        isinstance(previous, RegressionFit)
        and ITERATIONS not in problem.settings
        and problem.settings[START] == previous.settings[START]
        and previous.kind is regression.kind
        and previous.data.classes == problem.data.classes
        and previous.data.features == problem.data.features
        and all(search.is_sure_to_converge() for search in searches)
    ):
        return None
    known = dict(zip(((), *previous.terms.products), previous.theta().T, strict=True))
    absent = np.zeros(len(searches))
    carried = np.array([known.get(term, absent) for term in ((), *regression.terms.products)]).T
    with np.errstate(all="ignore"):
        warm, cold = basis.from_units(carried), _cold_start(regression, first.formulation)
        gain = sum(
            each.cost(cold[each.index])[0] - each.cost(warm[each.index])[0] for each in searches
        )
    return warm if gain > 0 else None


@dataclass(frozen=True, eq=False)
class _Search:
    """The search for one θ: the only one, or that of one class against the rest."""

    regression: Regression
    formulation: Formulation
    index: int
    optimum: Optimum
    tuning: Tuning

    @property
    def cost(self) -> RegressionCost:
        return self.formulation.costs[self.index]

    @property
    def best(self) -> Vector:
        return self.formulation.basis.convert(self.optimum.theta, self.regression.centred.basis)

    @property
    def optimiser(self) -> Optimiser:
        return self.regression.optimiser

    def is_sure_to_converge(self) -> bool:
        unique = self.cost.convex and self.optimum.kind is OptimumKind.UNIQUE
        if not unique or self.optimiser.stochastic:
            return False
        if not self.optimiser.has_alpha:
            return True
        if self.regression.has_l1 and "momentum" in self.optimiser.uses:
            return False  # with shrinking, no α below the limit is known to be safe
        limit = self.optimiser.alpha_limit(self.cost.steepest, self.tuning)
        return self.tuning.alpha < (limit or 0)

    def replay(self) -> Run[Step]:
        """The steps that the exact solver has already taken."""
        yield from self.optimum.steps
        return outcome_of_optimum(self.regression, self.index, self.optimum)

    def run(self, start: Vector) -> Run[Step]:
        settings, cost, optimiser = self.regression.settings, self.cost, self.optimiser
        if optimiser.exact and isinstance(cost, LinearCost) and step_cap(settings):
            with np.errstate(all="ignore"):
                steps = [Step(start, *cost.from_rows(start)), self.optimum.steps[-1]]
            return (yield from replace(self, optimum=Optimum(steps, self.optimum.kind)).replay())
        ending = yield from follow(optimiser, cost, start, self.tuning, self._rule())
        return explain(self.regression, self.index, self.optimum, self.tuning, ending)

    def _error(self) -> Callable[[Step], float]:
        """The function that tells how far a step is from the minimum."""
        if not self.optimum.exists:
            return lambda _: np.inf
        if not self.cost.convex:
            return partial(local_error, self.cost)
        y = self.cost.y
        scale = float(y.var() if np.ptp(y) else y[0] ** 2) or 1.0
        return error_against(self.best, self.optimum.value, scale, self.formulation.basis.to_units)

    def _rule(self) -> StoppingRule:
        settings, cost, least = self.regression.settings, self.cost, self.optimum.value
        open_ended, optimiser, m = ITERATIONS not in settings, self.optimiser, len(cost.y)
        costly = self.optimum.exists and not cost.convex
        rule = StoppingRule(step_cap(settings), self._error(), costly=costly)
        # The logistic losses have bounded slopes: only the penalty can make θ diverge.
        steepest = np.inf if isinstance(cost, LinearCost) else cost.penalty.max() / m
        if optimiser.has_alpha and (not optimiser.stability or self._exceeds_limit(steepest)):
            rule = replace(rule, usual=float(cost.y @ cost.y) / m)
        elif open_ended and optimiser.stability and self._must_oscillate():
            rule = replace(rule, cap=STEPS_TO_WATCH)
        separable = self.optimum.kind in (OptimumKind.SEPARABLE, OptimumKind.PARTLY_SEPARABLE)
        if open_ended and separable:
            return replace(rule, cap=min(rule.cap, STEPS_TO_SEPARATE), enough=self._has_separated)
        if open_ended and optimiser.stochastic and self.tuning.batch < m:
            return replace(rule, enough=lambda step, _: step.value <= least * (1 + NEAR_ENOUGH))
        return rule

    def _must_oscillate(self) -> bool:
        """Whether α is too large even for the curvature at the minimum itself."""
        if not self.optimum.exists or self.regression.settings.is_auto(ALPHA):
            return False
        free = self.cost.movable(self.best, np.zeros_like(self.best))
        if not len(free):
            return False
        return self._exceeds_limit(greatest_eigenvalue(self.cost.hessian_of(free, self.best)))

    def _exceeds_limit(self, curvature: float) -> bool:
        limit = self.optimiser.alpha_limit(curvature, self.tuning)
        return limit is not None and bool(self.tuning.alpha > limit)

    def _has_separated(self, step: Step, number: int) -> bool:
        assert isinstance(self.cost, LogisticCost)
        if step.value <= self.optimum.value * (1 + NEAR_ENOUGH):
            return True
        return number >= STEPS_TO_WATCH and self.cost.margins(step.theta).min() > 0
