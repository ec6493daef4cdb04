"""Mehrotra's predictor-corrector for the SVM's dual, where K = GGᵀ and G has few columns.

With s the surplus of each margin and ξ its slack, the optimum satisfies

    y·(g − t) = s − ξ,   Σαy = 0,   αs = 0,   (C − α)ξ = 0.

Newton's method follows αs = (C − α)ξ = μ down to μ = 0. By the Woodbury identity a step solves for
the change in (w, b) alone, so it costs m·r² for r columns, however large C is.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.numerics.run import Run
from explorer.numerics.svm.dual import Dual, DualStep
from explorer.numerics.svm.smo import smo

MOST_STEPS = 100
# The relative duality gap at which to stop. By then it is clear which α belong at a bound.
GAP = 1e-9
# How much of the way to the nearest bound a step goes.
STEP_FRACTION = 0.99
# As α rises, C − α falls.
SIGNS = np.array([[1.0], [-1.0]])


def interior_point(dual: Dual, G: Matrix) -> Run[DualStep]:
    """No iterate touches a bound, so the last one is rounded to the bounds and SMO finishes."""
    y, C, m = dual.y, dual.C, len(dual.y)
    point = _Point(np.zeros(G.shape[1]), 0.0, np.tile(C / 2, (2, 1)), np.full((2, m), 2.0))
    yield dual.zero()
    for _ in range(MOST_STEPS):
        if point.gap() < GAP * point.weights[0].sum():
            break
        try:
            with np.errstate(all="raise", under="ignore"):
                point = _advance(point, G, y, dual.target)
        except (np.linalg.LinAlgError, FloatingPointError):
            break  # rounding prevents any further progress
        beta = y * point.weights[0]
        yield replace(dual.step(beta, G @ (beta @ G)), b=point.b)

    alpha = point.weights[0].clip(0, C)
    at_zero, at_C = point.weights < alpha.max() * point.slacks
    alpha = np.select([at_C, at_zero], [C, 0], alpha)
    beta = dual.balanced(y * alpha, dual.target - G @ point.w)
    rows = np.flatnonzero(beta)
    return (yield from smo(dual, dual.step(beta, dual.gram.times(rows, beta[rows]))))


class _Point(NamedTuple):
    """An iterate, or a direction from one."""

    w: Vector
    b: float
    weights: Matrix  # rows α and C − α
    slacks: Matrix  # rows s and ξ

    def gap(self) -> float:
        return float(np.vdot(self.weights, self.slacks))

    def along(self, direction: "_Point") -> "_Point":
        """Take the full step, or a shorter one that stays inside the bounds."""
        steepest = -min(
            (direction.weights / self.weights).min(), (direction.slacks / self.slacks).min()
        )
        length = STEP_FRACTION / max(steepest, STEP_FRACTION)
        w, b, weights, slacks = direction
        return _Point(
            self.w + length * w,
            self.b + length * b,
            self.weights + length * weights,
            self.slacks + length * slacks,
        )


def _advance(point: _Point, G: Matrix, y: Vector, target: Vector) -> _Point:
    w, b, weights, slacks = point
    ratios = slacks / weights
    d = 1 / (ratios[0] + ratios[1])
    scaled = np.empty((len(w) + 1, len(y)))
    scaled[-1] = np.sqrt(d)
    np.multiply(G.T, scaled[-1], out=scaled[:-1])
    normal = scaled @ scaled.T
    normal[range(len(w)), range(len(w))] += 1
    shortfall = y * (target - G @ w - b)

    def direction(targets: Matrix) -> _Point:
        """Newton's step towards weights·slacks = targets·weights."""
        pull = d * (shortfall + targets[0] - targets[1])
        beta = y * (weights[0] + pull)
        change = np.linalg.solve(normal, np.append(beta @ G - w, beta.sum()))
        d_weights = SIGNS * (pull - d * y * (G @ change[:-1] + change[-1]))
        return _Point(change[:-1], change[-1], d_weights, targets - slacks - ratios * d_weights)

    # Predict how far μ = 0 can be approached, and aim the corrected step at the cube of that.
    predictor = direction(np.zeros((2, 1)))
    mu = point.gap() / weights.size * (point.along(predictor).gap() / point.gap()) ** 3
    return point.along(direction((mu - predictor.weights * predictor.slacks) / weights))
