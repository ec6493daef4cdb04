import numpy as np
import pytest

from tests.scene.lessons.student import choose, fitted, worked


def first_gradient(scene):
    return fitted(scene).history[0][0].gradient


def last_rides_slope(scene):
    before, after = (
        (fitted(choose(start=(fee, 1))(scene)).training_scores(0)[-1, 0] - 11) ** 2 / 2
        for fee in (1, 1.1)
    )
    assert (before, after) == pytest.approx((18, 17.4), abs=0.01)
    return (after - before) / 0.1


def column_of_x_theta(scene):
    fit = fitted(scene)
    h, y = fit.training_scores(0)[:, 0], fit.data.y
    return [np.allclose(1 + fit.data.X[:, 0], column) for column in (h, y, h - y)].index(True)


SOLUTIONS = {8: [choose(alpha=0.1)]}
ANSWERS = {
    1: lambda scene: fitted(scene).training_scores(0)[-1, 0] - 11,
    2: last_rides_slope,
    3: lambda scene: first_gradient(scene)[0],
    4: lambda scene: first_gradient(scene)[1],
    6: column_of_x_theta,
}


def test_the_step_is_as_the_text_says():
    landscape = fitted(worked("step-in-numbers", 5)).landscape(0)
    assert (landscape.path[1, 0], landscape.values[0]) == pytest.approx((1.225, 10.75))
