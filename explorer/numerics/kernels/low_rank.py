"""Pivoted Cholesky factorisation: K ≈ GGᵀ with few columns in G, found without forming K."""

import numpy as np

from explorer.arrays import Matrix
from explorer.numerics.kernels.kernel import Kernel
from explorer.numerics.run import Work

# A rough factor has at least this many columns, so that it still has the leading eigenvalues right
# when they fall off quickly.
LEAST_ROUGH_RANK = 40


def pivoted_cholesky(
    kernel: Kernel, X: Matrix, most: int, tolerance: float = 1e-10, rough_tolerance: float = 0.0
) -> Work[Matrix | None]:
    """Yields the share of `most` columns used so far. Returns G, or None if it needs more.

    Each pivot is the largest diagonal entry of K − GGᵀ. It stops when none exceeds `tolerance`
    times the largest K(x, x). K must be positive semidefinite. From `LEAST_ROUGH_RANK` columns on,
    `rough_tolerance` is enough.
    """
    residuals = kernel.diagonal(X)
    largest = residuals.max()
    columns = np.empty((min(most, len(X)), len(X)))
    for rank in range(len(columns) + 1):
        pivot = int(residuals.argmax())
        enough = tolerance if rank < LEAST_ROUGH_RANK else max(tolerance, rough_tolerance)
        if residuals[pivot] <= enough * largest:
            return columns[:rank].T
        if rank < len(columns):
            column = kernel(X[[pivot]], X)[0] - columns[:rank, pivot] @ columns[:rank]
            columns[rank] = column / np.sqrt(residuals[pivot])
            residuals = residuals - columns[rank] ** 2
            yield (rank + 1) / most
    return None
