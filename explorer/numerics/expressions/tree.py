"""An expression as a tree: its value on arrays, and its exact derivatives."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from explorer.arrays import Array

T = TypeVar("T")

# Everything that an expression can do. "neg" is the minus sign in front of a term.
OPERATIONS: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "neg": np.negative,
    "exp": np.exp,
    "log": np.log,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sign": np.sign,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "tanh": np.tanh,
    "min": np.minimum,
    "max": np.maximum,
}


@dataclass(frozen=True)
class Expression:
    """A number, a variable's name, or an operation's name with its arguments."""

    head: float | str
    args: tuple["Expression", ...] = ()

    @cached_property
    def variables(self) -> frozenset[str]:
        leaves = (node.head for node in self._nodes if not node.args)
        return frozenset(head for head in leaves if isinstance(head, str))

    def evaluate(self, values: Mapping[str, Any]) -> Array:
        """The value as a new array, with the shape of all of `values` broadcast together.

        `values` holds a number or an array for each variable, and a callable for each function that
        the language added. Where the arithmetic has no answer the result is inf or NaN, silently.
        """
        arrays = {name: _real(value) for name, value in values.items() if not callable(value)}

        def compute(node: Expression, args: list[Any]) -> Any:
            if not isinstance(node.head, str):
                return node.head
            if not args:
                return arrays[node.head]
            return _real((OPERATIONS.get(node.head) or values[node.head])(*args))

        with np.errstate(all="ignore"):
            result = np.asarray(self.fold(compute))
        shape = np.broadcast_shapes(result.shape, *map(np.shape, arrays.values()))
        fresh = self.head in OPERATIONS and result.shape == shape
        return result if fresh else np.broadcast_to(result, shape).copy()

    def rounding(self, values: Mapping[str, Array]) -> Array:
        """A first-order bound on the rounding error of `evaluate`, for built-in operations only."""

        def compute(node: Expression, args: list[tuple[Any, Any]]) -> tuple[Any, Any]:
            if not args:
                return values[node.head] if isinstance(node.head, str) else node.head, 0.0
            operation, inputs = OPERATIONS[str(node.head)], [value for value, _ in args]
            value = operation(*inputs)
            error = np.spacing(abs(value))
            for index, (arg, arg_error) in enumerate(args):
                moved = operation(*inputs[:index], arg + arg_error, *inputs[index + 1 :])
                error = error + np.fmax(abs(moved - value), 0)  # NaN outside the domain counts as 0
            return value, error

        with np.errstate(all="ignore"):
            return np.asarray(self.fold(compute)[1])

    def derivative(self, variable: str) -> "Expression":
        """By the chain rule. At a kink of abs, min or max it is the mean of the two slopes."""

        def chain(node: Expression, slopes: list[Expression]) -> Expression:
            total = ONE if node.head == variable else ZERO
            for index, slope in enumerate(slopes):
                if slope.head != 0:
                    total = apply("+", total, apply("*", _partial(node, index), slope))
            return total

        return self.fold(chain) if variable in self.variables else ZERO

    def gradient(self, variables: Sequence[str]) -> tuple["Expression", ...]:
        return tuple(self.derivative(variable) for variable in variables)

    def hessian(self, variables: Sequence[str]) -> tuple[tuple["Expression", ...], ...]:
        return tuple(slope.gradient(variables) for slope in self.gradient(variables))

    def substitute(self, replacements: Mapping[str, "Expression"]) -> "Expression":
        """A copy with these expressions in place of the named variables."""

        def rebuild(node: Expression, args: list[Expression]) -> Expression:
            if args:
                return Expression(node.head, tuple(args))
            return replacements.get(str(node.head), node)

        return self.fold(rebuild)

    def fold(self, combine: Callable[["Expression", list[T]], T]) -> T:
        """`combine(node, its arguments' results)`, from the leaves up.

        It does not recurse, since a derivative can be deeper than Python's stack. Each result is
        freed after its last use, since it may be a large array.
        """
        results: dict[int, T] = {}
        uses = dict(self._uses)
        for node in self._nodes:
            results[id(node)] = combine(node, [results[id(arg)] for arg in node.args])
            for arg in node.args:
                uses[id(arg)] -= 1
                if not uses[id(arg)]:
                    del results[id(arg)]
        return results[id(self)]

    @cached_property
    def _nodes(self) -> list["Expression"]:
        """The nodes in post-order. A subtree that is shared appears once."""
        ordered: dict[int, Expression] = {}
        stack = [self]
        while stack:
            if waiting := [arg for arg in stack[-1].args if id(arg) not in ordered]:
                stack.append(waiting[0])
            else:
                node = stack.pop()
                ordered[id(node)] = node
        return list(ordered.values())

    @cached_property
    def _uses(self) -> Counter[int]:
        return Counter(id(arg) for node in self._nodes for arg in node.args)


ZERO, HALF, ONE, TWO = (Expression(value) for value in (0.0, 0.5, 1.0, 2.0))


def _real(value: Any) -> Any:
    """Convert integers, which can overflow. A scalar becomes a float, which preserves float32."""
    if isinstance(value, float) or np.ndim(value) == 0:
        return float(value)
    array = np.asarray(value)
    return array if array.dtype.kind == "f" else array.astype(float)


def apply(operation: str, *args: Expression) -> Expression:
    """Make a node, folding constants and simplifying operations with 0 and 1."""
    node = Expression(operation, args)
    if not any(isinstance(arg.head, str) for arg in args):
        value = float(node.evaluate({}))
        return Expression(value) if math.isfinite(value) else node
    match operation, args[0].head, args[-1].head:
        case ("*", 0, _) | ("*", _, 0):
            return ZERO
        case ("+", 0, _) | ("*", 1, _):
            return args[1]
        case ("+" | "-", _, 0) | ("*" | "/" | "^", _, 1):
            return args[0]
        case ("^", _, 0):
            return ONE
        case ("*", -1, _):
            return apply("neg", args[1])
        case ("+", _, "neg"):
            return apply("-", args[0], args[1].args[0])
    return node


def _partial(f: Expression, index: int) -> Expression:
    """The partial derivative of f(a) or f(a, b) with respect to one argument."""
    a, b = f.args[0], f.args[-1]
    match f.head, index:
        case ("+", _) | ("-", 0):
            return ONE
        case ("-" | "neg", _):
            return apply("neg", ONE)
        case ("*", _):
            return f.args[1 - index]
        case ("/", 0):
            return apply("/", ONE, b)
        case ("/", 1):
            return apply("neg", apply("/", f, b))
        case ("^", 0):
            return apply("*", b, apply("^", a, apply("-", b, ONE)))
        case ("^", 1):
            return apply("*", f, apply("log", a))
        case ("exp", _):
            return f
        case ("log", _):
            return apply("/", ONE, a)
        case ("sqrt", _):
            return apply("/", HALF, f)
        case ("abs", _):
            return apply("sign", a)
        case ("sign", _):
            return ZERO
        case ("sin", _):
            return apply("cos", a)
        case ("cos", _):
            return apply("neg", apply("sin", a))
        case ("tan" | "tanh", _):
            return apply("+" if f.head == "tan" else "-", ONE, apply("^", f, TWO))
        case ("min" | "max", _):
            lead = apply("sign", apply("-", f.args[index], f.args[1 - index]))
            return apply("*", HALF, apply("+" if f.head == "max" else "-", ONE, lead))
    raise NotImplementedError(f"{f.head} has no derivative")
