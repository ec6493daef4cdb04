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
from explorer.numerics.kernels.low_rank import pivoted_cholesky
from explorer.numerics.run import Work
from explorer.numerics.scaling import LARGEST_VALUE

FEW_POINTS = 120  # up to here, finding every eigenvalue is quicker than iterating
TRIAL_POINTS = 1000  # the size of the sample on which factoring is tried first
MANY_POINTS = 3000  # from here, factoring K is quicker than passing over it
RANK_PER_ROOT = 6  # factoring is given up beyond a rank of this many times √m
SPARE_VECTORS = 4  # carried beyond those wanted, so that close eigenvalues do not slow the search
BLOCKS_HELD = 12  # the search space is cut back to its best third once it has this many blocks
MOST_PASSES = 300
TOLERANCE = 1e-7  # of ‖HKH·v − λv‖/λ; λ itself is then right to about twice as many digits
ROUNDING = 2e-15  # the error in an eigenvalue, as a share of m·max|K|
# For `rough_kernel_pca`: the error allowed in K as a share of max|K|, the rank at which to give up,
# and the fewest points for which it saves time.
ROUGH_TOLERANCE, MOST_ROUGH_RANK, ROUGH_POINTS = 0.01, 200, 400


@dataclass(frozen=True, eq=False)
class Components:
    eigenvalues: Vector  # largest first; 0 where rounding could account for all of it
    weights: Matrix  # a, with shape (m, k); zeros for an eigenvalue that is not positive
    offsets: Vector
    total: float  # the sum of all m eigenvalues
    converged: Mask  # one for each component

    @property
    def projected(self) -> Matrix:
        """The training points' components."""
        return self.weights * self.eigenvalues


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
    if m <= max(FEW_POINTS, (BLOCKS_HELD + 2) * (k + SPARE_VECTORS)):
        values, vectors = np.linalg.eigh(kernel(X, X) - means - means[:, None] + means.mean())
        values, vectors, converged = values[::-1][:k], vectors[:, ::-1][:, :k], np.ones(k, bool)
    else:
        values, vectors, converged = yield from _leading(gram, m, k, noise)
    return _components(values, vectors, converged, means, diagonal, noise)


def rough_kernel_pca(kernel: Kernel, X: Matrix, k: int) -> Work[Components | None]:
    """Nearly the same components, from a low-rank K ≈ GGᵀ. None if that would not be quicker.

    With G centred, an eigenvector w of the small matrix GᵀG gives the eigenvector Gw/√λ of GGᵀ.
    """
    m, diagonal = len(X), kernel.diagonal(X)
    if m < ROUGH_POINTS or not (kernel.mercer and 0 < diagonal.max() < LARGEST_VALUE**0.5):
        return None
    G = yield from pivoted_cholesky(kernel, X, MOST_ROUGH_RANK, 2 * ROUNDING, ROUGH_TOLERANCE)
    if G is None:
        return None
    means, G = G @ G.mean(axis=0), _centred(G)
    G = np.pad(G, [(0, 0), (0, k - G.shape[1])]) if G.shape[1] < k else G
    values, mixes = np.linalg.eigh(G.T @ G)
    values, noise = values[::-1][:k], ROUNDING * m * diagonal.max()
    vectors = G @ mixes[:, ::-1][:, :k] / np.sqrt(np.maximum(values, noise))
    return _components(values, vectors, np.ones(k, bool), means, diagonal, noise)


def _components(
    values: Vector, vectors: Matrix, converged: Mask, means: Vector, diagonal: Vector, noise: float
) -> Components:
    """`means` and `diagonal` are those of K's rows, and an eigenvalue within `noise` is 0."""
    values, k = np.where(np.abs(values) > noise, values, 0.0), len(values)
    # An eigenvector's sign is arbitrary: make its largest entry positive.
    vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(k)])
    weights = _centred(vectors) / np.sqrt(np.where(values > 0, values, np.inf))
    return Components(values, weights, means @ weights, diagonal.sum() - means.sum(), converged)


def _leading(
    gram: Tiled | Factored, m: int, k: int, noise: float
) -> Work[tuple[Vector, Matrix, Mask]]:
    """The k largest eigenvalues of HKH, their eigenvectors and which converged, by block Lanczos.

    Each pass finds the Ritz vectors of a small subspace, and extends it by their residuals.
    scipy's eigsh and lobpcg are not used, since neither can pause to be cancelled, and they take
    two to four times as many passes over K. With tens of thousands of points that costs
    seconds.
    """
    width, progress = k + SPARE_VECTORS, 0.0
    basis = images = np.empty((m, 0))  # orthonormal columns Q, and HKH·Q
    residuals = np.random.default_rng(0).standard_normal((m, width))
    for _ in range(MOST_PASSES):
        block = _orthonormal(residuals, basis)
        image = _centred((yield from gram.product(block, progress)))
        basis, images = np.hstack([basis, block]), np.hstack([images, image])
        values, mixes = np.linalg.eigh(basis.T @ images)
        values, mixes = values[::-1], mixes[:, ::-1]
        vectors = basis @ mixes[:, :width]
        residuals = images @ mixes[:, :width] - vectors * values[:width]
        allowed = TOLERANCE * np.abs(values[:k]) + noise
        errors = np.linalg.norm(residuals[:, :k], axis=0)
        if (errors <= allowed).all():
            break
        excess = np.max(errors / np.maximum(allowed, np.finfo(float).tiny))
        progress = max(progress, 1 + np.log(excess) / np.log(TOLERANCE))
        if len(values) >= BLOCKS_HELD * width:
            best = mixes[:, : len(values) // 3]
            basis, images = basis @ best, images @ best
    return values[:k], vectors[:, :k], errors <= allowed


def _orthonormal(block: Matrix, basis: Matrix) -> Matrix:
    """Orthonormalise a block against the basis and the vector of ones, twice for accuracy."""
    for _ in range(2):
        block = np.linalg.qr(_centred(block - basis @ (basis.T @ block))).Q
    return block


def _centred(V: Matrix) -> Matrix:
    """H·V"""
    return V - V.mean(axis=0)
