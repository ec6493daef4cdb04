"""The design matrix, and the coordinates that θ is written in."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.numerics.grid import Grid
from explorer.numerics.optimise.terms import Terms
from explorer.numerics.scaling import Scaling, fit_scaling

# A block of rows stays in the processor's cache while several operations pass over it.
BLOCK_VALUES = 2**17
BLOCK_ROWS = (1024, 2**14)
# This many rows are enough to estimate a column's median and spread.
GLANCE = 256
# A column whose median is within this many standard deviations of zero need not be centred.
NEAR_ZERO = 10
# Up to this width, computing all of XᵀX is quicker than computing only its diagonal.
NARROW = 32


def row_blocks(rows: int, width: int) -> list[slice]:
    size = min(max(BLOCK_VALUES // max(width, 1), BLOCK_ROWS[0]), BLOCK_ROWS[1])
    return [slice(first, first + size) for first in range(0, max(rows, 1), size)]


@dataclass(frozen=True, eq=False)
class Design:
    """X = [1 | columns]. The ones are implied, so that a large table is never copied for them.

    Without an intercept X is the columns alone, and θ has no θ₀.
    """

    columns: Matrix
    intercept: bool = True

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, rows: slice | Indices) -> "Design":
        return Design(self.columns[rows], self.intercept)

    def __matmul__(self, theta: Array) -> Array:
        if not self.intercept:
            return self.columns @ theta
        product = self.columns @ theta[1:]
        product += theta[0]
        return product

    @property
    def width(self) -> int:
        return self.columns.shape[1] + self.intercept

    @property
    def blocks(self) -> list[slice]:
        return row_blocks(len(self), self.width)

    def whole(self) -> Matrix:
        return np.column_stack([np.ones((len(self), int(self.intercept))), self.columns])

    def only(self, kept: Indices) -> "Design":
        """Some of X's columns, in rising order. Where there is an intercept, it must be one."""
        if len(kept) == self.width:
            return self
        return Design(self.columns[:, kept[1:] - 1 if self.intercept else kept], self.intercept)

    def transposed_times(self, v: Vector) -> Vector:
        if not self.intercept:
            return v @ self.columns
        product = np.empty(self.width)
        product[0], product[1:] = v.sum(), v @ self.columns
        return product

    @cached_property
    def sums(self) -> Vector:
        return self.transposed_times(np.ones(len(self)))

    @cached_property
    def gram(self) -> Matrix:
        """XᵀX."""
        inner = self.columns.T @ self.columns
        return _bordered(inner, self.sums) if self.intercept else inner

    def weighted_gram(self, weights: Vector) -> Matrix:
        """Xᵀ diag(weights) X."""
        if weights.min() < 0:
            inner = self.columns.T * weights @ self.columns
        else:  # a matrix times its transpose is half the work
            rooted = self.columns.T * np.sqrt(weights)
            inner = rooted @ rooted.T
        return _bordered(inner, self.transposed_times(weights)) if self.intercept else inner

    @cached_property
    def moments(self) -> tuple[Vector, Vector]:
        """Each column's mean and variance, from sums: accurate for those that lie about zero."""
        assert self.intercept
        if self.width <= NARROW:
            squares = self.gram.diagonal()[1:]
        else:
            squares = np.einsum("ij,ij->j", self.columns, self.columns)
        m, means = len(self), self.sums[1:] / len(self)
        return means, (squares - m * means**2) / max(m - 1, 1)


def _bordered(inner: Matrix, border: Vector) -> Matrix:
    G = np.empty((len(border), len(border)))
    G[0] = G[:, 0] = border
    G[1:, 1:] = inner
    return G


