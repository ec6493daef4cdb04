"""Text that is still being typed is part of what is saved, exported or kept on quitting."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from explorer.plots.catalogue import checked
from explorer.scene.formats import scene_file
from explorer.scene.lessons.course import load_lesson
from explorer.scene.lessons.steps import at_step

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def start_typing(app, key, text):
    box = app.hover(0, 1).hover(1, 1).key(key).window.focusWidget()
    assert isinstance(box, QLineEdit)
    QTest.keyClicks(box, text)
    return box


@pytest.mark.parametrize("key", [Key.Key_F2, Key.Key_A])
def test_saving_takes_a_title_or_a_note(drive, tmp_path, key):
    app = drive()
    app.window.files.save_to(path := tmp_path / "mine.mlscene")
    QTest.keyClick(start_typing(app.rest(), key, "Rent"), Key.Key_S, CONTROL)
    assert not app.rest().window.isWindowModified()
    assert "Rent" in path.read_text("utf-8")


def test_saving_takes_a_setting(drive, tmp_path):
    app = drive()
    app.window.files.save_to(path := tmp_path / "mine.mlscene")
    box = app.rest().editor("alpha").box
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "0.125")
    QTest.keyClick(box, Key.Key_S, CONTROL)
    app.rest()
    assert scene_file.load(path).settings.given["alpha"] == 0.125


def test_an_export_takes_a_title(drive, monkeypatch):
    app, exported = drive(), []
    monkeypatch.setattr(app.window.exporter, "export_picture", exported.extend)
    QTest.keyClick(start_typing(app, Key.Key_F2, "Rent"), Key.Key_E, CONTROL)
    assert [words.title for words in exported[0].frame.scene.annotations] == ["Rent"]


@pytest.mark.parametrize("active", [True, False])
def test_quitting_takes_a_title(qtbot, drive, tmp_path, active):
    app = drive()
    start_typing(app, Key.Key_F2, "Rent")
    if not active:
        qtbot.addWidget(other := QLineEdit())
        other.show()
        other.activateWindow()
        QTest.qWaitForWindowActive(other)
    app.window.close()
    [draft] = (tmp_path / "unsaved").glob("*.mlscene")
    assert "Rent" in draft.read_text("utf-8")


@pytest.mark.parametrize("button", ["next", "back", "again"])
def test_a_box_over_a_title_does_not_follow_the_student_to_another_step(drive, button):
    app = drive(at_step(checked(load_lesson("decision-boundary")), 2))
    box = start_typing(app, Key.Key_F2, "Rent")
    app.press(getattr(app.window.lessons.page, button))
    assert app.scene.work.at != 2 and not box.isVisible()
