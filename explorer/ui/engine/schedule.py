"""The state machine that decides what the window solves, draws or waits for next.

It has three parts: `Schedule` for drawing, its `FitSchedule` for fitting, and that one's
`Playback` for the timeline. None has Qt, a thread or a timer in it. Events come in as method calls
and the time comes from a clock. What to do comes out of `next_drawing`, `next_wake` and
`FitSchedule.next_request`, and `RedrawScheduler` and `Solver` carry it out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from explorer.plots.plot import NoResult, Plot
from explorer.ui.engine.fit_schedule import FitSchedule
from explorer.ui.engine.playback import Clock

# Seconds to wait for a fit before an edit is drawn with the old fit, or with none.
WAIT_WITH_OLD_FIT, WAIT_WITH_NO_FIT = 0.02, 0.12
# Seconds without a move, after which the views that missed their turn in a drag catch up.
PAUSE = 0.02
REST = 0.09  # seconds without a redraw, after which a rough figure is drawn finely
# How many frames' time a figure may take.
BUDGET_IN_MOTION, USUAL_BUDGET, BUDGET_AT_REST = 0.25, 1.0, 16.0


class PlotView(Protocol):
    """What the schedule needs to know of a place that shows a plot."""

    @property
    def plot(self) -> Plot: ...
    @property
    def on_show(self) -> bool: ...
    @property
    def rough(self) -> bool: ...
    @property
    def has_pointer(self) -> bool: ...


V = TypeVar("V", bound=PlotView)


@dataclass(frozen=True)
class Drawing(Generic[V]):
    views: Sequence[V]  # in the order in which to draw them
    panel: bool  # whether to work out the panel's contents too
    late: Sequence[V] = ()  # those of the views whose figures are shown with the next drawing's


class Schedule(Generic[V]):
    """One drawing is under way at a time. Whatever goes stale meanwhile is drawn together next."""

    def __init__(self, views: Sequence[V], fits: FitSchedule, clock: Clock) -> None:
        self.time_budget = USUAL_BUDGET
        self.row: int | None = None  # of the point under the pointer
        self._views, self._fits, self._playback, self._clock = views, fits, fits.playback, clock
        self._stale: set[V] = set()
        self._panel_is_stale = self._drawing = self._any_late = False
        self._stale_since = self._drawn_at = clock()
        self._turn = 0
        self._drawn = fits.scene  # that of the last drawing
        self._stepped_at = -REST  # when the step last changed
        self._seen = fits.scene, -1, 0  # the scene, the fit's revision and the step

    @property
    def shown(self) -> list[V]:
        return [view for view in self._views if view.on_show]

    @property
    def idle(self) -> bool:
        """Whether every figure on show is up to date, and as fine as it will get."""
        self._notice_changes()
        return not (self._drawing or self._has_work()) and self._refine_at() is None

    @property
    def _lead(self) -> V | None:
        """The view under the pointer, or else the first."""
        return max(self.shown, key=lambda view: view.has_pointer, default=None)

    def studies_wait(self, in_gesture: bool) -> bool:
        """Studies make many fits, which would slow the main fit or a drag. Any thread may ask."""
        return self._fits.busy or in_gesture

    def outdate(self, views: Iterable[V], keep_detail: bool = False) -> None:
        """With `keep_detail` the field has not changed, and so it can stay as fine as it is."""
        if self._stale.isdisjoint(self.shown):
            self._stale_since = self._clock()
        self._stale.update(views)
        if not keep_detail:
            moving = self._playback.playing or self._fits.dragging
            self.time_budget = BUDGET_IN_MOTION if moving else USUAL_BUDGET

    def pointer_moved(self, source: V, row: int | None) -> None:
        views = self._views if row != self.row else [source]
        self.row = row
        self.outdate((view for view in views if view.plot.follows_focus), keep_detail=True)

    def painted(self) -> None:
        """The drawing that was under way has reached the screen."""
        self._drawing = False
        self._stale_since = self._drawn_at = self._clock()
        self._fits.painted()

    def next_drawing(self) -> Drawing[V] | None:
        """What to draw now, if anything. Call it after every event, and at `next_wake`."""
        self._fits.tick()
        self._notice_changes()
        if self._drawing:
            return None
        if (refine_at := self._refine_at()) is not None and refine_at <= self._clock():
            self.time_budget = BUDGET_AT_REST
            self.outdate((view for view in self.shown if view.rough), keep_detail=True)
        if not self._has_work() or self._clock() < self._draw_at():
            return None
        lead = self._lead
        others = [view for view in self.shown if view in self._stale and view is not lead]
        panel, still = self._panel_is_stale, self.time_budget == USUAL_BUDGET
        late: list[V] = []
        if self._fits.dragging and (waiting := len(others) + int(panel)):
            # The lead is drawn at every frame. The others and then the panel take turns.
            turn = self._turn % waiting
            others, panel = others[turn : turn + 1], turn == len(others)
            self._turn += 1
            # A figure is made in one frame and painted in the next, so that no frame is long.
            late = others if lead in self._stale else []
        elif lead in self._stale and self._fits.unpainted and not self._fits.busy and still:
            others, panel = [], False  # the answer to a click is painted before the rest is drawn
        views = [lead, *others] if lead and lead in self._stale else others
        self._stale.difference_update(views)
        self._panel_is_stale &= not panel
        self._drawing, self._drawn, self._any_late = True, self._fits.scene, bool(late)
        return Drawing(views, panel, late)

    def next_wake(self) -> float | None:
        """The time at which there will be something to do, even if no event comes first."""
        times = [self._playback.next_tick, self._fits.next_start]
        if not self._drawing:
            times.append(self._draw_at() if self._has_work() else self._refine_at())
        return min((time for time in times if time is not None), default=None)

    def _notice_changes(self) -> None:
        scene, revision, index = self._seen
        self._seen = self._fits.scene, self._fits.result_revision, self._playback.index
        if scene is not self._fits.scene or revision != self._fits.result_revision:
            self.outdate(self._views)
        elif index != self._playback.index:
            self.outdate(view for view in self._views if view.plot.follows_step)
            if self._clock() - self._stepped_at < REST:  # the timeline's slider is being dragged
                self.time_budget = BUDGET_IN_MOTION
            self._stepped_at = self._clock()
        else:
            return
        self._panel_is_stale = True

    def _has_work(self) -> bool:
        return self._panel_is_stale or self._any_late or not self._stale.isdisjoint(self.shown)

    def _draw_at(self) -> float:
        """An edit waits briefly for its fit, so that a quick fit appears in the same frame."""
        fits = self._fits
        if fits.dragging and self._lead not in self._stale:
            return self._stale_since + PAUSE
        if not fits.busy or fits.unpainted:
            return self._stale_since
        # While a slider moves and the points do not, the old fit would give the same picture again.
        same_points = fits.scene.table is self._drawn.table and fits.scene.view == self._drawn.view
        no_news = fits.result is NoResult.PENDING or (fits.dragging and same_points)
        return self._stale_since + (WAIT_WITH_NO_FIT if no_news else WAIT_WITH_OLD_FIT)

    def _refine_at(self) -> float | None:
        if self._fits.busy or self._playback.playing or self._has_work():
            return None
        rough = self.time_budget < BUDGET_AT_REST and any(view.rough for view in self.shown)
        return self._drawn_at + REST if rough else None
