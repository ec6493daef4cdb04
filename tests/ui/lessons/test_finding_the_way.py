"""What a student needs stays in sight, and their own work is kept, as they move between steps."""

from PySide6.QtCore import QPoint, QRect

from explorer.plots.catalogue import checked
from explorer.render.theme import DARK
from explorer.scene.lessons.course import load_lesson
from explorer.scene.lessons.glossary import glossary
from explorer.scene.lessons.lesson import Lesson, Step
from explorer.scene.lessons.steps import at_step, begun, without_lesson
from explorer.scene.sources import opening
from explorer.ui.lessons.thumbnails import thumbnail
from tests.scene.lessons.student import worked


def place_of(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def test_a_drawing_is_still_there_after_going_back_but_not_after_starting_again(drive):
    user = drive(worked("your-own-points", 3))
    lessons, drawing = user.window.lessons, user.scene.table
    user.press(lessons.page.back)
    assert user.scene.table is not drawing
    user.press(lessons.page.next)
    assert user.scene.table is drawing
    user.press(lessons.page.again)
    user.window.document.go_to_step(2)
    assert not len(user.scene.table)


def test_a_toast_leaves_the_pages_buttons_clear(drive):
    window = drive(checked(load_lesson("sigmoid"))).window
    window.toast.say("The points are locked in this step.")
    assert not place_of(window.toast).intersects(place_of(window.arrangement.page_frame))


def test_the_panel_scrolls_to_the_highlighted_control(qtbot, drive):
    steps = Step(controls=None), Step(controls=None, highlight="model")
    user = drive(begun(Lesson("Mine", steps, opening())))
    panel = user.window.panel
    panel.more.setChecked(True)
    panel.reveal_data()
    qtbot.waitUntil(lambda: panel.controls["model"].visibleRegion().isEmpty())
    user.press(user.window.lessons.page.next)
    qtbot.waitUntil(lambda: not panel.controls["model"].visibleRegion().isEmpty())


def test_the_control_of_an_earlier_steps_plot_does_not_appear_in_the_whole_app(drive):
    user = drive(at_step(checked(load_lesson("comparing-models")), 2))
    page = user.window.lessons.page
    user.press(page.next).press(page.next).press(page.whole_app)
    shown = [name for name, each in user.window.panel.controls.items() if each.isVisible()]
    assert "model" in shown and "compare" not in shown


def test_a_takeaway_defines_the_terms_that_it_introduces(drive):
    user = drive(begun(Lesson("Mine", (Step(takeaway="This is [[+bias]]."),), opening())))
    assert glossary()["bias"] in user.window.lessons.page.takeaway.text


def test_a_lesson_with_no_points_has_a_picture_in_the_gallery(qtbot, drive):
    empty = without_lesson(at_step(checked(load_lesson("your-own-points")), 2))
    gallery = drive(opening()).window.lessons.gallery
    job = thumbnail(gallery.runner.offscreen, empty, DARK, 1.0)
    pictures = []

    def draw():
        pictures.append((yield from job))

    gallery.runner.start(draw())
    qtbot.waitUntil(lambda: bool(pictures))
    assert not pictures[0].isNull()
