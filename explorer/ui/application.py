"""Opens the window, and sets up the process's threads, garbage collection and error reports."""

import ctypes
import gc
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import cast

from PySide6.QtCore import (
    QByteArray,
    QEventLoop,
    QObject,
    QSettings,
    QSize,
    QStandardPaths,
    Qt,
    QThread,
    QTimer,
)
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from explorer.data import builtin
from explorer.errors import ExplorerError
from explorer.models.catalogue import MODEL, models_where
from explorer.models.fit import Fit, Progress
from explorer.models.fitting import make_problem, solve
from explorer.models.settings import Settings
from explorer.scene.scene import Scene
from explorer.scene.sources import UndecidedFile
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.window import Window

SIZE = 1400, 860
# Seconds for which a busy worker holds the GIL while the GUI waits. The default is 0.005.
SWITCH_INTERVAL = 0.0005
COLLECT_MS, FULL_COLLECTION_EVERY = 1000, 20
WARM_UP_MS = 1500
WARM_UP_SIZES = 200, 1200  # points: a large problem uses loops that a small one does not
UNEXPECTED = "Something went wrong inside ML Explorer. Your work is intact, and you can go on."

_windows: list[Window] = []  # keeps alive those opened under another program's event loop


class ProcessSetup(QObject):
    """Sets the process up for a responsive window, for as long as the window is open."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._before = sys.excepthook, sys.getswitchinterval(), gc.isenabled()
        sys.excepthook = self._report
        sys.setswitchinterval(SWITCH_INTERVAL)
        gc.disable()  # a collection on a worker could free Qt objects there, which crashes
        self._collections = 0
        self._collector = QTimer(self, singleShot=True, interval=COLLECT_MS)
        self._collector.timeout.connect(self._collect)
        self._limits = [threadpool_limits(1)]  # BLAS's idle threads spin, and starve the painting
        self._warmer = Worker(self)
        self._warmer.reported.connect(self._warmed)
        QTimer.singleShot(WARM_UP_MS, self, self._warm_up)
        window.scheduler.shown.connect(self._collect_soon)
        window.closed.connect(self._restore)

    def _warm_up(self) -> None:
        """Load the compiled solvers before anyone waits for them."""
        self._warmer.submit(_warm_up_fits)

    def _warmed(self, report: Report) -> None:
        if report.finished:
            self._limits.append(threadpool_limits(1))  # scipy has now loaded its own BLAS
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

    def _report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        self._before[0](kind, error, trace)
        if isinstance(error, KeyboardInterrupt):
            self._window.close()
        elif QThread.currentThread() is self.thread():
            self._window.complain(UNEXPECTED, "".join(traceback.format_exception(error)))

    def _restore(self) -> None:
        self._warmer.stop()
        sys.excepthook, interval, collecting = self._before
        sys.setswitchinterval(interval)
        gc.unfreeze()
        if collecting:
            gc.enable()
        for limit in reversed(self._limits):
            limit.restore_original_limits()


def _warm_up_fits() -> Iterator[Fit | Progress]:
    """Fit each model that works on distances, since those are the ones with compiled loops."""
    for name in models_where(lambda model: model.geometric):
        for points in WARM_UP_SIZES:
            with suppress(ExplorerError):
                problem = make_problem(builtin.load("moons", points), Settings({MODEL.name: name}))
                yield from solve(problem)


def free_memory() -> None:
    gc.collect()
    # Otherwise glibc keeps each thread's heap at the largest size that it has ever had.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def open_window(scene: Scene, path: Path | None = None, instant: bool = False) -> Window:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    memory = QSettings(str(Path(folder, "ml-explorer", "memory.ini")), QSettings.Format.IniFormat)
    window = Window(scene, memory, path, instant)
    ProcessSetup(window)
    if not window.restoreGeometry(
        cast(QByteArray, memory.value("geometry", QByteArray(), QByteArray))
    ):
        room = window.screen().availableSize()
        window.resize(QSize(*SIZE).boundedTo(room))
        if room.width() < SIZE[0] or room.height() < SIZE[1]:
            window.setWindowState(Qt.WindowState.WindowMaximized)  # which leaves room for its frame
    window.show()
    return window


def run(
    scene: Scene,
    path: Path | None,
    instant: bool,
    resume: bool,
    pending: UndecidedFile | None = None,
) -> None:
    """Open a window and wait until it closes, unless an event loop is running already."""
    if not QApplication.instance():
        QApplication(["ml-explorer"]).setStyle("Fusion")
        QApplication.setDesktopFileName("ml-explorer")
    window = open_window(scene, path, instant)
    if pending:
        window.files.ask_about(pending)
    else:
        window.greet(resume)
    if QThread.currentThread().loopLevel() or _ipython_runs_qt():
        _windows.append(window)
        return
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    loop.exec()


def _ipython_runs_qt() -> bool:
    """After `%gui qt` the loop runs between inputs, and so not during this call."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return str(getattr(shell, "active_eventloop", "")).startswith("qt")
