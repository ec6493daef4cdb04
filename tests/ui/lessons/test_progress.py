"""Work on the course is remembered, and so are the ticks that version 1 stored."""

import json
import shutil
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import pytest

from explorer.plots.catalogue import checked
from explorer.scene.lessons.course import lesson_names, load_lesson
from explorer.scene.lessons.lesson import Lesson, Record, Step
from explorer.scene.lessons.steps import begun
from explorer.scene.sources import opening
from explorer.ui.lessons import lessons
from tests.scene.lessons.student import walk
from tests.ui.lessons.test_lesson_panel import ticks

VERSION_1 = Path(__file__).parent / "version-1"


@pytest.fixture
def upgraded(tmp_path):
    """Version 1's memory: gradient-descent finished, sigmoid begun, and a homework's last goal."""
    shutil.copy(VERSION_1 / "memory.ini", tmp_path)


def share_done(user, name):
    return user.window.lessons.progress.share_done(load_lesson(name).lesson)


def test_work_on_the_course_is_remembered_until_it_is_reset(drive):
    solved = next(after for _, after in walk("gradient-descent") if after.step.goal)
    first = drive(solved)
    assert ticks(first)[solved.work.at]
    first.window.close()

    later = drive(checked(load_lesson("gradient-descent")))
    assert ticks(later)[solved.work.at] and share_done(later, "gradient-descent") > 0
    later.window.lessons.gallery.confirmation.actions()[0].trigger()
    assert not any(ticks(later)) and share_done(later, "gradient-descent") == 0


def test_a_lesson_finished_in_version_1_stays_finished_until_it_is_started_again(upgraded, drive):
    user = drive(checked(load_lesson("gradient-descent")))
    assert share_done(user, "gradient-descent") == 1 and share_done(user, "sigmoid") < 1
    user.press(user.window.lessons.page.again)
    assert share_done(user, "gradient-descent") == 0


def test_a_teachers_version_1_lesson_keeps_its_ticks(upgraded, drive):
    user = drive(str(VERSION_1 / "homework.mlscene"))
    assert ticks(user) == [False, True]
    user.press(user.window.lessons.page.next).type("alpha", "0.9")
    assert user.scene.work.record(1) != Record()  # met again, so that it can be marked


def test_every_lesson_of_version_1_has_a_successor():
    recorded = files("explorer.resources") / "progress" / "version-1.json"
    assert set(json.loads(recorded.read_bytes())) <= set(lesson_names())


def test_work_stays_with_its_question_in_a_later_release(drive, monkeypatch):
    def release(title, *steps):
        scene = begun(Lesson(title, steps, opening()))
        monkeypatch.setattr(lessons, "lesson_names", lambda: ["only"])
        monkeypatch.setattr(lessons, "load_lesson", lambda _: scene)
        return drive(scene)

    one, two, three = (Step(choices=("no", "yes"), answer=1, id=id) for id in "abc")
    goal = Step(goal="alpha == 0.25", controls=("alpha",), id="d")
    first = release("Old title", one, two, goal)
    page = first.window.lessons.page
    first.press(page.question.buttons[0]).press(page.next)
    first.press(page.question.buttons[1]).press(page.next).type("alpha", "0.25")
    wrong, right, met = first.scene.work.steps
    first.window.close()

    second = release("New title", goal, three, replace(two, text="Reworded"))
    assert second.scene.work.steps == (met, None, right)
    assert not second.window.isWindowModified()
    second.press(second.window.lessons.page.next).window.close()
    assert release("New title", two, one).scene.work.steps == (right, wrong)
