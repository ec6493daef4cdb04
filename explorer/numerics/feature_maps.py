"""Feature maps φ written out in full, and the kernels that stand for them: K(x, z) = φ(x)·φ(z)."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.errors import SettingError
from explorer.numerics.expression import Expression, Language
from explorer.numerics.expression_text import plain
from explorer.numerics.terms import Term, polynomial_terms

LANGUAGE = Language("The feature map", "x[12]", "x1, x2")


@dataclass(frozen=True)
class FeatureMap:
    """A typed map, with few enough components to be seen."""

    components: tuple[Expression, ...]

    def __call__(self, X: Matrix) -> Matrix:
        values = {f"x{j}": column for j, column in enumerate(X.T, 1)}
        return np.column_stack([each.evaluate(values) for each in self.components])

    @property
    def features(self) -> int:
        """How many features a point must have."""
        return 2 if any("x2" in each.variables for each in self.components) else 1

    @property
    def names(self) -> list[str]:
        return [plain(each) for each in self.components]

    @property
    def kernel(self) -> str:
        """φ(x)·φ(z), as a kernel that could have been typed."""
        to_z = {f"x{j}": Expression(f"z{j}") for j in (1, 2)}
        products = (Expression("*", (each, each.substitute(to_z))) for each in self.components)
        return plain(reduce(lambda a, b: Expression("+", (a, b)), products))


@lru_cache(maxsize=16)
def read_map(text: str) -> FeatureMap:
    components = LANGUAGE.parse_list(text)
    if len(components) not in (2, 3):
        raise SettingError(
            "A feature map needs two or three components to be drawn, with commas between them: "
            "for example x1, x2, x1*x2."
        )
    return FeatureMap(components)


@dataclass(frozen=True)
class PolynomialMap:
    """The φ of (1 + x·z)ᵖ: each product of up to p features, times the root of its multinomial."""

    features: int
    power: int

    @property
    def terms(self) -> tuple[Term, ...]:
        return (), *polynomial_terms(self.features, self.power).products

    @cached_property
    def multinomials(self) -> Vector:
        """How many times each term comes up when the power is multiplied out."""
        return np.array(
            [
                math.perm(self.power, len(term))
                / math.prod(map(math.factorial, Counter(term).values()))
                for term in self.terms
            ]
        )

    def __call__(self, X: Matrix) -> Matrix:
        products = polynomial_terms(self.features, self.power).expand(X)
        return np.column_stack([np.ones(len(X)), products]) * np.sqrt(self.multinomials)
