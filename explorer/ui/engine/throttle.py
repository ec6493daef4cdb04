"""Limits a drag to one edit a frame. A mouse may report a thousand times a second."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer

LONGEST_WAIT_MS = 16  # for the next frame, which a slow fit may delay


class Throttle(QObject):
    """Makes an edit at once, unless one has been made since the last frame.

    In that case it waits for the next frame, and a newer edit takes its place.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: Callable[[], None] | None = None
        self._timer = QTimer(
            self, singleShot=True, interval=LONGEST_WAIT_MS, timerType=Qt.TimerType.PreciseTimer
        )
        self._timer.timeout.connect(self.flush)

    @property
    def idle(self) -> bool:
        return self._waiting is None

    def submit(self, edit: Callable[[], None]) -> None:
        self._waiting = edit
        if not self._timer.isActive():
            self.flush()

    def flush(self) -> None:
        """Make the waiting edit, if there is one. Call it at each frame, and when a drag ends."""
        edit, self._waiting = self._waiting, None
        if edit:
            self._timer.start()
            edit()
        else:
            self._timer.stop()
