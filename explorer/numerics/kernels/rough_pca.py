"""Nearly the components of `kernel_pca`, quickly enough for a drag."""

import numpy as np

from explorer.arrays import Matrix
from explorer.numerics.kernels.cells import Cells, cells_of
from explorer.numerics.kernels.kernel import Gaussian, Kernel
from explorer.numerics.kernels.kernel_pca import (
    MANY_POINTS,
    ROUNDING,
    Components,
    are_few,
    centred,
    components_from,
    kernel_pca,
    random_start,
    signs,
    values_and_weights,
)
from explorer.numerics.kernels.lanczos import Eigenpairs, leading_eigenpairs
from explorer.numerics.kernels.low_rank import pivoted_cholesky
from explorer.numerics.run import Work
from explorer.numerics.scaling import LARGEST_VALUE

# Time is saved from this many points on.
ROUGH_POINTS = 400
# For a low-rank K: the error allowed as a share of max|K|, and the rank at which to give up.
ROUGH_TOLERANCE, MOST_ROUGH_RANK = 0.01, 200
# For merged points: the longest side of a cell as a multiple of σ, the number of cells to aim for,
# and the most.
WIDEST_CELL, USUAL_CELLS, MOST_CELLS = 1.1, 800, 4000
# Their K is held in float32, which is precise enough if the points span this many σ.
LEAST_SPAN, MOST_SPAN = 0.3, 120
# If they are not many, and span fewer σ than this, a low-rank K is as quick and more accurate.
LOW_RANK_SPAN = 14
# The tolerance for the components that are drawn, and for those of which only λ is.
DRAWN_TOLERANCE, LISTED_TOLERANCE = 2e-3, 3e-2


def rough_kernel_pca(
    kernel: Kernel, X: Matrix, k: int, drawn: int, guess: Matrix | None
) -> Work[Components]:
    """Nearly the same components, in a quicker way if there is one.

    The first `drawn` of them are the more accurate. `guess` is `projected` from a similar problem.
    """
    if len(X) < ROUGH_POINTS:
        return (yield from kernel_pca(kernel, X, k))
    if isinstance(kernel, Gaussian) and X.shape[1] <= 2:
        span = max(np.ptp(axis) for axis in X.T) / kernel.sigma
        if (LOW_RANK_SPAN if len(X) < MANY_POINTS else LEAST_SPAN) < span < MOST_SPAN:
            cells = cells_of(X, WIDEST_CELL * kernel.sigma, USUAL_CELLS, MOST_CELLS)
            if cells and not are_few(len(cells), k):
                return (yield from _from_merged(kernel, X, cells, k, drawn, guess))
    return (yield from _from_low_rank(kernel, X, k)) or (yield from kernel_pca(kernel, X, k))


def _from_low_rank(kernel: Kernel, X: Matrix, k: int) -> Work[Components | None]:
    """With K ≈ GGᵀ and G centred, an eigenvector w of the small GᵀG gives Gw/√λ of GGᵀ."""
    m, diagonal = len(X), kernel.diagonal(X)
    if not (kernel.mercer and 0 < diagonal.max() < LARGEST_VALUE**0.5):
        return None
    G = yield from pivoted_cholesky(kernel, X, MOST_ROUGH_RANK, 2 * ROUNDING, ROUGH_TOLERANCE)
    if G is None:
        return None
    means, G = G @ G.mean(axis=0), centred(G)
    G = np.pad(G, [(0, 0), (0, k - G.shape[1])]) if G.shape[1] < k else G
    values, mixes = np.linalg.eigh(G.T @ G)
    values, noise = values[::-1][:k], ROUNDING * m * diagonal.max()
    vectors = G @ mixes[:, ::-1][:, :k] / np.sqrt(np.maximum(values, noise))
    return components_from(X, Eigenpairs(values, vectors, np.ones(k, bool)), means, diagonal, noise)


def _from_merged(
    kernel: Gaussian, X: Matrix, cells: Cells, k: int, drawn: int, guess: Matrix | None
) -> Work[Components]:
    """The components that the points would have if each were at the mean of its cell.

    With S the diagonal matrix of √count, they come from the eigenvectors e of the cells' SKS,
    less their part along √count. A cell's weight is then Se/√λ.
    """
    m, centres, roots = len(X), cells.means(X), np.sqrt(cells.counts)[:, None]
    K = kernel.rough_gram(centres)

    def product(V: Matrix, progress: float) -> Work[Matrix]:
        yield progress
        return roots * (K @ (roots * V).astype(K.dtype))

    start = random_start(len(cells), k)
    if guess is not None and guess.shape == (m, k):
        start = np.hstack([cells.sums(guess) / roots, start[:, :2]])
    tolerances = np.where(np.arange(k) < drawn, DRAWN_TOLERANCE, LISTED_TOLERANCE)
    noise, excluded = m * float(np.finfo(K.dtype).eps), roots[:, 0] / np.sqrt(m)
    values, vectors, converged = yield from leading_eigenpairs(
        product, start, excluded, tolerances, noise
    )
    values, weights = values_and_weights(values, roots * vectors, noise)
    means = K @ (cells.counts / m).astype(K.dtype)
    offsets, projected = means @ weights, (weights * values / roots**2).take(cells.of, axis=0)
    projected[:, :drawn] = kernel.rough_sums(centres, weights[:, :drawn], X) - offsets[:drawn]
    flips, total = signs(projected), m - cells.counts @ means
    return Components(
        values, centres, flips * weights, flips * offsets, flips * projected, total, converged
    )
