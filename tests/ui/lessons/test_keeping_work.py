"""What counts as a student's work, and that none of it is lost."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from explorer.scene.formats import scene_file
from explorer.scene.lessons.lesson import Lesson, Record, Step
from explorer.scene.lessons.steps import begun
from explorer.scene.sources import opening
from tests.grading.homework import write

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def drafts(folder):
    return [scene_file.load(path) for path in (folder / "unsaved").glob("*.mlscene")]


@pytest.mark.parametrize("presenting", [False, True])
def test_points_drawn_in_a_step_survive_going_back_and_quitting(drive, tmp_path, presenting):
    app = drive("your-own-points")
    app.window.document.go_to_step(2)
    turner = app.window.lessons.page
    back, forward = turner.back, turner.next
    if presenting:
        turner = app.key(Key.Key_F5).window.teaching.presenter.caption
        back, forward = turner.back, turner.forward
    drawn = app.rest().click(0.5, 0.5).click(-1, 1).scene.table
    assert app.press(back).scene.table is not drawn
    assert app.press(forward).scene.table is drawn
    app.press(back).window.close()
    assert len(drawn) in [len(draft.table) for draft in drafts(tmp_path)]


@pytest.mark.parametrize("editing", [False, True])
def test_each_step_keeps_its_own_draft_of_drawn_points(drive, tmp_path, editing):
    app = drive(begun(Lesson("Draw", (Step(show=("tools",)),) * 3, opening())))
    given, turn = len(app.scene.table), app.window.document.go_to_step
    if editing:
        app.window.edit_steps()
        turn = app.window.teaching.editor.steps.setCurrentRow
    app.rest().click(0, 3).click(1, 0)
    turn(1)
    app.rest().click(0, 3)
    turn(2)
    app.rest().window.close()
    assert sorted(len(draft.table) - given for draft in drafts(tmp_path)) == [1, 2]


def test_paging_through_a_lesson_is_not_unsaved_work(drive, tmp_path):
    app = drive(str(write(tmp_path / "homework.mlscene")))
    page = app.window.lessons.page
    for _ in range(4):
        assert not app.press(page.next).window.isWindowModified()
    app.window.files.autosave.flush()
    assert not drafts(tmp_path)
    assert app.type("sigma", "4").window.isWindowModified()
    assert not app.press(page.back).window.isWindowModified()
    QTest.keyClicks(page.question.box, "2")
    app.press(page.question.button).press(page.back)
    assert app.window.isWindowModified()


def test_a_name_and_an_answer_that_are_still_being_typed_are_saved(drive, tmp_path):
    app = drive(str(path := write(tmp_path / "homework.mlscene")))
    app.window.document.go_to_step(3)
    page = app.rest().window.lessons.page
    for box, text in (page.name, "Ada"), (page.question.box, "2"):
        box.setFocus()
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Key.Key_S, CONTROL)
        assert app.rest().window.focusWidget() is box
        assert scene_file.load(path).work.name == "Ada"
    assert scene_file.load(path).work.record(3) == Record(2)


def test_a_steps_text_that_is_still_being_typed_is_saved(drive, tmp_path):
    app = drive(str(path := write(tmp_path / "homework.mlscene")))
    app.window.edit_steps()
    box = app.rest().window.teaching.editor.form.words["hint"]
    box.setFocus()
    QTest.keyClicks(box, "Look")
    QTest.keyClick(box, Key.Key_S, CONTROL)
    app.rest()
    assert scene_file.load(path).step.hint == "Look"
