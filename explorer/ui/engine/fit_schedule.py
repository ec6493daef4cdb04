"""Decides when the scene is fitted, which results are shown, and what the timeline then does."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace

from explorer.errors import ExplorerError
from explorer.models.fit import Fit, Progress
from explorer.models.settings import Choice, Effect
from explorer.numerics.run import Approximate, Outcome, Status
from explorer.plots.catalogue import PLOTS
from explorer.plots.plot import NoResult, Result
from explorer.scene.scene import Scene
from explorer.ui.engine.playback import INSTANT, Clock, Playback

# Seconds for which a fit is not dropped for a newer request, so that a drag still gets answers.
GRACE = 0.12
# Seconds. A quicker fit is shown only when finished, and a slower one in snapshots as it runs.
SLOW = 0.25
# As a share of any run, this rounds down to the step before the last.
ALMOST_ALL = 1 - 1e-9


@dataclass(frozen=True)
class Change:
    """How the scene came to change, which decides what the timeline does."""

    effect: Effect = Effect.CONTINUE
    dragging: bool = False  # it is one of many changes in a drag
    released: bool = False  # a gesture has just ended


class Cancelled(Outcome):
    """The outcome of a run that the user stopped before it could end."""


@dataclass(eq=False)
class Request:
    scene: Scene
    change: Change
    made: float  # the time
    first: bool  # no fit was on show before it
    previous: Fit | None = None  # for a warm start
    hurried: bool = False  # the solver may skip the steps that are only for show
    dragging: bool = False  # it started during a drag, so its answer may be approximate
    shown_running: bool = False  # snapshots of it have been on show
    share: float | None = None  # how far through its run the user has rewound to


class FitSchedule:
    """`notify` is called after every event. Whoever runs the fits then calls `next_request`."""

    def __init__(
        self, scene: Scene, playback: Playback, clock: Clock, notify: Callable[[], None]
    ) -> None:
        self.scene, self.playback = scene, playback
        self.dragging = False
        self.result: Result = NoResult.PENDING
        self.progress: Progress | None = None  # set while a fit is slow
        self.revision = 0  # counts the changes to the result and the progress
        self.result_revision = 0  # counts only those to the result, which the plots depend on
        self.unpainted = False  # the newest result has not reached the screen
        # The fit's steps are not those of a whole run, because it was hurried or warm-started.
        self.abridged = False
        self._clock, self._notify = clock, notify
        self._origin: object = None
        self._kept_step: int | None = None  # the number of the step that the user has paused at
        self._newest: Request | None = None
        self._queued: Request | None = None
        self._running: Request | None = None
        self._answered: Request | None = None
        self._may_start = False  # the queued request no longer waits for a paint
        self._grace_ends = 0.0

    @property
    def fit(self) -> Fit | None:
        return self.result if isinstance(self.result, Fit) else None

    @property
    def busy(self) -> bool:
        """Whether the finished fit of the present scene is still to come."""
        return self._answered is not self._newest

    @property
    def _may_be_abridged(self) -> bool:
        """Whether the newest fit, finished or still to come, may lack the start of its run."""
        if self.busy and self._newest:
            return self._newest.change.effect is Effect.CONTINUE
        return self.abridged

    @property
    def _held_step(self) -> int | None:
        """The step at which a new run is shown: the user's choice, or else the lesson's."""
        return _lessons_pause(self.scene) if self._kept_step is None else self._kept_step

    @property
    def next_start(self) -> float | None:
        """The time from which the queued request may start, unless it waits for a paint."""
        if not (self._queued and self._may_start):
            return None
        return self._grace_ends if self._running else self._clock()

    def next_request(self) -> Request | None:
        """The fit to start now, if any. It replaces the one that is running."""
        request, start = self._queued, self.next_start
        if request is None or start is None or self._clock() < start:
            return None
        self._running, self._queued, self._may_start = request, None, False
        self._grace_ends, request.dragging = self._clock() + GRACE, self.dragging
        if request.change.effect is Effect.CONTINUE and self._held_step is None:
            request.previous = self.fit and self.fit.as_solved
            request.hurried = request.change.dragging or self.playback.speed == INSTANT
        return request

    def scene_changed(self, scene: Scene, change: Change, origin: object) -> None:
        """`origin` identifies the piece of work: it changes when another scene is opened."""
        before, same_work = self.scene, origin is self._origin
        self.scene, self.dragging, self._origin = scene, change.dragging, origin
        changed = (before.table, before.fit_settings) != (scene.table, scene.fit_settings)
        same_run = (before.table, before.solver_settings) == (scene.table, scene.solver_settings)
        pauses = _lessons_pause(before), _lessons_pause(scene)
        # A lesson's step shows its run from the true start, however the last fit came about.
        turned = before.work.at != scene.work.at and (self._may_be_abridged or not same_run)
        if before.step is not scene.step and (pauses != (None, None) or (scene.step and turned)):
            if before.layout != scene.layout:
                self._clear(NoResult.PENDING)
            self._forget_step()
            self._ask(Change(Effect.REPLAY))
        elif changed and same_run and (self.fit or self.busy):
            if self.fit:
                self._show(self.fit)
                self._revise()
        elif changed:
            if before.layout != scene.layout:
                self._clear(NoResult.PENDING)
            if not (same_work and _keeps_step(before, scene, change.effect)):
                self._forget_step()
            self._ask(change)
        elif change.released and change.effect is not Effect.CONTINUE:
            # A drag of a setting such as α or θ has ended, so its run is now played.
            if self.busy and self._newest:
                self._newest.change = Change(Effect.REPLAY)
            elif not self.playback.playing and self._held_step is None:
                self.playback.play()
        self._make_exact()
        self._notify()

    def reported(self, request: Request, value: object, finished: bool) -> None:
        """A fit has yielded a snapshot or progress, has finished, or has raised `value`."""
        newest = request is self._newest
        current = request.scene.layout == self.scene.layout
        if finished and request is self._running:
            self._running = None
        if finished and current and (newest or isinstance(value, Fit)):
            self._answered, self.progress = request, None
            self._show(value if isinstance(value, Fit | ExplorerError) else NoResult.CRASHED)
            self._load_run(request)
            self._revise()
            self._make_exact()
        elif newest and self._clock() - request.made > SLOW:
            self.progress = value if isinstance(value, Progress) else Progress("solving")
            if isinstance(value, Fit):
                self._show(value)
                self._load_run(request)
                request.shown_running = True
                self._revise()
            else:
                self.revision += 1
        self._notify()

    def painted(self) -> None:
        """In a drag the next fit waits for this, since fits that are never drawn only slow it."""
        self.unpainted, self._may_start = False, self._queued is not None
        self._notify()

    def tick(self) -> None:
        self.playback.tick()
        if self.next_start is not None and self.next_start <= self._clock():
            self._notify()

    def restart(self) -> None:
        self._forget_step()
        self._ask(Change(Effect.REPLAY))
        self._notify()

    def toggle(self) -> None:
        """Play or pause."""
        if self.playback.playing:
            self._pause_at(self.playback.index)
        elif self.abridged:
            self.restart()
        else:
            self._forget_step()
            self.playback.play()

    def step(self, by: int) -> None:
        if self.abridged and by < 0:
            self.scrub(ALMOST_ALL)
        else:
            self._pause_at(self.playback.index + by)

    def scrub(self, share: float) -> None:
        """Go so far through the run. An abridged run is first fitted again from its true start."""
        if not self.abridged:
            self._pause_at(round(share * (self.playback.count - 1)))
            return
        if not (self.busy and self._newest and self._newest.share is not None):
            self.restart()
        assert self._newest
        self._newest.share = share

    def cancel(self) -> None:
        """Give up the fit that is under way, and keep as much of it as has been shown."""
        if not (self.busy and self._newest):
            return
        fit = self.fit
        if fit and self._newest.shown_running and fit.outcome.status is Status.RUNNING:
            message = f"Cancelled at step {fit.steps[-1]:,}. Restart runs it again."
            self.result = replace(fit, outcome=Cancelled(Status.STOPPED, message, notable=True))
        else:
            self._clear(ExplorerError("Cancelled. Restart runs it again."))
        self._answered = self._newest
        self._queued = self._running = self.progress = None
        self._revise()
        self._notify()

    def _ask(self, change: Change) -> None:
        self._newest = self._queued = Request(self.scene, change, self._clock(), self.fit is None)
        self._may_start |= not (change.dragging and (self._running or self.unpainted))

    def _make_exact(self) -> None:
        """Once a drag is over, ask again for a fit that was approximated during it."""
        approximate = self.fit and isinstance(self.fit.outcome, Approximate)
        if approximate and not (self.dragging or self.busy):
            self._ask(Change())

    def _show(self, result: Result) -> None:
        """A fit is shown under the scene's present threshold and positive class."""
        self.result = result
        if isinstance(result, Fit):
            try:
                self.result = result.with_decision(self.scene.fit_settings)
            except ExplorerError as error:
                self._clear(error)

    def _revise(self) -> None:
        self.revision += 1
        self.result_revision += 1
        self.unpainted = True

    def _clear(self, result: ExplorerError | NoResult) -> None:
        self.result, self.abridged = result, False
        self.playback.load(1, 0)

    def _pause_at(self, index: int) -> None:
        self.playback.seek(index)
        self._forget_step()
        if self.fit and not (self.playback.at_end or self.abridged):
            self._kept_step = self.fit.steps[self.playback.index]

    def _forget_step(self) -> None:
        """Forget the step that the user had paused at, or had rewound to."""
        self._kept_step = None
        if self._newest:
            self._newest.share = None

    def _load_run(self, request: Request) -> None:
        """Put the new result on the timeline, at the step that suits how it came about."""
        fit, change, playback = self.fit, request.change, self.playback
        count = len(fit.steps) if fit else 1
        finished = request is self._answered
        self.abridged = fit is not None and (fit.continued or (request.hurried and finished))
        if fit and request.share is not None:
            playback.load(count, int(request.share * (count - 1)))
            self._kept_step = None if playback.at_end else fit.steps[playback.index]
        elif fit and self._held_step is not None:
            playback.load(count, max(bisect_right(fit.steps, self._held_step) - 1, 0))
        elif fit and request.shown_running:
            playback.lengthen(count)
        elif change.effect is Effect.HOLD:
            playback.load(count, 0)
        elif not fit or change.dragging or playback.speed == INSTANT:
            playback.load(count, -1)
        elif change.effect is Effect.REPLAY:
            playback.load(count, 0)
            playback.play()
        elif (fit.continued or request.first) and count > 2 and not self.progress:
            playback.load(count, 0)
            playback.play(catch_up=True)
        else:
            playback.load(count, -1)


def _lessons_pause(scene: Scene) -> int | None:
    return scene.step.pause if scene.step else None


def _keeps_step(before: Scene, scene: Scene, effect: Effect) -> bool:
    """Whether a user who has paused at a step will want the same step of the new run."""
    # The steps of one optimiser or solver do not correspond to those of another.
    algorithms = [
        each
        for each in scene.model.settings
        if isinstance(each, Choice) and not each.affects_optimum
    ]
    if before.settings.only(algorithms) != scene.settings.only(algorithms):
        return False
    if effect is Effect.HOLD or before.layout != scene.layout:
        return False
    return effect is Effect.REPLAY or any(PLOTS[name].inspects_step for name in scene.plots)
