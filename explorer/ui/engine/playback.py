"""The timeline's position: which recorded step is on show, and how playing advances it."""

from collections.abc import Callable

from explorer.plots.pace import duration, step_at, time_of

Clock = Callable[[], float]  # gives the time in seconds

TICK = 0.016  # seconds between frames while a run plays
CATCH_UP = 0.5  # the most seconds in which to play a run that continues from the last answer
INSTANT = float("inf")


class Playback:
    """Every frame is a recorded step, never a blend of two. `notify` is called at each change."""

    def __init__(self, clock: Clock, notify: Callable[[], None]) -> None:
        self.count, self.index = 1, 0
        self.speed = 1.0
        self.next_tick: float | None = None  # None while paused
        self._clock, self._notify = clock, notify
        self._speed_up = 1.0
        self._played = self._last_tick = 0.0

    @property
    def playing(self) -> bool:
        return self.next_tick is not None

    @property
    def at_end(self) -> bool:
        return self.index == self.count - 1

    def load(self, count: int, index: int) -> None:
        """Switch to another run, paused at one of its steps. An index of −1 is the last."""
        self.count = count
        self.seek(index % count)

    def lengthen(self, count: int) -> None:
        """Add steps to the same run. A timeline that was at the end stays at the end."""
        self.count, self.index = count, count - 1 if self.at_end else min(self.index, count - 1)
        self._notify()

    def play(self, catch_up: bool = False) -> None:
        if self.speed == INSTANT or self.count == 1:
            self.seek(self.count - 1)
            return
        if self.at_end:
            self.index = 0
        self._speed_up = max(duration(self.count) / CATCH_UP, 1) if catch_up else 1
        self._played, self._last_tick = time_of(self.index), self._clock()
        self.next_tick = self._last_tick + TICK
        self._notify()

    def seek(self, index: int) -> None:
        """Pause at a step."""
        self.index, self.next_tick = min(max(index, 0), self.count - 1), None
        self._notify()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self.playing:
            self.play()
        self._notify()

    def tick(self) -> None:
        now = self._clock()
        if self.next_tick is None or now < self.next_tick:
            return
        self._played += (now - self._last_tick) * self.speed * self._speed_up
        self._last_tick, self.next_tick = now, now + TICK - (now - self.next_tick) % TICK
        if self._played >= duration(self.count):
            self.seek(self.count - 1)
        elif step_at(self._played) > self.index:
            self.index = step_at(self._played)
            self._notify()
