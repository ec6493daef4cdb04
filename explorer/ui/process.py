"""Sets the process up for responsive windows, and leaves it as it was when the last one closes.

The process may be someone else's, such as a notebook's kernel.
"""

import ctypes
import gc
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import TracebackType
from typing import Any

from PySide6.QtCore import QObject, QTimer
from threadpoolctl import threadpool_limits

from explorer.numerics import compiling
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.system import collection_paused
from explorer.ui.window import Window

# Seconds for which a busy worker holds the GIL while the GUI waits. The default is 0.005.
SWITCH_INTERVAL = 0.0005
COLLECT_MS, FULL_COLLECTION_EVERY = 1000, 20
WARM_UP_MS = 1500
SIGNAL_CHECK_MS = 200
UNEXPECTED = "Something went wrong inside ML Explorer. Your work is intact, and you can go on."

_windows: list[Window] = []  # those that are open. It also keeps them alive
_changes = ExitStack()  # undoes all that has been changed in the process


class ProcessSetup(QObject):
    """Keeps the process set up for as long as this window, or any other, is open."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        if not _windows:
            _change_process()
        _windows.append(window)
        self._window = window
        self._collections = 0
        self._collector = QTimer(self, singleShot=True, interval=COLLECT_MS)
        self._collector.timeout.connect(self._collect)
        self._warmer = Worker(self)
        self._warmer.reported.connect(self._warmed)
        self._warm_up_timer = QTimer(self, singleShot=True, interval=WARM_UP_MS)
        self._warm_up_timer.timeout.connect(self._warm_up)
        self._warm_up_timer.start()
        window.solver.changed.connect(self._hasten_warm_up)
        window.scheduler.shown.connect(self._collect_soon)
        window.closed.connect(self._release)

    def _hasten_warm_up(self) -> None:
        """A fit that is slow may be so because its loops are being interpreted."""
        if self._window.solver.progress and self._warm_up_timer.isActive():
            self._warm_up_timer.start(0)

    def _warm_up(self) -> None:
        """Load the compiled solvers before anyone waits for them."""
        from explorer.models.warm_up import warm_up

        self._warmer.submit(warm_up)

    def _warmed(self, report: Report) -> None:
        if report.finished:
            _changes.enter_context(threadpool_limits(1))  # scipy has now loaded its own BLAS
            gc.freeze()  # scanning the libraries' many objects would take several frames

    def _collect_soon(self) -> None:
        if not self._collector.isActive():
            self._collector.start()

    def _collect(self) -> None:
        self._collections += 1
        if self._collections % FULL_COLLECTION_EVERY:
            gc.collect(1)
        else:
            free_memory()

    def _release(self) -> None:
        self._warmer.stop()
        if self._window in _windows:  # a window can be closed twice
            _windows.remove(self._window)
        if not _windows:
            _changes.close()


def _change_process() -> None:
    _changes.callback(compiling.in_background.clear)
    _changes.callback(gc.unfreeze)
    _changes.callback(setattr, sys, "excepthook", sys.excepthook)
    sys.excepthook = partial(_report, sys.excepthook)
    _changes.callback(sys.setswitchinterval, sys.getswitchinterval())
    sys.setswitchinterval(SWITCH_INTERVAL)
    _changes.enter_context(collection_paused())  # on a worker, freeing Qt objects would crash
    _changes.enter_context(threadpool_limits(1))  # BLAS's idle threads spin, and starve painting


def _report(
    usual_hook: Any, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    usual_hook(kind, error, trace)
    if _windows and threading.current_thread() is threading.main_thread():
        window = max(reversed(_windows), key=Window.isActiveWindow)
        if isinstance(error, KeyboardInterrupt):
            window.close()
        else:
            window.complain(UNEXPECTED, "".join(traceback.format_exception(error)))


@contextmanager
def closing_on_interrupt(window: Window) -> Iterator[None]:
    """Within the block, Ctrl+C closes the window, and KeyboardInterrupt is raised at the end.

    Raising it at once could stop an edit half way, and Qt would swallow it.
    """
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield  # the host ignores Ctrl+C, or has a use of its own for it
        return
    pressed = handled = 0

    def note(*_: object) -> None:
        nonlocal pressed
        pressed += 1

    def check() -> None:
        nonlocal handled
        if handled < pressed:
            handled = pressed
            window.close()

    # Python handles a signal only while it runs Python code, which an idle window never does.
    timer = QTimer(interval=SIGNAL_CHECK_MS)
    timer.timeout.connect(check)
    timer.start()
    signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        timer.stop()
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if pressed:
        raise KeyboardInterrupt


def free_memory() -> None:
    gc.collect()
    # Otherwise glibc keeps each thread's heap at the largest size that it has ever had.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
