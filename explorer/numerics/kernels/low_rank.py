"""K ≈ GGᵀ with few columns in G, without forming K."""

import numpy as np

from explorer.arrays import Matrix
from explorer.numerics.kernels.kernel import Kernel
from explorer.numerics.run import Work


def pivoted_cholesky(
    kernel: Kernel, X: Matrix, most: int, tolerance: float = 1e-10
) -> Work[Matrix | None]:
    """Yields the share of `most` columns used so far. Returns G, or None if it needs more.

    Each column explains the point that is worst explained so far, until none is out by more than
    the share `tolerance` of the largest K(x, x). K must be positive semidefinite.
    """
    unexplained = kernel.diagonal(X)
    enough = tolerance * unexplained.max()
    columns = np.empty((min(most, len(X)), len(X)))
    for rank in range(len(columns) + 1):
        worst = int(unexplained.argmax())
        if unexplained[worst] <= enough:
            return columns[:rank].T
        if rank < len(columns):
            column = kernel(X[[worst]], X)[0] - columns[:rank, worst] @ columns[:rank]
            columns[rank] = column / np.sqrt(unexplained[worst])
            unexplained = unexplained - columns[rank] ** 2
            yield (rank + 1) / most
    return None
