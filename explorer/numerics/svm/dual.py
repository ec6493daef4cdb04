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
from explorer.numerics.kernels.gram import Gram

# How far the KKT conditions may be missed, in units of the margin.
TOLERANCE = 1e-9
# This is enough for the digits that are shown. It is accepted where TOLERANCE would cost too much.
LOOSE_TOLERANCE = 1e-5
# A weight this close to a bound, relative to the largest α, is moved onto it.
NEAR_BOUND = 1e-9
# Rounding errors in g, as a multiple of the size of its terms.
ROUNDING = 8 * np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class DualStep:
    beta: Vector
    sums: Vector  # Kβ
    b: float
    pair: tuple[int, int] | None = None  # the two points that this step moved, if only two


@dataclass(frozen=True, eq=False)
class Dual:
    gram: Gram
    y: Vector  # −1.0 or +1.0, and some of each
    C: Vector  # finite
    target: Vector

    @cached_property
    def low(self) -> Vector:
        return np.minimum(self.C * self.y, 0)

    @cached_property
    def high(self) -> Vector:
        return np.maximum(self.C * self.y, 0)

    def step(self, beta: Vector, sums: Vector, pair: tuple[int, int] | None = None) -> DualStep:
        """A step with b from the free points. If none is free, b is the middle of its range."""
        r, free = self.target - sums, self.free(beta)
        count = np.count_nonzero(free)
        b = float(r @ free) / count if count else sum(self._extremes(beta, r)) / 2
        return DualStep(beta, sums, b, pair)

    def zero(self) -> DualStep:
        return self.step(np.zeros(len(self.y)), np.zeros(len(self.y)))

    def free(self, beta: Vector) -> Mask:
        """Where 0 < α < C."""
        return (self.low < beta) & (beta < self.high)

    def gap(self, step: DualStep) -> float:
        """By how much the KKT conditions are missed. It is 0 or less at the optimum."""
        most, least = self._extremes(step.beta, self.target - step.sums)
        return most - least

    def _extremes(self, beta: Vector, r: Vector) -> tuple[float, float]:
        """The greatest r where β can rise, and the least where it can fall."""
        rising, falling = (
            np.where(beta < self.high, r, -np.inf),
            np.where(beta > self.low, r, np.inf),
        )
        return float(rising.max()), float(falling.min())

    def violators(self, step: DualStep) -> int:
        """How many points miss the KKT conditions."""
        excess = self.target - step.sums - step.b
        rise = (excess > TOLERANCE) & (step.beta < self.high)
        return int((rise | ((excess < -TOLERANCE) & (step.beta > self.low))).sum())

    def noise(self, beta: Vector) -> float:
        """About how much rounding there is in Kβ, from |Kᵢⱼ|² ≤ Kᵢᵢ Kⱼⱼ."""
        sizes = np.where(beta != 0, np.abs(self.gram.diagonal), 0)
        return ROUNDING * float(np.sqrt(sizes @ beta**2) * np.sqrt(sizes.max()))

    def snapped(self, beta: Vector, tolerance: float = TOLERANCE) -> Vector:
        """Move weights onto bounds that they miss only by rounding, so that they do not fix b."""
        beta, free = beta.copy(), np.flatnonzero(self.free(beta))
        weights, C = beta[free], self.C[free]
        bounds = np.where(np.abs(weights) < C / 2, 0, C * self.y[free])
        distance = np.abs(weights - bounds)
        harmless = distance * np.abs(self.gram.diagonal[free]) < tolerance / 4
        near = harmless & (distance < NEAR_BOUND * np.abs(beta).max())
        beta[free[near]] = bounds[near]
        return beta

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


def dual_objective(step: DualStep, target: Vector) -> float:
    """t·β − ½‖w‖², which for a classifier is Σα − ½‖w‖²."""
    return float(step.beta @ (target - step.sums / 2))


def slack(step: DualStep, y: Vector, target: Vector) -> Vector:
    """ξ = max(0, y·(t − g(x))), which for a classifier is max(0, 1 − y·g(x))."""
    return np.maximum(0, y * (target - step.sums - step.b))
