"""The scene that a step sets up, how lessons are saved, and what meets a step."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.errors import DataError
from explorer.plots.catalogue import PLOTS, SETTINGS, checked
from explorer.scene import edits
from explorer.scene.formats.scene_file import dumps, loads
from explorer.scene.lessons.marking import Marker, record_of
from explorer.scene.lessons.steps import applied, at_step, begun, difference, plots_shown, set_up
from tests.scene.lessons.student import choose

MARKER = Marker(SETTINGS, PLOTS)
DIVERGE = {"controls": ["alpha"], "locked": True, "goal": "status == diverged"}


def lesson_scene(*steps, **more):
    written = {"version": 2, "data": {"builtin": "line"}, "settings": {"optimizer": "gd"}}
    return checked(loads(json.dumps(written | {"lesson": {"title": "T", "steps": steps}} | more)))


def test_steps_change_the_scene_in_turn():
    lesson = lesson_scene(
        {"settings": {"alpha": 0.2, "degree": 2}, "view": {"plots": ["surface"]}},
        {"settings": {"degree": None, "points": 7}},
        {"settings": {"model": "svm"}, "data": {"builtin": "moons"}},
    ).lesson
    first, second, third = (set_up(lesson, index) for index in range(3))
    assert first.plots[0] == "surface" and len(set(first.plots)) == 3
    assert plots_shown(lesson, 1) == 1
    assert second.settings.given == {
        "model": "linear",
        "optimizer": "gd",
        "alpha": 0.2,
        "points": 7,
    }
    assert len(second.table) == 7 != len(first.table)
    assert third.plots == third.model.opening_plots and third.table.recipe == "moons"


def test_only_a_step_with_the_whole_app_keeps_the_students_scene():
    scene = choose(alpha=3)(lesson_scene({}, {"goal": "steps < 5"}, DIVERGE))
    assert at_step(scene, 1).settings == scene.settings
    assert at_step(scene, 2).settings == scene.lesson.start.settings


VALUES = {"alpha": [0.1, 2], "degree": [2, 3], "model": ["linear", "svm"], "legend": ["off"]}
SOME = st.fixed_dictionaries({}, optional={name: st.sampled_from(v) for name, v in VALUES.items()})


@settings(max_examples=25, derandomize=True, deadline=None)
@given(SOME, SOME, st.booleans())
def test_a_saved_file_keeps_the_students_scene_the_record_and_the_authors_scene(authors, own, edit):
    start = lesson_scene({"settings": authors, **DIVERGE}, {"choices": ["a", "b"], "answer": 1})
    scene = choose(**own)(edits.remove_rows(start, np.array([0])) if edit else start)
    assert applied(start, difference(start, scene)) == scene
    scene = replace(scene, work=scene.work.with_record(0, record_of(scene)))
    back = checked(loads(dumps(scene)))
    assert json.loads(dumps(back)) == json.loads(dumps(scene))
    assert (back.settings, len(back.table)) == (scene.settings, len(scene.table))
    assert json.loads(dumps(begun(back.lesson))) == json.loads(dumps(start))


@pytest.mark.parametrize(
    ("step", "record", "met"),
    [
        (DIVERGE, {"settings": {"alpha": 3}}, True),
        (DIVERGE, {"settings": {"alpha": 3, "optimizer": "gd", "legend": "off"}}, True),
        (DIVERGE, {"settings": {"alpha": 0.1}}, False),
        (DIVERGE, {"settings": {"alpha": 3, "degree": 2}}, False),
        (DIVERGE, {"settings": {"alpha": 3, "nonsense": 2}}, False),
        (DIVERGE, {"settings": {"alpha": 3}, "data": {"builtin": "curve"}}, False),
        (
            DIVERGE | {"locked": False},
            {"settings": {"alpha": 3}, "data": {"builtin": "curve"}},
            True,
        ),
        (DIVERGE, {}, False),
        (DIVERGE, None, False),
        (
            {"goal": "rows == 9", "controls": ["points"], "locked": True},
            {"settings": {"points": 9}},
            True,
        ),
        ({"choices": ["a", "b"], "answer": 0}, {"answer": 0}, True),
        ({"choices": ["a", "b"], "answer": 0}, {"answer": 1}, False),
        ({"answer": 2, "tolerance": 0.05}, {"answer": 1.95}, True),
        ({"answer": 2, "tolerance": 0.05}, {"answer": 2.051}, False),
        ({"answer": 2, "tolerance": 0.05}, {}, False),
    ],
)
def test_what_meets_a_step(step, record, met):
    scene = lesson_scene(step, work={"steps": [record]})
    assert MARKER.meets(scene.lesson, 0, scene.work.record(0)) is met


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"goal": "steps > 1", "answer": 2}, "only one of"),
        ({"choices": ["a"], "answer": 1}, r"steps\[0\].answer must be"),
        ({"tolerance": -1}, "0 or more"),
        ({"controls": ["alpah"]}, "Did you mean alpha"),
        ({"highlight": "alpha"}, "one of the step's controls"),
        ({"view": {"plots": ["nothing"]}}, "known plots"),
        ({"settings": {"model": None}}, "name of a model"),
        ({"show": ["everything"]}, "timeline"),
    ],
)
def test_a_mistake_in_a_step_is_named(step, message):
    with pytest.raises(DataError, match=message):
        lesson_scene(step)
