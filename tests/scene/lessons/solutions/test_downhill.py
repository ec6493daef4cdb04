import numpy as np
import pytest

from tests.scene.lessons.student import choose, fitted, worked


def slope(scene, theta):
    return fitted(scene).landscape(0).cost(np.array([theta]))[1][0]


SOLUTIONS = {2: [choose(start=[0, 3.4])], 4: [choose(start=[3, 2])]}
ANSWERS = {1: lambda scene: int(slope(scene, -1.0) < 0)}


def test_the_goal_is_met_where_the_slope_is_between_minus_one_and_one():
    scene = worked("downhill", 2)
    assert [slope(scene, 3.14), slope(scene, 3.7)] == pytest.approx([-1, 1], abs=0.05)
