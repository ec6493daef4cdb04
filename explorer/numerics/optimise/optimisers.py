"""The optimisers. Each yields its start and then step after step, for as long as it can improve.

When to stop is not their concern: see `stopping`.
"""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.numerics.optimise.costs import Cost, LinearCost, RegressionCost
from explorer.numerics.optimise.least_squares import diagonal_scale
from explorer.numerics.optimise.scipy_steps import scipy_iterates

# A step must win this share of the fall that the slope promises (Armijo's rule).
SUFFICIENT_FALL = 1e-4
# Differences in J below this share of it are rounding.
ROUNDING = 1e-14
# Newton's method takes no curvature as less than this share of the greatest.
FLATTEST = 1e-13


class Step(NamedTuple):
    theta: Vector
    value: float
    gradient: Vector
    rate: float = 0.0  # the α of the step that led here
    evaluations: float = 1.0  # of the cost, so far
    seconds: float = 0.0  # spent in the optimiser, since the start
    number: int = 0  # of steps taken, which differs between machines once one has finished


@dataclass(frozen=True)
class Tuning:
    alpha: float = 1.0
    momentum: float = 0.0
    batch: int = 1
    seed: int = 0
    halved_after: float = np.inf  # so many steps, where the rate decays
    backtracks: bool = False  # α is only the first rate to try

    def rate(self, step: int) -> float:
        return self.alpha / (1 + step / self.halved_after)


Steps: TypeAlias = Generator[Step, None, None]


