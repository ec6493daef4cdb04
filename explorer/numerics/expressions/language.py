"""Parses typed costs, kernels and feature maps. The language has only arithmetic.

Text is read by the grammar below into a tree, and only the tree is ever evaluated or printed.

    sum     = product {("+" | "-") product}
    product = signed {("*" | "/") signed}
    signed  = ("+" | "-") signed | power
    power   = atom ["^" signed]
    atom    = number | variable | function "(" sum {"," sum} ")" | "(" sum ")"
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from explorer.errors import SettingError
from explorer.notation import counted
from explorer.numerics.expressions.tree import OPERATIONS, Expression

__all__ = ["Expression", "Language", "is_free_name"]

MOST_CHARACTERS = 500
# The deepest nesting allowed, which keeps the recursive parser well within Python's stack.
MOST_NESTING = 50

FUNCTIONS = {name: f.nin for name, f in OPERATIONS.items() if name.isalpha() and name != "neg"}
CONSTANTS = {"pi": math.pi, "e": math.e}

_SPELLINGS = {"**": "^", "ln": "log", "π": "pi", "theta": "t"}
_PLAIN = str.maketrans("−–×·⋅÷θ₀₁₂₃₄₅₆₇₈₉", "--***/t0123456789")
_FROM_SUPERSCRIPT = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_TOKEN = re.compile(
    r"(?P<number>([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)"
    r"|(?P<name>[A-Za-z_]+[0-9]*|π)"
    r"|(?P<superscript>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    r"|(?P<sign>\*\*|\S)"
)


@dataclass(frozen=True, eq=False)
class Language:
    """What one kind of expression may name, besides the usual functions."""

    subject: str  # begins each message: "The cost"
    variables: str  # a regular expression for their names; θ1 and theta1 are read as t1
    offer: str  # the same in words, with the added functions: "t1, t2, …"
    functions: Mapping[str, int] = field(default_factory=dict)  # name: how many arguments

    def parse(self, text: str) -> Expression:
        parser = _Parser(self, text)
        tree = parser.sum()
        parser.finish()
        return tree

    def parse_list(self, text: str) -> tuple[Expression, ...]:
        """Parse comma-separated expressions, which may be enclosed in one pair of brackets."""
        parser = _Parser(self, text)
        trees = parser.bracketed() if parser.is_tuple() else parser.sums()
        parser.finish()
        return trees


def is_free_name(name: str, variables: str) -> bool:
    """Whether this would be read as one name, which no function, constant or variable has."""
    taken = name in FUNCTIONS or name in CONSTANTS or re.fullmatch(variables, name)
    return not taken and _tokens(name)[0] == ("name", name, 0)


class _Token(NamedTuple):
    kind: str
    text: str
    place: int


def _tokens(text: str) -> list[_Token]:
    tokens = []
    for found in _TOKEN.finditer(text.translate(_PLAIN)):
        kind, word, place = str(found.lastgroup), found[0], found.start()
        if kind == "superscript":
            tokens += [
                _Token("sign", "^", place),
                _Token(kind, word.translate(_FROM_SUPERSCRIPT), place),
            ]
        else:
            stem = word.rstrip("0123456789")
            tokens.append(_Token(kind, _SPELLINGS.get(stem, stem) + word[len(stem) :], place))
    return [*tokens, _Token("end", "", len(text))]


class _Parser:
    """A recursive-descent parser, with one method for each rule of the grammar."""

    def __init__(self, language: Language, text: str) -> None:
        if len(text) > MOST_CHARACTERS:
            raise SettingError(
                f"{language.subject} has {len(text):,} characters, and the limit is "
                f"{MOST_CHARACTERS}. Shorten it."
            )
        self.language, self.text = language, text
        self.ahead = _tokens(text)[::-1]
        self.depth = 0

    @property
    def next(self) -> _Token:
        return self.ahead[-1]

    def take(self, *signs: str) -> str:
        """Consume and return the next token. If signs are given and it is none of them, do not."""
        if signs and self.next.text not in signs:
            return ""
        return self.ahead.pop().text

    def mistake(self, what: str, token: _Token) -> SettingError:
        start = max(0, token.place - 30)
        marked = f"{self.text[start : token.place]}▸{self.text[token.place :][:30]}"
        shown = "".join(each if each.isprintable() else " " for each in marked)
        where = "its end" if token.kind == "end" else f"character {token.place + 1}"
        return SettingError(f"{self.language.subject} {what}.\nAt {where}: {shown}")

    def finish(self) -> None:
        if self.next.text == ")":
            raise self.mistake("closes a bracket that is not open", self.next)
        if self.next.kind != "end":
            raise self.mistake("needs one of + - * / ^ here", self.next)

    def is_tuple(self) -> bool:
        """Whether the text opens with a bracket that directly contains a comma."""
        depth = 0
        for token in reversed(self.ahead):
            depth += (token.text == "(") - (token.text == ")")
            if depth < 1 or (depth == 1 and token.text == ","):
                break
        return depth == 1 and token.text == ","

    def sums(self) -> tuple[Expression, ...]:
        trees = [self.sum()]
        while self.take(","):
            trees.append(self.sum())
        return tuple(trees)

    def bracketed(self, several: bool = True) -> tuple[Expression, ...]:
        opening = self.next
        self.take("(")
        trees = self.sums() if several else (self.sum(),)
        if self.next.kind == "end":
            raise self.mistake("never closes this bracket", opening)
        if not self.take(")"):
            raise self.mistake("needs one of + - * / ^ ) here", self.next)
        return trees

    def sum(self) -> Expression:
        tree = self.product()
        while sign := self.take("+", "-"):
            tree = Expression(sign, (tree, self.product()))
        return tree

    def product(self) -> Expression:
        tree, divided = self.signed(), False
        while (sign := self.take("*", "/")) or self.next.kind == "name" or self.next.text == "(":
            # 2x1 and (a)(b) are products. 1/2x1 is ambiguous, so it is refused.
            if not sign and divided:
                raise self.mistake("needs * or brackets here, to show what is divided", self.next)
            tree, divided = Expression(sign or "*", (tree, self.signed())), sign == "/"
        return tree

    def signed(self) -> Expression:
        self.depth += 1
        if self.depth > MOST_NESTING:
            raise self.mistake(f"is nested more than {MOST_NESTING} deep", self.next)
        if sign := self.take("+", "-"):
            tree = self.signed() if sign == "+" else Expression("neg", (self.signed(),))
        else:
            tree = self.power()
        self.depth -= 1
        return tree

    def power(self) -> Expression:
        base = self.atom()
        return Expression("^", (base, self.signed())) if self.take("^") else base

    def atom(self) -> Expression:
        token = self.next
        if token.text == "(":
            return self.bracketed(several=False)[0]
        if self.take("√"):
            return Expression("sqrt", (self.signed(),))
        if token.kind in ("number", "superscript"):
            if not math.isfinite(value := float(self.take())):
                raise self.mistake("has a number that is too large", token)
            return Expression(value)
        if token.kind != "name":
            raise self.mistake("needs a number, a name or a bracket here", token)
        name = self.take()
        if name in FUNCTIONS or name in self.language.functions:
            return self.call(token)
        if re.fullmatch(self.language.variables, name):
            return Expression(name)
        if name in CONSTANTS:
            return Expression(CONSTANTS[name])
        known = f"{self.language.offer} and the functions {', '.join(FUNCTIONS)}"
        raise self.mistake(f"cannot use {name[:30]!r}. It can use {known}", token)

    def call(self, token: _Token) -> Expression:
        name, args = token.text, self.bracketed() if self.next.text == "(" else ()
        if name in ("min", "max") and len(args) > 2:
            return reduce(lambda a, b: Expression(name, (a, b)), args)
        if len(args) != (count := {**FUNCTIONS, **self.language.functions}[name]):
            raise self.mistake(f"must give {name} {counted(count, 'value')}, in brackets", token)
        return Expression(name, args)
