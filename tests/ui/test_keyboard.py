"""Lessons can be done, written and presented without a mouse."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from explorer.scene.lessons.lesson import Lesson, Step
from explorer.scene.lessons.steps import begun
from explorer.scene.sources import opening
from tests.driver import wait_until

Key = Qt.Key
QUESTION = Step("Which?", choices=("This", "That"), answer=1, hint="Not this.")


def press(user, *keys):
    """Send the keys to whatever has the focus, and return what has it then."""
    QTest.qWaitForWindowActive(user.window)
    for key in keys:
        QTest.keyClick(user.window.focusWidget(), key)
        user.rest()
    return user.window.focusWidget()


def lesson(*steps):
    return begun(Lesson("Mine", steps, opening()))


def test_a_lesson_that_is_opened_from_the_gallery_has_the_focus(drive):
    user = drive().key(Key.Key_L)
    user.window.lessons.gallery.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    assert press(user, Key.Key_Return) is user.window.lessons.page.scroller
    assert user.window.arrangement.page_frame.property("focused")


def test_enter_turns_the_page_and_chooses_an_answer_that_tab_reaches_next(drive):
    user = drive(lesson(Step("Read this."), QUESTION))
    user.window.lessons.page.next.setFocus()
    press(user, Key.Key_Return, Key.Key_Tab)
    frame = user.window.arrangement.page_frame
    assert not frame.property("focused")
    press(user, Key.Key_Backtab)
    assert frame.property("focused")
    press(user, Key.Key_Tab, Key.Key_Down, Key.Key_Return)
    assert user.scene.work.record(1).answer == 1


def test_the_focus_stays_in_the_text_when_a_hint_replaces_its_button(drive):
    user = drive(lesson(QUESTION))
    page = user.window.lessons.page
    page.ask_hint.setFocus()
    assert press(user, Key.Key_Return) is page.scroller and page.hint.isVisible()


def test_whole_app_keeps_the_focus_as_the_page_moves(drive):
    user = drive(lesson(QUESTION))
    (button := user.window.lessons.page.whole_app).setFocus()
    assert press(user, Key.Key_Return) is button and user.window.document.whole_app


def test_enter_on_a_notices_button_applies_it_and_adds_no_point(drive):
    user = drive(alpha=3.0)
    table = user.scene.table
    user.canvas.remedy.setFocus()
    press(user, Key.Key_Return)
    assert user.result["status"] == "converged" and user.scene.table is table


def test_moving_a_step_to_the_end_never_puts_the_focus_on_remove(drive):
    user = drive(lesson(Step("**one**"), Step("two")))
    user.window.edit_steps()
    editor = user.rest().window.teaching.editor
    editor.down.setFocus()
    assert press(user, Key.Key_Space, Key.Key_Space) is editor.steps
    assert [editor.steps.item(row).text() for row in (0, 1)] == ["1   two", "2   one"]
    press(user, Key.Key_Home)
    assert user.scene.work.at == 0


def test_the_focus_returns_to_the_editor_after_a_presentation(drive):
    user = drive(lesson(Step("one"), Step("two")))
    user.window.edit_steps()
    assert (steps := user.rest().window.teaching.editor.steps) is user.window.focusWidget()
    assert press(user, Key.Key_F5) is not steps
    assert press(user, Key.Key_Escape) is steps


def test_l_opens_the_gallery_from_a_step_that_hides_the_toolbars_button(drive):
    user = drive(lesson(Step("Read this.", controls=())))
    assert not user.window.toolbar.lessons.isVisible()
    press(user, Key.Key_L)
    wait_until(lambda: user.window.lessons.browsing, 5)


def test_undo_does_not_empty_a_number_that_has_been_given(drive):
    user = drive(lesson(Step("How many?", answer=3, tolerance=0.1)))
    box = user.window.lessons.page.question.box
    box.setFocus()
    press(user, Key.Key_3, Key.Key_Return)
    QTest.keyClick(box, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert box.text() == "3"


def test_an_answer_in_a_handout_gets_no_tick(drive):
    user = drive(lesson(replace(QUESTION, answer=None)))
    page = user.window.lessons.page
    page.question.buttons[0].setFocus()
    press(user, Key.Key_Return)
    assert page.verdict.text() == "Your answer is recorded." and page.ring.isHidden()


def test_a_lesson_is_offered_its_title_as_a_file_name(drive):
    user = drive(begun(Lesson("Week 1/2: what is α?", (QUESTION,), opening())))
    user.key(Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    [suggested] = user.window.files.destination.dialog.selectedFiles()
    assert suggested.endswith("/Week 1 2 what is α.mlscene")
