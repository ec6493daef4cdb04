"""Feature scaling: each column becomes (x − shift) / spread."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Mask, Matrix, Vector

# Values up to this, and down to its inverse, can be squared and summed in floating point.
LARGEST_VALUE = 1e140


@dataclass(frozen=True, eq=False)
class Scaling:
    shift: Vector
    spread: Vector

    def __call__(self, X: Matrix) -> Matrix:
        return (X - self.shift) / self.spread

    def undo(self, Z: Matrix) -> Matrix:
        return Z * self.spread + self.shift


def _mean(X: Matrix) -> Vector:
    """Computed relative to the first row, so that the mean of a constant column is exact."""
    return X[0] + (X - X[0]).mean(axis=0)


def _standard(X: Matrix) -> tuple[Vector, Vector]:
    mean = _mean(X)
    deviations = X - mean
    lengths = np.sqrt(np.einsum("ij,ij->j", deviations, deviations))
    extreme = (lengths < 1 / LARGEST_VALUE) | (lengths > LARGEST_VALUE)
    lengths[extreme] = np.hypot.reduce(deviations[:, extreme], axis=0)  # slow, but cannot overflow
    return mean, lengths / np.sqrt(max(len(X) - 1, 1))


# name: (title, the shift and spread of each column)
SCALINGS: dict[str, tuple[str, Callable[[Matrix], tuple[Vector, Vector]]]] = {
    "standard": ("Standardise", _standard),
    "mean": ("Mean normalisation", lambda X: (_mean(X), np.ptp(X, axis=0))),
    "max": ("Divide by the largest", lambda X: (np.zeros(X.shape[1]), np.abs(X).max(axis=0))),
    "none": ("No scaling", lambda X: (np.zeros(X.shape[1]), np.ones(X.shape[1]))),
}


def fit_scaling(X: Matrix, name: str, spared: Mask | None = None) -> Scaling:
    """The scaling of X's columns, which leaves the `spared` ones as they are.

    A column with no spread counts as having a spread of 1.
    """
    shift, spread = SCALINGS[name][1](X)
    if spared is not None:
        shift[spared], spread[spared] = 0, 1
    return Scaling(shift, np.where(spread > 0, spread, 1.0))
