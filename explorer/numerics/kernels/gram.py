"""Ways to hold the Gram matrix Kᵢⱼ = K(xᵢ, xⱼ), which may be too large to store whole.

The SVM solvers read a block or a few rows at a time, through `Gram`. Kernel PCA multiplies by the
whole matrix, through the `product` of `Factored` or `Tiled`.
"""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from explorer.arrays import Indices, Mask, Matrix, Vector
from explorer.numerics.compiling import interpreting
from explorer.numerics.kernels import gram_loops
from explorer.numerics.kernels.base import Blocks, tiles
from explorer.numerics.kernels.kernel import Gaussian, Kernel
from explorer.numerics.run import Work

# φ is computed explicitly only up to this many components, and this many values in all.
MOST_COMPONENTS = 500
MOST_FACTOR_VALUES = 25_000_000
# The most kernel values that `Computed` caches: 320 MB.
MOST_REMEMBERED = 40_000_000
# With this many features or fewer, a Gaussian is quicker to recompute than to cache: the first
# write to new memory alone takes longer than computing a value.
FEW_FEATURES = 24
# Up to this many points, compiled loops save too little to be worth loading.
FEW_POINTS = 400
# SMO slows down in a large block, so the points worth storing grow with the cost of a value.
STORED, STORED_A_FEATURE, MOST_STORED = 800, 50, 2200
# A sum over more rows than this may be quicker to interpolate than to compute in a compiled loop.
MANY_ROWS = 1000
# Blocks of more rows than this share their memory, as new memory is slow to write to.
MOST_UNSHARED = 1200
BAND = 64  # a block is computed this many rows at a time, from the diagonal on
TILE = 256  # a tile of K this wide stays in the processor's cache while it is used twice
KEPT_TILES = 1000  # 525 MB; the rest are computed again for each product


class Gram(ABC):
    diagonal: Vector
    # Whether one block of every point is quicker than computing most rows several times.
    worth_storing = False

    @abstractmethod
    def block(self, rows: Indices) -> Matrix:
        """K[rows][:, rows], for ascending rows, which may repeat. It is not to be written to.

        The next call may overwrite a block that has more than MOST_UNSHARED rows, but not all.
        """

    @abstractmethod
    def times(self, rows: Indices, weights: Vector, again: Mask | None = None) -> Vector:
        """weights @ K[rows]. `again` marks the rows that are likely to be asked for again."""


def computed(kernel: Kernel, X: Matrix) -> "Computed":
    """A small problem is left to numpy, and so is any while the loops are still to be compiled."""
    if not isinstance(kernel, Gaussian) or len(X) <= FEW_POINTS or interpreting():
        return Computed(kernel, X)
    return _PlaneGaussian(kernel, X) if X.shape[1] <= 2 else _Gaussian(kernel, X)


def factored(kernel: Kernel, X: Matrix) -> "Factored | None":
    """The Gram matrix as φ(X)φ(X)ᵀ, or None if φ has too many components."""
    m, n = X.shape
    few = kernel.dimension(n) <= min(most_components(m), max(n, m / 4))
    return Factored(kernel.features(X)) if few else None


