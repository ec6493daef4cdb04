"""Keeps the cards' figures in step with the scene, the fit, the timeline and the pointer."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter

from PySide6.QtCore import QObject, QTimer, Signal

from explorer.errors import ExplorerError
from explorer.models.settings import Hint
from explorer.plots.plot import Focus, Frame, NoResult, Study
from explorer.scene.scene import Scene
from explorer.ui.canvas.card import Card
from explorer.ui.document import Change, Document
from explorer.ui.engine.figure_jobs import Batch, Description, draw_all
from explorer.ui.engine.playback import Playback
from explorer.ui.engine.solver import Solver
from explorer.ui.engine.studies import Studies
from explorer.ui.engine.worker import Report, Worker

# Seconds to wait for a fit, before showing an edit with the old one or with none.
WAIT_WITH_OLD_FIT, WAIT_WITH_NO_FIT = 0.02, 0.12
REST_MS = 90  # of stillness, after which a rough figure is drawn again
BUDGET_IN_MOTION, BUDGET_AT_REST = 0.25, 16.0


class RedrawScheduler(QObject):
    """One drawing is under way at a time. What is asked for meanwhile is drawn together after."""

    shown = Signal()

    def __init__(
        self, cards: Sequence[Card], document: Document, solver: Solver, playback: Playback
    ) -> None:
        super().__init__(document)
        self.cards = cards
        self.description = Description()
        self._document, self._solver, self._playback = document, solver, playback
        self._stale: set[Card] = set()
        self._panel_is_stale = self._drawing = self._dragging = False
        self._stale_since, self._time_budget = 0.0, 1.0
        self._scene: Scene | None = None
        self._turn = 0
        self._row: int | None = None
        self._studies = Studies(self, lambda: solver.busy or document.in_gesture)
        self._worker = Worker(self)
        self._soon, self._rest = QTimer(self, singleShot=True), QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._draw)
        self._rest.timeout.connect(self._refine)
        self._worker.reported.connect(self._receive)
        self._studies.advanced.connect(self._follow_study)
        document.changed.connect(self._follow_scene)
        solver.changed.connect(self._follow_fit)
        playback.moved.connect(self._follow_step)
        playback.changed.connect(self._refine_soon)
        for card in cards:
            card.outdated.connect(self._follow_card)
            card.pointed.connect(self._follow_pointer)

    @property
    def idle(self) -> bool:
        waiting = self._soon.isActive() or self._rest.isActive()
        return not (self._drawing or waiting) and self._studies.idle

    @property
    def hints(self) -> dict[str, Hint]:
        hints = dict(self.description.hints)
        for card in self.cards:
            hints |= card.drawn.hints if card.drawn and not card.isHidden() else {}
        return hints

    def frame(self, card: Card) -> Frame:
        focus = Focus(self._row, card.pointer_value())
        explained = any(each.plot.explains for each in self.cards if not each.isHidden())
        return Frame(
            self._document.scene,
            self._solver.result,
            self._playback.index,
            card.plot_viewport(),
            focus,
            card.zoom,
            time_budget=self._time_budget,
            explains=card is self.cards[0] and not explained,
        )

    def still(self, card: Card) -> Frame:
        """For an export: with no pointer, and with the plot's study if that is finished."""
        task = card.drawn.task if card.drawn and self.idle else None
        study = self._studies.result(task) if task else None
        study = None if isinstance(study, ExplorerError | NoResult) else study
        return replace(self.frame(card), focus=Focus(), study=study)

    def stop(self) -> None:
        self._soon.stop()
        self._rest.stop()
        self._worker.stop()
        self._studies.stop()

    def _follow_scene(self, change: Change) -> None:
        self._dragging = change.dragging
        if self._document.scene is not self._scene:
            self._scene = self._document.scene
            self._outdate(self.cards, panel=True)

    def _follow_fit(self) -> None:
        self._outdate(self.cards, panel=True)

    def _follow_step(self) -> None:
        self._outdate((card for card in self.cards if card.plot.follows_step), panel=True)

    def _follow_study(self, study: Study) -> None:
        self._outdate(card for card in self.cards if card.plot.study is study)

    def _follow_card(self, card: Card) -> None:
        self._outdate([card])

    def _follow_pointer(self, source: Card, row: int | None) -> None:
        moved, self._row = row != self._row, row
        for card in self.cards:
            card.light(row)
        cards = [card for card in self.cards if card.plot.follows_focus]
        self._outdate((card for card in cards if moved or card is source), settled=True)

    def _outdate(self, cards: Iterable[Card], panel: bool = False, settled: bool = False) -> None:
        """`settled` says that the field is as it was, and so can stay as fine as it is."""
        if not self._stale:
            self._stale_since = perf_counter()
        self._stale.update(cards)
        self._panel_is_stale |= panel
        if not settled:
            moving = self._playback.playing or self._dragging
            self._time_budget = BUDGET_IN_MOTION if moving else 1.0
            self._rest.stop()
        self._soon.start(0)

    def _refine_soon(self) -> None:
        rough = any(card.figure.rough for card in self.cards if not card.isHidden())
        if rough and self._time_budget < BUDGET_AT_REST:
            self._rest.start(REST_MS)

    def _refine(self) -> None:
        if not (self._solver.busy or self._playback.playing):
            self._time_budget = BUDGET_AT_REST
            self._outdate((card for card in self.cards if card.figure.rough), settled=True)

    def _draw(self) -> None:
        solver = self._solver
        if self._drawing:
            return
        if solver.busy and not solver.has_news:
            wait = WAIT_WITH_NO_FIT if solver.result is NoResult.PENDING else WAIT_WITH_OLD_FIT
            if (left := self._stale_since + wait - perf_counter()) > 0:
                self._soon.start(math.ceil(1000 * left))
                return
        self._stale = {card for card in self._stale if not card.isHidden()}
        due = self._due()
        orders = {self.cards.index(card): (card.plot, self.frame(card)) for card in due}
        described = self._panel_is_stale and not (self._dragging and due and self._turn % 3)
        if not (orders or described):
            return
        panel = self.frame(self.cards[0]) if described else None
        self._stale.difference_update(due)
        self._drawing = True
        self._panel_is_stale &= not described
        self._worker.submit(partial(draw_all, orders, panel, self._studies.result))

    def _due(self) -> list[Card]:
        """During a drag the plot under the hand comes at every frame, and the others take turns."""
        stale = [card for card in self.cards if card in self._stale]
        if not self._dragging:
            return stale
        held = next((card for card in self.cards if card.pointer is not None), self.cards[0])
        others = [card for card in stale if card is not held]
        self._turn += 1
        return [card for card in stale if card is held or card is others[self._turn % len(others)]]

    def _receive(self, report: Report) -> None:
        """Painting, solving and drawing take turns: side by side, they fight for Python's lock."""
        try:
            self._show(report.value or Batch({}), report.finished)
        finally:
            if report.finished:
                self._drawing, self._stale_since = False, perf_counter()
                self._solver.mark_seen()
                self._draw()
        if report.error:
            raise report.error

    def _show(self, batch: Batch, whole: bool) -> None:
        centre = self.cards[0]
        for place, drawn in batch.drawn.items():
            self.cards[place].show_drawn(drawn)
            if place == 0 and drawn.frame.time_budget == 1:
                centre.paint_now()  # the answer to a click does not wait for the side plots
        if whole:
            self.description = batch.description or self.description
            shown = [card.drawn for card in self.cards if card.drawn and not card.isHidden()]
            self._studies.want([drawn.task for drawn in shown if drawn.task])
            self._refine_soon()
            self.shown.emit()
            centre.paint_now()
