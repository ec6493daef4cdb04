"""Runs the fits that the schedule asks for on a worker, and turns its changes into Qt signals."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from time import perf_counter

from PySide6.QtCore import QObject, Signal

from explorer.errors import ExplorerError
from explorer.models.fit import Fit, Progress
from explorer.models.fitting import make_problem, solve
from explorer.ui.document import Document
from explorer.ui.engine.fit_schedule import GRACE, Change, FitSchedule, Request
from explorer.ui.engine.playback import Playback
from explorer.ui.engine.worker import Report, Worker


class Solver(QObject):
    changed = Signal()  # there is a new result, or new progress
    playback_changed = Signal()
    updated = Signal()  # after every event, whether or not it changed the result

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.playback = Playback(perf_counter, self.playback_changed.emit)
        self.fits = FitSchedule(document.scene, self.playback, perf_counter, self._act)
        self._document, self._revision = document, 0
        self._worker = Worker(self, quiet=GRACE)
        self._worker.reported.connect(self._receive)
        document.changed.connect(self._follow_scene)

    @property
    def fit(self) -> Fit | None:
        return self.fits.fit

    @property
    def progress(self) -> Progress | None:
        return self.fits.progress

    @property
    def busy(self) -> bool:
        return self.fits.busy

    @property
    def idle(self) -> bool:
        return self._worker.idle and not self.busy

    def restart(self) -> None:
        self.fits.restart()

    def cancel(self) -> None:
        self._worker.cancel()
        self.fits.cancel()

    def stop(self) -> None:
        self._worker.stop()

    def _follow_scene(self, change: Change) -> None:
        self.fits.scene_changed(self._document.scene, change, self._document.origin)

    def _receive(self, report: Report) -> None:
        self.fits.reported(report.ticket, report.error or report.value, report.finished)
        if report.error and not isinstance(report.error, ExplorerError):
            raise report.error

    def _act(self) -> None:
        if request := self.fits.next_request():
            self._worker.submit(partial(_fits, request), request)
        if self._revision != self.fits.revision:
            self._revision = self.fits.revision
            self.changed.emit()
        self.updated.emit()


def _fits(request: Request) -> Iterator[Fit | Progress]:
    problem = make_problem(request.scene.table, request.scene.solver_settings)
    problem = replace(problem, previous=request.previous, watched=True)
    return solve(replace(problem, hurried=request.hurried, dragging=request.dragging))
