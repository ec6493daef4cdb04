import numpy as np
import pytest
from scipy.special import expit

from tests.scene.lessons.student import choose, click, facts, worked


def probability(scene, hours):
    return expit(np.dot(facts(scene)["theta"], [1, hours]))


def crossing(scene, height):
    intercept, slope = facts(scene)["theta"]
    return (height - intercept) / slope


SOLUTIONS = {2: [click((19.6, 1.03))], 5: [choose(start=[-4.25, 1])]}
ANSWERS = {
    1: lambda scene: int(crossing(click((20, 1))(scene), 0.5) > crossing(scene, 0.5) + 0.5),
    3: lambda scene: probability(scene, 4.5),
    4: lambda scene: probability(scene, crossing(scene, 0)),
}


def test_a_far_pass_moves_the_line_but_not_the_sigmoid():
    before, after = worked("sigmoid", 0), worked("sigmoid", 2)
    assert np.dot(facts(before)["theta"], [1, 20]) > 4
    assert crossing(before, 0.5) < 4.5 < 5 < crossing(after, 0.5)
    without = crossing(choose(model="logistic")(before), 0)
    assert crossing(worked("sigmoid", 3), 0) == pytest.approx(without, abs=0.01)
    assert probability(worked("sigmoid", 3), 4.5) == pytest.approx(0.88, abs=0.005)


def test_the_best_fit_gets_11_students_right():
    assert facts(worked("sigmoid", 3))["accuracy"] == pytest.approx(11 / 13)
