import csv
import json
import os
import subprocess
import sys
from copy import deepcopy

import pytest

import explorer
from explorer.cli import main
from explorer.scene.formats import scene_file
from explorer.scene.lessons import authoring
from explorer.scene.lessons.handout import handout
from explorer.scene.lessons.marking import record_of
from explorer.scene.lessons.steps import at_step
from tests.grading.homework import MASTER, RIGHT, write


@pytest.fixture
def master(tmp_path):
    return write(tmp_path / "master.mlscene")


def graded(master, *files):
    output = master.parent / "marks.csv"
    assert main(["grade", str(master), *map(str, files), "-o", str(output)]) == 0
    with output.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_file_gets_a_row_and_a_bad_one_does_not_stop_the_rest(master, tmp_path):
    (broken := tmp_path / "broken.mlscene").write_text("[" * 100_000)
    with (huge := tmp_path / "huge.mlscene").open("wb") as file:
        file.truncate(10**9)
    bad = [broken, huge, tmp_path / "gone.mlscene", tmp_path, write(tmp_path / "blank.mlscene")]
    if hasattr(os, "mkfifo"):
        os.mkfifo(pipe := tmp_path / "pipe.mlscene")
        bad.append(pipe)
    wrong = [{"answer": 0}, {}, {"settings": {"alpha": 0.5}}, {"answer": 2.06}, RIGHT[4]]
    *troubled, half, full = graded(
        master,
        *bad,
        write(tmp_path / "half.mlscene", wrong, "=1+1\r\x1b[2J"),
        ada := write(tmp_path / "ada.mlscene", RIGHT, "Ádá, 李"),
    )
    assert [(row["total"], bool(row["problem"])) for row in troubled] == [("0", True)] * len(bad)
    assert list(half.values())[1:] == ["'=1+1 [2J", "0", "0", "0", "1", "1", ""]
    steps = dict.fromkeys(["step 1", "step 3", "step 4", "step 5"], "1")
    assert full == {"file": str(ada), "name": "Ádá, 李", **steps, "total": "4", "problem": ""}


def test_editing_the_goals_the_locked_points_or_other_settings_earns_nothing(master, tmp_path):
    easier = deepcopy(MASTER)
    easier["lesson"]["steps"][0]["answer"] = 0
    easier["lesson"]["steps"][2] |= {"goal": "rows > 0", "locked": False, "controls": "all"}
    other_points = {"data": {"builtin": "separable"}}
    rows = explorer.grade(
        master,
        [
            write(tmp_path / "goals.mlscene", [{"answer": 0}, {}, {}], master=easier),
            write(tmp_path / "points.mlscene", [None] * 4 + [other_points]),
            write(tmp_path / "scene.mlscene", [None] * 4 + [{}], master=MASTER | other_points),
            write(tmp_path / "other.mlscene", [None, None, {"settings": {"degree": 12}}]),
        ],
    )
    assert [row["total"] for row in rows] == [0, 0, 0, 0]
    assert "locks them" in rows[1]["problem"]
    assert "does not offer it" in rows[3]["problem"]


def test_the_solvers_are_loaded_before_the_first_file_is_timed(master):
    program = "import sys, explorer.grading.worker as w; w.main(); print('numba' in sys.modules)"
    request = json.dumps(master.read_text("utf-8")) + "\n"
    answers = subprocess.check_output([sys.executable, "-c", program], input=request, text=True)
    assert answers.split() == ["null", "True"]


def test_a_file_that_takes_too_long_keeps_its_other_marks(tmp_path):
    open_ended = deepcopy(MASTER)
    open_ended["lesson"]["steps"][4] |= {"controls": "all", "locked": False}
    master = write(tmp_path / "master.mlscene", master=open_ended)
    endless = {"points": 20_000, "noise": 1, "sigma": "auto", "C": "auto", "folds": 20}
    slow = write(tmp_path / "slow.mlscene", [*RIGHT[:2], None, RIGHT[3], {"settings": endless}])
    after = write(tmp_path / "after.mlscene", RIGHT[:2])
    first, second = explorer.grade(master, [slow, after], time_limit=1)
    assert (first["name"], first["total"]) == ("Ada", 2)
    assert first["problem"] == "Marking it took more than 1 s."
    assert (second["total"], second["problem"]) == (1, "")


@pytest.mark.parametrize("output", ["master.mlscene", "ada.txt", "link.csv", "new.mlscene"])
def test_the_marks_never_replace_an_input(master, tmp_path, output, capsys):
    ada = write(tmp_path / "ada.txt", RIGHT)
    (tmp_path / "link.csv").hardlink_to(ada)
    before = master.read_bytes(), ada.read_bytes()
    assert main(["grade", str(master), str(ada), "-o", str(tmp_path / output)]) == 1
    assert "Choose another name" in capsys.readouterr().err
    assert (master.read_bytes(), ada.read_bytes()) == before


def test_a_handout_is_refused_as_the_master(master):
    scene_file.save(handout(scene_file.load(master).lesson), master)
    with pytest.raises(explorer.DataError, match="it is a handout"):
        explorer.grade(master, [master])


def test_saving_and_reopening_at_a_step_with_its_own_data_is_not_an_edit_of_the_points(master):
    scene = scene_file.loads(scene_file.dumps(at_step(scene_file.load(master), 4)))
    assert record_of(scene).changes.table is None


def test_work_follows_its_step_when_the_master_is_edited_after_it_was_handed_out(master, tmp_path):
    ada = write(tmp_path / "ada.mlscene", RIGHT)
    bob = write(tmp_path / "bob.mlscene", [{"answer": 0}, None, None, {"answer": 2}])
    scene = scene_file.load(master)
    scene = authoring.edit_step(scene, choices=("overshoot", "arrive"), answer=0)
    scene = authoring.move_step(scene, 3)
    scene = authoring.remove_step(at_step(scene, 0))
    scene = authoring.edit_step(authoring.add_step(scene), tolerance=0.5, answer=2)
    scene_file.save(scene, master)
    rows = graded(master, ada, bob)
    marks = ["".join(row[f"step {number}"] for number in range(1, 6)) for row in rows]
    assert marks == ["10111", "00100"]
    assert rows[0]["problem"] == "Step 2: It is not in this file's lesson."


def test_a_file_from_another_lesson_is_reported_once(master, tmp_path):
    other = write(tmp_path / "other.mlscene", RIGHT)
    content = json.loads(other.read_text("utf-8"))
    for number, step in enumerate(content["lesson"]["steps"]):
        step["id"] = f"other-{number}"
    other.write_text(json.dumps(content), "utf-8")
    [row] = graded(master, other)
    assert (row["total"], row["problem"]) == ("0", "It has none of this lesson's steps.")
