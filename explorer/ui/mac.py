"""What users of a Mac expect: the menu bar, and files that the Finder opens."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction, QFileOpenEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from explorer.ui.window import Window


class Application(QApplication):
    """macOS passes a double-clicked file to the running program as an event, not an argument."""

    file_opened = Signal(str)

    def __init__(self) -> None:
        super().__init__(["ml-explorer"])
        # At the start, macOS also sends an event for each file on the command line.
        self._arguments = {Path(word).absolute() for word in sys.orig_argv}

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        if (path := Path(event.file()).absolute()) in self._arguments:
            self._arguments.remove(path)
        else:
            self.file_opened.emit(event.file())
        return True


def add_menu_bar(window: Window) -> None:
    """Repeat the toolbar's menus in the menu bar, with an Edit menu after File."""
    bar, toolbar = window.menuBar(), window.toolbar
    edit = QMenu("Edit", bar)
    edit.addActions([toolbar.undo, toolbar.redo, toolbar.clear_points])
    menus = toolbar.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for menu in menus[0], edit, *menus[1:]:
        bar.addMenu(menu)
        for entry in menu.actions():
            _show_command_key(entry)


def _show_command_key(entry: QAction) -> None:
    """A menu shows an entry's first shortcut, and a Mac laptop has no Home or F11 of its own."""
    entry.setShortcuts(sorted(entry.shortcuts(), key=_lacks_command))


def _lacks_command(keys: QKeySequence) -> bool:
    return not keys.toString().startswith("Ctrl")  # Qt's Ctrl is the Mac's ⌘