def gradient_descent(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """θ := θ − α ∇J(θ), every component at once."""
    while True:
        value, gradient = cost(theta)
        yield Step(theta, value, gradient, tuning.alpha)
        theta = theta - tuning.alpha * gradient


def momentum_descent(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """v := βv + ∇J(θ), then θ := θ − αv."""
    velocity = np.zeros_like(theta)
    while True:
        value, gradient = cost(theta)
        yield Step(theta, value, gradient, tuning.alpha)
        velocity = tuning.momentum * velocity + gradient
        theta = theta - tuning.alpha * velocity


def backtracking_descent(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """Descent for a cost of unknown curvature: α is halved until J falls, and creeps up again."""
    step: Step | None = Step(theta, *cost(theta), tuning.alpha)
    velocity = np.zeros_like(theta)
    while step:
        yield step
        velocity = tuning.momentum * velocity + step.gradient
        if velocity @ step.gradient <= 0:  # the momentum points uphill
            velocity = step.gradient
        step = backtrack(cost, step, velocity, 1.05 * step.rate)


def stochastic_descent(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """θ := θ − α ∇J(θ), with the gradient of one batch of rows. J of all rows is only for show."""
    assert isinstance(cost, RegressionCost)
    m, alpha = len(cost.y), tuning.alpha
    for number, rows in zip(count(), batches(m, tuning.batch, tuning.seed)):
        yield Step(theta, *cost(theta), alpha, number * len(rows) / m)
        alpha = tuning.rate(number)
        X = cost.X[rows]
        _, errors = cost.loss(X @ theta, cost.y[rows])
        theta = theta - alpha * (X.transposed_times(errors) / len(rows) + cost.penalty * theta / m)


def batches(m: int, size: int, seed: int) -> Iterator[Indices]:
    """Equal batches, from a new shuffle on each pass. The few rows left over sit that pass out."""
    random, size = np.random.default_rng(seed), min(size, m)
    while True:
        yield from random.permutation(m)[: m - m % size].reshape(-1, size)


def newton(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """θ := θ − H⁻¹∇J(θ), shortened where that would overshoot."""
    step: Step | None = Step(theta, *cost(theta))
    while step:
        yield step
        direction, _ = newton_direction(cost.hessian(step.theta), step.gradient)
        step = backtrack(cost, step, direction) or backtrack(cost, step, step.gradient)


def newton_direction(H: Matrix, gradient: Vector) -> tuple[Vector, float]:
    """H⁻¹∇J, and H's least eigenvalue as a share of its greatest.

    Every curvature is taken as positive, so that the way leads down from a saddle too.
    """
    if not (np.isfinite(H).all() and H.any()):
        return gradient, 0.0
    scale = diagonal_scale(H)
    curvatures, axes = np.linalg.eigh(H / scale / scale[:, None])
    greatest = abs(curvatures).max()
    along = (gradient / scale) @ axes / np.maximum(abs(curvatures), FLATTEST * greatest)
    return axes @ along / scale, float(curvatures[0] / greatest)


def backtrack(cost: Cost, step: Step, direction: Vector, rate: float = 1.0) -> Step | None:
    """The first of θ − rate·direction, with the rate halving, at which J is lower. Or none."""
    slope = step.gradient @ direction
    while 0 < slope < np.inf and ((theta := step.theta - rate * direction) != step.theta).any():
        value, gradient = cost(theta)
        fall = step.value - value
        # Near the minimum J is too flat to compare, but the slope still tells.
        level = abs(fall) <= ROUNDING * abs(value) and abs(gradient @ direction) < slope
        if (fall >= SUFFICIENT_FALL * rate * slope and fall > 0) or level:
            return Step(theta, value, gradient, rate)
        rate /= 2
    return None


def by_scipy(method: str, cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """One of scipy's line-search methods, started afresh if it gives up while still gaining."""
    iterates, before = scipy_iterates(method, cost, theta), np.inf
    yield (first := (step := Step(*next(iterates))))
    while step.value < before:
        before = step.value
        for iterate in iterates:
            yield (step := Step(*iterate))
        # scipy's CG can reject even its first line search, as on θ⁴ from θ = 1.
        if step is first and (lower := backtrack(cost, step, step.gradient)):
            yield (step := lower)
        next(iterates := scipy_iterates(method, cost, step.theta))


@dataclass(frozen=True)
class Optimiser:
    title: str
    steps: Callable[[Cost, Vector, Tuning], Steps]
    formula: str  # LaTeX
    cap: int  # the most steps, where `iterations` is not set
    uses: tuple[str, ...] = ()  # which of alpha, momentum and batch
    exact: bool = False  # its steps are the same under every scaling
    needs: type = object  # the kind of cost


def _line_search(title: str, method: str, direction: str) -> Optimiser:
    formula = rf"\theta \leftarrow \theta + t\,d, \quad {direction}"
    return Optimiser(title, partial(by_scipy, method), formula, 5_000)


_DESCEND = r"\theta \leftarrow \theta - \alpha"
OPTIMISERS = {
    "gd": Optimiser(
        "Gradient descent", gradient_descent, _DESCEND + r"\nabla J(\theta)", 50_000, ("alpha",)
    ),
    "momentum": Optimiser(
        "Momentum",
        momentum_descent,
        r"v \leftarrow \beta v + \nabla J, \quad " + _DESCEND + " v",
        50_000,
        ("alpha", "momentum"),
    ),
    "sgd": Optimiser(
        "Stochastic descent",
        stochastic_descent,
        _DESCEND + r"\nabla J_{\mathrm{batch}}(\theta)",
        50_000,
        ("alpha", "batch"),
        needs=RegressionCost,
    ),
    # On a quadratic cost, Newton's first step is the normal equation.
    "normal": Optimiser(
        "Normal equation", newton, r"\theta = (X^T X)^{-1} X^T y", 1, exact=True, needs=LinearCost
    ),
    "cg": _line_search("Conjugate gradient", "CG", r"d \leftarrow \beta d - \nabla J"),
    "bfgs": _line_search("BFGS", "BFGS", r"d = -B^{-1} \nabla J"),
    "lbfgs": _line_search("L-BFGS", "L-BFGS-B", r"d = -B^{-1} \nabla J"),
    "newton": Optimiser(
        "Newton's method",
        newton,
        r"\theta \leftarrow \theta - H^{-1} \nabla J(\theta)",
        200,
        exact=True,
    ),
}
