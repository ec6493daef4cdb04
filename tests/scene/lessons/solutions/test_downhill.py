import numpy as np
import pytest

from tests.scene.lessons.student import choose, fitted, worked


def slope(scene, theta):
    return fitted(scene).landscape(0).cost(np.array([theta]))[1][0]


SOLUTIONS = {2: [choose(start=[0, 3.4])], 4: [choose(start=[3, 2])]}
ANSWERS = {1: lambda scene: int(slope(scene, 0.5) < 0)}


def test_the_goal_is_met_where_the_slope_is_between_minus_two_and_two():
    scene = worked("downhill", 2)
    assert [slope(scene, 2.84), slope(scene, 4.0)] == pytest.approx([-2, 2], abs=0.05)
