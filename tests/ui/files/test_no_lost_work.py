import os
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.errors import DataError
from explorer.models.fit import Progress
from explorer.models.fitting import finish, solve
from explorer.numerics.run import Outcome, Status
from explorer.scene.formats import scene_file
from tests.driver import wait_until
from tests.platforms import needs_symlinks

CONTROL = Qt.KeyboardModifier.ControlModifier
LINE = "hours,score\n1,5.5\n2,7.5\n3,9.5\n4,11.5\n"


@pytest.fixture
def study(tmp_path):
    (tmp_path / "study.csv").write_text(LINE)
    return tmp_path / "study.csv"


def export_csv(app, path):
    app.window.export_text(".csv")
    return app.name_file(path)


def recovered(drive):
    app = drive()
    app.window.greet(resume=True)
    return app.rest()


@pytest.mark.parametrize("way", ["command line", "open", "scene", "draft"])
@pytest.mark.parametrize("name", ["study.csv", "study", "link.csv"])
def test_an_export_never_replaces_the_data_file(drive, study, way, name):
    os.link(study, study.with_name("link.csv"))
    app = drive(str(study) if way != "open" else None)
    if way == "open":
        app.window.files.open_path(study)
    elif way == "scene":
        scene_file.save(app.scene, study.with_suffix(".mlscene"))
        app = drive(str(study.with_suffix(".mlscene")))
    elif way == "draft":
        app.type("degree", "2").window.close()
        app = recovered(drive)
    export_csv(app.rest(), study.with_name(name)).rest()
    assert study.read_text() == LINE and "your data was read from" in app.question.text()


@needs_symlinks
def test_save_never_replaces_the_data_file(drive, study):
    study.with_name("link.mlscene").symlink_to(study)
    app = drive(str(study)).key(Qt.Key.Key_S, CONTROL).name_file(study.with_name("link.mlscene"))
    assert "your data was read from" in app.rest().question.text() and study.read_text() == LINE


@pytest.mark.parametrize("name", ["sigma 0.5", "week1"])
@pytest.mark.parametrize("suffix", [".mlscene", ".csv"])
def test_the_name_with_its_ending_is_what_is_confirmed(drive, tmp_path, name, suffix):
    app, old = drive("moons"), tmp_path / (name + suffix)
    old.write_text("old")
    for key in Qt.Key.Key_Escape, None:
        app.window.files.ask_to_save() if suffix == ".mlscene" else app.window.export_text(suffix)
        app.name_file(tmp_path / name).rest()
        assert old.read_text() == "old" and old.name in app.question.text()
        QTest.keyClick(app.question, key) if key else app.answer("Replace")
    assert app.rest().question is None
    assert old.read_text() != "old"


def test_a_save_from_another_window_is_not_replaced_unasked(drive, tmp_path):
    path, other = tmp_path / "shared.mlscene", tmp_path / "other.mlscene"
    scene_file.save(drive("moons").scene, path)
    first, second = drive(str(path)), drive()
    second.window.files.open_path(path)
    second.rest()
    first.click(2, 2).key(Qt.Key.Key_S, CONTROL).click(2, 1).key(Qt.Key.Key_S, CONTROL)
    assert not first.question
    second.click(-1, 2).key(Qt.Key.Key_S, CONTROL)
    assert len(scene_file.load(path).table) == 92 and "another window" in second.question.text()
    second.answer("Save as…").name_file(other).rest()
    assert [len(scene_file.load(each).table) for each in (path, other)] == [92, 91]


@pytest.fixture
def no_drafts(tmp_path):
    (tmp_path / "unsaved").write_text("A file where the folder should be.")


@pytest.mark.usefixtures("no_drafts")
@pytest.mark.parametrize("answer", ["Save…", "Quit without saving", "Keep working"])
def test_quitting_asks_when_no_draft_can_be_written(drive, tmp_path, answer):
    app = drive("moons").click(2, 2)
    wait_until(lambda: app.window.files.autosave.idle)
    app.answer("OK").window.close()
    assert app.window.isVisible()
    app.answer(answer)
    if answer == "Save…":
        app.name_file(tmp_path / "mine")
        wait_until(app.window.isHidden)
        assert len(scene_file.load(tmp_path / "mine.mlscene").table) == 91
    assert app.window.isVisible() == (answer == "Keep working")


@pytest.mark.usefixtures("no_drafts")
def test_quitting_asks_about_work_that_was_left_for_something_else(drive):
    app = drive("moons").click(2, 2)
    app.window.files.generate("xor")
    wait_until(lambda: app.window.files.autosave.idle)
    app.answer("OK").window.close()
    assert app.window.isVisible() and "Undo" in app.question.text()


def test_a_save_that_fails_while_quitting_keeps_the_window_open(drive, tmp_path):
    app = drive("moons").click(2, 2)
    app.window.files.save_to(tmp_path / "gone" / "mine.mlscene")
    app.window.close()
    assert app.window.isVisible() and "not saved" in app.question.text()


