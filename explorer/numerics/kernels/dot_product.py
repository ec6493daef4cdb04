"""The kernels that depend only on x·z: linear, polynomial and sigmoid."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.numerics.grid import Grid
from explorer.numerics.kernels.base import BLOCK, TILE_HEIGHT, Kernel
from explorer.numerics.kernels.parameter import Parameter


@dataclass(frozen=True)
class Linear(Kernel):
    title = "Linear kernel"
    formula = "dot"
    mercer = True
    svc_arguments = 'kernel="linear"'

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

    def node_cost(self, centres: Matrix, weights: Matrix) -> float:
        return 50 * weights.shape[1]


@dataclass(frozen=True)
class Polynomial(Kernel):
    power: int = Parameter(
        2,
        symbol="p",
        label="power",
        span=(1, 10),
        bounds=(1, 30),
        whole=True,
        help="The polynomial kernel's power: it stands for every product of up to p features.",
    ).field()

    title = "Polynomial kernel"
    formula = "(1 + dot)^power"
    mercer = True
    svc_arguments = 'kernel="poly", degree=POWER, gamma=1, coef0=1'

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
        """Computed through φ when that has far fewer components than there are points."""
        if self.dimension(X.shape[1]) > min(len(centres) / 4, len(X) / 4, TILE_HEIGHT):
            return super().sums(centres, weights, X)
        w = self.features(centres).T @ weights
        parts = np.split(X, range(BLOCK, len(X), BLOCK))
        return np.concatenate([self.features(part) @ w for part in parts])

    def field(self, centres: Matrix, weights: Matrix, grid: Grid) -> Array:
        return _power_field(centres, weights, grid, 1, self.power)

    node_cost = Linear.node_cost


@dataclass(frozen=True)
class Sigmoid(Kernel):
    beta0: float = Parameter(
        1.0,
        symbol="β₀",
        label="slope",
        span=(0.01, 10),
        bounds=(-1e12, 1e12),
        log=True,
        help="How steeply the sigmoid kernel rises with x·z.",
    ).field()
    beta1: float = Parameter(
        0.0,
        symbol="β₁",
        label="offset",
        span=(-5, 5),
        bounds=(-1e12, 1e12),
        help="What the sigmoid kernel adds to β₀ x·z before taking tanh.",
    ).field()

    title = "Sigmoid kernel"
    formula = "tanh(beta0*dot + beta1)"

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        argument = (self.beta0 * X) @ Z.T
        argument += self.beta1
        return np.tanh(argument, out=argument)


def _raised(base: Array, power: float) -> Array:
    """A whole power by repeated squaring, which is many times as fast as numpy's power."""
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
