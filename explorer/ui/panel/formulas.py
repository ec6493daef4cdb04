"""The box in the panel that shows the model's typeset formulas."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, QRectF, QSize, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from explorer.render.typesetting.formula import typeset
from explorer.render.typesetting.symbol_formula import SymbolFormula, typeset_symbols
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.style import Style

PADDING, GAP = 10, 5


class Formulas(QFrame):
    pointed = Signal(str)  # the symbol under the pointer, or an empty string

    def __init__(self, style: Style) -> None:
        super().__init__()
        self.setObjectName("well")
        self.setAccessibleName("The model's formulas")
        self._style = style
        self._asked: object = None
        self._held: int | None = None
        self._svgs: Sequence[str] = ()
        self._lines: list[SymbolFormula] = []
        self.setMouseTracking(True)
        self._worker = Worker(self)
        self._worker.reported.connect(self._receive)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        style.changed.connect(self._restyle)

    @property
    def idle(self) -> bool:
        return self._worker.idle

    def show_formulas(self, formulas: Sequence[str], coloured: bool) -> None:
        """If `coloured`, as in a lesson, each symbol has its colour and responds to the pointer."""
        if (formulas, coloured) != self._asked:
            self._asked = formulas, coloured
            draw = typeset_symbols if coloured else typeset
            self.setAccessibleDescription("; ".join(formulas))
            self._worker.call(lambda: [draw(formula) for formula in formulas])

    def stop(self) -> None:
        self._worker.stop()

    def hold_height(self, held: bool) -> None:
        """While held, a new line shrinks the formulas, so that the sliders below do not move."""
        if held != (self._held is not None):
            self._held = self.height() if held else None
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        natural = round(self._text_height() + 2 * PADDING) if self._lines else 104
        return QSize(100, self._held or natural)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            for line, box in self._placed():
                line.drawing.render(painter, box)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        symbols = (symbol for line, box in self._placed() for symbol in line.symbols_in(box))
        self.pointed.emit(
            next((name for name, box in symbols if box.contains(event.position())), "")
        )

    def leaveEvent(self, _: QEvent) -> None:
        self.pointed.emit("")

    def _placed(self) -> Iterator[tuple[SymbolFormula, QRectF]]:
        shrink = min(1.0, (self.height() - PADDING) / self._text_height())
        top = (self.height() - shrink * self._text_height()) / 2
        for line in self._lines:
            width, height = self._size(line)
            yield line, QRectF(PADDING, top, shrink * width, shrink * height)
            top += shrink * (height + GAP)

    def _text_height(self) -> float:
        return sum(self._size(line)[1] + GAP for line in self._lines) - GAP

    def _size(self, line: SymbolFormula) -> tuple[float, float]:
        size = line.drawing.viewBoxF().size()
        scale = min(self._style.magnification, (self.width() - 2 * PADDING) / max(size.width(), 1))
        return size.width() * scale, size.height() * scale

    def _receive(self, report: Report) -> None:
        if report.error:
            raise report.error
        if report.finished:
            self._svgs = report.value
            self._restyle()

    def _restyle(self) -> None:
        self._lines = [SymbolFormula(svg, self._style.theme) for svg in self._svgs]
        self.updateGeometry()
        self.update()
