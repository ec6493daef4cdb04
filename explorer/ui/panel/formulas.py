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

    def sizeHint(self) -> QSize:
        heights = [self._size(line)[1] + GAP for line in self._lines]
        return QSize(100, round(sum(heights) - GAP + 2 * PADDING) if heights else 104)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        top = float(PADDING)
        with QPainter(self) as painter:
            for line in self._lines:
                width, height = self._size(line)
                line.render(painter, QRectF(PADDING, top, width, height))
                top += height + GAP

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