@dataclass(frozen=True, eq=False)
class Basis:
    """The basis functions whose coefficients are θ: 1, and each term of x − centre, scaled.

    Methods that convert θ do so along the last axis. Without an intercept, the 1 is left out and
    nothing is shifted. θ in the data's units still begins with θ₀, which is then 0.
    """

    terms: Terms
    scaling: Scaling
    centre: Vector | None = None
    intercept: bool = True

    def design(self, X: Matrix) -> Design:
        T = self.terms.expand(X if self.centre is None else X - self.centre)
        return Design(self.scaling(T), self.intercept)

    def evaluate(self, theta: Matrix, X: Matrix) -> Matrix:
        """θᵀx for each row of X and each of k rows of θ: shape (m, k)."""
        blocks = row_blocks(len(X), len(self.terms))
        return np.concatenate([self.design(X[rows]) @ theta.T for rows in blocks])

    def on_grid(self, theta: Matrix, grid: Grid) -> Array:
        if (c := self.centre) is not None:
            xs, ys = grid.xs - c[grid.across], grid.ys - c[grid.up]
            grid = replace(grid, origin=grid.origin - c, xs=xs, ys=ys)
        return self.terms.on_grid(self._unscaled(theta), grid)

    def to_units(self, theta: Array) -> Array:
        """θ over the plain terms of x, in the data's own units."""
        plain = self._unscaled(theta)
        return plain if self.centre is None else self.terms.moved(plain, -self.centre)

    def from_units(self, theta: Array) -> Array:
        theta = theta.copy() if self.centre is None else self.terms.moved(theta, self.centre)
        theta[..., 0] += theta[..., 1:] @ self.scaling.shift
        theta[..., 1:] *= self.scaling.spread
        return theta if self.intercept else theta[..., 1:]

    def listed(self, theta: Array) -> Array:
        """A copy of θ that begins with θ₀, whether or not there is an intercept."""
        return theta.copy() if self.intercept else np.insert(theta, 0, 0.0, axis=-1)

    def convert(self, theta: Array, source: "Basis") -> Array:
        return theta if source is self else self.from_units(source.to_units(theta))

    def _unscaled(self, theta: Array) -> Array:
        theta = self.listed(theta)
        theta[..., 1:] /= self.scaling.spread
        theta[..., 0] -= theta[..., 1:] @ self.scaling.shift
        return theta


def scaled_design(
    X: Matrix, terms: Terms, scaling: str, intercept: bool = True
) -> tuple[Basis, Design]:
    """Expand the terms and then scale them. Descent works in these coordinates."""
    T = terms.expand(X)
    found = fit_scaling(T, scaling) if intercept else _unshifted(T, scaling)
    basis = Basis(terms, found, intercept=intercept)
    return basis, Design(T if scaling == "none" else found(T), intercept)


def _unshifted(T: Matrix, name: str) -> Scaling:
    """A shift would move the origin, so a fit through it only divides by the spread."""
    return Scaling(np.zeros(T.shape[1]), fit_scaling(T, name).spread)


def centred_design(
    X: Matrix, terms: Terms, move: bool, intercept: bool = True
) -> tuple[Basis, Design]:
    """The same polynomials in well-conditioned coordinates, for the exact solvers.

    Powers of a far-off x, such as a year, are nearly parallel; those of x − centre are not. With
    `move` they are used where the terms allow. That mixes the θⱼ, so it suits only λ = 0.
    Without an intercept nothing can be centred.
    """
    if not intercept:
        plain = Scaling(np.zeros(len(terms)), np.ones(len(terms)))
        return Basis(terms, plain, intercept=False), Design(terms.expand(X), intercept=False)
    centre = _sample_median(X)[0] if move and terms.degree > 1 and terms.movable else None
    T = terms.expand(X if centre is None else X - centre)
    shift, sample = _sample_median(T)
    if len(T) > len(sample) and (abs(shift) <= NEAR_ZERO * sample.std(axis=0)).all():
        shift = np.zeros(len(terms))
    else:
        T = T - shift
    return Basis(terms, Scaling(shift, np.ones(len(terms))), centre), Design(T)


def scaling_of(basis: Basis, centred: Design, name: str) -> Scaling:
    """`fit_scaling` of the terms, with no copy of them, from a design whose x was not moved."""
    if name == "none":
        return Scaling(np.zeros(len(basis.terms)), basis.scaling.spread)
    if not basis.intercept:
        return _unshifted(centred.columns, name)
    means, variances = centred.moments
    means = basis.scaling.undo(means)
    if name == "standard":
        return Scaling(means, np.sqrt(np.where(variances > 0, variances, 1.0)))
    blocks = (np.asfortranarray(centred.columns[rows]) for rows in centred.blocks)
    ends = np.concatenate([(block.min(axis=0), block.max(axis=0)) for block in blocks])
    found = fit_scaling(basis.scaling.undo(ends), name)  # the other spreads need only the ends
    return replace(found, shift=means) if name == "mean" else found


def _sample_median(X: Matrix) -> tuple[Vector, Matrix]:
    """The median of some evenly spaced rows, and the rows.

    A mean would follow a far outlier, and subtracting it would cost every other row its digits.
    """
    sample = X[:: max(len(X) // GLANCE, 1)]
    ordered = np.sort(sample, axis=0)
    return ordered[(len(sample) - 1) // 2] / 2 + ordered[len(sample) // 2] / 2, sample
