"""Runs the open plots' studies, one after another, whenever the main fit is not at work."""

import time
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.errors import ExplorerError
from explorer.plots.plot import NoResult, Study
from explorer.ui.engine.worker import Report, Worker

StudyRequest = tuple[Study, Hashable]
MOST_KEPT = 16
SHOWN_EVERY = 0.05  # seconds between partial results
NAP = 0.02


class Studies(QObject):
    advanced = Signal(Study)

    def __init__(self, parent: QObject, must_wait: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._must_wait = must_wait
        self._finished: dict[StudyRequest, Any] = {}
        self._newest: dict[Study, tuple[StudyRequest, Any]] = {}
        self._wanted: list[StudyRequest] = []
        self._running: StudyRequest | None = None
        self._shown = 0.0
        self._worker = Worker(self)
        self._worker.reported.connect(self._receive)

    @property
    def idle(self) -> bool:
        return self._running is None

    def result(self, task: StudyRequest) -> Any:
        """The newest there is. Any thread may ask."""
        asked, newest = self._newest.get(task[0], (None, None))
        return self._finished.get(task, newest if task[0].lingers or asked == task else None)

    def want(self, tasks: list[StudyRequest]) -> None:
        self._wanted = [task for task in tasks if task not in self._finished]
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
                time.sleep(NAP)
                yield answer
            try:
                yield (answer := next(answers))
            except StopIteration:
                return

    def _receive(self, report: Report) -> None:
        task, error = report.ticket, report.error
        is_news = report.value is not None and report.value is not self.result(task)
        if is_news:
            self._newest[task[0]] = task, report.value
        if report.finished:
            known = error is None or isinstance(error, ExplorerError)
            self._finished[task] = error or report.value if known else NoResult.CRASHED
            if len(self._finished) > MOST_KEPT:
                del self._finished[next(iter(self._finished))]
            self.want(self._wanted)
            self.advanced.emit(task[0])
            if error and not known:
                raise error
        elif is_news and time.monotonic() > self._shown:
            self._shown = time.monotonic() + SHOWN_EVERY
            self.advanced.emit(task[0])
