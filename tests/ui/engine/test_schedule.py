"""The state machine alone: a fake clock, fake views, and fits that end when the test says so."""

from dataclasses import dataclass, replace
from functools import cache

import pytest

from explorer.errors import ExplorerError
from explorer.models.fit import Progress
from explorer.models.fitting import fit_table
from explorer.models.settings import Effect, Settings
from explorer.numerics.run import Approximate, Outcome, Status
from explorer.plots.catalogue import PLOTS
from explorer.plots.plot import NoResult, Plot
from explorer.scene.sources import open_source
from explorer.ui.engine.fit_schedule import Change, FitSchedule
from explorer.ui.engine.playback import INSTANT, Playback
from explorer.ui.engine.schedule import Schedule
from explorer.ui.export.finished import surely_finished

SCENE = open_source("line", Settings({"optimizer": "gd", "iterations": 3}))
RUNNING = Outcome(Status.RUNNING)


@cache
def real_fit():
    return fit_table(SCENE.table, SCENE.fit_settings)


def run(count=101, stride=1, **changes):
    """A fit with so many recorded steps."""
    changes = {"outcome": Outcome(Status.CONVERGED), **changes}
    return replace(real_fit(), steps=tuple(range(0, count * stride, stride)), **changes)


@dataclass(eq=False)
class View:
    plot: Plot
    on_show: bool = True
    rough: bool = False
    has_pointer: bool = False


class Machine:
    """Stands in for the Qt adapters. `started` holds every request that a worker would be given."""

    def __init__(self, speed=1.0, scene=SCENE):
        self.now, self.started, self.origin = 0.0, [], object()
        plain = replace(PLOTS["canvas"], follows_focus=False)
        self.views = [View(PLOTS["canvas"]), View(plain), View(replace(plain, follows_step=False))]
        self.playback = Playback(self.clock, lambda: None)
        self.playback.speed = speed
        self.fits = FitSchedule(scene, self.playback, self.clock, self.start_fit)
        self.schedule = Schedule(self.views, self.fits, self.clock)
        self.fits.restart()
        self.fits.scene_changed(scene, Change(), self.origin)

    def clock(self):
        return self.now

    def start_fit(self):
        if request := self.fits.next_request():
            self.started.append(request)

    def edit(self, effect=Effect.CONTINUE, dragging=False, **settings):
        scene = self.fits.scene
        scene = scene.with_settings(settings or {"seed": scene.settings.given.get("seed", 0) + 1})
        self.fits.scene_changed(scene, Change(effect, dragging), self.origin)
        return self

    def release(self, effect):
        self.fits.scene_changed(self.fits.scene, Change(effect, released=True), self.origin)

    def answer(self, value=None, finished=True, request=-1):
        self.fits.reported(self.started[request], value or run(), finished)
        return self

    def draw(self):
        """Draw and paint whatever is due now."""
        if drawing := self.schedule.next_drawing():
            self.schedule.painted()
        return drawing

    def draw_all(self):
        """Draw until nothing more is due now, and return the views that were drawn."""
        return [view for drawing in iter(self.draw, None) for view in drawing.views]

    def wake(self):
        """Sleep for as long as the schedule asks, and then draw."""
        self.now = self.schedule.next_wake()
        return self.draw()

    def drag_frame(self):
        return self.edit(dragging=True).answer().draw()

    @property
    def timeline(self):
        return self.playback.index, self.playback.playing


def at_rest(speed=1.0, scene=SCENE):
    machine = Machine(speed, scene).answer()
    machine.playback.seek(100)
    machine.draw_all()
    machine.now = 10.0
    return machine


@pytest.fixture
def machine():
    return at_rest()


def test_at_rest_there_is_nothing_to_do_and_no_reason_to_wake(machine):
    assert machine.draw() is None and machine.schedule.next_wake() is None
    assert machine.schedule.idle


def test_an_edit_and_its_quick_fit_appear_in_one_frame(machine):
    assert machine.edit().draw() is None
    machine.now += 0.005
    assert machine.answer().draw_all() == machine.views and machine.schedule.idle


def test_an_edit_is_drawn_with_the_old_fit_if_the_new_one_is_late(machine):
    machine.edit().draw()
    assert machine.wake().views == machine.views and machine.now == pytest.approx(10.02)


def test_a_slider_waits_longer_for_its_fit_than_a_dragged_point_does(machine):
    machine.edit(dragging=True).draw()
    assert machine.schedule.next_wake() == pytest.approx(10.12)
    moved = replace(machine.fits.scene, table=replace(SCENE.table))
    machine.fits.scene_changed(moved, Change(dragging=True), machine.origin)
    assert machine.draw() is None and machine.schedule.next_wake() == pytest.approx(10.02)


