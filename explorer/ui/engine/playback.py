"""Which recorded step is on show, and its movement through time."""

from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from explorer.plots.pace import duration, step_at, time_of

FRAME_MS = 16
CATCH_UP = 0.5  # seconds, for a run that goes on from the last answer
INSTANT = float("inf")


class Playback(QObject):
    """Every frame is a recorded step, never a blend of two."""

    moved = Signal()  # to another step
    changed = Signal()  # in any way

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.count, self.index = 1, 0
        self.speed = 1.0
        self._haste = 1.0
        self._time = self._ticked = 0.0
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def at_end(self) -> bool:
        return self.index == self.count - 1

    def load(self, count: int, index: int) -> None:
        """Another run, at rest on one of its steps. It is for the caller to show it."""
        self._timer.stop()
        self.count, self.index = count, index % count
        self.changed.emit()

    def lengthen(self, count: int) -> None:
        """The same run, with more steps. Whoever was at its end stays at its end."""
        self.count, self.index = count, count - 1 if self.at_end else min(self.index, count - 1)
        self.changed.emit()

    def play(self, catch_up: bool = False) -> None:
        if self.speed == INSTANT:
            self.seek(self.count - 1)
            return
        if self.at_end:
            self.seek(0)
        self._haste = max(duration(self.count) / CATCH_UP, 1) if catch_up else 1
        self._time, self._ticked = time_of(self.index), perf_counter()
        if not self.at_end:
            self._timer.start()
        self.changed.emit()

    def seek(self, index: int) -> None:
        self._timer.stop()
        self._show(index)
        self.changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self.playing:
            self.play()
        self.changed.emit()

    def _tick(self) -> None:
        now = perf_counter()
        self._time += (now - self._ticked) * self.speed * self._haste
        self._ticked = now
        if self._time >= duration(self.count):
            self.seek(self.count - 1)
        elif step_at(self._time) > self.index:
            self._show(step_at(self._time))
            self.changed.emit()

    def _show(self, index: int) -> None:
        before, self.index = self.index, min(max(index, 0), self.count - 1)
        if self.index != before:
            self.moved.emit()
