"""Pivoted Cholesky factorisation: K ≈ GGᵀ with few columns in G, found without forming K."""

import numpy as np

from explorer.arrays import Matrix
from explorer.numerics.kernels.kernel import Kernel
from explorer.numerics.run import Work


def pivoted_cholesky(
    kernel: Kernel, X: Matrix, most: int, tolerance: float = 1e-10
) -> Work[Matrix | None]:
    """Yields the share of `most` columns used so far. Returns G, or None if it needs more.

    Each pivot is the largest diagonal entry of K − GGᵀ. It stops when none exceeds `tolerance`
    times the largest K(x, x). K must be positive semidefinite.
    """
    residuals = kernel.diagonal(X)
    enough = tolerance * residuals.max()
    columns = np.empty((min(most, len(X)), len(X)))
    for rank in range(len(columns) + 1):
        pivot = int(residuals.argmax())
        if residuals[pivot] <= enough:
            return columns[:rank].T
        if rank < len(columns):
            column = kernel(X[[pivot]], X)[0] - columns[:rank, pivot] @ columns[:rank]
            columns[rank] = column / np.sqrt(residuals[pivot])
            residuals = residuals - columns[rank] ** 2
            yield (rank + 1) / most
    return None
