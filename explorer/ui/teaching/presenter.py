"""Shows a lesson full screen, one step at a time, as a lecture."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QWidget
from shiboken6 import isValid

from explorer.ui.document import Document
from explorer.ui.style import PROJECTOR, Style
from explorer.ui.teaching.caption import Caption

# Everything is magnified as if the screen were this many pixels high, up to LARGEST times.
NOMINAL_HEIGHT, LARGEST = 500, 2.0
KEY_EVENTS = QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress


class Presenter(QObject):
    changed = Signal()  # it has begun or ended

    def __init__(self, window: QMainWindow, document: Document, style: Style) -> None:
        super().__init__(window)
        self._window, self._document, self._style = window, document, style
        self._before: tuple[Qt.WindowState, float] | None = None  # what `end` brings back
        self._step: object = None
        self._focus: QWidget | None = None  # what had the focus before the presentation
        self.caption = Caption(style)
        centre = window.centralWidget()
        layout = centre.layout() if centre else None
        assert layout
        layout.setMenuBar(self.caption)  # as the window's own, it would delete a Mac's menu bar
        self.caption.hide()
        self._keys: dict[Qt.Key, Callable[[], object]] = {
            Qt.Key.Key_PageDown: partial(self.turn, 1),
            Qt.Key.Key_PageUp: partial(self.turn, -1),
            Qt.Key.Key_Escape: self.end,
            Qt.Key.Key_Return: self.caption.reveal.click,
        }
        self.caption.back.clicked.connect(partial(self.turn, -1))
        self.caption.forward.clicked.connect(partial(self.turn, 1))
        self.caption.leave.clicked.connect(self.end)
        self.caption.reveal.clicked.connect(self._follow)
        document.changed.connect(self._follow)

    @property
    def presenting(self) -> bool:
        return self._before is not None

    def begin(self) -> None:
        if self.presenting or not self._document.scene.lesson:
            return
        window, style = self._window, self._style
        self._before = window.windowState(), style.magnification
        self._focus = window.focusWidget()
        scale = window.screen().size().height() / NOMINAL_HEIGHT
        style.magnification = min(max(scale, PROJECTOR), LARGEST)
        self.caption.reveal.setChecked(False)
        self.caption.show()
        self._follow()
        self.changed.emit()
        style.apply()
        window.setWindowState(window.windowState() | Qt.WindowState.WindowFullScreen)
        _application().installEventFilter(self)

    def end(self) -> None:
        if self._before:
            _application().removeEventFilter(self)
            (state, self._style.magnification), self._before = self._before, None
            self.caption.hide()
            self._document.reveal(False)
            self._style.apply()
            self.changed.emit()
            self._window.setWindowState(state)
            if self._focus and isValid(self._focus) and self._focus.isVisible():
                self._focus.setFocus()

    def turn(self, by: int) -> None:
        self._document.go_to_step(self._document.scene.work.at + by)

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        """The keys work whichever control has the focus, and before the window's shortcuts."""
        if not (isinstance(event, QKeyEvent) and event.type() in KEY_EVENTS):
            return False
        if not (isinstance(target, QWidget) and target.window() is self._window):
            return False
        elsewhere = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        typing = isinstance(self._window.focusWidget(), QLineEdit)
        action = self._keys.get(Qt.Key(event.key()))
        if not action or elsewhere or (typing and event.key() == Qt.Key.Key_Return):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            action()
        return True

    def _follow(self) -> None:
        scene = self._document.scene
        if not (self.presenting and scene.lesson):
            self.end()
            return
        if self._step != scene.work.at:
            self._step = scene.work.at
            self.caption.reveal.setChecked(False)
        steps = scene.lesson.steps
        self.caption.show_step(steps[scene.work.at], scene.work.at, len(steps))
        self._document.reveal(self.caption.reveal.isChecked())


def _application() -> QObject:
    application = QApplication.instance()
    assert application
    return application
