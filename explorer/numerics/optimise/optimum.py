"""The exact minimum of a regression's cost, or the reason why it has none.

Three shortcuts change the time taken and not the answer. Each is kept because a refit during a
drag would lag without it. Against plain Newton steps on the log loss:

- `_sample` takes Hessians from a sample: about 2× as fast on 10⁵ rows of 10 terms, 3× on 10⁶.
- `_Curvature` reuses a Hessian: about 2× as fast with 100 terms, 3× with 500.
- `_narrowed` works in the span of the rows: over 100× as fast with 2,000 terms and 100 rows.

None of them applies to a small problem.
"""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from enum import Enum, auto
from time import perf_counter

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.numerics.optimise.costs import LinearCost, LogisticCost, RegressionCost
from explorer.numerics.optimise.design import Design
from explorer.numerics.optimise.least_squares import (
    HARMLESS_CONDITION,
    RANK_TOLERANCE,
    SAFE_CONDITION,
    SMALL_MATRIX,
    least_squares,
    solve_symmetric,
)
from explorer.numerics.optimise.methods.backtracking import backtrack
from explorer.numerics.optimise.methods.newton import NEWTON, newton_direction
from explorer.numerics.optimise.optimisers import Optimiser, Step, Tuning
from explorer.numerics.optimise.outliers import balanced_rank, has_heavy_row, rowwise_least_squares
from explorer.numerics.optimise.stopping import TOLERANCE, Meter, StoppingRule, follow, local_error

# Sums of squares must stay below this, well short of overflow.
LARGEST_SQUARE = 1e290
# J is computed from XᵀX, unless it is below this share of J(0) and so has lost its digits.
CANCELLED = 1e-5
# A total log loss under ln 2 proves that every row is classified rightly. This is well under ln 2.
SEPARATED = 0.1
# A fall in the total loss that is too small to matter.
NEGLIGIBLE = 1e-9
# Newton's last step moves no logit by more than this share. Its error is about the square of that.
SETTLED = 1e-3
# Past this condition number, H⁻¹∇J by elimination has too few digits to point downhill.
SOLVABLE_CONDITION = 1e12
# With this many rows for each parameter, a sample gives the Hessian to about a tenth.
SAMPLE_PER_PARAMETER = 200
SMALLEST_SAMPLE = 2_000
# A step by a sampled Hessian should be at most this share of the last one, or the sample is poor.
SHRINKAGE = 0.4
# Above MANY_TERMS parameters, one Hessian is reused for up to HESSIAN_LIFE steps.
MANY_TERMS = 32
HESSIAN_LIFE = 16


class OptimumKind(Enum):
    UNIQUE = auto()
    SINGULAR = auto()  # many θ share the least cost
    SEPARABLE = auto()  # J falls for ever as θ grows
    PARTLY_SEPARABLE = auto()  # the same, though some rows stay on the boundary or beyond it
    ELUSIVE = auto()  # too ill-conditioned to find


@dataclass(frozen=True, eq=False)
class Optimum:
    steps: list[Step]  # from the start to the answer
    kind: OptimumKind

    @property
    def theta(self) -> Vector:
        return self.steps[-1].theta

    @property
    def value(self) -> float:
        return self.steps[-1].value

    @property
    def exists(self) -> bool:
        return self.kind in (OptimumKind.UNIQUE, OptimumKind.SINGULAR)


def find_optimum(cost: RegressionCost) -> Generator[None, None, Optimum]:
    """The minimum of a cost with no L1 penalty. It pauses, so that it can be cancelled."""
    if cost.X.width > max(SMALL_MATRIX, len(cost.y) + 1) and (narrowed := _narrowed(cost)):
        narrow, widen = narrowed
        optimum = yield from find_optimum(narrow)
        kind = OptimumKind.SINGULAR if optimum.exists and not cost.penalty.any() else optimum.kind
        return Optimum([widen(step) for step in optimum.steps], kind)
    if isinstance(cost, LinearCost):
        return linear_optimum(cost)
    optimum = yield from logistic_optimum(cost.as_log_loss(), np.zeros(cost.X.width))
    return optimum if cost.convex else (yield from local_optimum(cost, optimum, NEWTON))


def local_optimum(
    cost: RegressionCost, near: Optimum, method: Optimiser
) -> Generator[None, None, Optimum]:
    """No method is sure to find the squared loss's lowest point, but the log loss's is near it."""
    steps = []
    rule = StoppingRule(
        method.cap if near.exists else 0, lambda step: local_error(cost, step), costly=True
    )
    for step in follow(method, cost, near.theta, Tuning(), rule):
        steps.append(step)
        yield
    return Optimum(steps, near.kind)


