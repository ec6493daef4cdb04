"""The minimum of a regression at one λ after another. One design matrix serves them all."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from explorer.arrays import Matrix
from explorer.models.regression.setup import Regression, too_large
from explorer.numerics.optimise.costs import LinearCost
from explorer.numerics.optimise.lasso import l1_optimum, least_squares_path
from explorer.numerics.optimise.least_squares import SMALL_MATRIX
from explorer.numerics.optimise.optimum import find_optimum, linear_optimum, logistic_optimum

# How many earlier solutions the start for the next λ is extrapolated from.
EXTRAPOLATED_FROM = 4
# With this many times more terms than rows, it is quicker to solve afresh in the span of the rows.
VERY_WIDE = 5


def theta_path(regression: Regression, values: Sequence[float]) -> Iterator[Matrix | None]:
    """θ at each λ, one row a machine, and None between them wherever it may be cancelled.

    Each λ is above zero, and so is the regression's own. θ is in its `centred` coordinates.
    """
    try:
        if regression.has_l1 and regression.kind is LinearCost:
            (cost,) = regression.centred_costs(1.0)
            assert isinstance(cost, LinearCost)
            yield from (theta[None] for theta in least_squares_path(cost, values))
        else:
            yield from _one_by_one(regression, values)
    except OverflowError:
        raise too_large("A value of x or y") from None


def _one_by_one(regression: Regression, values: Sequence[float]) -> Iterator[Matrix | None]:
    """Least squares shares XᵀX along the path, and Newton's method gets a warm start."""
    found: list[Matrix] = []
    for value in values:
        costs = regression.centred_costs(value)
        if not found or regression.kind is LinearCost:
            thetas = np.zeros((len(costs), costs[0].X.width))
        elif regression.has_l1:  # θ has corners, so extrapolation would not help
            thetas = found[-1].copy()
        else:
            thetas = _extrapolated(values[: len(found)], found, value)
        for theta, cost in zip(thetas, costs, strict=True):
            if regression.has_l1:
                best = yield from l1_optimum(cost, theta)
            elif not cost.convex or cost.X.width > max(VERY_WIDE * len(cost.y), SMALL_MATRIX):
                best = yield from find_optimum(cost)
            elif isinstance(cost, LinearCost):
                best = linear_optimum(cost)
            else:
                best = yield from logistic_optimum(cost.as_log_loss(), theta)
            theta[:] = best.theta
        found.append(thetas)
        yield thetas


def _extrapolated(values: Sequence[float], thetas: list[Matrix], value: float) -> Matrix:
    """θ is smooth in log λ, so the polynomial through the last few solutions predicts the next."""
    nodes, at = [math.log(each) for each in values[-EXTRAPOLATED_FROM:]], math.log(value)
    weights = [
        math.prod((at - other) / (node - other) for other in nodes if other != node)
        for node in nodes
    ]
    return np.einsum("i,ijk->jk", weights, thetas[-EXTRAPOLATED_FROM:])
