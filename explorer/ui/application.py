"""Opens the window, in an application of its own or in one that is running already."""

import sys
from pathlib import Path
from typing import cast

from PySide6.QtCore import (
    QByteArray,
    QEvent,
    QEventLoop,
    QSettings,
    QSize,
    QStandardPaths,
    Qt,
    QThread,
)
from PySide6.QtWidgets import QApplication

from explorer.numerics import compiling
from explorer.scene.scene import Scene
from explorer.scene.sources import UndecidedFile
from explorer.ui.mac import Application, add_menu_bar
from explorer.ui.process import ProcessSetup, closing_on_interrupt
from explorer.ui.window import Window

SIZE = 1400, 860


def open_window(scene: Scene, path: Path | None = None, instant: bool = False) -> Window:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    memory = QSettings(str(Path(folder, "ml-explorer", "memory.ini")), QSettings.Format.IniFormat)
    compiling.in_background.set()  # before the first fit starts. ProcessSetup does the compiling
    window = Window(scene, memory, path, instant)
    ProcessSetup(window)
    window.closed.connect(window.deleteLater)
    if sys.platform == "darwin":
        add_menu_bar(window)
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
        Application().setStyle("Fusion")
        QApplication.setDesktopFileName("ml-explorer")
    window = open_window(scene, path, instant)
    if isinstance(application := QApplication.instance(), Application):
        application.file_opened.connect(window.files.open_path)
    if pending:
        window.files.ask_about(pending)
    else:
        window.greet(resume)
    if QThread.currentThread().loopLevel() or _ipython_runs_qt():
        return
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    with closing_on_interrupt(window):
        loop.exec()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _ipython_runs_qt() -> bool:
    """After `%gui qt` the loop runs between inputs, and so not during this call."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return str(getattr(shell, "active_eventloop", "")).startswith("qt")
