"""The box in the panel that shows the model's typeset formulas."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QSizePolicy

from explorer.plots.figure import Ink
from explorer.render.formula import renderer, typeset
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.style import Style

PADDING, GAP = 10, 5


class Formulas(QFrame):
    def __init__(self, style: Style) -> None:
        super().__init__()
        self.setObjectName("well")
        self.setAccessibleName("The model's formulas")
        self._style = style
        self._asked: object = None
        self._held: int | None = None
        self._svgs: Sequence[str] = ()
        self._lines: list[QSvgRenderer] = []
        self._worker = Worker(self)
        self._worker.reported.connect(self._receive)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        style.changed.connect(self._restyle)

    @property
    def idle(self) -> bool:
        return self._worker.idle

    def show_formulas(self, formulas: Sequence[str]) -> None:
        if formulas != self._asked:
            self._asked = formulas
            self.setAccessibleDescription("; ".join(formulas))
            self._worker.call(lambda: [typeset(formula) for formula in formulas])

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
        if not self._lines:
            return
        shrink = min(1.0, (self.height() - PADDING) / self._text_height())
        top = (self.height() - shrink * self._text_height()) / 2
        with QPainter(self) as painter:
            for line in self._lines:
                width, height = self._size(line)
                line.render(painter, QRectF(PADDING, top, shrink * width, shrink * height))
                top += shrink * (height + GAP)

    def _text_height(self) -> float:
        return sum(self._size(line)[1] + GAP for line in self._lines) - GAP

    def _size(self, line: QSvgRenderer) -> tuple[float, float]:
        size = line.viewBoxF().size()
        scale = min(self._style.magnification, (self.width() - 2 * PADDING) / max(size.width(), 1))
        return size.width() * scale, size.height() * scale

    def _receive(self, report: Report) -> None:
        if report.error:
            raise report.error
        if report.finished:
            self._svgs = report.value
            self._restyle()

    def _restyle(self) -> None:
        colour = self._style.theme.colour(Ink.TEXT).name()
        self._lines = [renderer(svg, colour) for svg in self._svgs]
        self.updateGeometry()
        self.update()
