import pytest

from tests.scene.lessons.student import choose, fitted, worked


def first_gradient(scene):
    return fitted(scene).history[0][0].gradient


SOLUTIONS = {6: [choose(alpha=0.1)]}
ANSWERS = {
    1: lambda scene: fitted(scene).training_scores(0)[-1, 0] - 11,
    2: lambda scene: first_gradient(scene)[0],
    3: lambda scene: first_gradient(scene)[1],
}


def test_the_step_is_as_the_text_says():
    landscape = fitted(worked("step-in-numbers", 4)).landscape(0)
    assert (landscape.path[1, 0], landscape.values[0]) == pytest.approx((1.225, 10.75))
