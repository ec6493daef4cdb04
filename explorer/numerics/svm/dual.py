"""The dual problem of every support vector machine, in the signed weights βᵢ = αᵢyᵢ:

    maximise  t·β − ½ βᵀKβ   subject to  Σβᵢ = 0  and  0 ≤ yᵢβᵢ ≤ Cᵢ.

Weight i belongs to the constraint yᵢ(g(xᵢ) − tᵢ) ≥ −ξᵢ: g must lie on side yᵢ of the target tᵢ, and
each unit of slack costs Cᵢ. A classifier has t = y. A regression has two constraints for each
point, one for each edge of its tube.

The gradient is r = t − Kβ, and the decision function is g = Kβ + b. At the optimum there is a b
with rᵢ ≤ b wherever βᵢ can rise, and rᵢ ≥ b wherever it can fall: the KKT conditions.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Mask, Vector
from explorer.numerics.compiling import (
    compiler,
    counted,
    indices,
    largest,
    smallest,
    summed,
    where,
)
from explorer.numerics.kernels.gram import Gram
from explorer.numerics.svm.schedule import QUICK, Schedule

# How far the KKT conditions may be missed, in units of the margin.
TOLERANCE = 1e-9
# This is enough for the digits that are shown. It is accepted where TOLERANCE would cost too much.
LOOSE_TOLERANCE = 1e-5
# A weight this close to a bound, relative to the largest α, is moved onto it.
NEAR_BOUND = 1e-9
# Rounding errors in g, as a multiple of the size of its terms.
ROUNDING = 8 * np.finfo(float).eps

# These loops must see values that are not finite, so they do without fastmath.
compiled = compiler(error_model="numpy")


@dataclass(frozen=True, eq=False)
class DualStep:
    beta: Vector
    sums: Vector  # Kβ
    b: float
    gap: float  # by how much the KKT conditions are missed; 0 or less at the optimum
    noise: float  # about how much rounding there is in Kβ; NaN if some value is not finite
    free: int  # how many points have 0 < α < C
    pair: tuple[int, int] | None = None  # the two points that this step moved, if only two


@dataclass(frozen=True, eq=False)
class Dual:
    gram: Gram
    y: Vector  # −1.0 or +1.0, and some of each
    C: Vector  # finite
    target: Vector
    schedule: Schedule = QUICK

    @cached_property
    def low(self) -> Vector:
        return np.minimum(self.C * self.y, 0)

    @cached_property
    def high(self) -> Vector:
        return np.maximum(self.C * self.y, 0)

    def step(self, beta: Vector, sums: Vector, pair: tuple[int, int] | None = None) -> DualStep:
        """A step with b from the free points. If none is free, b is the middle of its range."""
        measures = _measure(beta, sums, self.target, self.low, self.high, self.gram.diagonal)
        return DualStep(beta, sums, *measures, pair)

    def zero(self) -> DualStep:
        return self.step(np.zeros(len(self.y)), np.zeros(len(self.y)))

    def free(self, beta: Vector) -> Mask:
        """Where 0 < α < C."""
        return (self.low < beta) & (beta < self.high)

    def violators(self, step: DualStep) -> int:
        """How many points miss the KKT conditions."""
        excess = self.target - step.sums - step.b
        rise = (excess > TOLERANCE) & (step.beta < self.high)
        return int((rise | ((excess < -TOLERANCE) & (step.beta > self.low))).sum())

    def snapped(self, beta: Vector, tolerance: float = TOLERANCE) -> Vector:
        """Move weights onto bounds that they miss only by rounding, so that they do not fix b."""
        return _snapped(beta, self.low, self.high, self.gram.diagonal, tolerance)

    def balanced(self, beta: Vector, r: Vector) -> Vector:
        """Make β feasible: clip it, then restore Σβ = 0 with the cheapest weights to move."""
        beta = beta.clip(self.low, self.high)
        excess = beta.sum()
        if abs(excess) > ROUNDING * np.abs(beta).sum():
            bound = self.low if excess > 0 else self.high
            order = np.flatnonzero(beta != bound)
            order = order[np.argsort(np.sign(excess) * r[order])]
            room = np.cumsum(np.abs(beta - bound)[order])
            last = min(int(np.searchsorted(room, abs(excess))), len(order) - 1)
            beta[order[:last]] = bound[order[:last]]
            beta[order[last]] -= beta.sum()
        return self.snapped(beta.clip(self.low, self.high))


@compiled
def _measure(
    beta: Vector, sums: Vector, target: Vector, low: Vector, high: Vector, diagonal: Vector
) -> tuple[float, float, float, int]:
    """b, the KKT gap, the rounding error in Kβ, and the number of free points."""
    # The greatest r where β can rise, and the least where it can fall.
    top, bottom = -np.inf, np.inf
    free, total, squares, greatest = 0, 0.0, 0.0, 0.0
    for t in indices(len(beta)):
        r, rises, falls = target[t] - sums[t], beta[t] < high[t], beta[t] > low[t]
        top = largest(top, where(rises, r, -np.inf))
        bottom = smallest(bottom, where(falls, r, np.inf))
        free, total = free + counted(rises & falls), total + summed(r * (rises & falls))
        size = abs(diagonal[t]) * (beta[t] != 0)
        squares, greatest = squares + summed(size * beta[t] ** 2), largest(greatest, size)
    noise = ROUNDING * np.sqrt(squares) * np.sqrt(greatest)  # from |Kᵢⱼ|² ≤ Kᵢᵢ Kⱼⱼ
    b = total / free if free else (top + bottom) / 2
    return b, top - bottom, noise if np.isfinite(total) else np.nan, free


@compiled
def _snapped(beta: Vector, low: Vector, high: Vector, diagonal: Vector, tolerance: float) -> Vector:
    snapped, greatest = np.empty(len(beta)), 0.0
    for t in indices(len(beta)):
        greatest = largest(greatest, abs(beta[t]))
    for t in indices(len(beta)):
        bound = where(beta[t] - low[t] < high[t] - beta[t], low[t], high[t])
        distance = abs(beta[t] - bound)
        harmless = distance * abs(diagonal[t]) < tolerance / 4
        snapped[t] = where(harmless & (distance < NEAR_BOUND * greatest), bound, beta[t])
    return snapped


def dual_objective(step: DualStep, target: Vector) -> float:
    """t·β − ½‖w‖², which for a classifier is Σα − ½‖w‖²."""
    return float(step.beta @ (target - step.sums / 2))


def slack(step: DualStep, y: Vector, target: Vector) -> Vector:
    """ξ = max(0, y·(t − g(x))), which for a classifier is max(0, 1 − y·g(x))."""
    return np.maximum(0, y * (target - step.sums - step.b))
