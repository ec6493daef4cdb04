"""A widget for wrapped plain text with inline formulas. It never interprets HTML."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTextCharFormat,
    QTextLayout,
    QTextLine,
    QTextOption,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from explorer.notation import FORMULA, latex_of
from explorer.plots.figure import Ink
from explorer.plots.symbols import SYMBOLS
from explorer.render.theme import TEXT_SIZE
from explorer.render.typesetting.symbol_formula import SymbolFormula, typeset_symbols
from explorer.ui.lessons.markup import Piece, pieces, plain
from explorer.ui.style import Style
from explorer.ui.widgets import tooltip

# Formulas that define macros are not typeset, since a macro can expand without limit.
MACRO = re.compile(r"\\(def|let|Declare|(re)?new)")
LONGEST_FORMULA, MOST_FORMULAS, LONGEST_TEXT = 500, 200, 20_000
# The largest formula to show, in pixels. A larger one would be unreadable once shrunk to fit.
WIDEST, TALLEST = 900, 400
# The formulas' serif face looks smaller than the text's at the same size.
FORMULA_SIZE = 14.5
LINE_PITCH, PARAGRAPH_GAP = 1.45, 0.6  # in units of the font's size
PLACEHOLDER = "x"  # stands for a formula in the text: invisible, and padded to its width

Drawings = Mapping[str, str]  # maps a formula's source, with its dollar signs, to its SVG


def typeset_all(texts: Iterable[str]) -> Iterator[Drawings]:
    """Typeset the formulas in these texts, on a worker, yielding the drawings made so far.

    A formula that cannot be typeset is left out, and is then shown as its source.
    """
    drawings: dict[str, str] = {}
    sources = [each for text in texts for each in FORMULA.findall(text[:LONGEST_TEXT])]
    for source in sources[:MOST_FORMULAS]:
        if len(source) <= LONGEST_FORMULA and not MACRO.search(source):
            try:
                drawings[source] = typeset_symbols(latex_of(source), FORMULA_SIZE, inline=True)
            except Exception:  # ziamath raises many unrelated exception types for bad LaTeX
                continue
            yield drawings
    yield drawings


@dataclass(frozen=True)
class _Formula:
    typeset: SymbolFormula
    box: QRectF  # relative to the formula's position on the baseline


class Spot(NamedTuple):
    """A symbol or a term, which responds to the pointer."""

    box: QRectF
    piece: Piece


class LessonText(QWidget):
    pointed = Signal(str)  # the symbol under the pointer, or an empty string

    def __init__(
        self,
        style: Style,
        text: str = "",
        drawings: Drawings | None = None,
        ink: Ink = Ink.TEXT,
        *,
        centres_formulas: bool = True,  # those that are on a line of their own
    ) -> None:
        super().__init__()
        self._style, self._ink, self._centres_formulas = style, ink, centres_formulas
        self._hovered: Spot | None = None
        self.setMouseTracking(True)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.show_text(text, drawings or {})
        style.changed.connect(self._restyle)

    def show_text(self, text: str, drawings: Drawings) -> None:
        self.text, self._drawings = text[:LONGEST_TEXT], drawings
        self.setAccessibleName(plain(self.text))
        self._hover(None)
        self._restyle()

    @property
    def not_typeset(self) -> list[str]:
        """The formulas that are shown as their source."""
        return [each for each in FORMULA.findall(self.text) if each not in self._renderers]

    @property
    def lines(self) -> list[str]:
        """The text of each paragraph as it is laid out, with a placeholder for each formula."""
        self.heightForWidth(self.width())
        return [paragraph.text() for paragraph in self._paragraphs]

    @property
    def spots(self) -> list[Spot]:
        self.heightForWidth(self.width())
        return self._spots

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(
            next((spot for spot in self.spots if spot.box.contains(event.position())), None)
        )

    def leaveEvent(self, _: QEvent) -> None:
        self._hover(None)

    def _hover(self, spot: Spot | None) -> None:
        if spot is self._hovered:
            return
        self._hovered = spot
        self.pointed.emit(spot.piece.symbol if spot else "")
        if spot:
            corner = self.mapToGlobal(spot.box.bottomLeft().toPoint())
            QToolTip.showText(corner, tooltip(spot.piece.explanation), self)
        else:
            QToolTip.hideText()
        self.update()

    def heightForWidth(self, width: int) -> int:
        if width != self._width:
            self._lay_out(width)
        return self._height

    def sizeHint(self) -> QSize:
        return QSize(200, self._height)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._restyle()

    def paintEvent(self, _: QPaintEvent) -> None:
        self.heightForWidth(self.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            theme = self._style.theme
            if self._hovered:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour(Ink.MUTED, 0.14))
                painter.drawRoundedRect(self._hovered.box, 3, 3)
            painter.setPen(theme.colour(self._ink))
            for paragraph in self._paragraphs:
                paragraph.draw(painter, QPointF())
            for formula in self._placed:
                formula.typeset.drawing.render(painter, formula.box)

    def _restyle(self) -> None:
        sources = set(FORMULA.findall(self.text)) & set(self._drawings)
        typeset = {each: SymbolFormula(self._drawings[each], self._style.theme) for each in sources}
        self._renderers = {
            source: formula
            for source, formula in typeset.items()
            if 0 < (box := formula.drawing.viewBoxF()).width() < WIDEST
            and 0 < box.height() < TALLEST
        }
        self._width, self._height = -1, 0
        self.updateGeometry()
        self.update()

    def _lay_out(self, width: int) -> None:
        self._paragraphs: list[QTextLayout] = []
        self._placed: list[_Formula] = []
        self._spots: list[Spot] = []
        top = bottom = 0.0
        for source in filter(None, map(str.strip, self.text.split("\n"))):
            paragraph, formulas, marked = self._paragraph(source, max(width, 1))
            paragraph.beginLayout()
            while (line := paragraph.createLine()).isValid():
                line.setLineWidth(width)
                top = bottom = self._place(line, top, formulas)
                self._spots += _spots_on(line, marked)
            paragraph.endLayout()
            self._paragraphs.append(paragraph)
            top += PARAGRAPH_GAP * self.fontInfo().pixelSize()
        self._width, self._height = width, math.ceil(bottom)

    def _paragraph(
        self, source: str, width: int
    ) -> tuple[QTextLayout, dict[int, _Formula], dict[range, Piece]]:
        """A paragraph's layout, and by their positions, its formulas and its symbols and terms."""
        text, formulas, marked, ranges, at = "", {}, {}, [], 0
        for piece in pieces(source):
            formula = self._renderers.get(piece.text) if piece.formula else None
            shown = PLACEHOLDER if formula else piece.text
            length = len(shown.encode("utf-16-le", "surrogatepass")) // 2  # as Qt counts
            if formula:
                box = formula.drawing.viewBoxF()
                scale = min(self.fontInfo().pixelSize() / TEXT_SIZE, (width - 0.5) / box.width())
                box = QRectF(QPointF(0, box.top() * scale), box.size() * scale)
                formulas[at] = _Formula(formula, box)
                ranges.append(self._placeholder(at, box.width()))
            else:
                ranges.append(self._styled(piece, at, length))
            if piece.explanation:
                marked[range(at, at + length)] = piece
            text, at = text + shown, at + length
        paragraph, option = QTextLayout(text, self.font()), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        paragraph.setTextOption(option)
        paragraph.setCacheEnabled(True)
        paragraph.setFormats(ranges)
        if self._centres_formulas and source in self._renderers:
            alone = formulas[0].box
            alone.moveLeft((width - alone.width()) / 2)
        return paragraph, formulas, marked

    def _styled(self, piece: Piece, at: int, length: int) -> QTextLayout.FormatRange:
        char_format, span, theme = QTextCharFormat(), QTextLayout.FormatRange(), self._style.theme
        if piece.bold or piece.introduces:
            char_format.setFontWeight(QFont.Weight.DemiBold)
        if piece.symbol:
            char_format.setForeground(theme.colour(SYMBOLS[piece.symbol].colour))
        if piece.term:
            char_format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
            char_format.setUnderlineColor(theme.colour(Ink.MUTED))
        span.start, span.length, span.format = at, length, char_format
        return span

    def _placeholder(self, at: int, width: float) -> QTextLayout.FormatRange:
        char_format, span = QTextCharFormat(), QTextLayout.FormatRange()
        char_format.setForeground(Qt.GlobalColor.transparent)
        char_format.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        char_format.setFontLetterSpacing(
            width - QFontMetricsF(self.font()).horizontalAdvance(PLACEHOLDER)
        )
        span.start, span.length, span.format = at, 1, char_format
        return span

    def _place(self, line: QTextLine, top: float, formulas: Mapping[int, _Formula]) -> float:
        """Position a line below `top`, leaving room for tall formulas, and return its bottom."""
        size, start = self.fontInfo().pixelSize(), line.textStart()
        inside = {at: each for at, each in formulas.items() if 0 <= at - start < line.textLength()}
        baseline = round(top + max([size, *(-each.box.top() - 1 for each in inside.values())]))
        line.setPosition(QPointF(0, baseline - line.ascent()))
        for at, formula in inside.items():
            left = min(line.cursorToX(at + side)[0] for side in (0, 1))  # type: ignore[index]
            box = formula.box.translated(left, baseline)
            self._placed.append(_Formula(formula.typeset, box))
            for name, place in formula.typeset.symbols_in(box):
                self._spots.append(Spot(place, Piece(name, symbol=name)))
        depths = [each.box.bottom() for each in inside.values()]
        return baseline + max([(LINE_PITCH - 1) * size, *depths])


def _spots_on(line: QTextLine, marked: Mapping[range, Piece]) -> Iterator[Spot]:
    """The parts of these pieces that are on the line."""
    first, last = line.textStart(), line.textStart() + line.textLength()
    for span, piece in marked.items():
        if (start := max(span.start, first)) < (stop := min(span.stop, last)):
            left, right = sorted(line.cursorToX(at)[0] for at in (start, stop))  # type: ignore[index]
            yield Spot(QRectF(left - 2, line.y(), right - left + 4, line.height()), piece)
