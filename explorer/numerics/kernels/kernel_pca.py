"""Kernel PCA: the leading eigenvectors of the centred Gram matrix HKH, where H = I − 11ᵀ/m.

With HKH·v = λv and ‖v‖ = 1, the component of a point x is

    z(x) = Σᵢ aᵢ K(xᵢ, x) − mean over the training points of the same sum,  where a = v/√λ.

On the training points themselves that is √λ·v.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.arrays import Mask, Matrix, Vector
from explorer.numerics.kernels.gram import KEPT_TILES, TILE, Factored, Tiled
from explorer.numerics.kernels.kernel import Kernel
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
    if are_few(m, k):
        values, vectors = np.linalg.eigh(kernel(X, X) - means - means[:, None] + means.mean())
        found = Eigenpairs(values[::-1][:k], vectors[:, ::-1][:, :k], np.ones(k, bool))
    else:
        start, ones, tolerances = random_start(m, k), np.full(m, m**-0.5), np.full(k, TOLERANCE)
        found = yield from leading_eigenpairs(gram.product, start, ones, tolerances, noise)
    return components_from(X, found, means, diagonal, noise)


def are_few(m: int, k: int) -> bool:
    """Whether m points are so few that the whole eigenproblem is solved, and not just k pairs."""
    return m <= max(FEW_POINTS, (BLOCKS_HELD + 2) * (k + SPARE_VECTORS))


def random_start(m: int, k: int) -> Matrix:
    return np.random.default_rng(0).standard_normal((m, k + SPARE_VECTORS))


def components_from(
    X: Matrix, found: Eigenpairs, means: Vector, diagonal: Vector, noise: float
) -> Components:
    """`means` and `diagonal` are those of K's rows."""
    values, weights = values_and_weights(
        found.values, centred(found.vectors * signs(found.vectors)), noise
    )
    total = diagonal.sum() - means.sum()
    return Components(values, X, weights, means @ weights, weights * values, total, found.converged)


def values_and_weights(values: Vector, vectors: Matrix, noise: float) -> tuple[Vector, Matrix]:
    """λ and v/√λ. An eigenvalue within `noise` is 0."""
    values = np.where(np.abs(values) > noise, values, 0.0)
    return values, vectors / np.sqrt(np.where(values > 0, values, np.inf))


def signs(vectors: Matrix) -> Vector:
    """An eigenvector's sign is arbitrary. These make each column's largest entry positive."""
    return np.array([np.sign(column[np.abs(column).argmax()]) for column in vectors.T])


def centred(V: Matrix) -> Matrix:
    """H·V"""
    return V - V.mean(axis=0)
