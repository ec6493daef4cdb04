"""A homework's whole journey: written, handed out, solved under another profile, and marked."""

import csv
import json

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from explorer.scene.sources import open_source
from tests.driver import Driver
from tests.ui.teaching.test_teaching import CONTROL, from_menu, pick, tick


def write_homework(app):
    """A choice, a goal on locked points, and a number on other data."""
    editor = app.key(Qt.Key.Key_L, CONTROL).window.teaching.editor
    form, question = editor.form, editor.form.question
    QTest.keyClicks(form.words["text"], "What will a larger step do?")
    pick(question.kind, "A choice")
    QTest.keyClicks(question.choices, "arrive")
    QTest.keyClick(question.choices, Qt.Key.Key_Return)
    QTest.keyClicks(question.choices, "overshoot")
    pick(question.right, "overshoot")
    QTest.keyClicks(form.words["takeaway"], "It lands higher.")
    app.press(editor.add)
    pick(question.kind, "A goal to reach")
    QTest.keyClicks(question.goal, "status == diverged")
    tick(form.controls, "alpha")
    form.locked.click()
    app.window.files.generate("curve")
    app.rest().press(editor.add)
    pick(question.kind, "A number")
    QTest.keyClicks(question.answer, "31.25")
    question.tolerance.clear()
    QTest.keyClicks(question.tolerance, "0.5")
    editor.steps.setCurrentRow(1)
    app.rest().type("alpha", "7.125")  # the teacher tries the task, and leaves it solved


def solve(path):
    profile = path.parent / "another profile"
    profile.mkdir()
    app = Driver(open_source(str(path)), profile, path=path).rest()
    try:
        page = app.window.lessons.page
        assert page.name.isVisible()
        QTest.keyClicks(page.name, "Ada")
        app.press(page.question.buttons[1]).press(page.next)
        points = app.scene.table
        assert app.click(1, 3).scene.table is points
        app.type("alpha", "3").press(page.next)
        QTest.keyClicks(page.question.box, "31")
        app.press(page.question.button).key(Qt.Key.Key_S, CONTROL)
    finally:
        app.close()


def test_a_homework_is_written_handed_out_solved_and_marked(drive, tmp_path):
    teacher, ada = drive(), tmp_path / "ada.mlscene"
    write_homework(teacher)
    from_menu(teacher, "Save as handout…").name_file(ada).rest()
    handout = ada.read_text("utf-8")
    assert not any(secret in handout for secret in ('"answer"', "lands higher", "7.125"))
    solve(ada)

    easier_goal, moved_point = (json.loads(ada.read_text("utf-8")) for _ in range(2))
    easier_goal["lesson"]["steps"][1]["goal"] = "status == converged"
    easier_goal["work"]["steps"] = [None, {}, None]
    moved_point["lesson"]["steps"][1]["locked"] = False
    moved_point["work"]["steps"] = [None, {"settings": {"alpha": 3}, "data": moved_point["data"]}]
    (tmp_path / "goal.mlscene").write_text(json.dumps(easier_goal))
    (tmp_path / "point.mlscene").write_text(json.dumps(moved_point))

    from_menu(teacher, "Mark students' files…")
    teacher.name_file(" ".join(f'"{tmp_path / name}.mlscene"' for name in ("ada", "goal", "point")))
    teacher.name_file(tmp_path / "marks.csv").rest()
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = (row[1:-1] for row in csv.reader(file))
    assert header == ["name", "step 1", "step 2", "step 3", "total"]
    assert rows == [["Ada", "1", "1", "1", "3"], *[["Ada", "0", "0", "0", "0"]] * 2]
    assert teacher.window.toast.label.text().startswith("Marked 3 files.")
