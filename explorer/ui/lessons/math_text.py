"""A widget for wrapped plain text with inline formulas. It never interprets HTML."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QPainter,
    QPaintEvent,
    QTextCharFormat,
    QTextLayout,
    QTextLine,
    QTextOption,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.plots.figure import Ink
from explorer.render.formula import renderer, typeset
from explorer.ui.style import Style

# A formula has no space just inside its dollar signs, so "$5 or $6" is text. So is "\$".
FORMULA = re.compile(r"(?<!\\)(\$\$[^$]+\$\$|\$(?=[^\s$])[^$]*[^\s$\\]\$(?!\d))")
# Formulas that define macros are not typeset, since a macro can expand without limit.
MACRO = re.compile(r"\\(def|let|Declare|(re)?new)")
LONGEST_FORMULA, MOST_FORMULAS, LONGEST_TEXT = 500, 200, 20_000
# The largest formula to show, in pixels. A larger one would be unreadable once shrunk to fit.
WIDEST, TALLEST = 900, 400
# The formulas' serif face looks smaller than the text's at the same size.
FORMULA_SIZE = 14.5
LINE_PITCH, PARAGRAPH_GAP = 1.36, 0.45  # in units of the font's size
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
                drawings[source] = typeset(source.strip("$"), FORMULA_SIZE, inline=True)
            except Exception:  # ziamath raises many unrelated exception types for bad LaTeX
                continue
            yield drawings
    yield drawings


@dataclass(frozen=True)
class _Formula:
    drawing: QSvgRenderer
    box: QRectF  # relative to the formula's position on the baseline


class MathText(QWidget):
    def __init__(self, style: Style, text: str = "", drawings: Drawings | None = None) -> None:
        super().__init__()
        self._style = style
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.show_text(text, drawings or {})
        style.changed.connect(self._restyle)

    def show_text(self, text: str, drawings: Drawings) -> None:
        self.text, self._drawings = text[:LONGEST_TEXT], drawings
        self.setAccessibleName(self.text)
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
            painter.setPen(self._style.theme.colour(Ink.TEXT))
            for paragraph in self._paragraphs:
                paragraph.draw(painter, QPointF())
            for formula in self._placed:
                formula.drawing.render(painter, formula.box)

    def _restyle(self) -> None:
        colour = self._style.theme.colour(Ink.TEXT).name()
        sources = set(FORMULA.findall(self.text)) & set(self._drawings)
        self._renderers = {
            source: drawing
            for source in sources
            if 0 < (drawing := renderer(self._drawings[source], colour)).viewBoxF().width() < WIDEST
            and 0 < drawing.viewBoxF().height() < TALLEST
        }
        self._width, self._height = -1, 0
        self.updateGeometry()
        self.update()

    def _lay_out(self, width: int) -> None:
        self._paragraphs: list[QTextLayout] = []
        self._placed: list[_Formula] = []
        top = bottom = 0.0
        for source in filter(None, map(str.strip, self.text.split("\n"))):
            paragraph, formulas = self._paragraph(source, max(width, 1))
            paragraph.beginLayout()
            while (line := paragraph.createLine()).isValid():
                line.setLineWidth(width)
                top = bottom = self._place(line, top, formulas)
            paragraph.endLayout()
            self._paragraphs.append(paragraph)
            top += PARAGRAPH_GAP * self.fontInfo().pixelSize()
        self._width, self._height = width, math.ceil(bottom)

    def _paragraph(self, source: str, width: int) -> tuple[QTextLayout, dict[int, _Formula]]:
        """A paragraph's layout, and its formulas by the position of their placeholders."""
        text, formulas, ranges = "", {}, []
        for piece in FORMULA.split(source):
            if drawing := self._renderers.get(piece):
                box = drawing.viewBoxF()
                scale = min(self._style.magnification, (width - 0.5) / box.width())
                box = QRectF(QPointF(0, box.top() * scale), box.size() * scale)
                at = len(text.encode("utf-16-le", "surrogatepass")) // 2  # Qt counts UTF-16 units
                formulas[at] = _Formula(drawing, box)
                ranges.append(self._placeholder(at, box.width()))
            text += PLACEHOLDER if drawing else piece.replace("\\$", "$")
        paragraph, option = QTextLayout(text, self.font()), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        paragraph.setTextOption(option)
        paragraph.setCacheEnabled(True)
        paragraph.setFormats(ranges)
        if source in self._renderers:  # a formula on a line of its own is centred
            alone = formulas[0].box
            alone.moveLeft((width - alone.width()) / 2)
        return paragraph, formulas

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
            self._placed.append(_Formula(formula.drawing, formula.box.translated(left, baseline)))
        depths = [each.box.bottom() for each in inside.values()]
        return baseline + max([(LINE_PITCH - 1) * size, *depths])
