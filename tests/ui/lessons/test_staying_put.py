"""Buttons and plots stay where they are from one step to the next."""

from PySide6.QtCore import QPoint, Qt

from explorer.scene.lessons.lesson import Lesson, Step
from explorer.scene.lessons.steps import begun
from explorer.scene.sources import opening


def place_of(widget):
    return widget.mapTo(widget.window(), QPoint())


def test_next_and_undo_do_not_move_when_a_step_shows_more(drive):
    steps = Step(), Step(show=("timeline",)), Step(show=("tools", "pin", "table")), Step()
    app = drive(begun(Lesson("Parts", steps, opening())))
    bar, page = app.window.toolbar, app.window.lessons.page
    buttons = page.next, bar.widgetForAction(bar.undo)
    places = [*map(place_of, buttons)]
    for _ in steps[1:]:
        app.press(page.next)
        assert [*map(place_of, buttons)] == places


def test_the_first_pin_moves_no_button(drive):
    app = drive()
    bar = app.window.toolbar
    buttons = [bar.widgetForAction(each) for each in (bar.undo, bar.redo, bar.pin)]
    places = [*map(place_of, buttons)]
    assert app.key(Qt.Key.Key_K).scene.pins
    assert [*map(place_of, buttons)] == places


def test_the_timeline_has_room_on_a_projector(drive):
    app = drive(begun(Lesson("Run", (Step(show=("timeline",)),), opening())))
    assert app.key(Qt.Key.Key_F9).window.width() == 1280
    assert app.window.timeline.bar.width() > 300


def test_a_step_with_the_whole_app_opens_with_the_panel_at_its_top(qtbot, drive):
    app = drive("your-own-points")
    page = app.window.lessons.page
    app.press(page.next).press(page.next)
    qtbot.wait(100)  # the panel scrolls once it has been laid out
    assert app.window.panel.scroller.verticalScrollBar().value() == 0
