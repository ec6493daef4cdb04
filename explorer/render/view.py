"""The widget that shows a figure. Exports are painted from the same one, never shown."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from explorer.plots.figure import Figure, Ink, Mark
from explorer.plots.plot import Viewport
from explorer.render import text as lettering
from explorer.render.axes import Axes
from explorer.render.painter import Painter
from explorer.render.theme import LIGHT, Theme
from explorer.scene.scene import View

MARGIN = 12.0
TITLE_ROW = 24.0


class FigureView(pg.GraphicsView):
    """Lengths are in the figure's own pixels, each `magnification` of the widget's."""

    arranged = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        self._ready = False
        super().__init__(parent, background=None)
        self.figure = Figure()
        self.theme: Theme = LIGHT
        self.magnification = 1.0
        self.turn = View().turn
        self.lit_row: int | None = None
        self.pointer: QPointF | None = None
        self.pointer_radius = 0.0
        self.title_gap = 0.0  # room kept after the title, for the widgets that lie there
        self.button = QSizeF(0, 0)  # room kept in a notice, for its remedy's button
        self.title_box = self._notes_box = QRectF()
        self.banner: lettering.Banner | None = None
        self.panel, self._second = Axes(self.scene()), Axes(self.scene())
        self._notes_scale = 1.0
        self._legend: list[tuple[Mark, QRectF]] = []
        # `arrange` asks for the one repaint. The axes would ask for a second.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self._arranged: object = None
        self._ready = True

    @property
    def page(self) -> QRectF:
        return QRectF(0, 0, self.width() / self.magnification, self.height() / self.magnification)

    def plot_viewport(self, ratio: float | None = None) -> Viewport:
        area, page = self.panel.area, (self.page.width(), self.page.height())
        ratio = ratio or self.devicePixelRatioF() * self.magnification
        return Viewport(max(area.width(), 10), max(area.height(), 10), ratio, page)

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        if figure.x and not (figure.z or figure.beside) and self._surround() == self._arranged:
            self.panel.figure = figure
            self.viewport().update(self._inside())
            self.arranged.emit()
        else:
            self.arrange()

    def arrange(self) -> None:
        """Lay the figure out afresh, after any change to the attributes."""
        figure, theme, inner = self.figure, self.theme, self.page.adjusted(MARGIN, 8, -MARGIN, -6)
        self._arranged = self._surround()
        if self.sceneRect() != self.page:
            self.setSceneRect(self.page)
        self.setTransform(self.transform().fromScale(self.magnification, self.magnification))
        row = QRectF(inner.left(), inner.top(), inner.width(), TITLE_ROW)
        width = min(lettering.width_of(figure.title, bold=True) + 1, row.width() - self.title_gap)
        self.title_box = QRectF(row.left(), row.top(), width, row.height())
        marks = [*figure.marks, *(figure.beside.marks if figure.beside else ())]
        self._legend = lettering.lay_out_legend(marks, row, width + self.title_gap + 8)
        inner.setTop(max([row.bottom(), *(box.bottom() - 2 for _, box in self._legend)]))
        alone = figure.x is None
        room = QSizeF(inner.width(), inner.height() * (1 if alone else 0.45))
        self._notes_scale, height = lettering.fit_notes(figure.notes, room, 1.35 if alone else 1)
        top = inner.top() if alone else inner.bottom() - height
        self._notes_box = QRectF(inner.left(), top, inner.width(), height)
        inner.setBottom(inner.bottom() if alone else top)
        first, second = _halves(inner, figure.beside_share) if figure.beside else (inner, inner)
        self.panel.arrange(figure, first, theme, self.turn)
        self._second.arrange(figure.beside or Figure(), second, theme, self.turn)
        self.banner = None
        if figure.notice:
            centred = alone and not figure.notes
            self.banner = lettering.lay_out_notice(
                figure.notice.text, self.panel.area, centred, self.button
            )
        self.viewport().update()
        self.arranged.emit()

    def resizeEvent(self, _: QResizeEvent | None) -> None:
        if self._ready:
            self.arrange()

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        painter.fillRect(exposed, self.theme.colour(Ink.PAPER))

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        inside = self.panel.area.adjusted(-3, -3, 3, 3).contains(exposed)
        self._paint(painter, live=True, lettered=not inside)

    def _surround(self) -> object:
        """All that is drawn outside the axes. While it stays the same, it is not drawn again."""
        figure = self.figure
        legend = [(type(mark), mark.label, mark.colour) for mark in figure.marks if mark.label]
        words = figure.title, legend, figure.notes, figure.notice, self.button
        return words, figure.x, figure.y, figure.z, figure.beside, self.page, self.theme

    def _inside(self) -> QRect:
        return self.transform().mapRect(self.panel.area).toAlignedRect()

    def _paint(self, painter: QPainter, live: bool, lettered: bool = True) -> None:
        figure, brush = self.figure, Painter(painter, self.theme, self.page, live)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if lettered:
            title = lettering.elided(figure.title, self.title_box.width(), bold=True)
            lettering.write(brush, self.title_box, title, bold=True)
            lettering.paint_legend(brush, self._legend)
            lettering.paint_notes(brush, figure.notes, self._notes_box, self._notes_scale)
        for panel in self.panel, self._second:
            if lettered:
                panel.paint_labels(brush)
            panel.paint(brush)
            if self.lit_row is not None:
                panel.paint_ring(brush, self.lit_row)
        if self.banner:
            lettering.paint_notice(brush, self.banner)
        if self.pointer is not None:
            painter.setClipRect(self.panel.area, Qt.ClipOperation.IntersectClip)
            if self.pointer_radius:
                painter.setPen(self.theme.pen(Ink.MUTED))
                painter.setBrush(self.theme.colour(Ink.MUTED, 0.07))
                painter.drawEllipse(self.pointer, self.pointer_radius, self.pointer_radius)
            if figure.readout:
                lettering.paint_readout(brush, figure.readout, self.pointer, self.panel.area)

    def paint_onto(self, painter: QPainter) -> None:
        """The whole page, in true shapes, wherever the painter's transform puts it."""
        self.drawBackground(painter, self.page.adjusted(-1, -1, 1, 1))
        for panel in self.panel, self._second:
            panel.paint_axes(painter)
        self._paint(painter, live=False)


def _halves(box: QRectF, share: float) -> tuple[QRectF, QRectF]:
    """A larger part and a smaller, side by side in a wide box and stacked in a tall one."""
    if box.width() > 1.25 * box.height():
        cut = (1 - share) * box.width()
        return box.adjusted(0, 0, cut - box.width() - 6, 0), box.adjusted(cut + 6, 0, 0, 0)
    cut = (1 - share) * box.height()
    return box.adjusted(0, 0, 0, cut - box.height() - 2), box.adjusted(0, cut + 2, 0, 0)