def _narrowed(cost: RegressionCost) -> tuple[RegressionCost, Callable[[Step], Step]] | None:
    """The same problem in at most m terms, and a function that converts its steps back.

    With more terms than rows, the best θ is a combination of the rows. None if the terms so
    outweigh the penalty that mixing them would lose it in rounding.
    """
    penalised, columns, first = cost.penalty.any(), cost.X.columns, int(cost.X.intercept)
    squares = np.einsum("ij,ij->j", columns, columns)
    check_range(squares.sum())
    if penalised and (squares > SOLVABLE_CONDITION * cost.penalty[first:]).any():
        return None
    scale = np.sqrt(cost.penalty[first:] if penalised else squares)
    scale[scale == 0] = 1
    U, sizes, directions = np.linalg.svd(columns / scale, full_matrices=False)
    real = sizes > RANK_TOLERANCE * sizes[0]
    directions = directions[real]

    def widen(step: Step) -> Step:
        theta = np.append(step.theta[:first], step.theta[first:] @ directions / scale)
        gradient = np.append(step.gradient[:first], step.gradient[first:] @ directions * scale)
        return step._replace(theta=theta, gradient=gradient)

    penalty = np.append(np.zeros(first), np.full(len(directions), float(penalised)))
    X = Design((U * sizes)[:, real], cost.X.intercept)
    return replace(cost, X=X, penalty=penalty), widen


def linear_optimum(cost: LinearCost) -> Optimum:
    """(XᵀX + λL)θ = Xᵀy, as one step from θ = 0."""
    began, m, zeros = perf_counter(), len(cost.y), np.zeros(cost.X.width)
    start = Step(zeros, float(cost.y @ cost.y) / (2 * m), -cost.X.transposed_times(cost.y) / m)
    check_range(start.value + cost.X.gram.trace())
    condition, kind = np.inf, OptimumKind.UNIQUE
    if m >= cost.X.width or cost.penalty.any():
        H = cost.hessian(zeros)
        theta, condition = solve_symmetric(H, -start.gradient)
    if condition < SAFE_CONDITION:
        value = start.value + start.gradient @ theta / 2
        if condition > HARMLESS_CONDITION or value < CANCELLED * start.value:
            value, gradient = cost.from_rows(theta)
            correction = solve_symmetric(H, gradient)[0]
            theta, value = theta - correction, max(value - gradient @ correction / 2, 0)
    else:
        theta, rank = least_squares(*cost.stacked)
        value = cost(theta)[0]
        if rank == len(theta) and not cost.penalty.any() and has_heavy_row(cost.X):
            theta = rowwise_least_squares(cost.X, cost.y)
            value = cost.from_rows(theta)[0]
        if rank < len(theta):  # a penalty leaves just one minimum, but rounding may hide it
            kind = OptimumKind.ELUSIVE if cost.penalty.any() else OptimumKind.SINGULAR
    answer = Step(theta, float(value), zeros, 1, 2, perf_counter() - began, 1)
    return Optimum([start, answer], kind)


def logistic_optimum(cost: LogisticCost, start: Vector) -> Generator[None, None, Optimum]:
    """Newton's method on the log loss. It pauses at each step, so that it can be cancelled.

    With many rows, the first step goes to a sample's minimum, and the Hessians are the sample's.
    The gradient is always that of every row, so the answer is the same.
    """
    began, meter, m = perf_counter(), Meter(cost), len(cost.y)
    steps = [Step(start, *meter(start))]

    def take(step: Step) -> None:
        steps.append(Step(*step[:4], meter.calls, perf_counter() - began, len(steps)))

    sample = _sample(cost)
    if sample is not cost:
        rough = yield from logistic_optimum(sample, start)
        if rough.kind is not OptimumKind.UNIQUE:
            sample = cost
        elif (jump := Step(rough.theta, *meter(rough.theta))).value < steps[0].value:
            take(jump)

    curvature, unpenalised, last_size = _Curvature(sample), not cost.penalty.any(), np.inf
    lightest = 1 if cost.weights is None else cost.weights.min()
    while len(steps) <= NEWTON.cap:
        step = steps[-1]
        if unpenalised and m * step.value < SEPARATED * lightest:
            return Optimum(steps, OptimumKind.SEPARABLE)
        direction = curvature.direction(step)
        size, fall = curvature.size(direction, step.theta), step.gradient @ direction / 2
        short = size <= (TOLERANCE if curvature.is_fresh else TOLERANCE / 4)
        if short and _moves_no_row(sample, direction, step.theta):
            # So short a step lands where the quadratic model says: J need not be evaluated.
            take(Step(step.theta - direction, step.value - fall, np.zeros_like(start), 1))
            sure = curvature.condition < SAFE_CONDITION or not unpenalised
            return Optimum(steps, OptimumKind.UNIQUE if sure else _kind_by_rank(cost))
        if unpenalised and m * fall < NEGLIGIBLE and _helps_every_row(cost, -direction):
            return Optimum(steps, OptimumKind.PARTLY_SEPARABLE)
        if lower := backtrack(meter, step, direction):
            take(lower)
        elif curvature.cost is cost and curvature.is_fresh:
            break
        if not lower or (curvature.cost is not cost and size > SHRINKAGE * last_size):
            curvature = _Curvature(cost)
        last_size = size
        yield
    return Optimum(steps, OptimumKind.ELUSIVE)


