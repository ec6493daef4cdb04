"""The costs of regression. Each gives J(θ) and its gradient from one call.

With X of shape (m, n + 1), a weight wᵢ for each row, and for each parameter but θ₀ the strengths
λⱼ of an L2 penalty and κⱼ of an L1 penalty:

    J(θ) = 1/m · Σᵢ wᵢ·loss(θᵀxᵢ, yᵢ) + 1/2m · Σⱼ λⱼθⱼ² + 1/m · Σⱼ κⱼ|θⱼ|

|θⱼ| has no slope at 0. The gradient given there is the subgradient of least size, so that it is
still zero exactly at a minimum.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import ClassVar, Protocol, Self

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.numerics.grid import Grid
from explorer.numerics.optimise.design import Design
from explorer.numerics.optimise.least_squares import greatest_eigenvalue, triangle

# Past this logit the sigmoid is 1 to the last digit, and the log loss is a straight line.
SATURATED = 40.0


class Cost(Protocol):
    def __call__(self, theta: Vector) -> tuple[float, Vector]:
        """J and ∇J."""

    def hessian(self, theta: Vector) -> Matrix: ...


class Surface(Cost, Protocol):
    """A cost that can be drawn."""

    @property
    def effort(self) -> int:
        """How many rows it goes through for each node of a grid."""

    def on_grid(self, grid: Grid) -> Matrix:
        """J over a slice through the θs."""


def sigmoid(z: Array) -> Array:
    odds = np.exp(np.minimum(z, SATURATED))
    return odds / (1 + odds)


@dataclass(frozen=True, eq=False)
class RegressionCost(ABC):
    X: Design
    y: Vector
    penalty: Vector  # the λⱼ
    l1: Vector | None = None  # the κⱼ, if any is above zero
    weights: Vector | None = None  # all 1 if there are none. Only the logistic costs take them

    convex: ClassVar[bool] = True
    sharpest: ClassVar[float]  # the most that the loss's second derivative can be

    @staticmethod
    @abstractmethod
    def loss(z: Array, y: Array) -> tuple[Array, Array]:
        """Each row's loss, and its derivative by z = θᵀx."""

    @abstractmethod
    def hessian(self, theta: Vector) -> Matrix: ...

    @property
    def effort(self) -> int:
        return len(self.y)

    def __call__(self, theta: Vector) -> tuple[float, Vector]:
        return self.with_l1(theta, *self.smooth(theta))

    def smooth(self, theta: Vector) -> tuple[float, Vector]:
        """J and ∇J without the L1 penalty."""
        return self.smooth_from_rows(theta)

    def smooth_from_rows(self, theta: Vector) -> tuple[float, Vector]:
        gradient = self.penalty * theta
        total = gradient @ theta / 2
        for X, y, weights in self._blocks:
            losses, errors = self.loss(X @ theta, y)
            total += _weighted(losses, weights).sum()
            gradient += X.transposed_times(_weighted(errors, weights))
        return float(total) / len(self.y), gradient / len(self.y)

    def with_l1(self, theta: Vector, value: float, gradient: Vector) -> tuple[float, Vector]:
        """Add the L1 penalty to what `smooth` gave."""
        if self.l1 is None:
            return value, gradient
        t = self.l1_slopes
        cancelling = np.minimum(np.maximum(-gradient, -t), t)
        pull = np.where(theta, np.copysign(t, theta), cancelling)
        return value + float(t @ abs(theta)), gradient + pull

    @cached_property
    def l1_slopes(self) -> Vector:
        """κⱼ/m."""
        return np.zeros(self.X.width) if self.l1 is None else self.l1 / len(self.y)

    def penalty_at(self, theta: Vector) -> float:
        """The part of J that is not the loss."""
        return float(self.penalty @ theta**2 / (2 * len(self.y)) + self.l1_slopes @ abs(theta))

    def movable(self, theta: Vector, gradient: Vector) -> Indices:
        """The components of θ that the L1 penalty is not holding at zero."""
        return ((theta != 0) | (gradient != 0) | (self.l1_slopes == 0)).nonzero()[0]

    def hessian_of(self, kept: Indices, theta: Vector) -> Matrix:
        """Some rows and columns of the Hessian. The other components of θ must be zero."""
        if len(kept) == len(theta):
            return self.hessian(theta)
        part = replace(self, X=self.X.only(kept), penalty=self.penalty[kept], l1=None)
        return part.hessian(theta[kept])

    def batch_gradient(self, theta: Vector, rows: Indices) -> Vector:
        """An estimate of the gradient of `smooth`, from some of the rows."""
        X = self.X[rows]
        errors = _weighted(self.loss(X @ theta, self.y[rows])[1], self._weights_of(rows))
        return X.transposed_times(errors) / len(rows) + self.penalty * theta / len(self.y)

    def as_log_loss(self) -> "LogisticCost":
        return LogisticCost(self.X, self.y, self.penalty, self.l1, self.weights)

    def on_grid(self, grid: Grid) -> Matrix:
        rest, across, up = _slice_axes(grid)
        totals = np.add.outer(up @ self.penalty * grid.ys**2, across @ self.penalty * grid.xs**2)
        totals = (totals + rest**2 @ self.penalty) / 2
        for X, y, weights in self._blocks:
            # Single precision is enough for a picture, and several times quicker.
            along = (X @ rest + np.outer(grid.xs, X @ across)).astype(np.float32)
            rises, signs = np.outer(grid.ys, X @ up).astype(np.float32), y.astype(np.float32)
            for total, rise in zip(totals, rises, strict=True):
                total += _weighted(self.loss(along + rise, signs)[0], weights).sum(axis=1)
        return totals / len(self.y) + self._l1_on_grid(grid)

    def _l1_on_grid(self, grid: Grid) -> Matrix | float:
        if self.l1 is None:
            return 0.0
        rest, across, up = (abs(each) @ self.l1_slopes for each in _slice_axes(grid))
        return np.add.outer(up * abs(grid.ys), across * abs(grid.xs) + rest)

    def sample(self, rows: slice | Indices) -> Self:
        """The cost of some rows, with their share of the penalty: an estimate of this one."""
        y = self.y[rows]
        X = Design(np.ascontiguousarray(self.X.columns[rows]), self.X.intercept)
        share = len(y) / len(self.y)
        l1 = None if self.l1 is None else self.l1 * share
        return type(self)(X, y, self.penalty * share, l1, self._weights_of(rows))

    @cached_property
    def steepest(self) -> float:
        """λmax: an upper bound on the Hessian's eigenvalues, at any θ."""
        G = self.X.gram if self.weights is None else self.X.weighted_gram(self.weights)
        return greatest_eigenvalue(self._with_penalty(self.sharpest * G))

    def steepest_of_batch(self, size: int) -> float:
        """An upper bound on λmax for any batch of this many rows."""
        if size >= len(self.y):
            return self.steepest
        lengths = self.X.intercept + np.einsum("ij,ij->i", self.X.columns, self.X.columns)
        longest = np.partition(_weighted(lengths, self.weights), -size)[-size:].mean()
        bound = self.sharpest * longest + self.penalty.max() / len(self.y)
        return float(min(bound, self.steepest * len(self.y) / size))

    def _with_penalty(self, G: Matrix) -> Matrix:
        H = G / len(self.y)
        H.flat[:: len(H) + 1] += self.penalty / len(self.y)
        return H

    def _weights_of(self, rows: slice | Indices) -> Vector | None:
        return None if self.weights is None else self.weights[rows]

    @cached_property
    def _blocks(self) -> list[tuple[Design, Vector, Vector | None]]:
        return [(self.X[rows], self.y[rows], self._weights_of(rows)) for rows in self.X.blocks]


