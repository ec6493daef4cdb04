from explorer.plots.catalogue import checked
from explorer.scene.lessons.course import lesson_names, load_lesson
from explorer.scene.lessons.steps import at_step
from tests.scene.lessons.student import worked


def test_the_drawing_step_outlines_the_spray(drive):
    window = drive(at_step(checked(load_lesson("your-own-points")), 2)).window
    assert window.guidance.highlight.target.text() == "Spray"


def test_finish_ends_the_course_and_keeps_the_learners_points(drive):
    scene = worked(lesson_names()[-1], 5)
    app = drive(scene)
    button = app.window.lessons.page.next
    assert button.text() == "Finish"
    app.press(button)
    assert app.scene.lesson is None and app.scene.table is scene.table


def test_the_outlined_control_stays_in_sight_when_the_results_grow(qtbot, drive):
    window = drive(at_step(worked("your-own-points", 4), 4)).rest().window
    target, readings = window.guidance.highlight.target, window.panel.readings

    def in_sight():
        return target.visibleRegion().boundingRect() == target.rect()

    qtbot.waitUntil(in_sight)
    room = window.panel.scroller.height()
    readings.setMinimumHeight(readings.height() + 30)
    qtbot.waitUntil(lambda: window.panel.scroller.height() < room)
    qtbot.waitUntil(in_sight)
