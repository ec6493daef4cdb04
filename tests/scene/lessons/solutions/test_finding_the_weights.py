import numpy as np
import pytest

from tests.scene.lessons.student import fitted, gram_of, worked


def ratings(scene):
    """The dual objective of the two trees, when both have the weight 0.5, 1 or 2."""
    y = np.array([-1, 1])
    return [2 * a - a**2 / 2 * y @ gram_of(scene).K @ y for a in (0.5, 1, 2)]


def curves_have_met(scene):
    dual, primal = fitted(scene).curves().values()
    assert dual.max() <= primal.min()
    return int(dual[-1] == pytest.approx(primal[-1], rel=1e-3))


SOLUTIONS = {}
ANSWERS = {
    1: lambda scene: fitted(scene).alpha()[1, 0],
    2: lambda scene: np.argmax(ratings(scene)),
    4: curves_have_met,
    6: lambda _: 400**2 / 40**2,
}


def test_the_two_trees_have_the_stated_ratings():
    assert ratings(worked("finding-the-weights", 2)) == pytest.approx([0.75, 1, 0], abs=0.005)
