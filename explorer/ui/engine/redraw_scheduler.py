"""Makes the figures that the schedule asks for on a worker, and shows them on the cards."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from explorer.errors import ExplorerError
from explorer.models.settings import Hint
from explorer.plots.plot import Focus, Frame, NoResult, Study
from explorer.ui.canvas.card import Card
from explorer.ui.document import Document
from explorer.ui.engine.figure_jobs import SHOW_AFTER, Batch, Description, Drawn, draw_all
from explorer.ui.engine.schedule import Drawing, Schedule
from explorer.ui.engine.solver import Solver
from explorer.ui.engine.studies import Studies
from explorer.ui.engine.worker import Report, Worker


class RedrawScheduler(QObject):
    """Connects the schedule to the cards, the drawing thread and the one timer that wakes it."""

    shown = Signal()

    def __init__(self, cards: Sequence[Card], document: Document, solver: Solver) -> None:
        super().__init__(document)
        self.description = Description()
        self._cards, self._fits = cards, solver.fits
        self._document, self._guide = document, document.guide
        self._late: dict[Card, Drawn] = {}  # figures that wait for the next frame
        self._schedule = Schedule(cards, solver.fits, perf_counter)
        self._studies = Studies(self, lambda: self._schedule.studies_wait(document.in_gesture))
        self._worker = Worker(self, quiet=SHOW_AFTER)
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._act)
        self._worker.reported.connect(self._receive)
        self._studies.advanced.connect(self._follow_study)
        document.changed.connect(self._follow_guide)
        solver.updated.connect(self._act_soon)
        solver.playback_changed.connect(self._act_soon)
        for card in cards:
            card.outdated.connect(self._outdate)
            card.pointed.connect(self._follow_pointer)

    @property
    def idle(self) -> bool:
        return self._schedule.idle and self._studies.idle and self._document.throttle.idle

    @property
    def hints(self) -> dict[str, Hint]:
        hints = dict(self.description.hints)
        for card in self._schedule.shown:
            hints |= card.drawn.hints if card.drawn else {}
        return hints

    def export_frame(self, card: Card) -> Frame:
        """The card's frame without the pointer, and with the plot's study if that is finished."""
        request = card.drawn.study_request if card.drawn and self.idle else None
        study = self._studies.result(request) if request else None
        study = None if isinstance(study, ExplorerError | NoResult) else study
        return replace(self._frame(card), focus=Focus(), study=study)

    def stop(self) -> None:
        self._timer.stop()
        self._worker.stop()
        self._studies.stop()

    def _plain_frame(self) -> Frame:
        fits = self._fits
        return Frame(fits.scene, fits.result, fits.playback.index, guide=self._guide)

    def _frame(self, card: Card) -> Frame:
        shown = self._schedule.shown
        return replace(
            self._plain_frame(),
            viewport=card.plot_viewport(),
            focus=Focus(self._schedule.row, card.pointer_value()),
            zoom=card.zoom,
            time_budget=self._schedule.time_budget,
            explains=card is shown[0] and not any(each.plot.explains for each in shown),
        )

    def _follow_guide(self) -> None:
        if self._guide is not self._document.guide:
            self._guide = self._document.guide
            self._outdate(*self._cards)

    def _follow_study(self, study: Study) -> None:
        self._outdate(*(card for card in self._cards if card.plot.study is study))

    def _outdate(self, *cards: Card) -> None:
        self._schedule.outdate(cards)
        self._act_soon()

    def _follow_pointer(self, source: Card, row: int | None) -> None:
        for card in self._cards:
            card.highlight(row)
        self._schedule.pointer_moved(source, row)
        self._act_soon()

    def _act_soon(self) -> None:
        """Go through the event loop, so that all the changes from one event make one drawing."""
        self._timer.start(0)

    def _act(self) -> None:
        if drawing := self._schedule.next_drawing():
            jobs = [(card.plot, self._frame(card)) for card in drawing.views]
            panel = self._plain_frame() if drawing.panel else None
            self._worker.submit(partial(draw_all, jobs, panel, self._studies.result), drawing)
        if (wake := self._schedule.next_wake()) is None:
            self._timer.stop()
        else:
            self._timer.start(max(math.ceil(1000 * (wake - perf_counter())), 0))

    def _receive(self, report: Report) -> None:
        """Paint before the next fit or drawing starts, or they would compete for Python's GIL."""
        try:
            self._show(report.ticket, report.value or Batch(), report.finished)
        finally:
            if report.finished:
                self._schedule.painted()
                self._act()
        if report.error:
            raise report.error

    def _show(self, drawing: Drawing[Card], batch: Batch, finished: bool) -> None:
        due, self._late = self._late, {}
        for card, drawn in zip(drawing.views, batch.drawn, strict=False):
            (self._late if card in drawing.late else due)[card] = drawn
        for card, drawn in due.items():
            card.show_drawn(drawn)
        if finished:
            self.description = batch.description or self.description
            shown = [card.drawn for card in self._schedule.shown if card.drawn]
            self._studies.want([drawn.study_request for drawn in shown if drawn.study_request])
            self.shown.emit()
            self._document.throttle.flush()
            self._cards[0].paint_window()
