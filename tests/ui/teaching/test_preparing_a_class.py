from PySide6.QtCore import Qt

from explorer.scene.lessons.lesson import Lesson, Step
from explorer.scene.lessons.steps import begun
from explorer.scene.sources import opening

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def test_a_step_with_another_model_does_not_offer_the_old_models_controls(drive):
    app = drive().key(Key.Key_L, CONTROL).type("alpha", "0.5").key(Key.Key_L, CONTROL)
    assert app.key(Key.Key_L, CONTROL).scene.step.controls == ("alpha",)
    app.window.files.generate("moons")
    assert app.rest().key(Key.Key_L, CONTROL).scene.step.controls == ()


def test_the_students_page_is_made_after_the_first_step_is_added_and_before_done(drive):
    app, made = drive(), []
    window = app.window
    window.teaching.changed.connect(lambda: made.append("lessons" in vars(window)))
    app.key(Key.Key_L, CONTROL)
    assert made and not any(made) and {"guidance", "lessons"} <= set(vars(window))
    assert window.teaching.editor.isVisible() and not window.lessons.isVisible()


def test_a_short_caption_has_larger_type_than_a_long_one(drive):
    app = drive(begun(Lesson("Mine", (Step("Short."), Step("Long. " * 50)), opening())))
    text = app.key(Key.Key_F5).window.teaching.presenter.caption.text
    large = text.fontInfo().pixelSize()
    app.key(Key.Key_PageDown)
    assert text.fontInfo().pixelSize() < large
    app.key(Key.Key_PageUp)
    assert text.fontInfo().pixelSize() == large
    app.key(Key.Key_Escape)


def test_the_last_step_of_a_homework_offers_to_save_it(drive, tmp_path):
    app = drive(begun(Lesson("Mine", (Step("Which?", choices=("This", "That")),), opening())))
    app.window.files.save_to(path := tmp_path / "homework.mlscene")
    page, blank = app.rest().window.lessons.page, path.read_bytes()
    app.press(page.question.buttons[1])
    assert page.next.text() == "Save" and app.window.isWindowModified()
    assert not app.press(page.next).window.isWindowModified() and path.read_bytes() != blank