def test_another_model_drops_the_old_fit_and_waits_longer_for_its_own(machine):
    machine.edit(model="kmeans").draw()
    assert machine.fits.result is NoResult.PENDING
    assert machine.wake() and machine.now == pytest.approx(10.12)


def test_a_late_fit_of_the_former_model_is_not_shown(machine):
    machine.edit().edit(model="kmeans").answer()
    assert machine.fits.result is NoResult.PENDING and machine.fits.busy


def test_an_outdated_fit_is_drawn_at_once_but_an_outdated_error_is_not(machine):
    fit = run()
    assert machine.edit().edit().answer(fit).draw() and machine.fits.busy
    assert machine.edit().answer(ExplorerError("No.")).fits.result is fit
    assert str(machine.answer(ExplorerError("No.")).fits.result) == "No."


def test_a_change_of_view_is_drawn_without_a_new_fit(machine):
    machine.fits.scene_changed(SCENE.with_view(picked=(1,)), Change(), machine.origin)
    assert machine.draw().views == machine.views and len(machine.started) == 1


def test_one_drawing_is_under_way_at_a_time(machine):
    first, second, third = machine.views
    machine.schedule.outdate([first])
    machine.schedule.next_drawing()
    machine.schedule.outdate([third, second])
    assert machine.draw() is None and machine.schedule.next_wake() is None
    machine.schedule.painted()
    assert machine.draw().views == [second, third]


def test_a_hidden_view_is_not_drawn(machine):
    machine.views[1].on_show = False
    assert machine.edit().answer().draw_all() == machine.views[::2]


def test_a_step_and_the_pointer_redraw_only_the_plots_that_follow_them(machine):
    machine.fits.step(-1)
    assert machine.draw().views == machine.views[:2]
    machine.schedule.pointer_moved(machine.views[1], 7)
    assert machine.draw().views == machine.views[:1]
    machine.schedule.pointer_moved(machine.views[1], 7)
    assert machine.draw() is None


def test_in_a_drag_the_next_fit_waits_until_the_last_is_painted(machine):
    machine.edit(dragging=True).answer().edit(dragging=True).edit(dragging=True)
    assert len(machine.started) == 2
    machine.draw()
    assert len(machine.started) == 3 and machine.started[-1].scene is machine.fits.scene


def test_in_a_drag_a_fit_asked_for_while_another_runs_also_waits_for_the_paint(machine):
    assert len(machine.edit(dragging=True).edit(dragging=True).answer().started) == 2
    assert machine.draw() and len(machine.started) == 3


def test_outside_a_drag_the_next_fit_does_not_wait_for_a_paint(machine):
    assert len(machine.edit().answer().edit().started) == 3


def test_a_young_fit_is_not_dropped_until_its_grace_period_ends(machine):
    machine.edit().edit().draw()
    machine.wake()
    assert len(machine.started) == 2
    machine.wake()
    assert len(machine.started) == 3 and machine.now == pytest.approx(10.12)


def test_a_fit_that_ends_within_its_grace_period_makes_way_at_once(machine):
    assert len(machine.edit().edit().answer().started) == 3


def test_an_edit_starts_from_the_last_fit_and_only_a_drag_hurries_it(machine):
    fit = machine.fits.fit
    assert (machine.edit().started[-1].previous, machine.started[-1].hurried) == (fit, False)
    machine.answer().draw()
    assert machine.edit(dragging=True).started[-1].hurried
    assert machine.answer().edit(Effect.REPLAY).started[-1].previous is None


def test_at_instant_speed_every_edit_is_hurried():
    assert at_rest(INSTANT).edit().started[-1].hurried


def test_a_report_of_progress_redraws_no_plot(machine):
    assert machine.edit().draw() is None
    machine.now += 0.3
    assert machine.draw_all() == machine.views
    revision = machine.fits.revision
    machine.answer(Progress("tuning"), False).now += 0.3
    assert machine.fits.revision > revision and machine.draw() is None


def test_only_a_slow_fit_shows_progress_and_snapshots(machine):
    old, snapshot = machine.fits.fit, run(5, outcome=RUNNING)
    machine.edit().now += 0.2
    assert machine.answer(snapshot, False).fits.fit is old and not machine.fits.progress
    machine.now += 0.1
    assert machine.answer(Progress("tuning"), False).fits.progress.message == "tuning"
    assert machine.answer(snapshot, False).fits.fit is snapshot and machine.fits.busy
    assert not machine.answer().fits.progress


def test_snapshots_lengthen_the_run_and_do_not_restart_it(machine):
    machine.edit(Effect.REPLAY).now += 1
    machine.answer(run(50, outcome=RUNNING), False).playback.seek(20)
    machine.answer(run(60, outcome=RUNNING), False)
    assert machine.timeline == (20, False) and machine.playback.count == 60
    machine.playback.seek(59)
    assert machine.answer().timeline == (100, False)


