"""Fits the window to a lesson's step: its page, controls, plots and highlight, and no more."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer.plots.symbols import SYMBOLS
from explorer.scene.lessons.steps import plots_shown, set_up
from explorer.ui.lessons.spotlight import Spotlight
from explorer.ui.toast import Toast

if TYPE_CHECKING:
    from explorer.ui.window import Window


class Guidance(QObject):
    """While a step needs less than the whole app, its page takes the panel's place and holds it."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._symbol = window, ""
        self.highlight = Spotlight(window, window.appearance)
        self.hovered = Spotlight(window, window.appearance)
        self.progress = Toast(window, window.timeline.bar, window.arrangement.area)
        self.progress.dismiss.hide()
        window.solver.changed.connect(self._show_progress)
        window.lessons.page.pointed.connect(self._light)
        window.panel.formulas.pointed.connect(self._light)
        window.document.changed.connect(self.follow)
        window.appearance.changed.connect(self._highlight)
        window.scheduler.shown.connect(self._highlight)
        window.solver.playback_changed.connect(self._skip_hidden_run)
        window.panel.scroller.verticalScrollBar().rangeChanged.connect(self._keep_in_sight)

    def follow(self) -> None:
        window = self._window
        document, arrangement = window.document, window.arrangement
        scene, step = document.scene, document.guide
        arrangement.show_page(bool(step) and not window.presenting)  # a lecture has a caption
        arrangement.size_panel()
        if window.toolbar.table.isChecked() and not document.shows("table"):
            window.toolbar.table.setChecked(False)
            arrangement.choose_drawer()
        window.timeline.setVisible(document.shows("timeline"))
        needs_panel = not step or step.controls or step.shows("readings") or step.shows("formulas")
        window.panel.setVisible(bool(needs_panel))
        limited = scene.lesson if step else None
        arrangement.area.limit(
            plots_shown(limited, scene.work.at) if limited else len(window.cards)
        )
        self._highlight()

    def _show_progress(self) -> None:
        """Report a slow fit in a step that hides the timeline, where it is usually reported."""
        progress = self._window.solver.progress
        if progress and not self._window.document.shows("timeline"):
            self.progress.say(f"{progress.message}…")
        else:
            self.progress.hide()

    def _skip_hidden_run(self) -> None:
        """A step with no timeline opens on its finished fit, which is what its text describes.

        A run that follows the student's own change is still played.
        """
        document, playback = self._window.document, self._window.playback
        scene = document.scene
        if scene.lesson and playback.playing and not document.shows("timeline"):
            opened = set_up(scene.lesson, scene.work.at)
            if (opened.table, opened.fit_settings) == (scene.table, scene.fit_settings):
                playback.seek(playback.count - 1)

    def _highlight(self) -> None:
        """Outline the step's control and scroll to it. In a lesson, colour the symbols too."""
        step, theme = self._window.document.scene.step, self._window.appearance.theme
        panel = self._window.panel
        for control in panel.controls.values():
            symbol = SYMBOLS.get(control.setting.symbol) if step else None
            look = f"color: {theme.colour(symbol.colour).name()};" if symbol else ""
            if look != control.symbol.styleSheet():
                control.symbol.setStyleSheet(look)
        target = self._widget(step.highlight) if step and step.highlight else None
        if target and target is not self.highlight.target and panel.scroller.isAncestorOf(target):
            panel.reveal([target])
        self.highlight.shine_on(target)

    def _keep_in_sight(self) -> None:
        """The results may grow over the outlined control. One that was scrolled away stays away."""
        panel, target = self._window.panel, self.highlight.target
        if target and panel.scroller.isAncestorOf(target) and not target.visibleRegion().isEmpty():
            panel.reveal([target])

    def _widget(self, name: str) -> QWidget | None:
        """The control of a setting, or a part of the window."""
        window, bar = self._window, self._window.toolbar
        actions = {"pin": bar.pin, "table": bar.table, "tools": next(iter(bar.tools.values()))}
        parts: dict[str, QWidget] = {
            "timeline": window.timeline,
            "readings": window.panel.readings,
            "formulas": window.panel.formulas,
            "plot-menu": window.cards[0].chooser,
            "spray": bar.widgetForAction(bar.tools["Spray"]),
            "add-class": bar.widgetForAction(bar.classes.add),
            **{part: bar.widgetForAction(action) for part, action in actions.items()},
        }
        return parts.get(name, window.panel.controls.get(name))

    def _light(self, symbol: str) -> None:
        if symbol == self._symbol:
            return
        self._symbol, window = symbol, self._window
        for card in window.cards:
            card.light(symbol)
        controls = [each for each in window.panel.controls.values() if each.isVisible()]
        named = [each for each in controls if symbol and each.setting.symbol == symbol]
        if named:
            self.hovered.shine_on(named[0], SYMBOLS[symbol].colour)
        else:
            self.hovered.shine_on(None)
