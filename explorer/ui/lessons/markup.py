"""Splits a lesson's text into words, formulas, symbols and terms. See docs/lessons.md."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from explorer.notation import FORMULA
from explorer.plots.symbols import SYMBOLS
from explorer.scene.lessons.glossary import glossary

TERM = r"\[\[(?P<new>\+)?(?P<words>[^][|]{1,80})(?:\|(?P<entry>[^][|]{1,80}))?\]\]"
# Outside a formula, a Latin letter is more often a word or a class than a symbol.
GREEK = sorted((name for name in SYMBOLS if not name.isascii()), key=len, reverse=True)
TOKEN = re.compile(
    rf"(?P<formula>{FORMULA.pattern})|{TERM}|(?P<bold>\*\*)"
    rf"|(?<![Ͱ-Ͽἀ-῿])(?P<symbol>(?:{'|'.join(GREEK)}))[₀-₉ᵢⱼ]*(?![Ͱ-Ͽἀ-῿])"
)


@dataclass(frozen=True)
class Piece:
    text: str
    bold: bool = False
    formula: bool = False  # the text is its source, with the dollar signs
    symbol: str = ""
    term: str = ""  # its entry in the glossary
    introduces: bool = False  # it is the term's first use

    @property
    def explanation(self) -> str:
        if self.term:
            return glossary()[self.term]
        return SYMBOLS[self.symbol].meaning if self.symbol else ""


def pieces(paragraph: str) -> Iterator[Piece]:
    tokens = list(TOKEN.finditer(paragraph))
    stars = [token for token in tokens if token["bold"]]
    if len(stars) % 2:
        tokens.remove(stars[-1])  # with no partner, it is text
    bold, end = False, 0
    for token in tokens:
        yield Piece(paragraph[end : token.start()].replace("\\$", "$"), bold)
        end = token.end()
        if token["bold"]:
            bold = not bold
        elif token["words"]:
            yield _term(token, bold)
        else:
            yield Piece(token[0], bold, bool(token["formula"]), token["symbol"] or "")
    yield Piece(paragraph[end:].replace("\\$", "$"))


def _term(token: re.Match[str], bold: bool) -> Piece:
    term = (token["entry"] or token["words"]).lower()
    if term not in glossary():
        return Piece(token["words"], bold)
    symbol = term if term in SYMBOLS else ""
    return Piece(token["words"], bold, symbol=symbol, term=term, introduces=bool(token["new"]))


def plain(text: str) -> str:
    """The text without its markup, for a screen reader."""
    return "\n".join("".join(each.text for each in pieces(line)) for line in text.split("\n"))


def definitions(text: str) -> str:
    """A paragraph for each term that the text introduces."""
    found = [each for line in text.split("\n") for each in pieces(line) if each.introduces]
    terms = dict.fromkeys(each.term for each in found)
    return "\n".join(f"**{term[0].upper()}{term[1:]}.** {glossary()[term]}" for term in terms)
