"""A rectangular slice through feature space, on which a model's field is computed."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Matrix, Vector


@dataclass(frozen=True, eq=False)
class Grid:
    """Feature `across` runs over `xs` and feature `up` over `ys`; the rest stay at `origin`."""

    origin: Vector
    across: int
    up: int
    xs: Vector
    ys: Vector

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ys), len(self.xs)

    def points(self) -> Matrix:
        """Every node as a row, `xs` varying fastest."""
        X = np.tile(self.origin, (*self.shape, 1))
        X[:, :, self.across] = self.xs
        X[:, :, self.up] = self.ys[:, None]
        return X.reshape(-1, len(self.origin))
