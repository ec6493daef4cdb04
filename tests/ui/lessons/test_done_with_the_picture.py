from explorer.plots.catalogue import checked
from explorer.scene.lessons.course import load_lesson
from explorer.scene.lessons.steps import at_step


def test_raising_the_iterations_shows_the_run_that_earns_the_tick_at_once(drive):
    app = drive(at_step(checked(load_lesson("log-loss")), 3), instant=False)
    played = []
    app.window.solver.playback_changed.connect(lambda: played.append(app.window.playback.playing))
    app.type("iterations", "300")
    assert app.scene.work.record(3) and app.window.playback.at_end and not any(played)
