import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from explorer.models.fitting import fit_table
from explorer.ui.document import Origin
from explorer.ui.engine.worker import Worker
from tests.driver import LEFT, wait_until

ENDLESS = {"model": "logistic", "optimizer": "gd", "alpha": 1e-6, "iterations": 10_000_000}


def line_shown(app):
    (line,) = app.marks("this step")
    return np.polyfit(line.x, line.y, 1)[::-1]


def test_the_window_opens_playing_and_every_step_is_a_true_iterate(drive):
    app = drive("line", optimizer="gd", scaling="none", alpha=0.1, instant=False, rest=False)
    timeline, playback = app.window.timeline, app.window.playback
    wait_until(lambda: playback.playing)
    app.press(timeline.play)
    assert not playback.at_end and timeline.status.text() == "paused"
    playback.seek(0)
    x, y, _ = (column.values for column in app.scene.table.columns)
    X, thetas = np.c_[np.ones_like(x), x], [np.zeros(2)]
    for _ in range(3):
        thetas.append(thetas[-1] - 0.1 * X.T @ (X @ thetas[-1] - y) / len(y))
        assert line_shown(app.press(timeline.forward)) == pytest.approx(thetas[-1])
    assert line_shown(app.press(timeline.back)) == pytest.approx(thetas[2])
    assert timeline.step.text().startswith("step 2 of")


def test_scrubbing_shows_the_start_and_the_end(drive):
    app = drive("line", optimizer="gd")
    bar = app.window.timeline.bar
    ends = [QPoint(bar.width() - 8, bar.height() // 2), QPoint(0, bar.height() // 2)]
    assert line_shown(app.drag(bar, ends).rest()) == pytest.approx([0, 0], abs=1e-12)
    app.drag(bar, [ends[1] + QPoint(8, 0), ends[0] + QPoint(8, 0)]).rest()
    assert app.window.timeline.status.text() == "converged"


def test_after_a_click_the_run_goes_on_and_restart_plays_it_from_zero(drive):
    app = drive("line", optimizer="gd")
    before = app.result["theta"]
    app.click(0.5, 3)
    after = app.result["theta"]
    app.window.playback.seek(0)
    assert line_shown(app.rest()) == pytest.approx(before)
    assert app.key(Qt.Key.Key_R).result["theta"] == pytest.approx(after, rel=1e-4)
    app.window.playback.seek(0)
    assert line_shown(app.rest()) == pytest.approx([0, 0], abs=1e-12)


def test_a_long_run_shows_its_progress_and_can_be_cancelled(drive):
    app = drive("moons", **ENDLESS, rest=False)
    timeline = app.window.timeline
    wait_until(lambda: timeline.cancel.isVisible() and app.marks("boundary"))
    app.press(timeline.cancel)
    assert app.result["status"] == "stopped" and 0 < app.result["steps"] < ENDLESS["iterations"]


def test_the_window_takes_clicks_during_a_long_run_and_closes_cleanly(drive):
    app = drive("moons", **ENDLESS, rest=False)
    wait_until(lambda: app.window.solver.progress and app.marks("boundary"))
    QTest.mouseClick(app.canvas.viewport(), LEFT, pos=app.pixel(2, 2))
    wait_until(lambda: len(app.canvas.drawn.slice.data) == 91)
    assert app.window.solver.busy
    app.window.close()
    assert not any(worker.isRunning() for worker in app.window.findChildren(Worker))


def test_a_long_run_plays_from_its_start_and_can_be_paused_while_it_goes_on(drive):
    app = drive("moons", **ENDLESS, instant=False, rest=False)
    playback = app.window.playback
    wait_until(lambda: playback.playing)
    QTest.keyClick(app.canvas, Qt.Key.Key_Space)
    index, count = playback.index, playback.count
    wait_until(lambda: playback.count > count)
    assert playback.index == index < count - 1 and app.window.solver.busy


def test_a_press_on_the_track_goes_to_that_step(drive):
    app = drive("line", optimizer="gd", scaling="none")
    bar, playback = app.window.timeline.bar, app.window.playback
    QTest.mouseClick(bar, LEFT, pos=QPoint(bar.width() // 2, bar.height() // 2))
    assert playback.index == pytest.approx(playback.count / 2, abs=1)


def step_shown(app):
    return int(app.rest().window.timeline.step.text().split()[1])


@pytest.mark.parametrize("instant", [True, False])
def test_a_new_alpha_keeps_the_step_being_read(drive, instant):
    app = drive("line", optimizer="gd", scaling="none", alpha=0.04, iterations=2, instant=instant)
    app.press(app.window.timeline.back)
    assert step_shown(app.type("alpha", "0.1")) == 1
    assert step_shown(app.slide("alpha", 0.3, 0.4)) == 1
    assert step_shown(app.key(Qt.Key.Key_R)) == 2
    assert step_shown(app.type("alpha", "0.05")) == 2


def test_a_new_point_keeps_the_step_only_while_the_inspector_is_open(drive):
    app = drive("line", optimizer="gd", iterations=5)
    app.press(app.window.timeline.back)
    assert step_shown(app.click(0.5, 3)) == 5
    app.window.document.look(plots=("canvas", "step", "cost"))
    app.press(app.window.timeline.back)
    assert step_shown(app.click(-0.5, 3)) == 4


def test_another_optimiser_does_not_keep_the_step(drive):
    app = drive("line", optimizer="gd", iterations=1)
    assert step_shown(app.press(app.window.timeline.back)) == 0
    assert step_shown(app.choose("optimizer", "normal")) == 1


def test_another_scene_does_not_keep_the_step(drive):
    app = drive("line", optimizer="gd", iterations=5)
    app.press(app.window.timeline.back)
    other = app.scene.with_settings({"iterations": 7})
    app.window.document.open(other, "open", Origin(None, other))
    assert step_shown(app) == 7


@pytest.mark.parametrize("kernel", ["gaussian", "sigmoid"])  # a warm start, and a hurried cold one
@pytest.mark.parametrize("way", ["rewind", "step back", "play"])
def test_looking_back_after_a_drag_shows_the_run_from_zero(drive, kernel, way):
    app = drive("moons", model="svm", kernel=kernel, points=40)
    timeline, playback = app.window.timeline, app.window.playback
    app.slide("C", 0.4, 0.45).rest()
    whole = fit_table(app.scene.table, app.scene.fit_settings, watched=True)
    assert playback.count < len(whole.steps)
    if way == "rewind":
        bar = timeline.bar
        app.drag(bar, [QPoint(x, bar.height() // 2) for x in (bar.width() - 8, 100, 0)])
        assert step_shown(app) == 0
        assert np.ptp(app.window.solver.fit.training_scores(playback.index)) == 0  # g = b at α = 0
    elif way == "step back":
        assert step_shown(app.press(timeline.back)) == whole.steps[-2]
    else:
        app.press(timeline.play)
    assert app.window.solver.fit.steps == whole.steps
