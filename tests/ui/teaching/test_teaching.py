from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from explorer.scene.lessons.authoring import edit_step
from explorer.scene.lessons.lesson import Lesson, Step
from explorer.scene.lessons.steps import begun, set_up
from explorer.scene.sources import opening
from explorer.ui import mac
from explorer.ui.lessons.markup import pieces
from tests.driver import LEFT
from tests.grading.homework import write

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def pick(combo, text):
    combo.showPopup()
    combo.view().setCurrentIndex(combo.model().index(combo.findText(text), 0))
    QTest.keyClick(combo.view(), Key.Key_Return)


def tick(button, key):
    menu, entry = button.entries[key]
    menu.popup(button.pos())
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(entry).center())
    menu.close()


def from_menu(app, title):
    [entry] = [each for each in app.window.actions() if each.text() == title]
    entry.trigger()
    return app.rest()


def texts(app):
    return [step.text for step in app.scene.lesson.steps]


@pytest.fixture
def lecture(drive):
    """Three steps made by using the app: the opening scene, a larger α, and other data."""
    app = drive().key(Key.Key_L, CONTROL)
    editor = app.window.teaching.editor
    QTest.keyClicks(editor.form.words["text"], "one")
    app.type("alpha", "3").press(editor.add)
    QTest.keyClicks(editor.form.words["text"], "two")
    app.window.files.generate("moons")
    app.rest().press(editor.add)
    QTest.keyClicks(editor.form.words["text"], "three")
    return app.rest()


def test_steps_are_recorded_reordered_and_removed_and_all_is_undone(lecture):
    app, editor = lecture, lecture.window.teaching.editor
    assert texts(app) == ["one", "two", "three"]
    assert texts(app.press(editor.up).press(editor.up)) == ["three", "one", "two"]
    assert set_up(app.scene.lesson, 0).table.recipe == "moons"
    assert set_up(app.scene.lesson, 2).settings.given["alpha"] == 3
    assert texts(app.press(editor.remove)) == ["one", "two"]
    for _ in range(4):  # the removal, two moves, and a whole word
        app.press(app.window.toolbar.undo)
    assert texts(app) == ["one", "two", ""]
    assert editor.form.words["text"].toPlainText() == ""
    while app.window.document.history.canUndo():
        app.press(app.window.toolbar.undo)
    assert app.scene.lesson is None and not editor.isVisible()


def test_a_step_is_updated_only_when_asked(lecture):
    app, editor = lecture, lecture.window.teaching.editor
    editor.steps.setCurrentRow(1)
    assert not app.rest().window.teaching.editor.changed_note.isVisible()
    assert app.type("alpha", "0.5") and editor.changed_note.isVisible()
    assert app.press(editor.revert).scene.settings.given["alpha"] == 3
    app.type("alpha", "0.5").press(editor.record)
    assert set_up(app.scene.lesson, 1).settings.given["alpha"] == 0.5


def test_a_goal_is_checked_as_it_is_typed(drive):
    app = drive().key(Key.Key_L, CONTROL)
    question = app.window.teaching.editor.form.question
    pick(question.kind, "A goal to reach")
    QTest.keyClicks(question.goal, "status == diverge")
    assert "converged, stopped, diverged" in question.problem.text()
    assert "step 1" in from_menu(app, "Save as handout…").question.text()
    app.answer("OK")
    QTest.keyClicks(question.goal, "d")
    assert question.status.text() == "Not met yet: status is converged."
    app.type("alpha", "3")
    assert question.status.text() == "Met by the scene as it is now."


def test_a_lecture_is_presented_with_a_clickers_keys(lecture):
    app, window = lecture, lecture.window
    caption = window.teaching.presenter.caption
    app.key(Key.Key_F5)
    assert window.isFullScreen() and window.appearance.magnification > 1
    app.key(Key.Key_PageUp)
    assert not window.toolbar.isVisible()
    assert (caption.text.text, app.result["status"]) == ("two", "diverged")
    assert [name for name, each in window.panel.controls.items() if each.isVisible()] == ["alpha"]
    QTest.keyClick(app.editor("alpha").bar, Key.Key_PageDown)
    assert app.rest().key(Key.Key_PageDown).scene.work.at == 2
    app.key(Key.Key_Escape)
    assert not window.isFullScreen() and window.appearance.magnification == 1
    assert window.toolbar.isVisible() and window.teaching.editor.isVisible()


