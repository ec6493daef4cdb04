"""Polynomial terms: every product of the features up to a total degree.

A term has at most one factor from each range of `exclusive` features. These are the indicators of
one category, whose powers would repeat them and whose products would be zero.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.numerics.grid import Grid

# The features multiplied together, in order: (0, 0, 1) is x₁²x₂.
Term: TypeAlias = tuple[int, ...]


def count_terms(features: int, degree: int, exclusive: tuple[range, ...] = ()) -> int:
    ways = [1, *[0] * degree]  # to choose 0, 1, 2… indicators, each from a different range
    for group in exclusive:
        ways = [1, *(same + len(group) * fewer for fewer, same in pairwise(ways))]
    free = features - sum(map(len, exclusive))
    return sum(count * math.comb(free + degree - used, free) for used, count in enumerate(ways)) - 1


def name_term(term: Term) -> str:
    powers = Counter(term).items()
    return "*".join(f"x{index + 1}" + (f"^{power}" if power > 1 else "") for index, power in powers)


def parse_term(name: str) -> Term | None:
    """The term written as `x1^2*x2`, or None if that is not one."""
    term: list[int] = []
    for factor in name.replace(" ", "").split("*"):
        found = re.fullmatch(r"x([1-9]\d{0,5})(?:\^([1-9]\d?))?", factor)
        if not found:
            return None
        term += [int(found[1]) - 1] * int(found[2] or 1)
    return tuple(sorted(term))


@dataclass(frozen=True, eq=False)
class Terms:
    """The terms of a polynomial, by rising degree. Its coefficients have the constant first."""

    features: int
    products: tuple[Term, ...]

    def __len__(self) -> int:
        return len(self.products)

    @property
    def degree(self) -> int:
        return len(self.products[-1]) if self.products else 0

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name_term(term) for term in self.products)

    def expand(self, X: Matrix) -> Matrix:
        """One column a term. Where the terms are just the features, that is X itself."""
        if self.degree == 1 and len(self) == self.features:
            return X
        X = np.asfortranarray(X)
        T = np.empty((len(X), len(self)), order="F")
        for column, term in enumerate(self.products):
            if parent := self._places.get(term[:-1]):
                np.multiply(T[:, parent - 1], X[:, term[-1]], out=T[:, column])
            else:
                T[:, column] = X[:, term].prod(axis=1)
        return T

    @cached_property
    def movable(self) -> bool:
        """Whether these terms of x − c span the same polynomials: each divisor is a term too."""
        return all(rest in self._places for term in self.products for _, rest in _divisors(term))

    def moved(self, coefficients: Array, by: Vector) -> Array:
        """The coefficients of p(x + by), along the last axis. Taylor's series is exact here."""
        source, target, feature, power = self._derivative
        total, change = coefficients.copy(), coefficients
        for order in range(1, self.degree + 1):
            parts = change[..., source] * (power * by[feature] / order)
            change = np.zeros_like(total)
            np.add.at(change.T, target, parts.T)
            total += change
        return total

    def on_grid(self, coefficients: Matrix, grid: Grid) -> Array:
        """k polynomials at every node, as (powers of y) · C · (powers of x)ᵀ."""
        size = self.degree + 1
        across, up = (
            [0, *(term.count(axis) for term in self.products)] for axis in (grid.across, grid.up)
        )
        others = grid.origin.astype(float)
        others[[grid.across, grid.up]] = 1
        C = np.zeros((size, size, len(coefficients)))
        np.add.at(C, (up, across), (coefficients * np.append(1, self.expand(others[None]))).T)
        xs, ys = (np.vander(values, size, increasing=True) for values in (grid.xs, grid.ys))
        return ys @ C.transpose(2, 0, 1) @ xs.T

    @cached_property
    def _places(self) -> dict[Term, int]:
        return {term: place for place, term in enumerate(((), *self.products))}

    @cached_property
    def _derivative(self) -> Indices:
        """Differentiating term `source` by `feature` gives `power` times term `target`."""
        entries = [
            (self._places[term], self._places[rest], feature, term.count(feature))
            for term in self.products
            for feature, rest in _divisors(term)
        ]
        return np.array(entries, int).reshape(-1, 4).T


def _divisors(term: Term) -> list[tuple[int, Term]]:
    """Each feature of the term, with what is left when it is divided out once."""
    places = {feature: place for place, feature in enumerate(term)}
    return [(feature, term[:place] + term[place + 1 :]) for feature, place in places.items()]


@lru_cache(maxsize=32)
def polynomial_terms(
    features: int,
    degree: int,
    dropped: frozenset[Term] = frozenset(),
    exclusive: tuple[range, ...] = (),
) -> Terms:
    after = {feature: group.stop for group in exclusive for feature in group}
    products: list[Term] = []
    latest: list[Term] = [()]
    for _ in range(degree):
        latest = [
            (*term, feature)
            for term in latest
            for feature in range(after.get(term[-1], term[-1]) if term else 0, features)
        ]
        products += latest
    return Terms(features, tuple(term for term in products if term not in dropped))
