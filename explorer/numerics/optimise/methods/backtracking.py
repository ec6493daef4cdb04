"""A line search that halves a step until J falls."""

from collections.abc import Callable

import numpy as np

from explorer.arrays import Vector
from explorer.numerics.optimise.optimisers import Step

# A step must achieve this share of the fall that the slope predicts (Armijo's rule).
SUFFICIENT_FALL = 1e-4
# Differences in J below this share of it are rounding.
ROUNDING = 1e-14


def backtrack(
    cost: Callable[[Vector], tuple[float, Vector]], step: Step, direction: Vector, rate: float = 1.0
) -> Step | None:
    """Halve the rate until J is lower at θ − rate·direction. None if it never is."""
    slope = step.gradient @ direction
    while 0 < slope < np.inf and ((theta := step.theta - rate * direction) != step.theta).any():
        value, gradient = cost(theta)
        fall = step.value - value
        # Near the minimum J is too flat to compare, so a smaller slope counts as progress.
        level = abs(fall) <= ROUNDING * abs(value) and abs(gradient @ direction) < slope
        if (fall >= SUFFICIENT_FALL * rate * slope and fall > 0) or level:
            return Step(theta, value, gradient, rate)
        rate /= 2
    return None
