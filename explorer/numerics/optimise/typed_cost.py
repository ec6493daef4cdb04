"""A cost typed as an expression in t1, t2, …, with exact derivatives."""

from functools import cached_property, lru_cache

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.errors import SettingError
from explorer.numerics.expressions.language import Expression, Language
from explorer.numerics.grid import Grid

LANGUAGE = Language("The cost", r"t[1-9]\d?", "t1, t2, …")


class TypedCost:
    effort = 1

    def __init__(self, text: str) -> None:
        self.tree = LANGUAGE.parse(text)
        if not self.tree.variables:
            raise SettingError("The cost has nothing to vary. Write it in terms of t1, t2, …")
        count = max(int(name[1:]) for name in self.tree.variables)
        self.names = [f"t{index + 1}" for index in range(count)]

    def __call__(self, theta: Vector) -> tuple[float, Vector]:
        at = dict(zip(self.names, theta, strict=True))
        gradient = np.array([slope.evaluate(at) for slope in self._gradient], float)
        return float(self.tree.evaluate(at)), gradient

    def hessian(self, theta: Vector) -> Matrix:
        at = dict(zip(self.names, theta, strict=True))
        return np.array([[entry.evaluate(at) for entry in row] for row in self._hessian], float)

    def values(self, thetas: Array) -> Array:
        """J for each θ along the last axis."""
        return self.tree.evaluate(self._named(thetas))

    def gradients(self, thetas: Array) -> Array:
        at = self._named(thetas)
        return np.stack([slope.evaluate(at) for slope in self._gradient], axis=-1)

    def rounding(self, thetas: Array) -> Array:
        """The most that rounding can have changed each of `values`."""
        return self.tree.rounding(self._named(thetas))

    def on_grid(self, grid: Grid) -> Matrix:
        at = dict(zip(self.names, grid.origin, strict=True))
        at |= {self.names[grid.across]: grid.xs, self.names[grid.up]: grid.ys[:, None]}
        return self.tree.evaluate(at)

    def _named(self, thetas: Array) -> dict[str, Array]:
        return dict(zip(self.names, np.moveaxis(thetas, -1, 0), strict=True))

    @cached_property
    def _gradient(self) -> list[Expression]:
        return list(self.tree.gradient(self.names))

    @cached_property
    def _hessian(self) -> list[list[Expression]]:
        return [list(row) for row in self.tree.hessian(self.names)]


typed_cost = lru_cache(maxsize=8)(TypedCost)
