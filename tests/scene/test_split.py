import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer.models.fitting import make_problem
from explorer.models.settings import Settings
from explorer.scene import edits
from explorer.scene.formats import scene_file
from explorer.scene.sources import open_source


def held_out(scene):
    """The test points, each known by its first coordinate."""
    test = make_problem(scene.table, scene.settings).data.test
    return set(test.X[:, 0]) if test else set()


def moons(**settings):
    return open_source("moons", Settings({"holdout": 0.3, **settings}))


EDITS = {
    "erase": lambda scene, row: edits.remove_rows(scene, np.array([row])),
    "move": lambda scene, row: edits.set_cells(scene, row, {1: 5.0}),
    "relabel": lambda scene, row: edits.set_cells(scene, row, {2: 1.0}),
    "add": lambda scene, row: edits.add_rows(scene, 1, {0: 10.0 + len(scene.table) + row / 99}),
    "save": lambda scene, _: scene_file.loads(scene_file.dumps(scene)),
}


@given(
    st.sampled_from(["svm", "linear", "kernel-pca"]),
    st.lists(st.tuples(st.sampled_from(list(EDITS)), st.integers(0, 79)), min_size=1, max_size=8),
)
def test_an_edit_moves_no_other_point_across_the_split(model, steps):
    scene = moons(model=model)
    for name, row in steps:
        edited = EDITS[name](scene, row)
        both = set(scene.table.columns[0].values) & set(edited.table.columns[0].values)
        assert held_out(edited) & both == held_out(scene) & both
        scene = edited


def test_points_drawn_one_by_one_keep_the_share_of_each_class():
    scene = edits.clear(moons())
    for x in range(40):
        scene = edits.add_rows(scene, 1, {0: x, 2: float(x % 4 == 0)})
    assert np.bincount(make_problem(scene.table, scene.settings).data.test.y).tolist() == [9, 3]


def test_a_point_held_out_at_random_can_be_made_a_training_point():
    scene = moons()
    first, *others = make_problem(scene.table, scene.settings).data.test.rows
    scene = edits.set_test(scene, first, False)
    assert make_problem(scene.table, scene.settings).data.test.rows.tolist() == others


def test_another_share_draws_a_new_split():
    scene = edits.remove_rows(moons(), np.arange(10)).with_settings({"holdout": 0.5})
    assert len(held_out(scene)) == 40


@pytest.mark.parametrize("seed", range(20))
def test_a_rare_class_keeps_a_training_row(seed):
    y = ["common"] * 18 + ["rare"] * 2
    summary = explorer.fit(np.arange(20), y, holdout=0.3, seed=seed).summary()
    assert (summary["classes"], summary["test_rows"]) == (["common", "rare"], 6)
