"""The Gaussian kernel, with faster ways to compute its values, sums and fields."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.numerics.grid import Grid, bilinear, places_on
from explorer.numerics.kernels.base import Blocks, Kernel, distances
from explorer.numerics.kernels.parameter import Parameter

# Exponents are clipped here so that no product of two values is subnormal, which is very slow.
LEAST_EXPONENT = -300.0
LEAST_ROUGH_EXPONENT = -30.0  # the same for float32
# While ‖x‖²/σ² is below this, using ‖x‖² + ‖z‖² − 2x·z gives the kernel to eleven digits.
MOST_SQUARED_NORM = 1e5
# A sum is interpolated to scattered points only if it has many centres and needs few samples.
MANY_CENTRES, CENTRES_PER_SAMPLE, MOST_SAMPLES = 500, 16, 150
# Chebyshev points for each σ of an axis: these give a sum to rounding error, or to three digits.
EXACT_DENSITY, ROUGH_DENSITY = 4, 2
# A rough sum is interpolated linearly from nodes σ/5 apart, within these limits along an axis.
NODES_PER_SIGMA, FEWEST_NODES, MOST_NODES = 5, 128, 600

SIGMA = Parameter(
    1.0,
    symbol="σ",
    label="reach of a point",
    span=(0.01, 100),
    bounds=(1e-12, 1e12),
    log=True,
    length_scale=True,
    help="How far one point's influence reaches. A small σ gives a wiggly boundary.",
)


@dataclass(frozen=True)
class Gaussian(Kernel):
    sigma: float = SIGMA.field()

    title = "Gaussian kernel"
    formula = "exp(-(dist^2 / (2*sigma^2)))"
    mercer = True
    svc_arguments = 'kernel="rbf", gamma=1 / (2 * SIGMA**2)'

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        return self.blocks(X, Z)(slice(None), slice(None))

    def blocks(self, X: Matrix, Z: Matrix) -> Blocks:
        exponents, may_underflow = self.exponents(X, Z)

        def block(rows: slice | Indices, columns: slice | Indices) -> Matrix:
            values = exponents(rows, columns)
            if may_underflow:
                values.clip(LEAST_EXPONENT, 0, out=values)
            return np.exp(values, out=values)

        return block

    def exponents(self, X: Matrix, Z: Matrix) -> tuple[Blocks, bool]:
        """The blocks of log K, and whether any value may be below LEAST_EXPONENT.

        The exponent u·v − ‖u‖²/2 − ‖v‖²/2 is one matrix product of the extended points.
        """
        centre = X[:1].sum(axis=0)  # the first point, if there is one
        V = self._extended(Z, centre)
        U = (V if X is Z else self._extended(X, centre)).T.copy()
        reach = -2 * U[:, -1].min(initial=0)
        if reach > MOST_SQUARED_NORM:
            return lambda i, j: distances(U[i, :-2], V[:-2, j].T, "sqeuclidean") / -2, True
        U[:, -2], U[:, -1] = U[:, -1], 1
        return lambda i, j: U[i] @ V[:, j], -reach + 2 * V[-1].min(initial=0) < LEAST_EXPONENT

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
        if X.shape[1] == 1 and len(centres) > MANY_CENTRES and len(X):  # a curve is interpolated
            xs, to_x = self._samples(X[:, 0] - X[0], MOST_SAMPLES)
            if to_x is not None:
                return to_x @ (self._factors(centres[:, 0] - X[0], xs).T @ weights)
        sums = self.interpolated_sums(centres, weights, X)
        return super().sums(centres, weights, X) if sums is None else sums

    def interpolated_sums(self, centres: Matrix, weights: Array, X: Matrix) -> Vector | None:
        """With two features and many centres, sum on a coarse grid and interpolate. Else None."""
        fewer = min(len(centres), len(X))
        if X.shape[1] != 2 or weights.ndim != 1 or fewer <= MANY_CENTRES:
            return None
        most, from_first = min(fewer // CENTRES_PER_SAMPLE, MOST_SAMPLES), (centres - X[0]).T
        (xs, to_x), (ys, to_y) = (self._samples(axis, most) for axis in (X - X[0]).T)
        if to_x is None or to_y is None:
            return None
        across, up = self._factors(from_first[0], xs), self._factors(from_first[1], ys)
        return np.einsum("ij,ij->i", to_y @ ((up.T * weights) @ across), to_x)

    def rough_gram(self, X: Matrix) -> Matrix:
        """K(X, X) in float32. It has three digits if X spans a hundred σ, and more if fewer."""
        V = self._extended(X, X.mean(axis=0)).astype(np.float32)
        K = np.vstack([V[:-2], V[-1], V[-2]]).T @ V
        return np.exp(K.clip(LEAST_ROUGH_EXPONENT, 0, out=K), out=K)

    def rough_sums(self, centres: Matrix, weights: Matrix, X: Matrix) -> Matrix:
        """`sums` to about two digits, for one or two features, read from a field around X."""
        ends = [(axis.min(), axis.max()) for axis in X.T]
        counts = [NODES_PER_SIGMA * (high - low) / self.sigma for low, high in ends]
        if max(counts) > MOST_NODES:
            return self.sums(centres, weights, X)
        axes = [
            np.linspace(*end, max(int(count), FEWEST_NODES))
            for end, count in zip(ends, counts, strict=True)
        ]
        if len(axes) == 1:
            curves = self.sums(centres, weights, axes[0][:, None]).T
            return bilinear(curves[:, None], np.zeros(len(X)), places_on(axes[0], X[:, 0]))
        field = self.field(centres, weights, Grid(np.zeros(2), 0, 1, *axes), ROUGH_DENSITY)
        return bilinear(field, places_on(axes[1], X[:, 1]), places_on(axes[0], X[:, 0]))

    def field(
        self, centres: Matrix, weights: Matrix, grid: Grid, density: int = EXACT_DENSITY
    ) -> Array:
        """The kernel has one factor for each feature, so a field is upᵀ · diag(w) · across."""
        rest = np.delete(centres - grid.origin, [grid.across, grid.up], axis=1) / self.sigma
        weights = weights * _gaussian(np.einsum("ij,ij->i", rest, rest))[:, None]
        xs, to_columns = self._samples(grid.xs, len(centres), density)
        ys, to_rows = self._samples(grid.ys, len(centres), density)
        across, up = (
            self._factors(centres[:, grid.across], xs),
            self._factors(centres[:, grid.up], ys),
        )
        field = np.empty((weights.shape[1], *grid.shape), np.float32)
        for layer, w in zip(field, weights.T, strict=True):
            used = np.abs(w) > 1e-30 * np.abs(w).max(initial=0)
            rows = slice(None) if used.all() else used  # a slice copies nothing
            values = (up[rows].T * w[rows]) @ across[rows]
            values = values if to_rows is None else to_rows @ values
            layer[:] = values if to_columns is None else values @ to_columns.T
        return field

    def _factors(self, centres: Vector, xs: Vector) -> Matrix:
        """exp(−(centre − x)²/2σ²) for every pair, in place, which halves the time."""
        exponents = centres[:, None] - xs
        exponents *= 1 / self.sigma
        exponents *= exponents
        exponents *= -0.5
        return np.exp(exponents.clip(LEAST_EXPONENT, 0, out=exponents), out=exponents)

    def _samples(
        self, xs: Vector, count: int, density: int = EXACT_DENSITY
    ) -> tuple[Vector, Matrix | None]:
        """Where to sample a sum of `count` Gaussians, and the matrix that interpolates to `xs`.

        The sum is so smooth that a few Chebyshev points per σ are enough. If that would save
        nothing, the samples are `xs` itself and the matrix is None.
        """
        middle, reach = (xs.max() + xs.min()) / 2, np.ptp(xs) / 2
        r = int(min(2 * density * reach / self.sigma + 12, len(xs)))
        if not reach or 1.5 * r > min(count, len(xs)):
            return xs, None
        angles = np.pi * (np.arange(r) + 0.5) / r
        to_coefficients = np.cos(np.outer(np.arange(r), angles)) * 2 / r
        to_coefficients[0] /= 2
        chebyshev = np.polynomial.chebyshev.chebvander((xs - middle) / reach, r - 1)
        return middle + reach * np.cos(angles), chebyshev @ to_coefficients

    def node_cost(self, centres: Matrix, weights: Matrix) -> float:
        return 50 + np.count_nonzero(weights) / 4 + 20 * weights.shape[1]


def _gaussian(squares: Array) -> Array:
    return np.exp(np.maximum(-0.5 * squares, LEAST_EXPONENT))
