"""Runs an estimator so that its errors and warnings reach the user, and it can be dropped."""

import threading
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from explorer.errors import ExplorerError
from explorer.models.fit import SNAPSHOT_INTERVAL, Progress

T = TypeVar("T")
# Training calls it between stages. It raises an exception if the fit is no longer wanted.
Checkpoint = Callable[[], None]

LONGEST_MESSAGE = 400  # characters
# A call to `fit` cannot be interrupted, so a dropped one may run on. The newest gets a thread
# beside it, and the limit stops a drag from piling up more.
_threads = threading.Semaphore(2)


class _Dropped(ExplorerError):
    """Ends the training of a fit that is no longer wanted."""


def in_background(work: Callable[[Checkpoint], T], message: str) -> Generator[Progress, None, T]:
    """Do the work on a thread of its own, and yield until it is done."""
    future: Future[T] = Future()
    dropped = threading.Event()

    def checkpoint() -> None:
        if dropped.is_set():
            raise _Dropped(message)

    def run() -> None:
        try:
            future.set_result(work(checkpoint))
        except BaseException as error:
            future.set_exception(error)
        finally:
            _threads.release()

    while not _threads.acquire(timeout=SNAPSHOT_INTERVAL):
        yield Progress(message)
    threading.Thread(target=run, daemon=True).start()
    try:
        while not wait([future], SNAPSHOT_INTERVAL).done:
            yield Progress(message)
    finally:
        dropped.set()
    return future.result()


@contextmanager
def reporting_errors(estimator: object) -> Iterator[None]:
    """Turn whatever the estimator raises into an error for the user to read."""
    try:
        yield
    except ExplorerError:
        raise
    except Exception as error:
        reason = shortened(error) or type(error).__name__
        raise ExplorerError(f"{type(estimator).__name__} failed: {reason}") from error


def shortened(message: object) -> str:
    text = " ".join(str(message).split())
    return text if len(text) <= LONGEST_MESSAGE else f"{text[: LONGEST_MESSAGE - 1]}…"


class _WarningCollector:
    """Collects each thread's warnings apart, which `warnings.catch_warnings` alone cannot do."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_thread: dict[int, list[Warning]] = {}

    @contextmanager
    def __call__(self) -> Iterator[list[Warning]]:
        with self._lock:
            if not self._by_thread:
                self._saved = warnings.catch_warnings()
                self._saved.__enter__()
                warnings.simplefilter("always", UserWarning)
                if warnings.showwarning != self._show:
                    self._usual, warnings.showwarning = warnings.showwarning, self._show
            found = self._by_thread[threading.get_ident()] = []
        try:
            yield found
        finally:
            with self._lock:
                del self._by_thread[threading.get_ident()]
                if not self._by_thread:
                    self._saved.__exit__(None, None, None)

    def _show(self, message: Any, *details: Any, **named: Any) -> None:
        if (found := self._by_thread.get(threading.get_ident())) is None:
            self._usual(message, *details, **named)
        else:
            found.append(message)


collected_warnings = _WarningCollector()