def test_the_first_snapshot_of_a_slow_warm_start_is_shown_at_its_newest_step(machine):
    machine.edit().now += 1
    assert machine.answer(run(50, outcome=RUNNING, continued=True), False).timeline == (49, False)


def test_a_cancelled_run_is_kept_and_is_known_not_to_be_finished(machine):
    machine.edit().now += 1
    machine.answer(run(5, outcome=RUNNING), False).fits.cancel()
    fit = machine.fits.fit
    assert fit.outcome.status is Status.STOPPED and len(fit.steps) == 5 and not machine.fits.busy
    assert not surely_finished(fit)


def test_a_run_that_reached_its_step_limit_from_zero_needs_no_refit():
    assert real_fit().outcome.status is Status.STOPPED and surely_finished(real_fit())
    assert not surely_finished(replace(real_fit(), continued=True))


def test_cancelling_before_any_snapshot_drops_the_old_fit_and_the_queue(machine):
    machine.edit().edit().fits.cancel()
    assert "Cancelled" in str(machine.fits.result) and len(machine.started) == 2


@pytest.mark.parametrize("pointed", [None, 0, 2])
def test_in_a_drag_one_view_is_in_every_frame_and_the_rest_take_turns(machine, pointed):
    lead = machine.views[pointed or 0]
    lead.has_pointer = pointed is not None
    frames = [machine.drag_frame() for _ in range(6)]
    assert all(frame.views[0] is lead for frame in frames)
    assert [len(frame.views) for frame in frames] == [2, 2, 1] * 2
    assert {frame.views[1] for frame in frames[:2]} == set(machine.views) - {lead}
    assert [frame.panel for frame in frames] == [False, False, True] * 2


@pytest.mark.parametrize("answered_first", [True, False])
def test_an_approximate_fit_is_made_exact_when_the_drag_ends(machine, answered_first):
    rough = run(outcome=Approximate(Status.CONVERGED))
    machine.edit(dragging=True)
    if answered_first:
        assert not machine.answer(rough).fits.busy
        machine.release(Effect.CONTINUE)
    else:
        machine.release(Effect.CONTINUE)
        machine.answer(rough)
    assert [request.dragging for request in machine.started[-2:]] == [True, False]
    assert machine.fits.busy and not surely_finished(rough)
    assert not machine.answer().fits.busy and surely_finished(machine.fits.fit)


def test_in_a_drag_a_side_view_is_painted_a_frame_after_it_is_drawn(machine):
    frame = machine.drag_frame()
    assert frame.late == frame.views[1:] != []
    assert not machine.wake().late
    assert not any(machine.edit().answer().draw().late for _ in range(3))


def test_when_a_drag_pauses_those_that_missed_their_turn_catch_up(machine):
    frames = [machine.drag_frame()]
    assert machine.draw() is None, "the next move should not have to wait for them"
    frames += machine.wake(), machine.wake()
    assert {view for frame in frames for view in frame.views} == set(machine.views)
    assert any(frame.panel for frame in frames) and machine.schedule.idle


def test_the_answer_to_a_click_is_painted_before_the_other_views_are_drawn(machine):
    machine.views[2].has_pointer = True
    first, rest = machine.edit().answer().draw(), machine.draw()
    assert (first.views, first.panel) == (machine.views[2:], False)
    assert (rest.views, rest.panel) == (machine.views[:2], True)


def test_figures_are_coarser_while_dragging_or_playing(machine):
    machine.drag_frame()
    assert machine.schedule.time_budget < 1
    machine.edit().answer().draw()
    assert machine.schedule.time_budget == 1
    machine.fits.toggle()
    machine.draw()
    assert machine.schedule.time_budget < 1


def test_figures_are_coarser_while_scrubbing_but_not_for_one_step(machine):
    budgets = []
    for pause in 1, 0.02, 1:
        machine.now += pause
        machine.fits.step(-1)
        machine.draw()
        budgets.append(machine.schedule.time_budget)
    assert budgets == [1, 0.25, 1]


def test_a_rough_figure_is_refined_once_at_rest_and_hovering_keeps_it_fine(machine):
    canvas = machine.views[0]
    canvas.rough = True
    machine.edit().answer().draw_all()
    assert machine.draw() is None and not machine.schedule.idle
    assert machine.wake().views == [canvas] and machine.now == pytest.approx(10.09)
    assert machine.schedule.next_wake() is None
    machine.schedule.pointer_moved(canvas, None)
    assert machine.draw() and machine.schedule.time_budget > 1


