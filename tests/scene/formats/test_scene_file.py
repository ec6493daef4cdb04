import json
from dataclasses import astuple, fields, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.data import builtin
from explorer.data.table import Column, LeftOut, Table
from explorer.errors import DataError
from explorer.models.settings import Settings
from explorer.scene.formats.scene_file import dumps, load, loads, save
from explorer.scene.lessons.lesson import Lesson
from explorer.scene.scene import Box, Pin, Scene, View

FIXTURE = Path(__file__).parent / "version-1/every-key.mlscene"

finite = st.floats(allow_nan=False, allow_infinity=False)
texts = st.text(max_size=8)


@st.composite
def tables(draw):
    m, columns = draw(st.integers(0, 12)), []
    for name in draw(st.lists(texts, min_size=1, max_size=3, unique=True)):
        labels = tuple(draw(st.lists(texts, max_size=3, unique=True)))
        cell = (st.integers(0, len(labels) - 1) if labels else finite) | st.just(np.nan)
        values = np.array(draw(st.lists(cell, min_size=m, max_size=m)), float)
        spare = tuple(draw(st.lists(finite, max_size=2)))
        left_out = draw(st.none() | st.sampled_from(LeftOut))
        kind = {"words" if labels else "dates": draw(st.booleans())}
        columns.append(Column(name, values, labels, spare, left_out, draw(texts), **kind))
    test = draw(st.none() | st.lists(st.booleans(), min_size=m, max_size=m))
    test = None if test is None else np.array(test, bool)
    return Table(draw(texts), tuple(columns), test, draw(st.sampled_from([None, -1, 0])))


some_settings = st.fixed_dictionaries(
    {"model": st.sampled_from(["linear", "svm", "kmeans"])},
    optional={
        "alpha": st.floats(0.001, 1) | st.just("auto"),
        "seed": st.integers(0, 2**32 - 1),
        "x": st.lists(texts, max_size=2).map(tuple),
        "start": st.lists(finite, max_size=12).map(tuple),
        "of-a-plot": finite | texts | st.booleans() | st.lists(texts | finite).map(tuple),
    },
).map(Settings)


@st.composite
def scenes(draw):
    table = draw(tables() | st.just(builtin.load("moons", 20)))
    box = draw(st.none() | st.just(Box(-1e9, 0.1, 1 / 3, 5e300)))
    picked = (len(table) - 1,) if len(table) else ()
    view = View(
        tuple(draw(st.lists(texts, max_size=3))), box, draw(st.tuples(finite, finite)), picked
    )
    pins = st.lists(st.builds(Pin, texts, st.just(table) | tables(), some_settings), max_size=2)
    return Scene(table, draw(some_settings), view, tuple(draw(pins)))


def content(value):
    """Every field of a scene, in a form that compares bit for bit."""
    if isinstance(value, np.ndarray):
        return repr(value.tolist())
    if isinstance(value, Scene | Pin | Table | Column | Lesson):
        return [content(getattr(value, field.name)) for field in fields(value)]
    return [*map(content, value)] if type(value) is tuple else value


@settings(max_examples=60)
@given(scenes())
def test_a_scene_comes_back_exactly(scene):
    back = loads(dumps(scene))
    assert content(back) == content(scene)
    assert [pin.table is back.table for pin in back.pins] == [
        pin.table is scene.table for pin in scene.pins
    ]


def test_a_large_scene_with_a_misencoded_name_is_saved_and_loaded(tmp_path):
    table = replace(builtin.load("xor", 9000), name="caf\udce9.csv")
    scene = Scene(table, Settings({"model": "svm"}), View(picked=(np.int64(3),)))
    save(scene, tmp_path / "a.mlscene")
    assert content(load(tmp_path / "a.mlscene")) == content(scene)


def test_version_1_still_opens():
    scene = load(FIXTURE)
    assert scene.settings.given == {"model": "logistic", "lambda": 0.5, "x": ("hours",)}
    assert content(scene.table.columns[0].values) == "[0.5, 1.0, nan, 4.0, 6.5]"
    assert scene.table.columns[1].labels == ("pass", "fail")
    assert content(scene.table.columns[1].values) == "[1.0, 1.0, 0.0, 0.0, 0.0]"
    assert np.flatnonzero(scene.table.test).tolist() == [4]
    assert astuple(scene.view)[:4] == (
        ("canvas", "cost", "surface"),
        (0, 7, -1, 2),
        (-55, 24),
        (1,),
    )
    assert scene.pins[0].table is scene.table and scene.pins[1].table.drawn
    assert [(step.text, step.goal) for step in scene.lesson.steps] == [
        ("Raise $\\lambda$.\n\nGet every point right.", "accuracy == 1")
    ]


def test_a_handwritten_scene_may_leave_most_out():
    scene = loads(
        '{"version": 1, "data": {"builtin": "moons"}, "settings": {"points": 10, "seed": 3},'
        ' "lesson": {"title": "Moons", "text": ["One.", "Two."]}}'
    )
    assert content(scene.table) == content(builtin.load("moons", 10, seed=3))
    assert (scene.model.name, scene.step.text) == ("svm", "One.\n\nTwo.")
    assert "builtin" not in dumps(scene)
    assert loads('{"version": 1, "data": {"builtin": "line"}}').model.name == "linear"
    assert len(loads('{"version": 1, "settings": {"model": "function"}}').table) == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "newer ML Explorer"),
        ('"version": 1,', "", "not a scene"),
        ('"view"', '"veiw"', "unknown key, 'veiw'"),
        ('"lambda": 0.5', '"lambda": -1', "lambda must be"),
        ("6.5]", '"6.5"]', r"data.columns\[0\].values must be"),
        ("6.5]", "1e999]", "finite"),
        (", 6.5]", "]", "one length"),
        ('"test": [4]', '"test": [5]', "data.test must be"),
        ('"box": [', '"box": [-1e308, 1e308, 0, 1], "turn": [', "view.box must be"),
        ('"target": -1', '"target": 2', "data.target must be"),
        ('"lesson": {', '"lesson": ', r"line \d+"),
    ],
)
def test_damage_is_named(old, new, message):
    assert old in FIXTURE.read_text("utf-8")
    with pytest.raises(DataError, match=message):
        loads(FIXTURE.read_text("utf-8").replace(old, new))


@given(st.binary() | st.sampled_from([b"[" * 100_000, b"9" * 5000, b"null"]))
def test_arbitrary_bytes_are_refused(data):
    with pytest.raises(DataError):
        loads(data)


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def test_any_value_anywhere_gives_a_scene_that_saves_or_a_clear_error():
    root = json.loads(FIXTURE.read_text("utf-8"))
    odd = [None, True, -1, 10**400, 0.5, np.nan, "", "auto", [], [[]], [None], {}, {"a": []}]
    for holder, key in list(places(root)):
        kept = holder[key]
        for holder[key] in odd:
            try:
                scene = loads(json.dumps(root))
            except DataError:
                continue
            hash(scene.settings)
            assert content(loads(dumps(scene))) == content(scene)
        holder[key] = kept


def test_the_manuals_examples_open():
    page = (Path(__file__).parents[3] / "docs" / "scene-format.md").read_text("utf-8")
    scenes = [loads(part.partition("```")[0]) for part in page.split("```json")[1:]]
    assert [(scene.model.name, len(scene.table)) for scene in scenes] == [
        ("logistic", 5),
        ("linear", 24),
    ]
