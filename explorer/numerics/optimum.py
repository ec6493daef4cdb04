"""The minimum of a regression's cost, by the quickest exact road, or word that there is none."""

from collections.abc import Generator
from dataclasses import dataclass
from enum import Enum, auto
from time import perf_counter

import numpy as np

from explorer.arrays import Vector
from explorer.numerics.costs import LinearCost, LogisticCost, RegressionCost
from explorer.numerics.least_squares import (
    HARMLESS_CONDITION,
    SAFE_CONDITION,
    least_squares,
    solve_symmetric,
)
from explorer.numerics.optimisers import OPTIMISERS, Step, backtrack, newton_direction
from explorer.numerics.stopping import TOLERANCE, Meter

# Sums of squares must leave this much room below overflow.
LARGEST_SQUARE = 1e290
# J is found by subtraction from XᵀX unless it is below this share of what is subtracted.
CANCELLED = 1e-5
# A total log loss under ln 2 proves that every row is on its own side. This is well under.
SEPARATED = 0.1
# A fall in the total loss that is too small to matter.
NEGLIGIBLE = 1e-9
# Past this condition number, H⁻¹∇J by elimination has too few digits to point downhill.
SOLVABLE_CONDITION = 1e12
# Rows a parameter from which the Hessian is known to about a tenth, and the fewest worth sampling.
SAMPLE_PER_PARAMETER = 200
SMALLEST_SAMPLE = 2_000
# A step by a sampled Hessian should be at most this share of the last one, or the sample is poor.
BRISK = 0.4


class Kind(Enum):
    UNIQUE = auto()
    SINGULAR = auto()  # many θ share the least cost
    SEPARABLE = auto()  # J falls for ever as θ grows
    PARTLY_SEPARABLE = auto()  # the same, though some rows stay on the boundary or beyond it
    ELUSIVE = auto()  # too ill-conditioned to find


@dataclass(frozen=True, eq=False)
class Optimum:
    steps: list[Step]  # from the start to the answer
    kind: Kind

    @property
    def theta(self) -> Vector:
        return self.steps[-1].theta

    @property
    def value(self) -> float:
        return self.steps[-1].value

    @property
    def exists(self) -> bool:
        return self.kind in (Kind.UNIQUE, Kind.SINGULAR)


def linear_optimum(cost: LinearCost) -> Optimum:
    """(XᵀX + λL)θ = Xᵀy, as one step from θ = 0."""
    began, m, zeros = perf_counter(), len(cost.y), np.zeros(cost.X.width)
    start = Step(zeros, float(cost.y @ cost.y) / (2 * m), -cost.X.transposed_times(cost.y) / m)
    _check_range(start.value + cost.X.gram.trace())
    condition, kind = np.inf, Kind.UNIQUE
    if m >= cost.X.width or cost.penalty.any():
        H = cost.hessian(zeros)
        theta, condition = solve_symmetric(H, -start.gradient)
    if condition < SAFE_CONDITION:
        value = start.value + start.gradient @ theta / 2
        if condition > HARMLESS_CONDITION or value < CANCELLED * start.value:
            value, gradient = cost.from_rows(theta)
            correction = np.linalg.solve(H, gradient)
            theta, value = theta - correction, max(value - gradient @ correction / 2, 0)
    else:
        theta, rank = least_squares(*cost.stacked)
        value, kind = cost(theta)[0], Kind.UNIQUE if rank == len(theta) else Kind.SINGULAR
    return Optimum([start, Step(theta, float(value), zeros, 1, 2, perf_counter() - began)], kind)


def logistic_optimum(cost: LogisticCost, start: Vector) -> Generator[None, None, Optimum]:
    """Newton's method on the log loss. It pauses at each step, so that it can be cancelled.

    With many rows, the first step goes to a sample's minimum and the Hessians are the sample's.
    The gradient is always that of every row, so the answer is the same.
    """
    began, meter, m = perf_counter(), Meter(cost), len(cost.y)
    steps = [step := Step(start, *meter(start))]
    sample = _sample(cost)
    if sample is not cost:
        assert isinstance(sample, LogisticCost)
        rough = yield from logistic_optimum(sample, start)
        if rough.kind is not Kind.UNIQUE:
            sample = cost
        elif (jump := Step(rough.theta, *meter(rough.theta))).value < step.value:
            steps.append(step := Step(*jump[:4], meter.calls, perf_counter() - began))

    free, last_size, kind = not cost.penalty.any(), np.inf, Kind.ELUSIVE
    while len(steps) <= OPTIMISERS["newton"].cap:
        if free and m * step.value < SEPARATED:
            return Optimum(steps, Kind.SEPARABLE)
        H = sample.hessian(step.theta)
        _check_range(H.trace())
        direction, condition = solve_symmetric(H, step.gradient)
        if condition > SOLVABLE_CONDITION:
            direction, _ = newton_direction(H, step.gradient)
        fall = step.gradient @ direction / 2
        logits, change = sample.X @ step.theta, sample.X @ direction
        size = abs(change).max() / max(abs(logits).max(), 1)
        if size <= TOLERANCE:
            # So short a step lands where the quadratic model says: J need not be evaluated.
            landed = step.theta - direction, step.value - fall, np.zeros_like(start)
            steps.append(Step(*landed, 1, meter.calls, perf_counter() - began))
            kind = Kind.UNIQUE if condition < SAFE_CONDITION or not free else _kind_by_rank(cost)
            break
        if free and m * fall < NEGLIGIBLE and _helps_every_row(cost, -direction):
            return Optimum(steps, Kind.PARTLY_SEPARABLE)
        lower = backtrack(meter, step, direction)
        if lower is None and sample is cost:
            break
        if lower is None or size > BRISK * last_size:
            sample = cost
        if lower:
            steps.append(step := Step(*lower[:4], meter.calls, perf_counter() - began))
        last_size = size
        yield
    return Optimum(steps, kind)


def _check_range(sum_of_squares: float) -> None:
    if not sum_of_squares < LARGEST_SQUARE:
        raise OverflowError


def _sample(cost: RegressionCost) -> RegressionCost:
    """Some seeded rows, or the cost itself where sampling would save little."""
    m = len(cost.y)
    size = max(SAMPLE_PER_PARAMETER * cost.X.width, SMALLEST_SAMPLE, m // 32)
    if m < 4 * size:
        return cost
    stride = m // size
    return cost.sample(
        np.arange(size) * stride + np.random.default_rng(0).integers(stride, size=size)
    )


def _helps_every_row(cost: LogisticCost, direction: Vector) -> bool:
    """Whether θ can go this way for ever, with some rows gaining and none losing."""
    gains = cost.margins(direction)
    return bool(gains.min() >= -TOLERANCE * gains.max())


def _kind_by_rank(cost: RegressionCost) -> Kind:
    return linear_optimum(LinearCost(cost.X, cost.y, cost.penalty)).kind
