import json

import pytest

from explorer.errors import DataError
from explorer.scene.formats import scene_file
from explorer.scene.formats.json_text import Node
from explorer.scene.formats.work_by_id import entries_by_id, outline, record_for
from explorer.scene.lessons.lesson import Record


def lesson_of(*steps):
    written = {"version": 2, "data": {"builtin": "line"}, "lesson": {"title": "A", "steps": steps}}
    return scene_file.loads(json.dumps(written)).lesson


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ({"choices": ["a", "b", "c"]}, Record(1)),
        ({"choices": ["b", "a", "c"]}, Record(0)),
        ({"choices": ["a", "reworded", "c"]}, Record(1)),
        ({"choices": ["a", "c"]}, None),
        ({"choices": ["a", "c", "new"]}, None),
        ({"tolerance": 1}, None),
        ({"goal": "rows > 0"}, None),
        ({"choices": ["a", "b", "c"], "id": "other"}, None),
    ],
)
def test_a_choice_is_never_taken_for_another_answer(step, expected):
    before = outline(lesson_of({"choices": ["a", "b", "c"]}))
    entries = entries_by_id(Node({"steps": [{"answer": 1}]}), before)
    assert record_for(entries, lesson_of(step), 0) == expected


def test_two_steps_cannot_share_an_id():
    with pytest.raises(DataError, match=r"steps\[1\].id must be one that no other step has"):
        lesson_of({"id": "2"}, {})
