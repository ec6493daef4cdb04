"""Kernels: small values, called as kernel(X, Z), that give the matrix of K(xᵢ, zⱼ)."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from itertools import combinations_with_replacement
from typing import ClassVar

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.numerics.grid import Grid

# Kernel values held at once: few enough to stay in the processor's cache.
BLOCK, TILE_HEIGHT = 2**16, 64
# About how many kernel values, and how many multiplications inside BLAS, half a frame allows.
VALUES_A_FRAME = 1.5e6
PRODUCTS_A_FRAME = 3e8
# Subnormal numbers are very slow, and a product of two such exponentials is still not one.
LEAST_EXPONENT = -300.0
# While ‖x‖² is below this many σ², ‖x‖² + ‖z‖² − 2x·z leaves the Gaussian eleven digits.
NEAR = 1e5
# Interpolating a sum to scattered points pays with many bells, and few samples along an axis.
MANY_BELLS, BELLS_A_SAMPLE, MOST_SAMPLES = 500, 16, 150

Blocks = Callable[[slice | Indices, slice | Indices], Matrix]


@dataclass(frozen=True)
class Kernel(ABC):
    """A kernel's fields are its parameters, and are named as their settings are."""

    title: ClassVar[str]
    latex: ClassVar[str]
    mercer: ClassVar[bool] = True  # whether every Gram matrix is sure to be positive semidefinite

    @abstractmethod
    def __call__(self, X: Matrix, Z: Matrix) -> Matrix: ...

    @classmethod
    def parameters(cls) -> tuple[str, ...]:
        return tuple(each.name for each in fields(cls))

    def formula(self) -> str:
        return f"K(x, z) = {self.latex}"

    def dimension(self, n: int) -> float:
        """How many components φ(x) has when x has n."""
        return math.inf

    def features(self, X: Matrix) -> Matrix:
        """φ(x) for each row, where the dimension is finite."""
        raise NotImplementedError

    def diagonal(self, X: Matrix) -> Vector:
        """K(x, x) for each row."""
        blocks = np.split(X, range(64, len(X), 64))
        return np.concatenate([self(block, block).diagonal() for block in blocks])

    def blocks(self, X: Matrix, Z: Matrix) -> Blocks:
        """Parts of the matrix on demand. A kernel may do here what all the parts share."""
        return lambda rows, columns: self(X[rows], Z[columns])

    def sums(self, centres: Matrix, weights: Array, X: Matrix) -> Array:
        """Σᵢ wᵢ K(centreᵢ, x) for each row x, and for each column of weights if it has columns."""
        total = np.zeros((len(X), *weights.shape[1:]))
        if not len(centres):
            return total
        block = self.blocks(centres, X)
        for some, rows in tiles(len(centres), len(X)):
            total[rows] += block(some, rows).T @ weights[some]
        return total

    def field(self, centres: Matrix, weights: Matrix, grid: Grid) -> Array:
        """`sums` at every node, with shape (columns of weights, rows, columns)."""
        return self.sums(centres, weights, grid.points()).T.reshape(-1, *grid.shape)

    def finest_field(self, centres: Matrix, weights: Matrix) -> float:
        """About how many nodes `field` can compute in a frame."""
        return VALUES_A_FRAME / (1 + len(centres) + centres.size / 50)


