"""A kernel typed as an expression, which may be composed of the built-in ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from explorer.arrays import Matrix
from explorer.errors import SettingError
from explorer.numerics.expressions.language import Expression, Language
from explorer.numerics.expressions.text import latex
from explorer.numerics.kernels.kernel import KERNELS, Kernel, distances

# Called with no brackets, like `linear`, or with its parameters, like `gaussian(0.3)`.
_ARITY = {name: len(kind.parameters()) for name, kind in KERNELS.items()}
LANGUAGE = Language(
    "The kernel",
    "|".join(["dot", "dist", r"[xz][1-9]\d*", *(name for name in KERNELS if not _ARITY[name])]),
    "dot, dist, x1, z1, x2, z2, …, "
    + ", ".join(
        f"{name}({', '.join(kind.parameters())})" if _ARITY[name] else name
        for name, kind in KERNELS.items()
    ),
    {name: count for name, count in _ARITY.items() if count},
)
_LATEX = {"dot": r"x \cdot z", "dist": r"\|x - z\|", "linear": r"x \cdot z"}


@dataclass(frozen=True)
class Typed(Kernel):
    tree: Expression

    title = "Typed kernel"

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        values: dict[str, object] = {"shape": np.broadcast_to(0.0, (len(X), len(Z)))}
        for name, kind in KERNELS.items():
            if _ARITY[name]:
                values[name] = lambda *parameters, kind=kind: kind(*parameters)(X, Z)
        for name in self.tree.variables:
            values[name] = _variable(name, X, Z)
        return self.tree.evaluate(values)

    def formula(self) -> str:
        return f"K(x, z) = {latex(self.tree, _LATEX)}"

    @cached_property
    def mercer(self) -> bool:  # type: ignore[override]
        """Sums, products, whole powers and exponentials of kernels are kernels."""

        def sure(node: Expression, args: list[bool]) -> bool:
            if not _depends_on_points(node):
                return bool(node.evaluate({}) >= 0)
            if node.head in KERNELS:
                return KERNELS[str(node.head)].mercer
            if node.head in ("^", "/"):
                right = node.args[1]
                whole = isinstance(right.head, float) and right.head.is_integer()
                return all(args) and (whole if node.head == "^" else not _depends_on_points(right))
            return node.head in ("dot", "+", "*", "exp") and all(args)

        return self.tree.fold(sure)


def _variable(name: str, X: Matrix, Z: Matrix) -> Matrix:
    if name in KERNELS:
        return KERNELS[name]()(X, Z)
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


def _depends_on_points(tree: Expression) -> bool:
    return tree.fold(lambda node, args: any(args) or node.head in KERNELS) or bool(tree.variables)


@lru_cache(maxsize=16)
def read_kernel(text: str, checked: Callable[[str, float], object]) -> Kernel:
    """`checked(name, value)` refuses a built-in kernel's parameter that is out of range."""

    def settle(node: Expression, args: list[Expression]) -> Expression:
        if node.head in KERNELS:
            if any(map(_depends_on_points, args)):
                raise SettingError(f"The kernel must give {node.head} numbers, not variables.")
            names = KERNELS[str(node.head)].parameters()
            values = [float(arg.evaluate({})) for arg in args]
            for name, value in zip(names, values, strict=True):
                checked(name, value)
            args = [Expression(value) for value in values]
        return Expression(node.head, tuple(args))

    return Typed(LANGUAGE.parse(text).fold(settle))