@pytest.mark.parametrize("activity", ["solving", "playing"])
def test_nothing_is_refined_while_a_fit_runs_or_plays(activity):
    machine = at_rest(speed=0.25)
    machine.views[0].rough = True
    machine.edit() if activity == "solving" else machine.fits.toggle()
    for _ in range(5):
        machine.draw()
        machine.now += 0.1
    assert machine.schedule.time_budget <= 1


def test_studies_wait_for_the_main_fit_and_for_a_gesture(machine):
    assert not machine.schedule.studies_wait(in_gesture=False)
    assert machine.schedule.studies_wait(in_gesture=True)
    assert machine.edit().schedule.studies_wait(in_gesture=False)


@pytest.mark.parametrize(
    ("effect", "dragging", "continued", "speed", "timeline"),
    [
        (Effect.CONTINUE, False, False, 1.0, (100, False)),
        (Effect.CONTINUE, False, True, 1.0, (0, True)),
        (Effect.CONTINUE, True, True, 1.0, (100, False)),
        (Effect.REPLAY, False, False, 1.0, (0, True)),
        (Effect.REPLAY, True, False, 1.0, (100, False)),
        (Effect.REPLAY, False, False, INSTANT, (100, False)),
        (Effect.HOLD, False, False, INSTANT, (0, False)),
        (Effect.HOLD, True, False, 1.0, (0, False)),
    ],
)
def test_the_timeline_after_each_kind_of_change(effect, dragging, continued, speed, timeline):
    machine = at_rest(speed).edit(effect, dragging)
    assert machine.answer(run(continued=continued)).timeline == timeline


def test_the_first_fit_after_an_error_is_played(machine):
    machine.edit().answer(ExplorerError("There are no points."))
    assert machine.edit().answer().timeline == (0, True)


@pytest.mark.parametrize(("effect", "seconds"), [(Effect.CONTINUE, 0.5), (Effect.REPLAY, 4.62)])
def test_a_warm_start_plays_in_half_a_second_and_a_replay_in_full(machine, effect, seconds):
    machine.edit(effect).answer(run(continued=effect is Effect.CONTINUE)).draw()
    for _ in range(400):
        if machine.playback.playing:
            machine.wake()
    assert machine.timeline == (100, False)
    assert machine.now - 10 == pytest.approx(seconds, abs=0.02)


@pytest.mark.parametrize("fit_is_ready", [True, False])
def test_the_run_plays_when_a_slider_such_as_alpha_is_released(machine, fit_is_ready):
    machine.edit(Effect.REPLAY, dragging=True)
    if fit_is_ready:
        machine.answer().release(Effect.REPLAY)
    else:
        machine.release(Effect.REPLAY)
        machine.answer()
    assert machine.timeline == (0, True)


def test_a_new_run_keeps_the_number_of_the_paused_step(machine):
    machine.fits.scrub(0.4)
    machine.edit(Effect.REPLAY, dragging=True).answer(run(stride=2)).release(Effect.REPLAY)
    assert machine.timeline == (20, False)


def test_a_new_point_keeps_the_step_only_while_it_is_inspected():
    for plots, index in ((), 100), (("canvas", "step", "cost"), 40):
        machine = at_rest(scene=SCENE.with_view(plots=plots))
        machine.fits.scrub(0.4)
        assert machine.edit().answer().timeline == (index, False)
        assert (machine.started[-1].previous is None) == (index == 40)


@pytest.mark.parametrize("cause", ["optimiser", "columns", "start", "scene", "restart"])
def test_the_step_is_not_kept_for_an_unrelated_run(cause):
    machine = at_rest(scene=SCENE.with_view(plots=("canvas", "step", "cost")))
    machine.fits.scrub(0.4)
    if cause == "restart":
        machine.fits.restart()
    else:
        machine.origin = object() if cause == "scene" else machine.origin
        settings = {"optimiser": {"optimizer": "newton"}, "columns": {"y": "other"}}.get(cause, {})
        machine.edit(Effect.HOLD if cause == "start" else Effect.REPLAY, **settings)
    assert machine.answer().playback.index == 0


@pytest.mark.parametrize("warm", [True, False], ids=["warm start", "hurried"])
@pytest.mark.parametrize(
    ("action", "timeline"),
    [
        (lambda fits: (fits.scrub(0.9), fits.scrub(0.25)), (25, False)),
        (lambda fits: fits.step(-1), (99, False)),
        (lambda fits: fits.toggle(), (0, True)),
    ],
    ids=["scrub", "step back", "play"],
)
def test_an_abridged_run_is_fitted_once_from_its_true_start(machine, warm, action, timeline):
    machine.edit(dragging=not warm).answer(run(2, continued=warm)).draw()
    action(machine.fits)
    assert machine.answer().timeline == timeline and not machine.fits.abridged
    (request,) = machine.started[2:]
    assert request.previous is None and not request.hurried
