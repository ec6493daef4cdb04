"""Makes Enter press the button that has the focus, which Qt does only in dialogs."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget


class EnterKey(QShortcut):
    """It is enabled only while a button has the focus, so that other widgets still get the key."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.setKeys(QKeySequence.listFromString("Return; Enter"))
        self.setAutoRepeat(False)
        self.setEnabled(False)
        self.activated.connect(self._press)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def _follow_focus(self) -> None:
        self.setEnabled(isinstance(QApplication.focusWidget(), QAbstractButton))

    def _press(self) -> None:
        if isinstance(button := self._window.focusWidget(), QAbstractButton):
            button.click()
