"""Drives the real window with real events, for the tests and the benchmarks."""

import time

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QPointF, QSettings, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QListView, QMessageBox

from explorer.data.table import drawing
from explorer.models.settings import Settings
from explorer.models.summary import summarise
from explorer.plots.canvas.canvas import PLOT as CANVAS
from explorer.scene.scene import Scene
from explorer.ui.window import Window

LEFT, RIGHT, MIDDLE = (
    getattr(Qt.MouseButton, f"{name}Button") for name in ("Left", "Right", "Middle")
)


def drawn_scene(points, **settings):
    """A scene of drawn points, from rows of (x₁, x₂, class)."""
    x1, x2, classes = np.array(points, float).reshape(-1, 3).T
    return Scene(drawing("Drawing", x1, x2, classes), Settings(settings))


def wait_until(condition, limit=120):
    """Run the event loop until the condition holds. The limit, in seconds, only ends a hang."""
    loop, timer, deadline = QEventLoop(), QTimer(interval=2), time.monotonic() + limit
    timer.timeout.connect(loop.quit)
    timer.start()
    while not condition():
        assert time.monotonic() < deadline, "the window did not come to rest"
        loop.exec()
    timer.stop()


class Driver:
    def __init__(self, scene, folder, instant=True, size=(1280, 720), path=None):
        memory = QSettings(str(folder / "memory.ini"), QSettings.Format.IniFormat)
        self.window = Window(scene, memory, path, instant)
        self.window.resize(*size)
        self.window.show()
        self.window.activateWindow()
        QTest.qWaitForWindowExposed(self.window)

    @property
    def canvas(self):
        """The first card that shows the canvas plot, or else the centre card."""
        cards = self.window.cards
        return next((card for card in cards if card.on_show and card.plot is CANVAS), cards[0])

    @property
    def scene(self):
        return self.window.document.scene

    @property
    def result(self):
        self.rest()
        return summarise(self.window.solver.fit)

    def rest(self):
        QApplication.processEvents()
        wait_until(lambda: self.window.idle)
        return self

    def close(self):
        self.window.quitting.force()
        self.window.deleteLater()

    @property
    def question(self):
        """The message box that is open, if any."""
        return next((box for box in self.window.findChildren(QMessageBox) if box.isVisible()), None)

    def answer(self, label):
        [button] = [each for each in self.question.buttons() if each.text() == label]
        QTest.mouseClick(button, LEFT)
        return self

    def name_file(self, path):
        """Enter a path in the open file dialog, with no question about overwriting."""
        [dialog] = [each for each in self.window.findChildren(QFileDialog) if each.isVisible()]
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.findChild(QListView, "listView").clearSelection()  # as typing would
        box = dialog.findChild(QLineEdit, "fileNameEdit")
        box.setText(str(path))  # typed keys would open the completer, which needs a real screen
        QTest.keyClick(box, Qt.Key.Key_Return)
        return self

    def pixel(self, x, y, card=None):
        """Where a place in the data's coordinates is on a card."""
        card = card or self.canvas
        across, down = card.axes.project(np.array(float(x)), np.array(float(y)), None)
        return (QPointF(across, down) * card.magnification).toPoint()

    def click(self, x, y, button=LEFT, card=None):
        card = card or self.canvas
        QTest.mouseClick(card.viewport(), button, pos=self.pixel(x, y, card))
        return self.rest()

    def hover(self, x, y):
        QTest.mouseMove(self.canvas.viewport(), self.pixel(x, y))
        return self.rest()

    def drag(self, widget, path, button=LEFT):
        """Drag along a path given in the widget's pixels."""
        QTest.mousePress(widget, button, pos=path[0])
        for place in path[1:]:
            QTest.mouseMove(widget, place)
            QApplication.processEvents()
        QTest.mouseRelease(widget, button, pos=path[-1])
        return self

    def stroke(self, start, end, button=LEFT, card=None, steps=8):
        card = card or self.canvas
        path = [self.pixel(*place, card) for place in np.linspace(start, end, steps)]
        return self.drag(card.viewport(), path, button).rest()

    def slide(self, name, *shares):
        """Take a setting's slider by its handle, and move it through these shares of its length."""
        bar = self.editor(name).bar
        shares = (bar.value() / bar.maximum(), *shares)
        path = [
            QPoint(round(8 + share * (bar.width() - 16)), bar.height() // 2) for share in shares
        ]
        return self.drag(bar, path)

    def editor(self, name):
        editor = self.window.panel.controls[name]
        assert editor.isVisible(), f"{name} is not in the panel"
        return editor

    def type(self, name, text):
        box = self.editor(name).box
        box.setFocus()
        box.selectAll()
        QTest.keyClick(box, Qt.Key.Key_Delete)
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)
        return self.rest()

    def choose(self, name, value):
        combo = self.editor(name).combo
        combo.showPopup()
        view = combo.view()
        view.setCurrentIndex(combo.model().index(combo.findData(value), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.window.activateWindow()
        return self.rest()

    def press(self, control):
        """Click a toolbar's action or a button."""
        bar = self.window.toolbar
        QTest.mouseClick(
            bar.widgetForAction(control) if control in bar.actions() else control, LEFT
        )
        return self.rest()

    def key(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.window.activateWindow()  # with no window manager, nothing does so after a dialog
        QTest.qWaitForWindowActive(self.window)
        self.canvas.setFocus()
        QTest.keyClick(self.canvas, key, modifier)
        return self.rest()

    def wheel(self, place, notches, card=None):
        viewport = (card or self.canvas).viewport()
        event = QWheelEvent(
            QPointF(place),
            QPointF(viewport.mapToGlobal(place)),
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(viewport, event)
        return self

    def marks(self, label):
        return [mark for mark in self.canvas.figure.marks if mark.label == label]

    def colour_at(self, x, y):
        """The red, green and blue that are painted at a place on the canvas."""
        colour = self.canvas.grab().toImage().pixelColor(self.pixel(x, y))
        return np.array([colour.red(), colour.green(), colour.blue()])