def most_components(m: int) -> int:
    return min(MOST_COMPONENTS, MOST_FACTOR_VALUES // m)


class Stored(Gram):
    """The whole matrix, for many fits to the same few points."""

    def __init__(self, K: Matrix) -> None:
        self.K, self.diagonal = K, K.diagonal().copy()

    def block(self, rows: Indices) -> Matrix:
        return gram_loops.submatrix(self.K, rows)

    def times(self, rows: Indices, weights: Vector, again: Mask | None = None) -> Vector:
        return gram_loops.weighted_rows(self.K, rows, weights)


class Factored(Gram):
    """K = GGᵀ, where G has few columns."""

    def __init__(self, G: Matrix) -> None:
        self.G = np.asfortranarray(G)  # products are quicker with the long columns contiguous
        self.diagonal = np.einsum("ij,ij->i", G, G)

    def block(self, rows: Indices) -> Matrix:
        part = self.G[rows]
        return part @ part.T.copy()  # without the copy numpy mirrors a triangle, which is slower

    def times(self, rows: Indices, weights: Vector, again: Mask | None = None) -> Vector:
        return self.G @ (weights @ self.G[rows])

    def product(self, V: Matrix, progress: float) -> Work[Matrix]:
        yield progress
        return self.G @ (self.G.T @ V)


class Doubled(Gram):
    """The Gram matrix of the points taken twice each: rows 2i and 2i + 1 are both point i."""

    def __init__(self, gram: Gram) -> None:
        self._gram, self.diagonal = gram, gram.diagonal.repeat(2)

    def block(self, rows: Indices) -> Matrix:
        if len(rows) < len(self.diagonal):
            return self._gram.block(rows // 2)
        return gram_loops.submatrix(self._gram.block(rows[::2] // 2), rows // 2)

    def times(self, rows: Indices, weights: Vector, again: Mask | None = None) -> Vector:
        return self._gram.times(rows // 2, weights, again).repeat(2)


class Tiled:
    """For products with all of K: square tiles on and above its diagonal, kept while they fit."""

    def __init__(self, kernel: Kernel, X: Matrix) -> None:
        self._kernel, self._X = kernel, X
        self._kept: dict[tuple[int, int], Matrix] = {}
        across = -(-len(X) // TILE)
        # One large allocation is much quicker to fill than many small ones.
        self._storage = np.empty((min(across * (across + 1) // 2, KEPT_TILES), TILE**2))

    def product(self, V: Matrix, progress: float) -> Work[Matrix]:
        """K @ V. It yields `progress` after each tile."""
        product = np.zeros(V.shape)
        for i in range(0, len(V), TILE):
            for j in range(i, len(V), TILE):
                tile = self._tile(i, j)
                product[i : i + TILE] += tile @ V[j : j + TILE]
                if j > i:
                    product[j : j + TILE] += tile.T @ V[i : i + TILE]
                yield progress
        return product

    def _tile(self, i: int, j: int) -> Matrix:
        if (tile := self._kept.get((i, j))) is None:
            tile = self._kernel(self._X[i : i + TILE], self._X[j : j + TILE])
            if len(self._kept) < len(self._storage):
                place = self._storage[len(self._kept), : tile.size].reshape(tile.shape)
                place[:] = tile
                self._kept[i, j] = place
        return tile


class Computed(Gram):
    """Values are computed on demand. Rows likely to be needed again are cached while they fit."""

    def __init__(self, kernel: Kernel, X: Matrix) -> None:
        m = len(X)
        self._kernel, self._X, self.diagonal = kernel, X, kernel.diagonal(X)
        gaussian, n = isinstance(kernel, Gaussian), X.shape[1]
        cheap = gaussian and n <= FEW_FEATURES
        self.worth_storing = gaussian and m <= min(STORED + STORED_A_FEATURE * n, MOST_STORED)
        self._cache = np.empty((0 if cheap else min(m, MOST_REMEMBERED // m), m))
        self._filled = 0
        self._slot = np.full(m, -1)

    def block(self, rows: Indices) -> Matrix:
        """If the whole matrix is asked for, it replaces the cache and serves every later call."""
        if len(rows) != len(self._slot) or (rows[1:] == rows[:-1]).any():
            return self._block(rows)
        if (self._slot != rows).any():
            self._cache = self._block(rows)
            self._slot, self._filled = rows.copy(), len(rows)
        return self._cache

    def times(self, rows: Indices, weights: Vector, again: Mask | None = None) -> Vector:
        if not len(self._cache):
            return self._sums(rows, weights)
        if again is not None:
            self._add_to_cache(rows[again & (self._slot[rows] < 0)])
        known = self._slot[rows] >= 0
        total = gram_loops.weighted_rows(self._cache, self._slot[rows[known]], weights[known])
        return total if known.all() else total + self._sums(rows[~known], weights[~known])

    def _add_to_cache(self, rows: Indices) -> None:
        free = self._cache[self._filled :]
        rows = rows[: len(free)]
        for some, columns in tiles(len(rows), len(self._slot)):
            free[some, columns] = self._values(rows[some], columns)
        self._slot[rows] = self._filled + np.arange(len(rows))
        self._filled += len(rows)

    @cached_property
    def _values(self) -> Blocks:
        return self._kernel.blocks(self._X, self._X)

    def _block(self, rows: Indices) -> Matrix:
        return self._values(rows, rows)

    def _sums(self, rows: Indices, weights: Vector) -> Vector:
        total = np.zeros(len(self._X))
        for some, columns in tiles(len(rows), len(total)):
            total[columns] += weights[some] @ self._values(rows[some], columns)
        return total


class _Gaussian(Computed):
    """BLAS gives the exponents, and one compiled loop exponentiates and sums them."""

    _kernel: Gaussian

    def __init__(self, kernel: Gaussian, X: Matrix) -> None:
        super().__init__(kernel, X)
        self._exponents, _ = kernel.exponents(X, X)
        self._room = np.empty(0)

    def _block(self, rows: Indices) -> Matrix:
        X, K = self._X[rows], self._room_for(len(rows))
        exponents, _ = self._kernel.exponents(X, X)
        for top in range(0, len(rows), BAND):
            gram_loops.fill_band(K, top, exponents(slice(top, top + BAND), slice(top, None)))
        return K

    def _room_for(self, q: int) -> Matrix:
        if q <= MOST_UNSHARED or q == len(self._X):
            return np.empty((q, q))
        if len(self._room) < q * q:
            self._room = np.empty(2 * q * q)  # the part that is never written to costs nothing
        return self._room[: q * q].reshape(q, q)

    def _sums(self, rows: Indices, weights: Vector) -> Vector:
        total = np.zeros(len(self._X))
        for some, columns in tiles(len(rows), len(total)):
            exponents = self._exponents(rows[some], columns)
            gram_loops.add_exponentials(total[columns], weights[some], exponents)
        return total


class _PlaneGaussian(Computed):
    """With one or two features, the distances too are computed inside the compiled loop."""

    _kernel: Gaussian

    def __init__(self, kernel: Gaussian, X: Matrix) -> None:
        super().__init__(kernel, X)
        plane = np.zeros((2, len(X)))
        plane[: X.shape[1]] = X.T
        # In these units the kernel is 2 to the power −d².
        self._x, self._y = (plane - plane[:, :1]) / (kernel.sigma * np.sqrt(2 * np.log(2)))

    def _block(self, rows: Indices) -> Matrix:
        return gram_loops.plane_block(self._x[rows], self._y[rows])

    def _sums(self, rows: Indices, weights: Vector) -> Vector:
        sums = None
        if len(rows) > MANY_ROWS:
            sums = self._kernel.interpolated_sums(self._X[rows], weights, self._X)
        return gram_loops.plane_sums(self._x, self._y, rows, weights) if sums is None else sums
