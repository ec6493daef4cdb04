"""Keeps a fit in step with the scene, and tells the timeline how to show each new one."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from time import perf_counter

from PySide6.QtCore import QObject, Signal

from explorer.errors import ExplorerError
from explorer.models.fit import Fit, Progress
from explorer.models.fitting import make_problem, solve
from explorer.models.optimising import OPTIMIZER
from explorer.models.settings import Effect
from explorer.models.svm.classifier import SOLVER
from explorer.numerics.run import Outcome, Status
from explorer.plots.catalogue import PLOTS
from explorer.plots.plot import NoResult, Result
from explorer.scene.scene import Scene
from explorer.ui.document import Change, Document
from explorer.ui.engine.playback import INSTANT, Playback
from explorer.ui.engine.worker import Report, Worker

# Seconds. A fit this young is not dropped for a newer request, so answers keep up with a drag.
GRACE = 0.12
# A fit quicker than this is shown only when finished. A slower one is shown as it goes.
QUIET = 0.25
# As a share of any run, this rounds down to the step before the last.
ALMOST_ALL = 1 - 1e-9
# The steps of one algorithm do not correspond to those of another.
ALGORITHMS = OPTIMIZER, SOLVER


@dataclass
class Request:
    scene: Scene
    change: Change
    first: bool  # there was nothing on show before it
    made: float = field(default_factory=perf_counter)
    followed: bool = False  # its snapshots have been on show
    hurried: bool = False  # the solver may skip the steps that are only for show
    share: float | None = None  # how far through its run the user has rewound to


class Solver(QObject):
    changed = Signal()

    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__(document)
        self.result: Result = NoResult.PENDING
        self.progress: Progress | None = None  # set while a fit is slow enough to mention
        self.has_news = False  # a result that has not been painted
        # The fit's steps are not those of a whole run: it was hurried, or began at the last answer.
        self.abridged = False
        self._reading: int | None = None  # the number of the step that the user has stopped at
        self._origin = document.origin
        self._held: Request | None = None
        self._document, self._playback = document, playback
        self._asked: Request | None = None
        self._answered: Request | None = None
        self._worker = Worker(self, GRACE)
        self._worker.reported.connect(self._receive)
        document.changed.connect(self._follow)

    @property
    def fit(self) -> Fit | None:
        return self.result if isinstance(self.result, Fit) else None

    @property
    def busy(self) -> bool:
        return self._answered is not self._asked

    @property
    def idle(self) -> bool:
        return self._worker.idle and self._held is None

    def restart(self) -> None:
        self._let_go()
        self._ask(Change(Effect.REPLAY))

    def toggle(self) -> None:
        """Play or pause."""
        if self._playback.playing:
            self._stop_at(self._playback.index)
        elif self.abridged:
            self.restart()
        else:
            self._let_go()
            self._playback.play()

    def step(self, by: int) -> None:
        if self.abridged and by < 0:
            self.scrub(ALMOST_ALL)
        else:
            self._stop_at(self._playback.index + by)

    def scrub(self, share: float) -> None:
        """Go so far through the run. An abridged run is first made again, from its true start."""
        if not self.abridged:
            self._stop_at(round(share * (self._playback.count - 1)))
            return
        if not (self.busy and self._asked and self._asked.share is not None):
            self.restart()
        assert self._asked
        self._asked.share = share

    def mark_seen(self) -> None:
        """During a drag the next fit waits for this: fits that are never drawn only slow it."""
        self.has_news = False
        self._submit()

    def cancel(self) -> None:
        """Keep what there is of the run."""
        if not (self.busy and self._asked):
            return
        self._worker.cancel()
        self._held = None
        if self.fit and self._asked.followed and self.fit.outcome.status is Status.RUNNING:
            message = f"Cancelled at step {self.fit.steps[-1]:,}. Restart runs it again."
            self.result = replace(self.fit, outcome=Outcome(Status.STOPPED, message, notable=True))
        else:
            self.result, self.abridged = ExplorerError("Cancelled. Restart runs it again."), False
            self._playback.load(1, 0)
        self._answered, self.progress = self._asked, None
        self.changed.emit()

    def stop(self) -> None:
        self._worker.stop()

    def _stop_at(self, index: int) -> None:
        fit, playback = self.fit, self._playback
        playback.seek(index)
        self._let_go()
        if fit and not (playback.at_end or self.abridged):
            self._reading = fit.steps[playback.index]

    def _let_go(self) -> None:
        """Forget the step that the user had stopped at, or had asked for."""
        self._reading = None
        if self._asked:
            self._asked.share = None

    def _keeps_step(self, change: Change) -> bool:
        """Whether a user who has stopped at a step will want that step of the new run."""
        scene, asked = self._document.scene, self._asked
        if not asked or self._origin is not self._document.origin or change.effect is Effect.HOLD:
            return False
        if asked.scene.settings.only(ALGORITHMS) != scene.settings.only(ALGORITHMS):
            return False
        inspecting = any(PLOTS[name].inspects_step for name in scene.plots)
        return change.effect is Effect.REPLAY or inspecting

    def _follow(self, change: Change) -> None:
        scene, asked = self._document.scene, self._asked
        if asked is None or _problem(asked.scene) != _problem(scene):
            if asked and asked.scene.layout != scene.layout:
                self.result, self.abridged, self._reading = NoResult.PENDING, False, None
                self._playback.load(1, 0)
            if not self._keeps_step(change):
                self._let_go()
            self._ask(change)
        elif change.released and change.effect is not Effect.CONTINUE:
            # The hand has let go of α or of θ: now play the run.
            if self.busy:
                asked.change = Change(Effect.REPLAY)
            elif not self._playback.playing and self._reading is None:
                self._playback.play()
        self._origin = self._document.origin

    def _ask(self, change: Change) -> None:
        self._asked = self._held = Request(self._document.scene, change, first=self.fit is None)
        if not change.dragging or (self._worker.idle and not self.has_news):
            self._submit()

    def _submit(self) -> None:
        request, self._held = self._held, None
        if request:
            goes_on = request.change.effect is Effect.CONTINUE and self._reading is None
            at_once = request.change.dragging or self._playback.speed == INSTANT
            request.hurried = goes_on and at_once
            previous = self.fit if goes_on else None
            self._worker.submit(partial(_fits, request.scene, previous, request.hurried), request)

    def _receive(self, report: Report) -> None:
        request, value = report.ticket, report.error or report.value
        newest = request is self._asked
        if request.scene.layout != self._document.scene.layout:
            return
        if report.finished:
            if not newest and not isinstance(value, Fit):
                return
            self._answered, self.progress = request, None
            self.result = value if isinstance(value, Fit | ExplorerError) else NoResult.CRASHED
            self._show(request)
        elif newest and perf_counter() - request.made > QUIET:
            self.progress = value if isinstance(value, Progress) else Progress("solving")
            if isinstance(value, Fit):
                self.result = value
                self._show(request)
                request.followed = True
        else:
            return
        self.has_news = True
        self.changed.emit()
        if report.error and not isinstance(report.error, ExplorerError):
            raise report.error

    def _show(self, request: Request) -> None:
        fit, change, playback = self.fit, request.change, self._playback
        count = len(fit.steps) if fit else 1
        finished = request is self._answered
        self.abridged = fit is not None and (fit.continued or (request.hurried and finished))
        if fit and request.share is not None:
            index = int(request.share * (count - 1))
            playback.load(count, index)
            self._reading = None if playback.at_end else fit.steps[index]
        elif fit and self._reading is not None:
            playback.load(count, bisect_right(fit.steps, self._reading) - 1)
        elif fit and request.followed:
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


def _fits(scene: Scene, previous: Fit | None, hurried: bool) -> Iterator[Fit | Progress]:
    problem = make_problem(scene.table, scene.fit_settings)
    return solve(replace(problem, previous=previous, watched=True, hurried=hurried))


def _problem(scene: Scene) -> object:
    return scene.table, scene.fit_settings
