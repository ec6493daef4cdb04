"""Scenes saved in format version 1 give the results that the release of that version gave."""

import json
from pathlib import Path

import pytest

from explorer.models.fitting import fit_table
from explorer.models.summary import summarise
from explorer.scene.formats import scene_file

FOLDER = Path(__file__).parent / "version-1"
RESULTS = json.loads((FOLDER / "results.json").read_text("utf-8"))


def assert_includes(found, expected):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_includes(found[key], value)
    elif isinstance(expected, list):
        for item, value in zip(found, expected, strict=True):
            assert_includes(item, value)
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-7, abs=1e-9)
    else:
        assert found == expected


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", RESULTS)
def test_scene_and_its_pins_give_the_same_fits(name, saved_again):
    scene = scene_file.load(FOLDER / f"{name}.mlscene")
    if saved_again:
        scene = scene_file.loads(scene_file.dumps(scene))
    fits = [fit_table(scene.table, scene.fit_settings)]
    fits += [fit_table(pin.table, pin.settings) for pin in scene.pins]
    for fit, expected in zip(fits, RESULTS[name], strict=True):
        held_out = fit.data.test.rows.tolist() if fit.data.test else []
        assert_includes(summarise(fit) | {"held_out": held_out}, expected)


def test_a_split_is_kept_where_only_it_brings_the_classes_within_the_limit():
    columns = [{"name": name, "values": list(range(36))} for name in ("a", "b")]
    settings = {"model": "logistic", "lambda": 1, "holdout": 0.3}
    text = json.dumps({"version": 1, "settings": settings, "data": {"columns": columns}})
    scene = scene_file.loads(text)
    assert len(fit_table(scene.table, scene.fit_settings).data.classes) == 25
