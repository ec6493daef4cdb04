import numpy as np
import pytest

from tests.scene.lessons.student import fitted, gram_of, worked


def ratings(weights):
    """The dual objective of the two trees, when both have each of these weights."""
    y, K = np.array([-1, 1]), gram_of(worked("finding-the-weights", 1)).K
    return [2 * a - a**2 / 2 * y @ K @ y for a in weights]


def curves_have_met(scene):
    dual, primal = fitted(scene).curves().values()
    assert dual.max() <= primal.min()
    return int(dual[-1] == pytest.approx(primal[-1], rel=1e-3))


SOLUTIONS = {}
ANSWERS = {
    1: lambda scene: fitted(scene).alpha()[1, 0],
    2: lambda _: ratings([0.2])[0],
    3: lambda _: np.argmax(ratings([0.5, 1, 2])),
    4: lambda _: ratings([0.5])[0],
    6: curves_have_met,
    8: lambda _: 400**2 / 40**2,
}


def test_the_hill_is_the_two_trees_dual_objective():
    hill = fitted(worked("finding-the-weights", 3)).data
    assert ratings(hill.X[:, 0]) == pytest.approx(hill.y, abs=0.005)


def test_the_table_of_two_trees_has_no_similarity_between_them():
    assert pytest.approx(np.eye(2)) == gram_of(worked("finding-the-weights", 4)).K


def test_the_gap_is_too_small_to_see_after_step_50():
    dual, primal = fitted(worked("finding-the-weights", 6), watched=True).curves().values()
    assert 0 < (primal - dual)[50:].max() < 0.005 * dual[-1]
