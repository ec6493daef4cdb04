"""A kernel typed as an expression, which may be composed of the named kernels."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from explorer.arrays import Matrix
from explorer.errors import SettingError
from explorer.numerics.expressions.language import Expression, Language
from explorer.numerics.expressions.text import latex
from explorer.numerics.kernels.base import PAIR_LATEX, PAIR_OFFER, PAIR_VARIABLES, on_pairs
from explorer.numerics.kernels.kernel import KERNELS, Kernel


@dataclass(frozen=True)
class Typed(Kernel):
    tree: Expression

    title = "Typed kernel"

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        known: dict[str, object] = {
            name: lambda *values, name=name: _named(name, *values)(X, Z) for name in KERNELS
        }
        known |= {name: _named(name)(X, Z) for name in self.tree.variables & KERNELS.keys()}
        return on_pairs(self.tree, X, Z, known)

    def written_out(self) -> Expression:
        def expand(node: Expression, args: list[Expression]) -> Expression:
            if node.head in KERNELS:
                return _called(node).written_out()
            return Expression(node.head, tuple(args))

        return self.tree.fold(expand)

    def latex(self) -> str:
        return latex(self.tree, PAIR_LATEX | {"linear": PAIR_LATEX["dot"]})

    @cached_property
    def mercer(self) -> bool:  # type: ignore[override]
        """Sums, products, whole powers and exponentials of kernels are kernels."""

        def sure(node: Expression, args: list[bool]) -> bool:
            if not _depends_on_points(node):
                return bool(node.evaluate({}) >= 0)
            if node.head in KERNELS:
                return _called(node).mercer
            if node.head in ("^", "/"):
                right = node.args[1]
                whole = isinstance(right.head, float) and right.head.is_integer()
                return all(args) and (whole if node.head == "^" else not _depends_on_points(right))
            return node.head in ("dot", "+", "*", "exp") and all(args)

        return self.tree.fold(sure)


def _named(name: str, *values: float) -> Kernel:
    given = zip(KERNELS[name].parameters().items(), values, strict=True)
    return KERNELS[name](**{key: int(x) if each.whole else x for (key, each), x in given})


def _called(node: Expression) -> Kernel:
    """The kernel that a node such as gaussian(0.3) stands for."""
    return _named(str(node.head), *(float(arg.head) for arg in node.args))


def _language() -> Language:
    """A kernel is written with its parameters in brackets, or bare if it has none."""
    names = {name: list(kind.parameters()) for name, kind in KERNELS.items()}
    calls = (f"{name}({', '.join(names[name])})" if names[name] else name for name in names)
    return Language(
        "The kernel",
        "|".join([PAIR_VARIABLES, *(name for name in names if not names[name])]),
        ", ".join([PAIR_OFFER, *calls]),
        {name: len(names[name]) for name in names if names[name]},
    )


def _depends_on_points(tree: Expression) -> bool:
    return tree.fold(lambda node, args: any(args) or node.head in KERNELS) or bool(tree.variables)


@lru_cache(maxsize=16)
def read_kernel(text: str, checked: Callable[[str, float], object]) -> Kernel:
    """`checked(name, value)` refuses a named kernel's parameter that is out of range."""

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

    return Typed(_language().parse(text).fold(settle))
