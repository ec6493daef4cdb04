"""Lays out the user's titles, labels and notes, which may hold LaTeX between dollar signs.

`formula.typeset` gives outlines in a font of its own. Here a formula is set as characters in the
figure's font, so that it matches the other labels and is still text in an SVG or a PDF.
"""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QFont, QFontMetricsF

from explorer.notation import FORMULA, latex_of
from explorer.plots.figure import Colour, Ink
from explorer.render.painter import Painter
from explorer.render.theme import font

SPACED_OPERATORS = set("=<>≤≥≠≈∼∝→←∈+−±×·⋅")
ACCENTS = {"^": "ˆ", "~": "˜", "―": "¯", "‾": "¯"}
SMALLEST = 7  # the font size below which scripts shrink no further
# The other lengths are multiples of the font size.
SCRIPT_SIZE, SUBSCRIPT_DROP, SUPERSCRIPT_RISE = 0.75, 0.22, 0.38
OPERATOR_GAP, THIN_GAP = 0.25, 0.1
AXIS_HEIGHT = 0.33  # of a fraction's bar, above the baseline
CAP_HEIGHT, LINE_SPACING = 0.73, 1.25


class Style(NamedTuple):
    size: int
    bold: bool = False
    italic: bool = False
    script: bool = False  # in a subscript, a superscript or a fraction, where operators are tight

    @property
    def font(self) -> QFont:
        found = QFont(font(self.size, self.bold))
        found.setItalic(self.italic)
        return found

    @property
    def smaller(self) -> "Style":
        return self._replace(size=max(round(self.size * SCRIPT_SIZE), SMALLEST), script=True)


@dataclass(frozen=True)
class Row:
    """Runs of text and bars, placed from the left end of a baseline. y grows downwards."""

    width: float = 0.0
    runs: tuple[tuple[QPointF, str, Style], ...] = ()
    bars: tuple[QLineF, ...] = ()

    def moved(self, x: float, y: float = 0.0) -> "Row":
        runs = tuple((place + QPointF(x, y), text, style) for place, text, style in self.runs)
        return Row(self.width + x, runs, tuple(bar.translated(x, y) for bar in self.bars))

    def centred(self, width: float, y: float = 0.0) -> "Row":
        return self.moved((width - self.width) / 2, y)

    def __or__(self, other: "Row") -> "Row":
        """The two, from the same origin."""
        return Row(max(self.width, other.width), self.runs + other.runs, self.bars + other.bars)

    def __add__(self, other: "Row") -> "Row":
        """The two, one after the other."""
        return self | other.moved(self.width)


@dataclass(frozen=True)
class Block:
    """Lines of text, ready to paint."""

    rows: Sequence[Row]
    font_size: int

    @property
    def size(self) -> QSizeF:
        width = max(row.width for row in self.rows)
        return QSizeF(width, len(self.rows) * LINE_SPACING * self.font_size)

    def paint(
        self, painter: Painter, box: QRectF, centred: bool = True, colour: Colour = Ink.TEXT
    ) -> None:
        """Paint the lines halfway down `box`, each one centred or at the left."""
        qt, spacing = painter.qt, LINE_SPACING * self.font_size
        first = box.center().y() - spacing * (len(self.rows) - 1) / 2
        qt.setPen(painter.theme.pen(colour, self.font_size / 15))
        for index, row in enumerate(self.rows):
            left = box.center().x() - row.width / 2 if centred else box.left()
            placed = row.moved(left, first + index * spacing + CAP_HEIGHT * self.font_size / 2)
            for place, text, style in placed.runs:
                qt.setFont(style.font)
                qt.drawText(place, text)
            for bar in placed.bars:
                qt.drawLine(bar)


@lru_cache(maxsize=256)
def lay_out(text: str, width: float, size: int, bold: bool = False) -> Block:
    """Break the text at spaces, outside its formulas, into lines that fit in `width`."""
    style, lines = Style(size, bold), [""]
    for word in _words(text):
        longer = f"{lines[-1]} {word}".lstrip()
        if lines[-1] and _line(longer, style).width > width:
            lines.append(word)
        else:
            lines[-1] = longer
    return Block([_line(line, style) for line in lines], size)


def _words(text: str) -> Iterator[str]:
    masked = FORMULA.sub(lambda formula: "_" * len(formula[0]), text)
    return (text[word.start() : word.end()] for word in re.finditer("[^ ]+", masked))