@dataclass(frozen=True)
class Gaussian(Kernel):
    sigma: float = 1.0

    title = "Gaussian kernel"
    latex = r"\exp\left(-\frac{\|x - z\|^2}{2\sigma^2}\right)"

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        return self.blocks(X, Z)(slice(None), slice(None))

    def blocks(self, X: Matrix, Z: Matrix) -> Blocks:
        """The exponent is u·v − ‖u‖²/2 − ‖v‖²/2: one product, with two more parts a point."""
        centre = X[:1].sum(axis=0)  # the first point, if there is one
        U, V = self._extended(X, centre), self._extended(Z, centre)
        reach = -2 * U[-1].min(initial=0)
        if reach > NEAR:
            return lambda i, j: _bell(distances(U[:-2, i].T, V[:-2, j].T, "sqeuclidean"))
        may_underflow = -reach + 2 * V[-1].min(initial=0) < LEAST_EXPONENT
        U[-2], U[-1] = U[-1], 1
        return lambda i, j: self._exp(U[:, i].T @ V[:, j], may_underflow)

    def _exp(self, exponent: Matrix, may_underflow: bool) -> Matrix:
        if may_underflow:
            exponent.clip(LEAST_EXPONENT, 0, out=exponent)
        return np.exp(exponent, out=exponent)

    def _extended(self, X: Matrix, centre: Vector) -> Matrix:
        """A column (u, 1, −‖u‖²/2) for each point, where u = (x − centre)/σ."""
        columns = np.empty((X.shape[1] + 2, len(X)))
        u = columns[:-2]
        u[:] = X.T
        u -= centre[:, None]
        u /= self.sigma
        columns[-2], columns[-1] = 1, np.einsum("ij,ij->j", u, u) / -2
        return columns

    def diagonal(self, X: Matrix) -> Vector:
        return np.ones(len(X))

    def sums(self, centres: Matrix, weights: Array, X: Matrix) -> Array:
        """Many bells in a plane are summed on a coarse grid, as in `field`, and interpolated."""
        fewer = min(len(centres), len(X))
        if X.shape[1] == 2 and weights.ndim == 1 and fewer > MANY_BELLS:
            worth, from_first = min(fewer // BELLS_A_SAMPLE, MOST_SAMPLES), (centres - X[0]).T
            (xs, to_x), (ys, to_y) = (self._samples(axis, worth) for axis in (X - X[0]).T)
            if to_x is not None and to_y is not None:
                across, up = self._bells(from_first[0], xs), self._bells(from_first[1], ys)
                return np.einsum("ij,ij->i", to_y @ ((up.T * weights) @ across), to_x)
        return super().sums(centres, weights, X)

    def field(self, centres: Matrix, weights: Matrix, grid: Grid) -> Array:
        """The bell is a product of one bell a feature, so a field is E_up · diag(w) · E_acrossᵀ."""
        rest = np.delete(centres - grid.origin, [grid.across, grid.up], axis=1) / self.sigma
        weights = weights * _bell(np.einsum("ij,ij->i", rest, rest))[:, None]
        xs, to_columns = self._samples(grid.xs, len(centres))
        ys, to_rows = self._samples(grid.ys, len(centres))
        across, up = self._bells(centres[:, grid.across], xs), self._bells(centres[:, grid.up], ys)
        field = np.empty((weights.shape[1], *grid.shape), np.float32)
        for layer, w in zip(field, weights.T, strict=True):
            used = np.abs(w) > 1e-30 * np.abs(w).max(initial=0)
            values = (up[used].T * w[used]) @ across[used]
            values = values if to_rows is None else to_rows @ values
            layer[:] = values if to_columns is None else values @ to_columns.T
        return field

    def _bells(self, centres: Vector, xs: Vector) -> Matrix:
        return _bell(((centres[:, None] - xs) / self.sigma) ** 2)

    def _samples(self, xs: Vector, count: int) -> tuple[Vector, Matrix | None]:
        """Where to sum `count` bells along an axis, and the matrix that interpolates to `xs`.

        A sum of bells is so smooth that four Chebyshev points a σ give it to rounding error.
        """
        middle, reach = (xs.max() + xs.min()) / 2, np.ptp(xs) / 2
        r = int(min(8 * reach / self.sigma + 12, len(xs)))
        if not reach or 1.5 * r > min(count, len(xs)):
            return xs, None
        angles = np.pi * (np.arange(r) + 0.5) / r
        to_coefficients = np.cos(np.outer(np.arange(r), angles)) * 2 / r
        to_coefficients[0] /= 2
        chebyshev = np.polynomial.chebyshev.chebvander((xs - middle) / reach, r - 1)
        return middle + reach * np.cos(angles), chebyshev @ to_coefficients

    def finest_field(self, centres: Matrix, weights: Matrix) -> float:
        return PRODUCTS_A_FRAME / (50 + np.count_nonzero(weights) / 4 + 20 * weights.shape[1])


@dataclass(frozen=True)
class Linear(Kernel):
    title = "Linear kernel"
    latex = r"x \cdot z"

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        return X @ Z.T

    def dimension(self, n: int) -> float:
        return n

    def features(self, X: Matrix) -> Matrix:
        return X

    def diagonal(self, X: Matrix) -> Vector:
        return np.einsum("ij,ij->i", X, X)

    def sums(self, centres: Matrix, weights: Array, X: Matrix) -> Array:
        return X @ (centres.T @ weights)

    def field(self, centres: Matrix, weights: Matrix, grid: Grid) -> Array:
        return _power_field((centres.T @ weights).T, np.eye(weights.shape[1]), grid, 0, 1)

    def finest_field(self, centres: Matrix, weights: Matrix) -> float:
        return PRODUCTS_A_FRAME / (50 * weights.shape[1])


@dataclass(frozen=True)
class Polynomial(Kernel):
    power: int = 2

    title = "Polynomial kernel"
    latex = r"(1 + x \cdot z)^p"

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        base = X @ Z.T
        base += 1
        return _raised(base, self.power)

    def dimension(self, n: int) -> float:
        return math.comb(n + self.power, n)

    def features(self, X: Matrix) -> Matrix:
        """Each product of up to p features, times the root of its multinomial coefficient."""
        columns = np.ascontiguousarray(X.T)
        places: dict[tuple[int, ...], int] = {(): 0}
        phi = np.ones((int(self.dimension(len(columns))), len(X)))
        for degree in range(1, self.power + 1):
            for term in combinations_with_replacement(range(len(columns)), degree):
                places[term] = len(places)
                growth = math.sqrt((self.power - degree + 1) / term.count(term[-1]))
                phi[places[term]] = growth * columns[term[-1]] * phi[places[term[:-1]]]
        return phi.T

    def diagonal(self, X: Matrix) -> Vector:
        return _raised(1 + np.einsum("ij,ij->i", X, X), self.power)

    def sums(self, centres: Matrix, weights: Array, X: Matrix) -> Array:
        """Through φ, where that has far fewer components than there are points."""
        if self.dimension(X.shape[1]) > min(len(centres) / 4, len(X) / 4, TILE_HEIGHT):
            return super().sums(centres, weights, X)
        w = self.features(centres).T @ weights
        parts = np.split(X, range(BLOCK, len(X), BLOCK))
        return np.concatenate([self.features(part) @ w for part in parts])

    def field(self, centres: Matrix, weights: Matrix, grid: Grid) -> Array:
        return _power_field(centres, weights, grid, 1, self.power)

    finest_field = Linear.finest_field


@dataclass(frozen=True)
class Sigmoid(Kernel):
    beta0: float = 1.0
    beta1: float = 0.0

    title = "Sigmoid kernel"
    latex = r"\tanh(\beta_0\, x \cdot z + \beta_1)"
    mercer = False

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        argument = (self.beta0 * X) @ Z.T
        argument += self.beta1
        return np.tanh(argument, out=argument)


KERNELS: dict[str, type[Kernel]] = {
    "gaussian": Gaussian,
    "linear": Linear,
    "polynomial": Polynomial,
    "sigmoid": Sigmoid,
}


def tiles(rows: int, columns: int) -> Iterator[tuple[slice, slice]]:
    """A matrix of this shape, cut into parts of about BLOCK values."""
    height = max(1, min(rows, max(TILE_HEIGHT, BLOCK // max(columns, 1))))
    for top in range(0, rows, height):
        for left in range(0, columns, BLOCK // height):
            yield slice(top, min(top + height, rows)), slice(left, left + BLOCK // height)


def distances(X: Matrix, Z: Matrix, metric: str = "euclidean") -> Matrix:
    """From the differences themselves, so exact even between near points that are far from 0."""
    from scipy.spatial.distance import cdist

    return cdist(X, Z, metric)


def _bell(squares: Array) -> Array:
    return np.exp(np.maximum(-0.5 * squares, LEAST_EXPONENT))


def _raised(base: Array, power: float) -> Array:
    """By repeated squaring, which is many times as fast as numpy's power."""
    if power == 1:
        return base
    half = _raised(base, power // 2)
    square = half * half
    return np.multiply(square, base, out=square) if power % 2 else square


def _power_field(centres: Matrix, weights: Matrix, grid: Grid, offset: float, p: int) -> Array:
    """Σᵢ wᵢ (offset + centreᵢ·x)ᵖ is a polynomial in the steps u and v from the grid's middle."""
    middle = grid.origin.astype(float)
    middle[[grid.across, grid.up]] = grid.xs.mean(), grid.ys.mean()
    a, b, c, u, v = (
        np.vander(values, p + 1, increasing=True)
        for values in (
            centres[:, grid.across],
            centres[:, grid.up],
            offset + centres @ middle,
            grid.xs - middle[grid.across],
            grid.ys - middle[grid.up],
        )
    )
    coefficients = np.zeros((weights.shape[1], p + 1, p + 1))
    for j in range(p + 1):
        for k in range(p + 1 - j):
            ways = math.comb(p, j) * math.comb(p - j, k)
            coefficients[:, k, j] = ways * (a[:, j] * b[:, k] * c[:, p - j - k]) @ weights
    return v @ coefficients @ u.T