@pytest.mark.parametrize("work", ["pin on own data", "setting on own data", "pin on moons"])
def test_work_that_was_left_for_a_scene_is_kept(drive, study, work):
    app = drive(str(study) if "own" in work else "moons")
    app.press(app.window.toolbar.pin) if "pin" in work else app.type("degree", "2")
    left = app.scene
    app.window.files.generate("xor")
    app.rest().window.close()
    [draft] = map(scene_file.load, drive().window.files.autosave.left_behind())
    assert (len(draft.pins), draft.settings) == (len(left.pins), left.settings)


@pytest.mark.parametrize("lock", ["", "1\npython\nanother-computer\nits-id\nits-boot\n"])
def test_a_draft_comes_back_whatever_its_old_lock_says(drive, tmp_path, lock):
    drive("moons").click(2, 2).window.close()
    [draft] = (tmp_path / "unsaved").iterdir()
    draft.with_suffix(".lock").write_text(lock)
    assert recovered(drive).result["rows"] == 91


@pytest.mark.parametrize("ending", ["finishes", "fails", "Quit without it", "Keep working"])
def test_closing_waits_for_an_export(drive, tmp_path, monkeypatch, ending):
    app, path, go_on = drive("line"), tmp_path / "fit.py", threading.Event()

    def slow(problem):
        while not go_on.wait(0.005):
            yield Progress("Fitting")
        if ending == "fails":
            raise DataError("It went wrong.")
        yield from solve(problem)

    monkeypatch.setattr("explorer.render.export.offscreen.solve", slow)
    app.window.export_text(".py")
    app.name_file(path).window.close()
    assert app.window.isVisible() and "export" in app.question.text()
    if ending in ("Quit without it", "Keep working"):
        app.answer(ending)
    go_on.set()
    wait_until(lambda: app.window.exporter.idle)
    assert path.exists() == (ending in ("finishes", "Keep working"))
    assert app.window.isVisible() == (ending in ("fails", "Keep working"))


def press(key, modifier=Qt.KeyboardModifier.NoModifier):
    """Press a key in whichever widget has the focus."""
    QTest.keyClick(QApplication.focusWidget(), key, modifier)


@pytest.mark.parametrize("where", ["setting", "prediction"])
def test_a_text_box_keeps_control_backspace_and_gives_up_the_focus_at_enter(drive, where):
    app = drive("line").key(Qt.Key.Key_T, CONTROL)
    box = app.editor("degree").box if where == "setting" else app.window.table.predictor.fields[0]
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "2 oops")
    press(Qt.Key.Key_Backspace, CONTROL)
    assert box.text() == "2 " and len(app.scene.table) == 24
    for key in Qt.Key.Key_Return, Qt.Key.Key_Return, Qt.Key.Key_E:
        press(key)
    assert app.window.tool_state.tool.name == "Erase" and len(app.rest().scene.table) == 24
    assert len(app.key(Qt.Key.Key_Backspace, CONTROL).scene.table) == 0


def test_space_plays_after_a_value_is_typed_but_a_refused_one_keeps_the_focus(drive):
    app = drive().key(Qt.Key.Key_P).type("alpha", "nonsense")
    assert app.editor("alpha").box.hasFocus()
    app.type("alpha", "0.01").window.playback.set_speed(1.0)
    press(Qt.Key.Key_Space)
    assert app.window.playback.playing


def test_the_page_keys_change_no_setting(drive):
    app = drive("moons")
    before = app.scene.settings
    for control in app.editor("C").bar, app.editor("kernel").combo:
        for key in Qt.Key.Key_PageDown, Qt.Key.Key_PageUp:
            QTest.keyClick(control, key)
            assert app.scene.settings == before


@pytest.mark.parametrize("state", ["running", "cancelled"])
@pytest.mark.parametrize("what", ["csv", "picture", "copy"])
def test_an_export_is_of_the_finished_fit(drive, tmp_path, monkeypatch, state, what):
    def exported(app, name):
        window, path = app.window, Path(tmp_path, name)
        if what == "copy":
            window.copy_picture()
        elif what == "csv":
            export_csv(app, path.with_suffix(".csv"))
        else:
            window.export_picture()
            window.exporter.dialog.save.click()
            app.name_file(path)
        wait_until(lambda: window.exporter.idle)
        if what == "copy":
            image = QGuiApplication.clipboard().image()
            QGuiApplication.clipboard().clear()
            return image
        return next(tmp_path.glob(f"{name}.*")).read_bytes()

    def stuck(problem):
        early = problem.settings.updated({"iterations": 1})
        fit = finish(replace(problem, settings=early))
        while True:
            yield replace(fit, settings=problem.settings, outcome=Outcome(Status.RUNNING, ""))
            time.sleep(0.01)

    app = drive()
    finished, solver = exported(app, "finished"), app.window.solver
    monkeypatch.setattr("explorer.ui.engine.solver.solve", stuck)
    solver.restart()
    wait_until(lambda: solver.fit.outcome.status is Status.RUNNING)
    app.window.playback.seek(app.window.playback.count - 1)
    if state == "cancelled":
        app.key(Qt.Key.Key_Escape)
    assert exported(app, "interrupted") == finished
