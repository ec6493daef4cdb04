"""A thread that runs one generator at a time. The newest request wins."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Protocol

from PySide6.QtCore import QObject, QThread, Signal

# A thread gets only 512 KB on macOS, and compiling with numba recurses deeply.
STACK_BYTES = 16 * 2**20


class Background(Protocol):
    """A part of the window that has a worker."""

    @property
    def idle(self) -> bool: ...

    def stop(self) -> None: ...


@dataclass(frozen=True)
class Report:
    """The newest value that a job has yielded."""

    ticket: Any  # whatever was submitted with the job
    value: Any
    finished: bool = False
    error: Exception | None = None


class Worker(QThread):
    """`reported` is emitted on the GUI thread. If that is busy, partial reports are skipped.

    A job is dropped at its next yield once a newer one is waiting. What it yields in its first
    `quiet` seconds is not reported unless it is the last, since waking the GUI thread slows it.
    """

    reported = Signal(Report)
    _posted = Signal()

    def __init__(self, parent: QObject | None = None, quiet: float = 0.0) -> None:
        super().__init__(parent)
        self._quiet = quiet
        self.setStackSize(STACK_BYTES)
        self._changed = threading.Condition()
        self._waiting: tuple[Callable[[], Iterator[Any]], Any] | None = None
        self._reports: list[Report] = []
        self._working = self._cancelled = self._stopping = False
        self._posted.connect(self._deliver)

    def submit(self, job: Callable[[], Iterator[Any]], ticket: Any = None) -> None:
        with self._changed:
            self._waiting = job, ticket
            self._changed.notify_all()
        if not (self.isRunning() or self._stopping):
            self.start()

    def call(self, function: Callable[[], Any], ticket: Any = None) -> None:
        """Submit work that has one result, and so cannot be dropped once it has begun."""
        self.submit(lambda: iter([function()]), ticket)

    def finish(self) -> None:
        """Wait for what has been submitted, and deliver its reports."""
        with self._changed:
            self._changed.wait_for(lambda: self._stopping or not (self._waiting or self._working))
        self._deliver()

    def cancel(self) -> None:
        """Drop the waiting job, and the running one at its next yield. Neither reports again."""
        with self._changed:
            self._waiting, self._cancelled = None, self._working
            self._reports.clear()

    def stop(self) -> None:
        """End the thread. Call it before the worker is destroyed."""
        self.cancel()
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        self.wait()

    @property
    def cancelled(self) -> bool:
        """A job that cannot yield, such as one inside a library's callback, can poll this."""
        return self._cancelled

    @property
    def idle(self) -> bool:
        with self._changed:
            return not (self._waiting or self._working or self._reports)

    def run(self) -> None:
        while True:
            with self._changed:
                self._working = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._waiting or self._stopping)
                if self._waiting is None or self._stopping:
                    return
                request, self._waiting = self._waiting, None
                self._working, self._cancelled = True, False
            self._run_job(*request)
            del request  # it may hold a large table

    def _run_job(self, job: Callable[[], Iterator[Any]], ticket: Any) -> None:
        value, report_from = None, perf_counter() + self._quiet
        try:
            for value in job():
                if perf_counter() >= report_from:
                    self._post(Report(ticket, value))
                if self._cancelled or self._waiting:
                    return
        except Exception as error:
            self._post(Report(ticket, value, finished=True, error=error))
        else:
            self._post(Report(ticket, value, finished=True))

    def _post(self, report: Report) -> None:
        with self._changed:
            if self._cancelled:
                return
            was_empty = not self._reports
            self._reports = [*(each for each in self._reports if each.finished), report]
        if was_empty:
            self._posted.emit()

    def _deliver(self) -> None:
        with self._changed:
            reports, self._reports = self._reports, []
        for report in reports:
            self.reported.emit(report)
