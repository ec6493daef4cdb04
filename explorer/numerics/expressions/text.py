"""An expression written out: as LaTeX, as numpy source, or as plain text for a label.

Each is built from the tree, so typed text is never copied into a script or a formula.
"""

import math
import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from explorer.notation import subscript, superscript
from explorer.numerics.expressions.tree import OPERATIONS, Expression

# Operator precedence, from the loosest to the tightest.
SUM, SIGNED, PRODUCT, POWER, ATOM = range(5)


class Phrase(NamedTuple):
    """The text of a subexpression, and the precedence of its outermost operation."""

    text: str
    precedence: int = ATOM

    def within(self, precedence: int, brackets: str = "({})") -> str:
        return self.text if self.precedence >= precedence else brackets.format(self.text)


def source(tree: Expression, names: Mapping[str, str] | None = None) -> str:
    """Python that needs only `np`. `names` renames variables and added functions."""
    renamed = names or {}

    def write(node: Expression, args: list[Phrase]) -> Phrase:
        if not isinstance(node.head, str):
            return Phrase(repr(node.head), SIGNED if math.copysign(1, node.head) < 0 else ATOM)
        if not args:
            return Phrase(renamed.get(node.head, node.head))
        if node.head == "^":
            return Phrase(f"{args[0].within(ATOM)} ** {args[1].within(POWER)}", POWER)
        if phrase := _infix(node.head, args, {"neg": "-"}):
            return phrase
        function = OPERATIONS.get(node.head)
        name = f"np.{function.__name__}" if function else renamed.get(node.head, node.head)
        return Phrase(f"{name}({_listed(args)})")

    return tree.fold(write).text


def latex(tree: Expression, names: Mapping[str, str] | None = None) -> str:
    """t1 is θ₁ and x2 is x₂. `names` gives the LaTeX of other variables and added functions."""
    renamed, brackets = names or {}, r"\left({}\right)"

    def write(node: Expression, args: list[Phrase]) -> Phrase:
        if not isinstance(node.head, str):
            return _latex_number(node.head)
        if not args:
            if node.head in renamed:
                return Phrase(
                    renamed[node.head], PRODUCT if r"\cdot" in renamed[node.head] else ATOM
                )
            if indexed := re.fullmatch(r"([a-z])(\d+)", node.head):
                letter = r"\theta" if indexed[1] == "t" else indexed[1]
                return Phrase(f"{letter}_{{{indexed[2]}}}")
            return Phrase(rf"\mathrm{{{node.head}}}")
        a, b = args[0], args[-1]
        match node.head:
            case "/":
                return Phrase(rf"\frac{{{a.text}}}{{{b.text}}}", POWER)
            case "^":
                return Phrase(f"{a.within(ATOM, brackets)}^{{{b.text}}}", POWER)
            case "sqrt":
                return Phrase(rf"\sqrt{{{a.text}}}", POWER)
            case "abs":
                return Phrase(rf"\left|{a.text}\right|")
        times = r" \cdot " if re.match(r"\d|\\frac", b.text) else r"\,"
        name = renamed.get(node.head, rf"\mathrm{{{node.head}}}")
        call = Phrase(name + brackets.format(_listed(args)))
        return _infix(node.head, args, {"neg": "-", "*": times}, brackets) or call

    return tree.fold(write).text


def latex_symbol(symbol: str) -> str:
    """The LaTeX of a symbol such as σ or β₀. A longer name is set upright."""
    name = symbol.rstrip("₀₁₂₃₄₅₆₇₈₉")
    index = unicodedata.normalize("NFKC", symbol[len(name) :])
    name = name if len(name) == 1 else rf"\mathrm{{{name}}}".replace("_", r"\_")
    return f"{name}_{{{index}}}" if index else name


def plain(tree: Expression) -> str:
    """Text such as x₁² + √2·x₁·x₂, which parses back to the same expression."""

    def write(node: Expression, args: list[Phrase]) -> Phrase:
        if not isinstance(node.head, str):
            text = {math.pi: "π", math.e: "e"}.get(node.head, repr(node.head).removesuffix(".0"))
            return Phrase(text.replace("-", "−"), SIGNED if text[0] == "-" else ATOM)
        if not args:
            return Phrase(subscript(re.sub(r"^t(?=\d)", "θ", node.head)))
        a, b = args[0], args[-1]
        if node.head == "^":
            raised = superscript(b.text) if b.text.isdecimal() else f"^{b.within(ATOM)}"
            return Phrase(a.within(ATOM) + raised, POWER)
        if node.head == "sqrt":
            return Phrase(f"√{a.within(ATOM)}", POWER)
        signs = {"neg": "−", "-": " − ", "*": "·", "/": "/"}
        return _infix(node.head, args, signs) or Phrase(f"{node.head}({_listed(args)})")

    return tree.fold(write).text


def _infix(
    operation: str, args: list[Phrase], signs: Mapping[str, str], brackets: str = "({})"
) -> Phrase | None:
    """Write + − × ÷ or negation with the brackets that it needs. Other operations give None."""
    a, b, sign = args[0], args[-1], signs.get(operation, f" {operation} ")
    match operation:
        case "neg":
            return Phrase(sign + a.within(PRODUCT, brackets), SIGNED)
        case "+" | "-":
            return Phrase(a.text + sign + b.within(PRODUCT, brackets), SUM)
        case "*" | "/":
            text = a.within(SIGNED, brackets) + sign + b.within(POWER, brackets)
            return Phrase(text, SIGNED if a.precedence == SIGNED else PRODUCT)
    return None


def _latex_number(value: float) -> Phrase:
    if value in (math.pi, math.e):
        return Phrase(r"\pi" if value == math.pi else "e")
    digits, _, power = f"{value:.12g}".partition("e")
    precedence = SIGNED if value < 0 else PRODUCT if power else ATOM
    return Phrase(digits + (rf"\times 10^{{{int(power)}}}" if power else ""), precedence)


def _listed(args: list[Phrase]) -> str:
    return ", ".join(arg.text for arg in args)
