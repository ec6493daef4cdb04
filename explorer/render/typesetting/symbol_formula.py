"""Typesets formulas in which each symbol has its colour and can be found under the pointer."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from PySide6.QtCore import QRectF

from explorer.plots.figure import Ink
from explorer.plots.symbols import SYMBOLS
from explorer.render.theme import Theme
from explorer.render.typesetting.formula import renderer, typesetting

# A symbol is typeset in a near-black of its own, which the theme's colour then replaces.
STAND_INS = {name: f"#0000{number:02x}" for number, name in enumerate(SYMBOLS, 1)}
STANDS_FOR = {colour: name for name, colour in STAND_INS.items()}
STAND_IN_FILL = re.compile(r'fill="(#0000[0-9a-f]{2})"')


@lru_cache(maxsize=256)
def typeset_symbols(latex: str, size: float = 15.0, inline: bool = False) -> str:
    """Like `typeset`, for a `SymbolFormula`. Do not call it on the GUI thread."""
    with typesetting() as ziamath:
        root = ElementTree.fromstring(ziamath.zmath.tex2mml(latex, inline))
        root.set("mathcolor", "black")
        for element, name in _symbols(root):
            element.set("mathcolor", STAND_INS[name])
        return str(ziamath.Math(ElementTree.tostring(root, "unicode"), size=size).svg())


def _symbols(parent: Element) -> Iterator[tuple[Element, str]]:
    """The MathML elements that are symbols. Upright letters belong to words, such as tanh."""
    letters = [_letters(child) for child in parent]
    for place, child in enumerate(parent):
        name, before, after = letters[place], letters[:place][-1:], letters[place + 1 :][:1]
        if len(child):
            yield from _symbols(child)
        elif ["∇", "J"] in ([*before, name], [name, *after]):
            yield child, "∇J"
        elif name == "α" and place == 0 and parent.tag.endswith(("msub", "msubsup")):
            yield child, "αᵢ"
        elif name in SYMBOLS and child.tag.endswith("mi") and child.get("mathvariant") != "normal":
            yield child, name


def _letters(element: Element) -> str:
    """Its text, with bold and italic letters made plain."""
    return unicodedata.normalize("NFKC", "".join(element.itertext()))


class SymbolFormula:
    """A typeset formula in a theme's colours, and the box of each of its symbols."""

    def __init__(self, svg: str, theme: Theme) -> None:
        numbers = count()
        names = [STANDS_FOR.get(colour) for colour in STAND_IN_FILL.findall(svg)]

        def coloured(match: re.Match[str]) -> str:
            name = STANDS_FOR.get(match[1])
            colour = theme.colour(SYMBOLS[name].colour).name() if name else match[1]
            return f'id="symbol{next(numbers)}" fill="{colour}"'

        self.drawing = renderer(STAND_IN_FILL.sub(coloured, svg), theme.colour(Ink.TEXT).name())
        self._boxes = [
            (name, self.drawing.boundsOnElement(f"symbol{number}"))
            for number, name in enumerate(names)
            if name
        ]

    def symbols_in(self, box: QRectF) -> Iterator[tuple[str, QRectF]]:
        """Each symbol's name and place, when the formula is drawn into this box."""
        whole = self.drawing.viewBoxF()
        for name, own in self._boxes:
            scale = box.width() / whole.width()
            corner = box.topLeft() + (own.topLeft() - whole.topLeft()) * scale
            yield name, QRectF(corner, own.size() * scale).adjusted(-2, -3, 2, 3)