class _Curvature:
    """H⁻¹∇J at one step after another.

    With many terms and rows a Hessian costs a dozen gradients. A well-conditioned one is then
    reused for several steps, with BFGS updates.
    """

    def __init__(self, cost: LogisticCost) -> None:
        self.cost, self.condition = cost, np.inf
        self._first: Matrix | None = None
        self._kept: tuple[Matrix, Step] | None = None  # H⁻¹, and where it was last used
        self._age = 0

    @property
    def is_fresh(self) -> bool:
        return self._age == 0

    def direction(self, step: Step) -> Vector:
        if self._kept and self._age < HESSIAN_LIFE:
            inverse, last = self._kept
            s, y = step.theta - last.theta, step.gradient - last.gradient
            if (sy := s @ y) > 0:
                inverse = _bfgs_update(inverse, s, y, sy)
                self._kept, self._age = (inverse, step), self._age + 1
                return inverse @ step.gradient
        H = self.cost.hessian(step.theta)
        check_range(H.trace())
        if self._first is None:
            self._first = H
        direction, self.condition = solve_symmetric(H, step.gradient)
        keep = MANY_TERMS < len(H) < len(self.cost.y) / 2 and self.condition < HARMLESS_CONDITION
        self._kept, self._age = (np.linalg.inv(H), step) if keep else None, 0
        if self.condition > SOLVABLE_CONDITION:
            direction, _ = newton_direction(H, step.gradient)
        return direction

    def size(self, change: Vector, theta: Vector) -> float:
        """How much a change of θ moves the logits, as a share of their size or of 1."""
        H = self._first
        assert H is not None
        unit = H[0, 0] if self.cost.X.intercept else self.cost.sharpest
        return math.sqrt(abs(change @ H @ change) / max(theta @ H @ theta, unit))


def _bfgs_update(inverse: Matrix, s: Vector, y: Vector, sy: float) -> Matrix:
    """The BFGS update of H⁻¹, for a step s that changed the gradient by y. `sy` is s·y."""
    guess = inverse @ y
    half = np.outer(s, ((1 + y @ guess / sy) / 2 * s - guess) / sy)
    return inverse + half + half.T


def check_range(sum_of_squares: float) -> None:
    if not sum_of_squares < LARGEST_SQUARE:
        raise OverflowError


def _sample(cost: LogisticCost) -> LogisticCost:
    """Some seeded rows, or the cost itself where sampling would save little."""
    m = len(cost.y)
    size = max(SAMPLE_PER_PARAMETER * cost.X.width, SMALLEST_SAMPLE, m // 32)
    if m < 4 * size:
        return cost
    stride = m // size
    return cost.sample(
        np.arange(size) * stride + np.random.default_rng(0).integers(stride, size=size)
    )


def _moves_no_row(cost: LogisticCost, change: Vector, theta: Vector) -> bool:
    """Whether every logit has settled. A far outlier would dominate an average over the rows."""
    return bool((abs(cost.X @ change) <= SETTLED * (1 + abs(cost.X @ theta))).all())


def _helps_every_row(cost: LogisticCost, direction: Vector) -> bool:
    """Whether moving θ in this direction raises some rows' margins and lowers none."""
    gains = cost.margins(direction)
    if gains.min() < -TOLERANCE * gains.max():
        return False
    # Beside a far outlier's gain, real losses look like zero too. The rows that gain nothing
    # can all stay as they are only if they leave some direction of θ free.
    level = np.flatnonzero(gains <= TOLERANCE * gains.max())
    return not len(level) or balanced_rank(cost.X[level]) < balanced_rank(cost.X)


def _kind_by_rank(cost: RegressionCost) -> OptimumKind:
    return linear_optimum(LinearCost(cost.X, cost.y, cost.penalty)).kind
