"""The window as a guest in someone else's process, and on a Mac."""

import gc
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QMenu
from threadpoolctl import threadpool_info, threadpool_limits

import explorer
from explorer.scene.formats import scene_file
from explorer.scene.sources import open_source
from explorer.ui import application, mac
from tests.driver import wait_until

PRELUDE = """
import signal, sys, threading, explorer
from PySide6.QtCore import QStandardPaths, QTimer
from explorer.ui import application
from explorer.ui.window import Window
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl+C
QStandardPaths.writableLocation = lambda _: sys.argv[1]
"""


@pytest.fixture(autouse=True)
def own_memory(monkeypatch, tmp_path):
    monkeypatch.setattr(application.QStandardPaths, "writableLocation", lambda _: str(tmp_path))


def run_program(program, *arguments):
    command = [sys.executable, "-c", PRELUDE + program, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def host():
    threads = [library["num_threads"] for library in threadpool_info()]
    return sys.excepthook, sys.getswitchinterval(), gc.isenabled(), threads


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_two_windows_leave_the_host_as_it_was_and_are_released(qapp, order):
    gc.enable()
    with threadpool_limits(2):
        before = host()
        windows = [application.open_window(open_source("line")) for _ in order]
        wait_until(lambda: all(window.idle for window in windows))
        during = host()
        windows[order[0]].close()
        assert host() == during != before
        windows[order[1]].close()
        assert host() == before
    references = [weakref.ref(window) for window in windows]
    windows.clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_a_failed_import_leaves_the_garbage_collector_on(monkeypatch):
    gc.enable()
    monkeypatch.setitem(sys.modules, "explorer.ui.application", None)
    with pytest.raises(ImportError):
        explorer.show()
    assert gc.isenabled()


def test_a_host_that_has_loaded_pyqt6_is_told_what_to_do(monkeypatch):
    monkeypatch.setitem(sys.modules, "PyQt6", sys)
    for needs_qt in explorer.show, explorer.fit([1, 2], [3, 5]).plot:
        with pytest.raises(explorer.ExplorerError, match=r"Restart Python.*QT_API"):
            needs_qt()


def test_an_interrupt_closes_an_idle_window_and_keeps_the_draft(tmp_path):
    program = """
def edit_then_interrupt(window, resume):
    window.document.set({"degree": 3})
    threading.Timer(1, signal.raise_signal, [signal.SIGINT]).start()

Window.greet = edit_then_interrupt
from explorer.cli import main
status = main(["line", "--speed", "instant"])
assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
sys.exit(status)
"""
    done = run_program(program, tmp_path)
    assert (done.returncode, done.stderr.count("Traceback")) == (130, 0)
    [draft] = tmp_path.rglob("*.mlscene")
    assert scene_file.load(draft).settings.given["degree"] == 3


def test_a_file_from_the_finder_opens_unless_it_was_an_argument(tmp_path):
    for name in "argument", "clicked":
        scene_file.save(open_source("line"), tmp_path / f"{name}.mlscene")
    program = """
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

def send_events(window, resume):
    window.files.open_path = print
    for path in sys.argv[2], sys.argv[2].replace("argument.", "clicked."):
        QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(path))
    QTimer.singleShot(0, window.close)

Window.greet = send_events
explorer.show()
"""
    done = run_program(program, tmp_path, tmp_path / "argument.mlscene")
    assert [Path(line).name for line in done.stdout.splitlines()] == ["clicked.mlscene"]


def test_the_macs_menu_bar_has_every_menu_and_shows_keys_that_a_laptop_has(drive):
    app = drive("moons").click(2, 2)
    mac.add_menu_bar(app.window)
    titles = [entry.text() for entry in app.window.menuBar().actions() if entry.isVisible()]
    assert titles == ["File", "Edit", "Data", "View", "Export"]
    menus = app.window.findChildren(QMenu)
    keys = [entry.shortcut().toString() for menu in menus for entry in menu.actions()]
    assert all(key.startswith("Ctrl+") for key in keys if key) and "Ctrl+0" in keys
    assert len(app.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier).scene.table) == 90
