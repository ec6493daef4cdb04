import numpy as np
import pytest

from tests.scene.lessons.student import choose, fitted, worked


def slope(scene, theta):
    return fitted(scene).landscape(0).cost(np.array([theta]))[1][0]


def lowest_move(scene):
    """Which of the moves along, against and across the gradient lowers J the most."""
    landscape = fitted(scene).landscape(0)
    theta = landscape.path[0]
    along = 0.01 * landscape.cost(theta)[1]
    moves = along, -along, along[::-1] * [1, -1]
    return np.argmin([landscape.cost(theta + move)[0] for move in moves])


SOLUTIONS = {2: [choose(start=[0, 3.4])], 4: [choose(start=[3, 2])]}
ANSWERS = {1: lambda scene: int(slope(scene, 0.5) < 0), 3: lowest_move}


def test_the_goal_is_met_where_the_slope_is_between_minus_two_and_two():
    scene = worked("downhill", 2)
    assert [slope(scene, 2.84), slope(scene, 4.0)] == pytest.approx([-2, 2], abs=0.05)
