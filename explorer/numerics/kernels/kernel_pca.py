"""Kernel PCA: the leading eigenvectors of the centred Gram matrix HKH, where H = I − 11ᵀ/m.

With HKH·v = λv and ‖v‖ = 1, the component of a point x is

    z(x) = Σᵢ aᵢ K(xᵢ, x) − mean over the training points of the same sum,  where a = v/√λ.

On the training points themselves that is √λ·v.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.arrays import Mask, Matrix, Vector
from explorer.numerics.kernels.cells import Cells, cells_of
from explorer.numerics.kernels.gram import KEPT_TILES, TILE, Factored, Tiled
from explorer.numerics.kernels.kernel import Gaussian, Kernel
from explorer.numerics.kernels.lanczos import BLOCKS_HELD, Eigenpairs, leading_eigenpairs
from explorer.numerics.kernels.low_rank import pivoted_cholesky
from explorer.numerics.run import Work
from explorer.numerics.scaling import LARGEST_VALUE

FEW_POINTS = 120  # up to here, finding every eigenvalue is quicker than iterating
TRIAL_POINTS = 1000  # the size of the sample on which factoring is tried first
MANY_POINTS = 3000  # from here, factoring K is quicker than passing over it
RANK_PER_ROOT = 6  # factoring is given up beyond a rank of this many times √m
SPARE_VECTORS = 4  # carried beyond those wanted, so that close eigenvalues do not slow the search
TOLERANCE = 1e-7  # of ‖HKH·v − λv‖/λ; λ itself is then right to about twice as many digits
ROUNDING = 2e-15  # the error in an eigenvalue, as a share of m·max|K|

# `rough_kernel_pca` saves time from this many points on.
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


@dataclass(frozen=True, eq=False)
class Components:
    eigenvalues: Vector  # largest first; 0 where rounding could account for all of it
    centres: Matrix  # the xᵢ of the sum: the training points, or the means of groups of them
    weights: Matrix  # a, with a column for each component; zeros if its eigenvalue is not positive
    offsets: Vector
    projected: Matrix  # the training points' components
    total: float  # the sum of all m eigenvalues
    converged: Mask  # one for each component


def _gram(kernel: Kernel, X: Matrix) -> Work[Tiled | Factored]:
    """Factor K if its numerical rank is low, as it is for a smooth kernel on few features."""
    m, n = X.shape
    most = int(min(RANK_PER_ROOT * m**0.5, KEPT_TILES * TILE**2 / m))
    if kernel.mercer and m >= MANY_POINTS and (n <= 2 or kernel.dimension(n) <= most):
        factor = partial(pivoted_cholesky, kernel, tolerance=2 * ROUNDING)
        # A sample shows cheaply whether the factorisation is likely to succeed.
        trial = yield from factor(X[:: m // TRIAL_POINTS], min(most, TRIAL_POINTS) * 2 // 3)
        if trial is not None and (G := (yield from factor(X, most))) is not None:
            return Factored(G)
    return Tiled(kernel, X)


def kernel_pca(kernel: Kernel, X: Matrix, k: int) -> Work[Components]:
    """The k leading components, or all m if there are fewer. OverflowError if K is not finite."""
    m, k, diagonal = len(X), min(k, len(X)), kernel.diagonal(X)
    if not np.abs(diagonal).max() < LARGEST_VALUE:
        raise OverflowError
    gram = yield from _gram(kernel, X)
    means = (yield from gram.product(np.full((m, 1), 1 / m), 0.0))[:, 0]
    size = np.abs([diagonal, means]).max()
    if not size < LARGEST_VALUE:
        raise OverflowError
    noise = ROUNDING * m * size
    if _are_few(m, k):
        values, vectors = np.linalg.eigh(kernel(X, X) - means - means[:, None] + means.mean())
        found = Eigenpairs(values[::-1][:k], vectors[:, ::-1][:, :k], np.ones(k, bool))
    else:
        start, ones, tolerances = _random_start(m, k), np.full(m, m**-0.5), np.full(k, TOLERANCE)
        found = yield from leading_eigenpairs(gram.product, start, ones, tolerances, noise)
    return _components(X, found, means, diagonal, noise)


def _are_few(m: int, k: int) -> bool:
    return m <= max(FEW_POINTS, (BLOCKS_HELD + 2) * (k + SPARE_VECTORS))


def _random_start(m: int, k: int) -> Matrix:
    return np.random.default_rng(0).standard_normal((m, k + SPARE_VECTORS))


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
            if cells and not _are_few(len(cells), k):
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
    means, G = G @ G.mean(axis=0), _centred(G)
    G = np.pad(G, [(0, 0), (0, k - G.shape[1])]) if G.shape[1] < k else G
    values, mixes = np.linalg.eigh(G.T @ G)
    values, noise = values[::-1][:k], ROUNDING * m * diagonal.max()
    vectors = G @ mixes[:, ::-1][:, :k] / np.sqrt(np.maximum(values, noise))
    return _components(X, Eigenpairs(values, vectors, np.ones(k, bool)), means, diagonal, noise)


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

    start = _random_start(len(cells), k)
    if guess is not None and guess.shape == (m, k):
        start = np.hstack([cells.sums(guess) / roots, start[:, :2]])
    tolerances = np.where(np.arange(k) < drawn, DRAWN_TOLERANCE, LISTED_TOLERANCE)
    noise, excluded = m * float(np.finfo(K.dtype).eps), roots[:, 0] / np.sqrt(m)
    values, vectors, converged = yield from leading_eigenpairs(
        product, start, excluded, tolerances, noise
    )
    values, weights = _scaled(values, roots * vectors, noise)
    means = K @ (cells.counts / m).astype(K.dtype)
    offsets, projected = means @ weights, (weights * values / roots**2).take(cells.of, axis=0)
    projected[:, :drawn] = kernel.rough_sums(centres, weights[:, :drawn], X) - offsets[:drawn]
    signs, total = _signs(projected), m - cells.counts @ means
    return Components(
        values, centres, signs * weights, signs * offsets, signs * projected, total, converged
    )


def _components(
    X: Matrix, found: Eigenpairs, means: Vector, diagonal: Vector, noise: float
) -> Components:
    """`means` and `diagonal` are those of K's rows."""
    values, weights = _scaled(found.values, _centred(found.vectors * _signs(found.vectors)), noise)
    total = diagonal.sum() - means.sum()
    return Components(values, X, weights, means @ weights, weights * values, total, found.converged)


def _scaled(values: Vector, vectors: Matrix, noise: float) -> tuple[Vector, Matrix]:
    """λ and v/√λ. An eigenvalue within `noise` is 0."""
    values = np.where(np.abs(values) > noise, values, 0.0)
    return values, vectors / np.sqrt(np.where(values > 0, values, np.inf))


def _signs(vectors: Matrix) -> Vector:
    """An eigenvector's sign is arbitrary. These make each column's largest entry positive."""
    return np.array([np.sign(column[np.abs(column).argmax()]) for column in vectors.T])


def _centred(V: Matrix) -> Matrix:
    """H·V"""
    return V - V.mean(axis=0)
