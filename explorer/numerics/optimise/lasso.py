"""The exact minimum of a convex regression cost with an L1 penalty.

    J(θ) = L(θ) + Σⱼ tⱼ|θⱼ|,  with tⱼ = λⱼ/m

θ is a minimum exactly when ∇Lⱼ = −tⱼ·sign(θⱼ) wherever θⱼ ≠ 0, and |∇Lⱼ| ≤ tⱼ wherever θⱼ = 0.
Proximal Newton steps are taken until these conditions hold on the rows themselves. For least
squares the first step is the answer, and any other only recovers digits.
"""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from time import perf_counter

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.numerics.optimise.active_set import RIDGE, active_set
from explorer.numerics.optimise.costs import LinearCost, RegressionCost
from explorer.numerics.optimise.least_squares import (
    RANK_TOLERANCE,
    SAFE_CONDITION,
    diagonal_scale,
    solve_symmetric,
)
from explorer.numerics.optimise.methods.backtracking import backtrack
from explorer.numerics.optimise.methods.proximal_newton import PROXIMAL_NEWTON, model_minima
from explorer.numerics.optimise.optimisers import Step
from explorer.numerics.optimise.optimum import (
    Optimum,
    OptimumKind,
    check_range,
    local_optimum,
)

# Steps go on until the conditions hold to EXACT, or rounding prevents it. ACCEPTED is a minimum.
EXACT, ACCEPTED = 1e-12, 1e-9
# Rounding in the scores makes a slope uncertain by about ACCEPTED times this share of their size.
SCORE_ROUNDING = 1e-6
# A slope within this share of tⱼ counts as equal to it.
TIED = 1e-7
# A step of logistic regression frees this many zeros, or as many as are free already.
ENTRANTS = 100


def l1_optimum(cost: RegressionCost, start: Vector) -> Generator[None, None, Optimum]:
    """The minimum, or for a cost that is not convex the one near the log loss's."""
    if cost.convex:
        return (yield from _convex_optimum(cost, start))
    near = yield from _convex_optimum(cost.as_log_loss(), start)
    return (yield from local_optimum(cost, near, PROXIMAL_NEWTON))


def least_squares_path(cost: LinearCost, strengths: Iterable[float]) -> Iterator[Vector]:
    """θ for each multiple of the cost's penalty. After XᵀX, the time does not depend on m."""
    theta = np.zeros(cost.X.width)
    if cost.X.intercept:
        theta[0] = cost.y.mean()
    H, slope = cost.hessian(theta), cost.smooth_from_rows(theta)[1]
    check_range(H.trace() + cost.y @ cost.y)
    for strength in strengths:
        found = active_set(H, slope, strength * cost.l1_slopes, theta, len(cost.y))
        new = deque(found, maxlen=1)[0]
        moved = (new != theta).nonzero()[0]
        theta, slope = new, slope + (new - theta)[moved] @ H.take(moved, axis=0)
        yield theta


def _convex_optimum(cost: RegressionCost, start: Vector) -> Generator[None, None, Optimum]:
    began, linear, calls, slope = perf_counter(), isinstance(cost, LinearCost), 0, start

    def evaluate(theta: Vector) -> tuple[float, Vector]:
        nonlocal calls, slope
        loss, slope = cost.smooth_from_rows(theta)
        calls += 1
        return cost.with_l1(theta, loss, slope)

    steps, last_error = [Step(start, *evaluate(start))], np.inf
    free, H = np.arange(len(start)), cost.hessian(start) if linear else np.empty(0)
    while True:
        step, at_step = steps[-1], slope
        if not linear:
            free = _working_set(cost, step)
            H = cost.hessian_of(free, step.theta)
        check_range(H.trace() + step.value)
        error = _violation(step, free, H)
        stalled = error > last_error / 2 and (linear or error <= ACCEPTED)
        if error <= EXACT or stalled or len(steps) > PROXIMAL_NEWTON.cap:
            break
        for better in model_minima(cost, step.theta, slope, free, H):
            goal = better
            yield
        # For least squares the model is J itself, so the step is right even where J is too flat.
        lower = (
            Step(goal, *evaluate(goal), 1)
            if linear
            else backtrack(evaluate, step, step.theta - goal)
        )
        if not lower:
            break
        steps.append(Step(*lower[:4], calls, perf_counter() - began, len(steps)))
        last_error = error
    if linear:
        steps[1:] = [steps[-1]._replace(number=1)]
    kind = _kind(cost, steps[-1].theta, at_step) if error <= ACCEPTED else OptimumKind.ELUSIVE
    return Optimum(steps, kind)


def _working_set(cost: RegressionCost, step: Step) -> Indices:
    """The components that can move, without the weakest of the zeros if there are many."""
    free = cost.movable(step.theta, step.gradient)
    zero = (step.theta[free] == 0) & (cost.l1_slopes[free] > 0)
    room = max(ENTRANTS, len(free) - int(np.count_nonzero(zero)))
    if np.count_nonzero(zero) <= room:
        return free
    weakest_first = np.argsort(abs(step.gradient[free[zero]]) / cost.l1_slopes[free[zero]])
    return np.setdiff1d(free, free[zero][weakest_first[:-room]])


def _violation(step: Step, free: Indices, H: Matrix) -> float:
    """The largest component of the least subgradient, in a form that no choice of units affects."""
    sizes = diagonal_scale(H)
    scale = np.sqrt(2 * step.value) + SCORE_ROUNDING * abs(step.theta[free]) @ sizes
    return float((abs(step.gradient[free]) / sizes).max(initial=0) / (scale or 1))


def _kind(cost: RegressionCost, theta: Vector, slope: Vector) -> OptimumKind:
    """The minimum is unique if the terms whose slopes have reached tⱼ are independent."""
    tied = ((theta != 0) | (abs(slope) >= (1 - TIED) * cost.l1_slopes)).nonzero()[0]
    if (
        not len(tied)
        or solve_symmetric(cost.hessian_of(tied, theta), slope[tied])[1] < SAFE_CONDITION
    ):
        return OptimumKind.UNIQUE
    X = cost.X.only(tied).whole()
    squares = np.linalg.svd(X / np.linalg.norm(X, axis=0), compute_uv=False) ** 2
    real = squares[squares > RANK_TOLERANCE**2 * squares[0]]
    if real[0] > real[-1] / RIDGE:
        return OptimumKind.ELUSIVE
    return OptimumKind.UNIQUE if len(real) == len(tied) else OptimumKind.SINGULAR
