"""Finds and handles rows so extreme that, in a sum over all rows, rounding hides the others."""

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.numerics.optimise.design import Design
from explorer.numerics.optimise.least_squares import RANK_TOLERANCE

# A value this many times further from the median than is typical is a far outlier.
FAR = 30
# A row with this share of a column's sum of squares is heavy.
HEAVY = 0.1


def far_outlier(X: Matrix) -> tuple[int, int] | None:
    """The row and column of the value that lies furthest out, if it is far."""
    distances = abs(X - np.median(X, axis=0))
    distances /= _typical(distances)
    row, column = np.unravel_index(distances.argmax(), X.shape)
    return (int(row), int(column)) if distances[row, column] > FAR else None


def balanced_rank(X: Design) -> int:
    """The rank of X once all rows are scaled to one size, so that none can hide the others."""
    A = X.whole()
    A /= _typical(abs(A))
    sizes = abs(A).max(axis=1, keepdims=True)
    A /= np.where(sizes, sizes, 1)  # with no intercept, a row can be all zeros
    return int(np.linalg.matrix_rank(A, rtol=RANK_TOLERANCE))


def has_heavy_row(X: Design) -> bool:
    peaks = np.maximum(X.columns.max(axis=0), -X.columns.min(axis=0))
    return bool((peaks**2 > HEAVY * X.gram.diagonal()[X.intercept :]).any())


def rowwise_least_squares(X: Design, y: Vector) -> Vector:
    """The θ that minimises ‖Xθ − y‖, for X of full rank whose rows differ hugely in size.

    With the largest rows first and the columns pivoted, the error of QR in each row is small
    relative to that row itself.
    """
    from scipy.linalg import qr_multiply, solve_triangular

    A = X.whole()
    scale = _typical(abs(A))
    A /= scale
    rows = np.argsort(-abs(A).max(axis=1))
    projected, R, columns = qr_multiply(A[rows], y[rows], pivoting=True)
    return solve_triangular(R, projected)[np.argsort(columns)] / scale


def _typical(sizes: Matrix) -> Vector:
    """The lower median of each column's values above zero, or 1 if it has none."""
    middle = len(sizes) - 1 - np.count_nonzero(sizes, axis=0) // 2
    typical = np.sort(sizes, axis=0)[middle, np.arange(sizes.shape[1])]
    return np.where(typical > 0, typical, 1.0)