def _weighted(values: Array, weights: Vector | None) -> Array:
    return values if weights is None else values * weights


def _slice_axes(grid: Grid) -> tuple[Vector, Vector, Vector]:
    """θ at a node is rest + x·across + y·up."""
    across, up = (np.eye(1, len(grid.origin), axis)[0] for axis in (grid.across, grid.up))
    return grid.origin * (1 - across - up), across, up


class LinearCost(RegressionCost):
    """loss = ½(h − y)², with h = θᵀx. After the first call, the time does not depend on m."""

    sharpest = 1.0

    @staticmethod
    def loss(z: Array, y: Array) -> tuple[Array, Array]:
        errors = z - y
        return errors**2 / 2, errors

    def smooth(self, theta: Vector) -> tuple[float, Vector]:
        A, b = self.stacked
        errors = A @ theta - b
        return float(errors @ errors) / 2, errors @ A

    def from_rows(self, theta: Vector) -> tuple[float, Vector]:
        """J and ∇J by one pass over the rows, which is quicker for a single call."""
        return self.with_l1(theta, *self.smooth_from_rows(theta))

    @property
    def effort(self) -> int:
        return 1

    def on_grid(self, grid: Grid) -> Matrix:
        (A, b), (rest, across, up) = self.stacked, _slice_axes(grid)
        R = np.linalg.qr(np.column_stack([A @ across, A @ up, A @ rest - b]), mode="r")
        errors = (x * grid.xs + y * grid.ys[:, None] + one for x, y, one in np.asarray(R))
        return reduce(np.add, (each**2 for each in errors)) / 2 + self._l1_on_grid(grid)

    def hessian(self, theta: Vector) -> Matrix:
        return self._with_penalty(self.X.gram)

    def hessian_of(self, kept: Indices, theta: Vector) -> Matrix:
        H = self.X.gram.take(kept, axis=0).take(kept, axis=1)
        H.flat[:: len(H) + 1] += self.penalty[kept]
        return H / len(self.y)

    @cached_property
    def stacked(self) -> tuple[Matrix, Vector]:
        """A and b such that J = ½‖Aθ − b‖², with about as many rows as θ has components."""
        R = triangle(self.X, self.y)
        if self.penalty.any():
            R = np.vstack([R, np.diag(np.sqrt(np.append(self.penalty, 0)))[self.X.intercept : -1]])
        R = R / np.sqrt(len(self.y))
        return np.ascontiguousarray(R[:, :-1]), R[:, -1].copy()


