"""Linear systems and least squares: by XᵀX where that is safe, by orthogonal factors where not."""

from functools import lru_cache

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.numerics.optimise.design import Design

# A system loses as many of its 16 digits as its condition number has. Up to the first limit the
# loss does not matter. Up to the second, one round of iterative refinement recovers them.
HARMLESS_CONDITION = 1e3
SAFE_CONDITION = 1e9
# A singular value below this share of the largest is rounding in the data.
RANK_TOLERANCE = 1e-13
# Up to this many rows and columns, a full factorisation is fast enough.
SMALL_MATRIX = 300


def diagonal_scale(G: Matrix) -> Vector:
    """s such that G / s sᵀ has ones on its diagonal, whatever the units of the columns."""
    scale = np.sqrt(abs(G.diagonal()))
    scale[scale == 0] = 1
    return scale


def solve_symmetric(G: Matrix, b: Vector) -> tuple[Vector, float]:
    """G⁻¹b for a positive semi-definite G, and roughly G's condition number once it is scaled.

    That comes from solving for random vectors too: they grow by about the inverse of the least
    eigenvalue. It is infinite for a singular G, and the solution then means nothing.
    """
    shrink = 1 / diagonal_scale(G)  # elimination picks its pivots by size: units would mislead it
    sides = _probes(len(b)).copy()
    sides[:, 0] = b * shrink
    try:
        solved = np.linalg.solve(G * shrink * shrink[:, None], sides)
    except np.linalg.LinAlgError:
        return np.zeros_like(b), np.inf
    growth = float(abs(solved[:, 1:]).max())
    return solved[:, 0] * shrink, growth if growth < np.inf else np.inf


@lru_cache(maxsize=16)
def _probes(size: int) -> Matrix:
    return np.random.default_rng(0).standard_normal((size, 4))


def greatest_eigenvalue(H: Matrix) -> float:
    if len(H) <= SMALL_MATRIX:
        return float(np.linalg.eigvalsh(H)[-1])
    from scipy.sparse.linalg import eigsh

    return float(eigsh(H, k=1, which="LA", v0=_probes(len(H))[:, 0], tol=1e-10)[0][0])


def triangle(X: Design, y: Vector) -> Matrix:
    """R of the QR factors of [X | y]: a few rows with the same ‖Xθ − y‖ as all m, for every θ."""
    R: Matrix = np.empty((0, X.width + 1))
    for rows in X.blocks:
        R = np.vstack([R, np.column_stack([X[rows].whole(), y[rows]])])
        if len(R) > 2 * X.width:
            R = np.asarray(np.linalg.qr(R, mode="r"))
    return R


def least_norm(A: Matrix, b: Vector) -> tuple[Vector, int]:
    """pinv(A)·b, and the rank of A."""
    if len(A) < A.shape[1]:
        G = A @ A.T
        weights, condition = solve_symmetric(G, b)
        if condition < SAFE_CONDITION:
            x = weights @ A
            return x + solve_symmetric(G, b - A @ x)[0] @ A, len(A)
    x, _, rank, _ = np.linalg.lstsq(A, b, rcond=RANK_TOLERANCE)
    return x, int(rank)


def least_squares(A: Matrix, b: Vector) -> tuple[Vector, int]:
    """An x that minimises ‖Ax − b‖, and a rank that does not depend on the columns' units."""
    scale = np.sqrt(np.einsum("ij,ij->j", A, A))
    scale[scale == 0] = 1
    x, rank = least_norm(A / scale, b)
    return x / scale, rank
