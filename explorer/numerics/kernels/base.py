"""The base class of kernels. `kernel(X, Z)` is the matrix of K(xᵢ, zⱼ)."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import ClassVar

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.errors import SettingError
from explorer.numerics.expressions.language import Expression, Language
from explorer.numerics.expressions.text import latex, latex_symbol
from explorer.numerics.grid import Grid
from explorer.numerics.kernels.parameter import Parameter

# How many kernel values are computed at once, and in how many rows. They fit the processor's cache.
BLOCK, TILE_HEIGHT = 2**16, 128
# Computing one kernel value takes about as long as this many multiplications inside BLAS.
VALUE_COST = 200
# The variables that describe a pair of points: x·z, ‖x − z‖ and the coordinates of x and z.
PAIR_VARIABLES, PAIR_OFFER = r"dot|dist|[xz][1-9]\d*", "dot, dist, x1, z1, x2, z2, …"
PAIR_LATEX = {"dot": r"x \cdot z", "dist": r"\|x - z\|"}

Blocks = Callable[[slice | Indices, slice | Indices], Matrix]


@dataclass(frozen=True)
class Kernel:
    """A subclass is a frozen dataclass with a title, a formula and a field for each parameter.

    Every method works from the formula. A subclass overrides one only to make it faster.
    """

    title: ClassVar[str]
    formula: ClassVar[str]  # an expression in dot, dist, x1, z1, … and the parameters
    # Set it only if every Gram matrix is positive semidefinite: solvers then rely on it unchecked.
    mercer: ClassVar[bool] = False
    # The arguments that select this kernel in scikit-learn's SVC, with the parameters in capitals.
    svc_arguments: ClassVar[str] = ""

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        return on_pairs(self.parsed_formula(), X, Z, self.values())

    @classmethod
    @cache
    def parameters(cls) -> dict[str, Parameter]:
        return {each.name: each.metadata["parameter"] for each in fields(cls) if each.metadata}

    @classmethod
    @cache
    def parsed_formula(cls) -> Expression:
        names = cls.parameters()
        variables, offer = "|".join([PAIR_VARIABLES, *names]), ", ".join([PAIR_OFFER, *names])
        return Language(f"The formula of {cls.__name__}", variables, offer).parse(cls.formula)

    def values(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.parameters()}

    def written_out(self) -> Expression:
        """The formula with numbers in place of the parameters."""
        numbers = {name: Expression(float(value)) for name, value in self.values().items()}
        return self.parsed_formula().substitute(numbers)

    def latex(self) -> str:
        """The formula with symbols in place of the parameters."""
        parameters = self.parameters().items()
        symbols = {name: latex_symbol(each.symbol or name) for name, each in parameters}
        return latex(self.parsed_formula(), PAIR_LATEX | symbols)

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
        """A function from rows and columns to that block of K. Overrides precompute shared work."""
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

    def node_cost(self, centres: Matrix, weights: Matrix) -> float:
        """About how long `field` takes for one node, counted in multiplications."""
        return VALUE_COST * (1 + len(centres) + centres.size / 50)


def on_pairs(tree: Expression, X: Matrix, Z: Matrix, known: Mapping[str, object]) -> Matrix:
    """An expression's value for every pair of rows. `known` holds all but the pair variables."""
    values = {name: _pair_variable(name, X, Z) for name in tree.variables - known.keys()}
    # The unnamed value gives the result its shape even if the expression is a constant.
    return tree.evaluate({**known, **values, "": np.broadcast_to(0.0, (len(X), len(Z)))})


def _pair_variable(name: str, X: Matrix, Z: Matrix) -> Matrix:
    if name == "dot":
        return X @ Z.T
    if name == "dist":
        return distances(X, Z)
    if (feature := int(name[1:])) > X.shape[1]:
        raise SettingError(
            f"The kernel uses {name}, but the points have no feature {feature}. Use dot or dist, "
            "which suit any number of features."
        )
    return X[:, [feature - 1]] if name[0] == "x" else Z[:, feature - 1]


def tiles(rows: int, columns: int) -> Iterator[tuple[slice, slice]]:
    """The rows and columns that cut a matrix of this shape into parts of about BLOCK values."""
    height = max(1, min(rows, max(TILE_HEIGHT, BLOCK // max(columns, 1))))
    for top in range(0, rows, height):
        for left in range(0, columns, BLOCK // height):
            yield slice(top, min(top + height, rows)), slice(left, left + BLOCK // height)


def distances(X: Matrix, Z: Matrix, metric: str = "euclidean") -> Matrix:
    """Computed from differences, so it is accurate even for close points far from the origin."""
    from scipy.spatial.distance import cdist

    return cdist(X, Z, metric)
