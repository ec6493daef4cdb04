"""Runs the open plots' studies, one after another, pausing while the main fit or a gesture runs."""

import time
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.errors import ExplorerError
from explorer.plots.plot import NoResult, Study
from explorer.ui.engine.worker import Report, Worker

StudyRequest = tuple[Study, Hashable]  # a study and its question
MOST_KEPT = 16  # finished results
SHOWN_EVERY = 0.05  # seconds between partial results
POLL = 0.02  # seconds between checks of whether a paused study may go on


class Studies(QObject):
    advanced = Signal(Study)

    def __init__(self, parent: QObject, must_wait: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._must_wait = must_wait
        self._finished: dict[StudyRequest, Any] = {}
        self._newest: dict[Study, tuple[StudyRequest, Any]] = {}
        self._wanted: list[StudyRequest] = []
        self._running: StudyRequest | None = None
        self._next_shown = 0.0
        self._worker = Worker(self)
        self._worker.reported.connect(self._receive)

    @property
    def idle(self) -> bool:
        return self._running is None

    def result(self, request: StudyRequest) -> Any:
        """The finished result, or else the newest partial one. Any thread may call this."""
        asked, newest = self._newest.get(request[0], (None, None))
        return self._finished.get(
            request, newest if request[0].keeps_old_result or asked == request else None
        )

    def want(self, requests: list[StudyRequest]) -> None:
        """Run those of these that are not finished, and drop any other that is running."""
        self._wanted = [request for request in requests if request not in self._finished]
        if self._running in self._wanted:
            return
        if self._running:
            self._worker.cancel()
        self._running = next(iter(self._wanted), None)
        if self._running:
            self._worker.submit(partial(self._answers, *self._running), self._running)

    def stop(self) -> None:
        self._worker.stop()

    def _answers(self, study: Study, question: Hashable) -> Iterator[Any]:
        answers, answer = study.answer(question), None
        while True:
            while self._must_wait():
                time.sleep(POLL)
                yield answer
            try:
                yield (answer := next(answers))
            except StopIteration:
                return

    def _receive(self, report: Report) -> None:
        request, error = report.ticket, report.error
        is_new = report.value is not None and report.value is not self.result(request)
        if is_new:
            self._newest[request[0]] = request, report.value
        if report.finished:
            expected = error is None or isinstance(error, ExplorerError)
            self._finished[request] = error or report.value if expected else NoResult.CRASHED
            if len(self._finished) > MOST_KEPT:
                del self._finished[next(iter(self._finished))]
            self.want(self._wanted)
            self.advanced.emit(request[0])
            if error and not expected:
                raise error
        elif is_new and time.monotonic() > self._next_shown:
            self._next_shown = time.monotonic() + SHOWN_EVERY
            self.advanced.emit(request[0])
