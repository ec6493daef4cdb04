"""The dialog that lists the mouse gestures and the keys."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from explorer.ui.widgets import plain_label

GESTURES = (
    ("Click", "Add a point. On a side plot, set what it shows: θ, C, σ"),
    ("Right-click", "Add a point of the next class, or change a point's class"),
    ("Drag", "Move a point or a centroid; turn a 3-D plot"),
    ("Wheel, pinch, + and −", "Zoom"),
    ("Middle drag, Alt+drag, Alt+arrows", "Pan"),
    ("Home, Ctrl+0", "Show all the points"),
    ("Tab, Enter", "Go to the next control, press a button or choose an answer"),
    ("Arrows, Enter", "On a plot: steer a pointer, and click. Shift+Enter right-clicks"),
    ("P, S, M, E", "Point, Spray, Move, Erase"),
    ("1 to 0, N, T", "Choose a class, add a class, draw test points"),
    ("F2, A", "On a plot: edit its title, add a note with an arrow"),
    ("Space, R, Esc", "Play or pause, restart, cancel a long fit"),
    (", and .", "Step back and on"),
    ("K, L", "Pin the fit, open the lessons"),
    ("Ctrl+L, F5", "Record the scene as a lesson's step, present the steps"),
    ("PageDown, PageUp", "While presenting: the next and the previous step"),
    ("Alt+F, D, V, E", "The File, Data, View and Export menus"),
    ("F9, Ctrl+Shift+P", "Large type and thick lines, for a projector"),
)


def help_dialog(parent: QWidget) -> QDialog:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Mouse and keys")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    form = QFormLayout(dialog, horizontalSpacing=24, verticalSpacing=9)
    form.setContentsMargins(22, 20, 22, 20)
    for keys, effect in GESTURES:
        if sys.platform == "darwin":
            keys = keys.replace("Ctrl", "Cmd").replace("Alt", "Option")
        form.addRow(plain_label(keys, "reading", wrap=False), plain_label(effect, wrap=False))
    return dialog