def test_a_handout_never_replaces_its_master(drive, tmp_path):
    master = write(tmp_path / "master.mlscene")
    before, app = master.read_bytes(), drive(str(master))
    from_menu(app, "Save as handout…").name_file(master).rest()
    assert "holds your answers" in app.question.text()
    assert master.read_bytes() == before


def test_keys_typed_into_a_step_are_not_the_windows_shortcuts(drive):
    app = drive().key(Key.Key_L, CONTROL)
    box, points = app.window.teaching.editor.form.words["text"], app.scene.table
    QTest.keyClicks(box, "a k l word")
    QTest.keyClick(box, Key.Key_Backspace, CONTROL)
    assert texts(app.rest()) == ["a k l "]
    assert app.scene.table is points and not app.scene.pins


def test_cancelled_marking_writes_nothing(drive, tmp_path):
    app = drive(str(master := write(tmp_path / "master.mlscene")))
    from_menu(app, "Mark students' files…").name_file(master).name_file(tmp_path / "marks.csv")
    QTest.keyClick(app.window.teaching.homework.progress, Key.Key_Escape)
    assert app.rest().window.teaching.homework.progress is None
    assert not (tmp_path / "marks.csv").exists()


def test_the_macs_menu_bar_outlasts_a_presentation(drive):
    app = drive()
    mac.add_menu_bar(window := app.window)
    app.key(Key.Key_L, CONTROL).key(Key.Key_F5)
    caption = window.teaching.presenter.caption
    assert caption.isVisible() and caption.width() == window.width()
    assert caption.geometry().bottom() < window.timeline.geometry().top()
    app.key(Key.Key_Escape)
    assert window.menuWidget().actions()[0].text() == "File"


@pytest.mark.parametrize("choices", [("x**2", "x**3"), ("$5", "5$")])
def test_one_presented_choice_is_never_markup_for_another(drive, choices):
    app = drive().key(Key.Key_L, CONTROL)
    app.window.document.edit(edit_step(app.scene, choices=choices, answer=0), "ask")
    text = app.key(Key.Key_F5).window.teaching.presenter.caption.text
    found = [piece for line in text.text.split("\n") for piece in pieces(line)]
    assert not any(piece.bold or piece.formula for piece in found)
    assert all(choice in "".join(text.lines) for choice in choices)


def test_a_highlight_the_readings_and_the_chapter_are_chosen_in_the_editor(lecture):
    app, editor = lecture, lecture.window.teaching.editor
    editor.steps.setCurrentRow(1)
    form = app.rest().window.teaching.editor.form
    pick(form.highlight, form.highlight.itemText(form.highlight.findData("alpha")))
    tick(form.readings, "Cost J")
    QTest.keyClicks(editor.chapter, "Week 1")
    window = app.press(editor.done).type("alpha", "0.1").window
    assert window.guidance.highlight.target is app.editor("alpha")
    assert [label for label, *_ in window.panel.readings.shown] == ["Cost J"]
    assert window.lessons.page.place.text().startswith("WEEK 1")
    from_menu(app, "Edit the steps")
    tick(form.parts, "readings")
    assert not app.scene.step.shows("readings")


def test_editing_a_step_keeps_what_is_not_edited(drive):
    step = Step("Read J", readings=("J",), highlight="add-class", id="j")
    step = replace(step, tolerance=0.1, answer=2, check="cost")
    app = drive(begun(Lesson("Mine", (step, Step()), opening(), "Week 1")))
    editor = from_menu(app, "Edit the steps").window.teaching.editor
    pick(editor.form.question.kind, "A number")
    QTest.keyClicks(editor.form.words["hint"], "Look")
    app.press(editor.down).press(editor.up)
    assert app.scene.step == replace(step, hint="Look")
    assert app.scene.lesson.chapter == "Week 1"