def _line(text: str, style: Style) -> Row:
    return _joined(
        _formula(piece, style) if index % 2 else _run(piece.replace(r"\$", "$"), style)
        for index, piece in enumerate(FORMULA.split(text))
    )


def _joined(rows: Iterable[Row]) -> Row:
    return sum(rows, Row())


def _run(text: str, style: Style) -> Row:
    width = QFontMetricsF(style.font).horizontalAdvance(text)
    return Row(width, ((QPointF(), text, style),) if text else ())


@lru_cache(maxsize=256)
def _formula(source: str, style: Style) -> Row:
    """LaTeX that cannot be read is shown as it was typed."""
    from latex2mathml.converter import convert_to_element

    # The parser ignores \mathrm on one letter.
    upright = re.sub(r"\\mathrm(?=\{\w\})", r"\\text", latex_of(source))
    try:
        return _element(convert_to_element(upright), style)
    except Exception:  # the parser's errors share no base class
        return _run(source, style)


def _element(element: Element, style: Style) -> Row:
    """Lay out one element of MathML."""
    size, small, text = style.size, style.smaller, html.unescape(element.text or "")
    match element.tag, list(element):
        case "mi", []:
            slanted = len(text) == 1 and text.isalpha() and "mathvariant" not in element.attrib
            return _run(text, style._replace(italic=slanted))
        case "mspace", []:
            return Row(size * float(element.get("width", "0").removesuffix("em")))
        case _, []:
            return _run(text, style)
        case "msub" | "munder", [base, below]:
            return _element(base, style) + _element(below, small).moved(0, SUBSCRIPT_DROP * size)
        case "msup", [base, above]:
            return _element(base, style) + _superscript(above, style)
        case "msubsup" | "munderover", [base, below, above]:
            lower = _element(below, small).moved(0, (SUBSCRIPT_DROP + THIN_GAP) * size)
            return _element(base, style) + (lower | _superscript(above, style))
        case "mover", [base, accent]:
            return _accented(_element(base, style), html.unescape(accent.text or ""), base, style)
        case "mfrac", [above, below]:
            return _fraction(_element(above, small), _element(below, small), style)
        case "msqrt", children:
            inside, height = _sequence(children, style), (CAP_HEIGHT + 2 * THIN_GAP) * size
            return _run("√", style) + (inside | _bar(inside.width, -height))
        case "mroot", [base, index]:
            inside = _element(base, style)
            return _superscript(index, style) + _run("√(", style) + inside + _run(")", style)
    return _sequence(list(element), style)


def _sequence(elements: Sequence[Element], style: Style) -> Row:
    """One after another, with space around each operator that stands between two operands."""
    row, after_operand = Row(), False
    for element in elements:
        text, part = html.unescape(element.text or ""), _element(element, style)
        operator = text in SPACED_OPERATORS
        gap = Row(0 if style.script else OPERATOR_GAP * style.size)
        if operator and after_operand:
            part = gap + part + gap
        elif text == "," or (len(text) > 1 and text.isalpha() and element.tag != "mtext"):
            part += gap  # after a comma, or a function's name
        row, after_operand = row + part, not (operator or text in ("(", "[", ","))
    return row


def _superscript(element: Element, style: Style) -> Row:
    return _element(element, style.smaller).moved(
        THIN_GAP * style.size / 2, -SUPERSCRIPT_RISE * style.size
    )


def _accented(row: Row, accent: str, base: Element, style: Style) -> Row:
    letters = html.unescape("".join(base.itertext()))
    rise = 0 if set(letters) <= set("acegmnopqrsuvwxyzαεμσ") else 2 * THIN_GAP * style.size
    mark = _run(ACCENTS.get(accent, accent), style._replace(italic=True))
    return row | Row(0, mark.centred(row.width, -rise).runs)


def _fraction(above: Row, below: Row, style: Style) -> Row:
    size = style.size
    width, level = max(above.width, below.width) + 2 * THIN_GAP * size, -AXIS_HEIGHT * size
    clear, height = 1.5 * THIN_GAP * size, CAP_HEIGHT * style.smaller.size
    stacked = above.centred(width, level - clear) | below.centred(width, level + clear + height)
    gap = Row(THIN_GAP * size)
    return gap + (stacked | _bar(width, level)) + gap


def _bar(width: float, y: float) -> Row:
    return Row(width, bars=(QLineF(0, y, width, y),))
