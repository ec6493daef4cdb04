"""The widget that shows a figure. Exports are painted from a hidden instance of it."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from explorer.plots.figure import Figure, Ink, Mark, MathText
from explorer.plots.plot import Viewport
from explorer.render import text
from explorer.render.axes import Axes
from explorer.render.painter import Painter
from explorer.render.panels import Panels
from explorer.render.theme import LIGHT, TEXT_SIZE, Theme
from explorer.render.typesetting import math_text
from explorer.scene.scene import View

MARGIN = 12.0
TITLE_ROW = 24.0
CAPTION_GAP = 4.0


class FigureView(pg.GraphicsView):
    """Lays out and paints a figure.

    Lengths are in the figure's own pixels. Each of those is `magnification` pixels of the widget.
    """

    arranged = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        self._ready = False
        super().__init__(parent, background=None)
        self.figure = Figure()
        self.theme: Theme = LIGHT
        self.magnification = 1.0
        self.turn = View().turn
        self.lit_row: int | None = None  # the table row whose point is highlighted
        self.pointer: QPointF | None = None
        self.pointer_radius = 0.0
        self.title_gap = 0.0  # space left after the title, for widgets that are placed there
        self.button = QSizeF(0, 0)  # space left in a notice for the button that offers a fix
        self.title_box = self._notes_box = self._caption_box = QRectF()
        self._title: math_text.Block | None = None  # where the user wrote it
        self.room = QRectF()  # what the title, the legend and the notes leave for the axes
        self.most_room: QRectF | None = None  # keeps the axes in one place through many frames
        self.banner: text.Banner | None = None
        self._notice_height = 0.0  # of the strip above the axes that is kept for a notice
        self.axes, self.beside_axes = Axes(self.scene()), Axes(self.scene())
        self.panels = Panels(self.scene())
        self.notes_layout, self._caption = text.NotesLayout(), ""
        self._legend: list[tuple[Mark, QRectF]] = []
        # We request each repaint ourselves. Otherwise a change to the axes would cause a second.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        # `drawBackground` covers every pixel, so Qt need not clear them first.
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._arranged: object = None
        self._ready = True

    @property
    def page(self) -> QRectF:
        return QRectF(0, 0, self.width() / self.magnification, self.height() / self.magnification)

    @property
    def main_axes(self) -> list[Axes]:
        """The figure's axes or, if it has panels, those of each panel. All are of one size."""
        return self.panels.axes or [self.axes]

    @property
    def holds_still(self) -> bool:
        """Whether the user is working in the axes, which must then not move to fit a notice."""
        return False

    def plot_viewport(self, ratio: float | None = None) -> Viewport:
        area, page = self.main_axes[0].area, (self.page.width(), self.page.height())
        ratio = ratio or self.devicePixelRatioF() * self.magnification
        return Viewport(max(area.width(), 10), max(area.height(), 10), ratio, page)

    def show_figure(self, figure: Figure) -> None:
        """Show the figure. If only its marks have changed, repaint just inside the axes."""
        self.figure = figure
        single = figure.x and not (figure.z or figure.beside or figure.panels)
        if single and not self.panels.placed and self._surroundings() == self._arranged:
            self.axes.figure = figure
            self.viewport().update(self._inside())
            self.arranged.emit()
        else:
            self.arrange()

    def arrange(self) -> None:
        """Lay the figure out again. Call this after changing any of the attributes."""
        figure, theme, inner = self.figure, self.theme, self.page.adjusted(MARGIN, 8, -MARGIN, -6)
        self._arranged = self._surroundings()
        if self.sceneRect() != self.page:
            self.setSceneRect(self.page)
        self.setTransform(self.transform().fromScale(self.magnification, self.magnification))
        inner.setTop(self._arrange_heading(inner))
        if figure.caption:
            self._caption = text.broken_at_phrases(figure.caption, inner.width(), text.NOTE_SIZE)
            height = text.wrapped_size(self._caption, inner.width(), text.NOTE_SIZE).height()
            self._caption_box = inner.adjusted(0, inner.height() - height, 0, 0)
            inner.setBottom(self._caption_box.top() - CAPTION_GAP)
        alone = figure.x is None
        room = QSizeF(inner.width(), inner.height() * (1 if alone else 0.45))
        self.notes_layout = text.fit_notes(figure.notes, room, 1.35 if alone else 1)
        height = self.notes_layout.height
        top = inner.top() if alone else inner.bottom() - height
        self._notes_box = QRectF(inner.left(), top, inner.width(), height)
        inner.setBottom(inner.bottom() if alone else top)
        self._arrange_notice(inner, alone)
        inner.setTop(inner.top() + self._notice_height)
        self.room = inner = inner.intersected(self.most_room or inner)
        first, second = _halves(inner, figure.beside_share) if figure.beside else (inner, inner)
        self.axes.arrange(Figure() if figure.panels else figure, first, theme, self.turn)
        self.panels.arrange(figure, inner, theme)
        self.beside_axes.arrange(figure.beside or Figure(), second, theme, self.turn)
        self.viewport().update()
        self.arranged.emit()

    def _arrange_notice(self, inner: QRectF, alone: bool) -> None:
        """A notice has a strip of its own above the axes, so that it covers no points."""
        figure, self.banner = self.figure, None
        if figure.notice:
            centred = alone and not (figure.notes or figure.panels)
            self.banner = text.lay_out_notice(figure.notice.text, inner, centred, self.button)
        if not self.holds_still:
            self._notice_height = self.banner.box.bottom() - inner.top() + 4 if self.banner else 0.0

    def _arrange_heading(self, inner: QRectF) -> float:
        """Place the title and the legend at the top of `inner`, and return where they end."""
        title, room = self.figure.title, inner.width() - self.title_gap
        size, self._title = QSizeF(text.width_of(title, bold=True) + 1, TITLE_ROW), None
        if isinstance(title, MathText):
            self._title = math_text.lay_out(title, room, TEXT_SIZE, bold=True)
            size = self._title.size + QSizeF(1, TITLE_ROW - math_text.LINE_SPACING * TEXT_SIZE)
        self.title_box = QRectF(inner.topLeft(), QSizeF(min(size.width(), room), size.height()))
        row = QRectF(inner.left(), self.title_box.bottom() - TITLE_ROW, inner.width(), TITLE_ROW)
        marks = [mark for part in self.figure.parts for mark in part.marks]
        taken = self.title_box.width() + self.title_gap
        self._legend = text.lay_out_legend(marks, row, taken + 8)
        end = row.bottom() if title or self.title_gap else inner.top()
        return max([end, *(box.bottom() - 2 for _, box in self._legend)])

    def resizeEvent(self, _: QResizeEvent | None) -> None:
        if self._ready:
            self.arrange()

    def drawBackground(self, qt: QPainter, exposed: QRectF) -> None:
        qt.fillRect(exposed, self.theme.colour(Ink.PAPER))

    def drawForeground(self, qt: QPainter, exposed: QRectF) -> None:
        inside = self.axes.area.adjusted(-3, -3, 3, 3).contains(exposed)
        self._paint(qt, live=True, with_text=not inside)

    def _surroundings(self) -> object:
        """Everything that decides what is drawn outside the axes, as a value to compare."""
        figure = self.figure
        legend = [(type(mark), mark.label, mark.colour) for mark in figure.marks if mark.label]
        words = figure.title, legend, figure.notes, figure.caption, figure.notice, self.button
        page = self.page, self.theme, self.most_room
        return words, figure.x, figure.y, figure.z, figure.beside, page

    def _inside(self) -> QRect:
        return self.transform().mapRect(self.axes.area).toAlignedRect()

    def _paint(self, qt: QPainter, live: bool, with_text: bool = True) -> None:
        figure, painter = self.figure, Painter(qt, self.theme, self.page, live)
        qt.setRenderHint(QPainter.RenderHint.Antialiasing)
        if with_text:
            self._paint_words(painter)
        for axes in *self.main_axes, self.beside_axes:
            if with_text:
                axes.paint_labels(painter)
            axes.paint(painter)
            if self.lit_row is not None:
                axes.paint_highlight(painter, self.lit_row)
        self.panels.paint(painter)
        if self.banner:
            text.paint_notice(painter, self.banner)
        if self.pointer is not None:
            qt.setClipRect(self.axes.area, Qt.ClipOperation.IntersectClip)
            if self.pointer_radius:
                qt.setPen(self.theme.pen(Ink.MUTED))
                qt.setBrush(self.theme.colour(Ink.MUTED, 0.07))
                qt.drawEllipse(self.pointer, self.pointer_radius, self.pointer_radius)
            if figure.readout:
                text.paint_readout(painter, figure.readout, self.pointer, self.axes.area)

    def _paint_words(self, painter: Painter) -> None:
        figure = self.figure
        if self._title:
            self._title.paint(painter, self.title_box, centred=False)
        else:
            title = text.elided(figure.title, self.title_box.width(), bold=True)
            text.write(painter, self.title_box, title, bold=True)
        text.paint_legend(painter, self._legend)
        text.paint_notes(painter, figure.notes, self._notes_box, self.notes_layout)
        if figure.caption:
            box = self._caption_box
            text.write(painter, box, self._caption, text.WRAPPED, Ink.MUTED, text.NOTE_SIZE)

    def paint_onto(self, qt: QPainter) -> None:
        """Paint the whole page with vector shapes, wherever the painter's transform puts it."""
        self.drawBackground(qt, self.page.adjusted(-1, -1, 1, 1))
        for axes in *self.main_axes, self.beside_axes:
            axes.paint_axes(qt)
        self._paint(qt, live=False)


def _halves(box: QRectF, share: float) -> tuple[QRectF, QRectF]:
    """Split a box, side by side if it is wide and stacked if not. The second part gets `share`."""
    if box.width() > 1.25 * box.height():
        cut = (1 - share) * box.width()
        return box.adjusted(0, 0, cut - box.width() - 6, 0), box.adjusted(cut + 6, 0, 0, 0)
    cut = (1 - share) * box.height()
    return box.adjusted(0, 0, 0, cut - box.height() - 2), box.adjusted(0, cut + 2, 0, 0)
