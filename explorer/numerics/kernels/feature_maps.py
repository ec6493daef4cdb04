"""A typed feature map φ, and the kernel that stands for it: K(x, z) = φ(x)·φ(z)."""

from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from explorer.arrays import Array
from explorer.errors import SettingError
from explorer.numerics.expressions.language import Expression, Language
from explorer.numerics.expressions.text import plain

LANGUAGE = Language("The feature map", "x[12]", "x1, x2")


@dataclass(frozen=True)
class FeatureMap:
    """A typed map with two or three components, so that it can be drawn."""

    components: tuple[Expression, ...]

    def __call__(self, X: Array) -> Array:
        """Features run along the last axis, and so do the components."""
        values = {f"x{j + 1}": X[..., j] for j in range(X.shape[-1])}
        return np.stack([each.evaluate(values) for each in self.components], axis=-1)

    @property
    def features(self) -> int:
        """How many features a point must have."""
        return 2 if any("x2" in each.variables for each in self.components) else 1

    @property
    def names(self) -> list[str]:
        return [plain(each) for each in self.components]

    @property
    def kernel(self) -> str:
        """The text of the typed kernel φ(x)·φ(z)."""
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
