import numpy as np
import pytest

from tests.scene.lessons.student import choose, facts, fitted, worked

SOLUTIONS = {5: [choose(start=(1, 3))]}
ANSWERS = {
    2: lambda scene: fitted(scene).data.y.sum(),
    3: lambda scene: fitted(scene).predict(np.array([[10.0]]))[0],
}


def test_descent_takes_hundreds_of_steps():
    assert 200 <= facts(worked("normal-equation", 1))["steps"] < 1000


def test_the_equations_are_those_of_the_four_rides():
    data = fitted(worked("normal-equation", 3)).data
    X = np.c_[np.ones(4), data.X]
    assert (X.T @ np.c_[X, data.y]).tolist() == [[4, 10, 32], [10, 30, 90]]


def test_rides_of_one_length_get_the_smallest_theta():
    result = facts(worked("normal-equation", 6))
    assert "singular" in result["message"]
    assert result["theta"] == pytest.approx(np.linalg.pinv([[1, 2]]) @ [7])
