"""One plot in the window: its figure, the menu in its title, and its notice's button."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QToolButton

from explorer.errors import Remedy
from explorer.plots.catalogue import GROUPS, PLOTS
from explorer.plots.compose import box_of
from explorer.plots.figure import Figure, Notice
from explorer.plots.plot import Plot
from explorer.plots.symbols import lit
from explorer.render.axes import Axes
from explorer.render.view import FigureView
from explorer.scene.comparison import COMPARE
from explorer.scene.scene import Box
from explorer.ui.canvas.live_canvas import LiveCanvas
from explorer.ui.document import Document
from explorer.ui.engine.figure_jobs import Drawn
from explorer.ui.engine.fit_schedule import Change
from explorer.ui.keyboard.focus_outline import FocusOutline
from explorer.ui.widgets import forget_hover, menu_text, styled, tooltip

CHEVRON = 22.0  # pixels after the title, for the menu's arrow
PLACES = ("Centre plot", "Upper side plot", "Lower side plot")


class Card(FigureView):
    outdated = Signal(object)  # itself, when its size or its zoom has changed
    pointed = Signal(object, object)  # itself, and the row under the pointer or None
    menu_opening = Signal(QMenu)  # for adding entries above the list of plots

    def __init__(self, place: int, document: Document) -> None:
        self._document = document
        super().__init__()
        self.drawn: Drawn | None = None
        self.zoom: Box | None = None
        self.title_gap = CHEVRON
        self._place = place
        self._retried = False
        self._symbol, self._unlit = "", Figure()
        self._dismissed: Notice | None = None
        self.setAccessibleName(PLACES[place])
        self.setMinimumSize(220, 170)
        FocusOutline(self)
        self.chooser = styled(QToolButton(self), "title", f"Choose the {PLACES[place].lower()}")
        self.chooser.setToolTip("Choose what this plot shows.")
        self.chooser.setCursor(Qt.CursorShape.PointingHandCursor)
        self.chooser.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._menu = QMenu(self, toolTipsVisible=True)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._menu.aboutToHide.connect(partial(forget_hover, self.chooser))
        self.chooser.setMenu(self._menu)
        self.remedy = styled(QPushButton(self), "primary")
        self.remedy.hide()
        self.remedy.setCursor(Qt.CursorShape.PointingHandCursor)
        self.remedy.clicked.connect(self._apply_remedy)
        self.arranged.connect(self._place_widgets)
        document.changed.connect(self._settle)

    @property
    def plot(self) -> Plot:
        return PLOTS[self._document.scene.plots[self._place]]

    @property
    def box(self) -> Box | None:
        return box_of(self.figure)

    @property
    def on_show(self) -> bool:
        return not self.isHidden()

    @property
    def rough(self) -> bool:
        return self.figure.rough

    @property
    def has_pointer(self) -> bool:
        return self.pointer is not None

    @property
    def holds_still(self) -> bool:
        return self.has_pointer or self._document.in_gesture

    @property
    def canvases(self) -> list[LiveCanvas]:
        """The parts of the figure that points can be drawn on."""
        drawn = self.drawn
        if not (drawn and drawn.slice):
            return []
        return [LiveCanvas(drawn.frame, drawn.slice, axes) for axes in self.main_axes]

    def canvas_at(self, place: QPointF) -> LiveCanvas | None:
        return next((each for each in self.canvases if each.axes.area.contains(place)), None)

    def axes_at(self, place: QPointF) -> Axes | None:
        """The axes that respond to the pointer at this place, if any."""
        candidates = *(each.axes for each in self.canvases), self.axes
        if self.plot.pick_beside and self.figure.beside:
            candidates = *candidates, self.beside_axes
        return next((axes for axes in candidates if axes.area.contains(place)), None)

    def action_at(self, place: QPointF) -> Remedy | None:
        """What a click at this place does, if it is on a panel's heading."""
        placed = self.panels.heading_at(place)
        return placed.panel.action if placed else None

    def pointer_value(self) -> tuple[float, float] | None:
        if self.pointer is None:
            return None
        return (self.axes_at(self.pointer) or self.axes).value_at(self.pointer)

    def show_drawn(self, drawn: Drawn) -> None:
        if drawn is self.drawn:
            return
        before, self.drawn, figure = self.drawn, drawn, drawn.figure
        if figure.notice != self._dismissed:
            self._dismissed = None
        elif figure.notice:
            figure = replace(figure, notice=None)
        if before and self.zoom and _subject(before) != _subject(drawn):
            self.zoom = None
            self.outdated.emit(self)
        remedy = figure.notice.remedy if figure.notice else None
        if remedy and not self._document.offers(remedy.changes):
            remedy = None
        if figure.notice and remedy:  # the button says what to do, so the text need not
            text = figure.notice.text.removesuffix(f" {remedy.label}.")
            figure = replace(figure, notice=Notice(text, remedy))
        self.remedy.setText(menu_text(remedy.label) if remedy else "")
        self.remedy.setVisible(remedy is not None)
        self.remedy.setToolTip(tooltip(figure.notice.text) if figure.notice else "")
        self.button = (
            QSizeF(self.remedy.sizeHint()) / self.magnification if remedy else QSizeF(0, 0)
        )
        if not self._document.in_gesture:
            self.turn = self._document.scene.view.turn
        self.setAccessibleDescription(
            f"{figure.title}. {figure.notice.text if figure.notice else ''}"
        )
        self._unlit = figure
        self.show_figure(lit(figure, self._symbol))

    def light(self, symbol: str) -> None:
        """Emphasise the marks that stand for this symbol. An empty string ends that."""
        self._symbol = symbol
        self.show_figure(lit(self._unlit, symbol))

    def paint_window(self) -> None:
        """Paint all that is due in the window, without waiting for the event loop."""
        QApplication.sendPostedEvents(self.window(), QEvent.Type.UpdateRequest)

    def dismiss_notice(self) -> None:
        """Hide the notice until the figure has a different one."""
        self._dismissed = self.drawn.figure.notice if self.drawn else None
        self.outdated.emit(self)

    def forget_pointer(self) -> None:
        """Remove the read-out and the tool's outline, as when the pointer leaves the axes."""
        if self.pointer is not None:
            self.pointer, self.pointer_radius = None, 0.0
            self.pointed.emit(self, None)
            self.arrange()

    def highlight(self, row: int | None) -> None:
        if row != self.lit_row:
            self.lit_row = row
            self.viewport().update()

    def show_plot(self, name: str, enlarging: bool = False) -> None:
        """If that plot is open in another card, the two cards swap plots."""
        plots = list(self._document.scene.plots)
        if name in plots:
            plots[plots.index(name)] = plots[self._place]
        plots[self._place] = name
        if self._place and plots[0] == COMPARE.name and not enlarging:
            # In the centre it would take the whole width, and hide the plot just chosen.
            other = len(plots) - self._place
            plots[0], plots[other] = plots[other], plots[0]
        self._document.look(plots=tuple(plots))

    def _fill_menu(self) -> None:
        for submenu in self._menu.findChildren(QMenu):
            submenu.deleteLater()
        self._menu.clear()
        if self._place:
            swap = partial(self.show_plot, self._document.scene.plots[0], enlarging=True)
            enlarge = self._menu.addAction("Enlarge", swap)
            enlarge.setToolTip("Swap this plot with the one in the centre.")
        self.menu_opening.emit(self._menu)
        self._menu.addSeparator()
        for title, plots in GROUPS.items():
            suited = [plot for plot in plots if plot.suits(self._document.scene.model)]
            menu = self._menu
            if title and len(suited) > 1:
                menu = self._menu.addMenu(title)
                menu.setToolTipsVisible(True)
            for plot in suited:
                action = menu.addAction(plot.title, partial(self.show_plot, plot.name))
                action.setCheckable(True)
                action.setChecked(plot is self.plot)
                action.setToolTip(plot.help)
                action.setData(plot.name)

    def _settle(self, change: Change) -> None:
        """Make room for a notice that came during a drag, or take the room back."""
        self.chooser.setVisible(self._document.shows("plot-menu"))
        if change.released and (self.banner or self._notice_height):
            self.arrange()

    def _apply_remedy(self) -> None:
        if self.figure.notice and (remedy := self.figure.notice.remedy):
            self._document.set(remedy.changes, remedy.label)

    def _place_widgets(self) -> None:
        self.chooser.setGeometry(self._on_widget(self.title_box.adjusted(-6, 0, CHEVRON + 2, 0)))
        if self.banner:
            self.remedy.setGeometry(self._on_widget(self.banner.button_box))
        # The tick labels and the legend decide the area that the figure should have been drawn for.
        # It is redrawn for that area only once, since each redraw may change the labels again.
        viewport = self.plot_viewport()
        drawn_for = self.drawn.frame.viewport if self.drawn else viewport
        resized = (viewport.page, viewport.ratio) != (drawn_for.page, drawn_for.ratio)
        self._retried = viewport != drawn_for and not (resized or self._retried)
        if resized or self._retried:
            self.outdated.emit(self)

    def _on_widget(self, box: QRectF) -> QRect:
        return self.transform().mapRect(box).toRect()


def _subject(drawn: Drawn) -> object:
    """What the figure is of. A zoom is kept only while this stays the same."""
    figure, scene = drawn.figure, drawn.frame.scene
    labels = figure.own_labels
    shaping = [
        each for each in scene.model.settings if not isinstance(scene.settings[each], float | tuple)
    ]
    return drawn.plot, labels, scene.table.name, scene.model, scene.settings.only(shaping)
