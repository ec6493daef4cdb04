"""Runs any optimiser until it converges, diverges or uses up its steps."""

import math
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from enum import Enum, auto
from time import perf_counter
from typing import NamedTuple

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.numerics.optimise.costs import Cost, RegressionCost
from explorer.numerics.optimise.methods.newton import newton_direction
from explorer.numerics.optimise.optimisers import Optimiser, Step, Tuning

# The relative error in θ at which a run has converged.
TOLERANCE = 1e-6
# A line search cannot always get that near, as J is flat to rounding. This gives four digits.
LOOSE_TOLERANCE = 5e-5
# A run has diverged once J is BLOWN_UP times its first value. It still takes STEPS_TO_SHOW steps,
# so that the plots show how, unless J is a further BEYOND_SHOWING times as large.
BLOWN_UP = 1e4
STEPS_TO_SHOW = 6
BEYOND_SHOWING = 1e30
# Where α has no known limit, J may rise a long way and still come back, as it does under Adam.
BLOWN_UP_WITHOUT_LIMIT = 1e24
# A component of θ counts as zero below this size, where nothing says what its scale should be.
SMALL = 1e-3


class Reason(Enum):
    ARRIVED = auto()
    ENOUGH = auto()  # `StoppingRule.enough` said so
    OUT_OF_STEPS = auto()
    STUCK = auto()  # the optimiser found no step that lowers J
    BLEW_UP = auto()


class Ending(NamedTuple):
    reason: Reason
    step: Step
    number: int
    turns: int  # how many steps overshot, so that the gradient reversed

    @property
    def oscillates(self) -> bool:
        return self.turns > self.number // 10


@dataclass(frozen=True)
class StoppingRule:
    cap: int  # the most steps
    error: Callable[[Step], float]  # how far θ still is from the minimum, relatively
    usual: float = math.inf  # an ordinary size of J; infinite if the run cannot diverge
    enough: Callable[[Step, int], bool] = lambda step, number: False
    most_reversals: float = math.inf  # of the gradient, without a new lowest J
    budget: float = math.inf  # evaluations of the cost
    costly: bool = False  # `error` is slow, so it is called only once θ has nearly stopped


class Meter:
    """A cost that counts its calls."""

    def __init__(self, cost: Cost) -> None:
        self.cost, self.calls = cost, 0

    def __call__(self, theta: Vector) -> tuple[float, Vector]:
        self.calls += 1
        return self.cost(theta)

    def hessian(self, theta: Vector) -> Matrix:
        return self.cost.hessian(theta)


def follow(
    optimiser: Optimiser, cost: Cost, theta: Vector, tuning: Tuning, rule: StoppingRule
) -> Generator[Step, None, Ending]:
    """The optimiser's steps until the rule ends them. J must be finite at the start."""
    meter = Meter(cost)
    growth = BLOWN_UP_WITHOUT_LIMIT if optimiser.has_alpha and not optimiser.stability else BLOWN_UP
    # An optimiser that needs the rows or the penalty themselves counts its own evaluations.
    given = cost if optimiser.stochastic or optimiser.needs is RegressionCost else meter
    # θ is copied on the way in and out, in case the optimiser updates it in place.
    with closing(optimiser.steps(given, theta.copy(), tuning)) as run:
        last, number, turns, seconds, due = Step(theta, math.inf, 0 * theta), -1, 0, 0.0, 0
        ceiling, lowest, turns_at_lowest = math.inf, math.inf, 0
        while True:
            with np.errstate(all="ignore"):
                began = perf_counter()
                step = next(run, None)
                seconds += perf_counter() - began if number >= 0 else 0  # the start loads libraries
                if step is None:
                    near = rule.error(last) <= LOOSE_TOLERANCE
                    return Ending(Reason.ARRIVED if near else Reason.STUCK, last, number, turns)
                if number < 0:
                    ceiling = growth * max(abs(step.value), rule.usual)
                elif not _presentable(step, ceiling):
                    return Ending(Reason.BLEW_UP, last, number, turns)
                number += 1
                turns += bool(step.gradient @ last.gradient < 0)
                arrived = False
                if not rule.costly or number == rule.cap or (number >= due and _still(last, step)):
                    arrived, due = rule.error(step) <= TOLERANCE, number + number // 20
            calls = meter.calls or step.evaluations
            last = Step(step.theta.copy(), *step[1:4], calls, seconds, number, step.state)
            yield last
            if arrived:
                return Ending(Reason.ARRIVED, last, number, turns)
            if step.value > ceiling and number >= STEPS_TO_SHOW:
                return Ending(Reason.BLEW_UP, last, number, turns)
            if step.value < lowest:
                lowest, turns_at_lowest = step.value, turns
            circling = turns - turns_at_lowest > rule.most_reversals
            if number >= rule.cap or meter.calls > rule.budget or circling:
                return Ending(Reason.OUT_OF_STEPS, last, number, turns)
            if rule.enough(step, number):
                return Ending(Reason.ENOUGH, last, number, turns)


def _presentable(step: Step, ceiling: float) -> bool:
    finite = math.isfinite(step.theta @ step.theta + step.gradient.sum())
    return finite and abs(step.value) < ceiling * BEYOND_SHOWING


def _still(last: Step, step: Step) -> bool:
    return _relative(step.theta - last.theta, step.theta) <= 10 * TOLERANCE


def _relative(change: Vector, theta: Vector) -> float:
    return float((abs(change) / (abs(theta) + SMALL)).max())


def local_error(cost: Cost, step: Step) -> float:
    """The distance to the nearest minimum as Newton's step estimates it. Infinite at a saddle."""
    theta, gradient = step.theta, step.gradient
    if isinstance(cost, RegressionCost) and cost.l1 is not None:
        if not len(free := cost.movable(theta, gradient)):
            return 0.0
        H, theta, gradient = cost.hessian_of(free, theta), theta[free], gradient[free]
    else:
        H = cost.hessian(theta)
    direction, flattest = newton_direction(H, gradient)
    in_value = gradient @ direction / (abs(step.value) + SMALL)
    return max(_relative(direction, theta), in_value) if flattest > -TOLERANCE else math.inf


def error_against(
    best: Vector, least: float, scale: float, to_units: Callable[[Vector], Vector]
) -> Callable[[Step], float]:
    """The worst relative error in a component of θ, in the data's units, for a known minimum.

    A component that should be zero has no relative error, and a singular problem has many minima.
    So θ is also right once the predictions are, to three more digits. `scale` is a typical J.
    """
    goal = to_units(best)
    size = np.maximum(abs(goal), np.finfo(float).tiny)

    def error(step: Step) -> float:
        if step.value - least > LOOSE_TOLERANCE * scale:
            return math.inf
        in_predictions = math.sqrt(abs((step.theta - best) @ step.gradient) / scale)
        if in_predictions > LOOSE_TOLERANCE:
            return in_predictions
        in_theta = (abs(to_units(step.theta) - goal) / size).max()
        return float(min(in_theta, 1e3 * in_predictions))

    return error