class LogisticCost(RegressionCost):
    """loss = −log h for the positive class and −log(1 − h) for the other, with h = g(θᵀx).

    Here y is ±1, so that both are log(1 + eᵗ) with t = −y·θᵀx, and |h − y| is g(t).
    """

    sharpest = 0.25

    @staticmethod
    def loss(z: Array, y: Array) -> tuple[Array, Array]:
        against = -y
        t = against * z
        odds = np.exp(np.minimum(t, SATURATED))
        return np.maximum(np.log1p(odds), t), against * odds / (1 + odds)

    @staticmethod
    def second_derivative(z: Vector, y: Vector) -> Vector:
        """The loss's second derivative: h(1 − h)."""
        odds = np.exp(-abs(z))
        return odds / (1 + odds) ** 2

    def hessian(self, theta: Vector) -> Matrix:
        parts = (
            X.weighted_gram(_weighted(self.second_derivative(X @ theta, y), weights))
            for X, y, weights in self._blocks
        )
        return self._with_penalty(reduce(np.add, parts))

    def margins(self, theta: Vector) -> Vector:
        """Positive for each row on its own side of the boundary."""
        return self.y * (self.X @ theta)


class SquaredLogisticCost(LogisticCost):
    """loss = ½(h − y)² with h = g(θᵀx). It is flat where h is confidently wrong: not convex."""

    convex = False
    sharpest = 0.0771  # the greatest value of `second_derivative`, at |h − y| = (15 − √33)/24

    @staticmethod
    def loss(z: Array, y: Array) -> tuple[Array, Array]:
        miss = sigmoid(-y * z)
        return miss**2 / 2, -y * miss**2 * (1 - miss)

    @staticmethod
    def second_derivative(z: Vector, y: Vector) -> Vector:
        miss = sigmoid(-y * z)
        return miss**2 * (1 - miss) * (2 - 3 * miss)
