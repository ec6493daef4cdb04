"""Mehrotra's predictor-corrector for the SVM's dual, where K = GGᵀ and G has few columns.

With s the surplus of each margin and ξ its slack, the optimum satisfies

    y·g = 1 + s − ξ,   Σαy = 0,   αs = 0,   (C − α)ξ = 0.

Newton's method follows αs = (C − α)ξ = μ down to μ = 0. By the Woodbury identity a step solves for
the change in (w, b) alone, so it costs m·r² for r columns, however large C is.
"""

from collections.abc import Generator

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.numerics.dual import Dual, Step
from explorer.numerics.run import Run
from explorer.numerics.smo import smo

MOST_STEPS = 100
# The duality gap, as a share of the objective, at which it is plain which α belong at a bound.
GAP = 1e-9
# How much of the way to the nearest bound a step goes.
REACH = 0.99


def interior_point(dual: Dual, G: Matrix) -> Run[Step]:
    """Its iterates never touch a bound, so at the end they are snapped, and SMO settles the rest."""
    beta, sums = yield from _central_path(dual, G)
    beta = dual.balanced(beta, dual.y - sums)
    rows = np.flatnonzero(beta)
    return (yield from smo(dual, dual.step(beta, dual.gram.times(rows, beta[rows]))))


def _central_path(dual: Dual, G: Matrix) -> Generator[Step, None, tuple[Vector, Vector]]:
    y, C, m = dual.y, dual.C, len(dual.y)
    A = np.vstack([G.T, np.ones(m)]) * y  # so that (w, b) @ A is y·g
    penalised = np.append(np.ones(G.shape[1]), 0)
    theta = np.zeros(len(A))  # (w, b)
    # Row 0 holds α and s, and row 1 holds C − α and ξ.
    weights, slacks = np.full((2, m), C / 2), np.full((2, m), 2.0)
    signs = np.array([[1.0], [-1.0]])
    yield dual.zero()
    for _ in range(MOST_STEPS):
        products = weights * slacks
        stationarity = A @ weights[0] - penalised * theta
        shortfall = 1 - theta @ A
        if products.sum() < GAP * weights[0].sum():
            break
        ratios = slacks / weights
        d = 1 / (ratios[0] + ratios[1])
        scaled = A * np.sqrt(d)
        normal = scaled @ scaled.T + np.diag(penalised)

        def direction(aim: Matrix) -> tuple[Vector, Matrix, Matrix, float]:
            """Newton's step towards weights·slacks = aim·weights, and how far it can be taken."""
            right = d * (shortfall + aim[0] - aim[1])
            d_theta = np.linalg.solve(normal, stationarity + A @ right)
            d_weights = signs * (right - d * (d_theta @ A))
            d_slacks = aim - slacks - ratios * d_weights
            steepest = -min((d_weights / weights).min(), (d_slacks / slacks).min())
            return d_theta, d_weights, d_slacks, REACH / max(steepest, REACH)

        try:
            _, d_weights, d_slacks, length = direction(np.zeros((2, 1)))
            reached = np.vdot(weights + length * d_weights, slacks + length * d_slacks)
            mu = products.mean() * (reached / products.sum()) ** 3
            d_theta, d_weights, d_slacks, length = direction((mu - d_weights * d_slacks) / weights)
        except np.linalg.LinAlgError:
            break
        if not np.isfinite(d_theta).all():
            break
        theta += length * d_theta
        weights += length * d_weights
        slacks += length * d_slacks
        beta = y * weights[0]
        yield Step(beta, G @ (beta @ G), float(theta[-1]))
    scale = weights[0].max()
    alpha = np.where(weights[0] < scale * slacks[0], 0, weights[0].clip(0, C))
    alpha[weights[1] < scale * slacks[1]] = C
    return y * alpha, G @ theta[:-1]
