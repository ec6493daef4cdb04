import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QLineEdit

from explorer.render.theme import DARK
from explorer.scene.formats import scene_file
from explorer.ui.process import UNEXPECTED, ProcessSetup
from tests.driver import LEFT, wait_until

CONTROL = Qt.KeyboardModifier.ControlModifier
LINE = "hours,score\n1,5.5\n2,7.5\n3,9.5\n4,11.5\n"


def autosaved(app):
    wait_until(lambda: app.window.files.autosave.idle)
    return app


def test_saving_clears_the_modified_mark_and_the_file_opens_as_it_was(drive, tmp_path):
    app, path = drive("moons", sigma=0.5).click(2, 2), tmp_path / "mine.mlscene"
    assert app.window.isWindowModified()
    app.key(Qt.Key.Key_S, CONTROL)
    dialog = app.window.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path.with_suffix("")))
    dialog.accept()
    assert not app.rest().window.isWindowModified()
    other = drive()
    other.window.files.open_path(path)
    assert other.result["dual"] == pytest.approx(app.result["dual"], rel=1e-6)
    assert other.canvas.box == pytest.approx(app.canvas.box)
    assert other.window.windowTitle().startswith("mine.mlscene")


def test_undoing_an_open_brings_back_the_drawing_and_its_own_file(drive, tmp_path):
    app, theirs = drive("moons"), tmp_path / "theirs.mlscene"
    scene_file.save(app.scene, theirs)
    content, mine = theirs.read_bytes(), tmp_path / "mine.mlscene"
    app.window.files.save_to(mine)
    drawing = app.rest().click(2, 2).scene.table
    app.window.files.open_path(theirs)
    assert len(app.rest().scene.table) == 90
    assert app.key(Qt.Key.Key_Z, CONTROL).scene.table is drawing
    app.key(Qt.Key.Key_S, CONTROL)
    assert theirs.read_bytes() == content and len(scene_file.load(mine).table) == 91


def test_a_dropped_file_and_a_pasted_table_open_with_no_questions(drive, tmp_path):
    app, path, offered = drive("moons"), tmp_path / "study.csv", QMimeData()
    path.write_text(LINE)
    offered.setUrls([QUrl.fromLocalFile(path)])
    drop = QDropEvent(QPointF(), Qt.DropAction.CopyAction, offered, LEFT, Qt.KeyboardModifier(0))
    app.window.dropEvent(drop)
    assert app.result["theta"] == pytest.approx([3.5, 2])
    assert (app.canvas.figure.x.label, app.canvas.figure.y.label) == ("hours", "score")
    QGuiApplication.clipboard().setText(LINE.replace(".5", ".25").replace(",", "\t"))
    assert app.key(Qt.Key.Key_V, CONTROL).result["theta"] == pytest.approx([3.25, 2])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"version": 1, "settings": {', "damaged"),
        ('{"version": 99}', "newer"),
        ('{"version": 1, "view": {"plots": ["canvas", "cost", "pie"]}}', "known plots"),
        ('{"version": 1, "settings": {"lift": "high"}}', "lift must be"),
    ],
)
def test_a_bad_scene_gets_a_message_and_changes_nothing(drive, tmp_path, content, cause):
    app, path = drive("moons").click(2, 2), tmp_path / "bad.mlscene"
    before = app.scene
    path.write_text(content)
    app.window.files.open_path(path)
    assert app.rest().scene is before and cause in app.window.problem.text()


def test_a_failed_save_says_so_and_keeps_the_modified_mark(drive, tmp_path):
    app = drive("moons").click(2, 2)
    app.window.files.save_to(tmp_path / "gone" / "mine.mlscene")
    assert "not saved" in app.rest().window.problem.text() and app.window.isWindowModified()


def test_two_copies_keep_their_own_unsaved_work_and_both_come_back(drive):
    first, second = autosaved(drive("moons").click(2, 2)), autosaved(drive("line").click(0, 3))
    assert not first.window.files.autosave.left_behind()
    first.window.close()
    second.window.close()
    sizes = set()
    for later in drive(), drive():
        later.window.greet(resume=True)
        sizes.add(len(later.rest().scene.table))
        assert later.window.isWindowModified()
    assert sizes == {91, 25}


def test_saved_work_leaves_no_draft(drive, tmp_path):
    app = autosaved(drive("moons").click(2, 2))
    app.window.files.save_to(tmp_path / "mine.mlscene")
    app.rest().window.close()
    assert not drive().window.files.autosave.left_behind()


def test_recovered_work_that_is_saved_at_once_leaves_no_draft(drive, tmp_path):
    drive("moons").click(2, 2).window.close()
    app = drive()
    app.window.greet(resume=True)
    app.rest().window.files.save_to(tmp_path / "mine.mlscene")
    app.rest().window.close()
    assert not drive().window.files.autosave.left_behind()


def test_unsaved_work_survives_a_kill(drive, tmp_path):
    script = f"""
import pathlib, time
from PySide6.QtWidgets import QApplication
from explorer.scene.sources import opening
from tests.driver import Driver, wait_until
application = QApplication([])
app = Driver(opening(), pathlib.Path({str(tmp_path)!r})).rest().click(0, 3)
wait_until(lambda: app.window.files.autosave.idle)
print("drawn", flush=True)
time.sleep(100)
"""
    root = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[3])}
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, env=root
    ) as child:
        assert child.stdout.readline().strip() == b"drawn"
        child.kill()
    app = drive()
    app.window.greet(resume=True)
    assert app.result["rows"] == 25


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_shows_a_message_and_leaves_the_work(drive, monkeypatch):
    app = drive("moons").click(2, 2)
    ProcessSetup(app.window)
    before = app.scene
    monkeypatch.setattr("explorer.ui.engine.solver.solve", lambda problem: 1 / 0)
    app.press(app.window.timeline.restart)
    assert app.window.problem.text() == UNEXPECTED and app.scene is before
    monkeypatch.undo()
    app.window.problem.accept()
    assert app.press(app.window.timeline.restart).result["rows"] == 91


def test_a_drawing_left_for_other_work_outlives_the_quit(drive):
    app = drive("moons").click(2, 2)
    app.window.files.generate("xor")
    app.rest().type("C", "5").window.files.generate("line")
    app.rest().type("degree", "2").window.close()
    later = drive()
    drafts = later.window.files.autosave.left_behind()
    assert [len(scene_file.load(path).table) for path in drafts] == [24, 91]
    later.window.greet(resume=True)
    assert later.result["settings"]["degree"] == 2


def test_new_data_inherits_no_setting_that_is_out_of_sight(drive, tmp_path):
    app, path = drive("curve", holdout=0.3, iterations=1, optimizer="gd"), tmp_path / "study.csv"
    path.write_text(LINE)
    app.window.files.open_path(path)
    assert app.result["theta"] == pytest.approx([3.5, 2], rel=1e-4)
    assert (app.result["rows"], app.result["settings"]["optimizer"]) == (4, "gd")


def test_a_pasted_table_and_the_dark_theme_come_back_after_a_quit(drive):
    app = drive()
    QGuiApplication.clipboard().setText(LINE)
    app.window.appearance.force(DARK)
    app.key(Qt.Key.Key_V, CONTROL).window.close()
    later = drive()
    later.window.greet(resume=True)
    assert later.result["theta"] == pytest.approx([3.5, 2]) and later.canvas.theme is DARK
