import pytest

from tests.scene.lessons.student import choose, fitted, worked


def first_gradient(scene):
    return fitted(scene).history[0][0].gradient


SOLUTIONS = {5: [choose(alpha=0.1)]}
ANSWERS = {
    1: lambda scene: fitted(scene).training_scores(0)[-1, 0] - 11,
    2: lambda scene: (
        1 + abs(fitted(scene).training_scores(0)[:, 0] - fitted(scene).data.y).argmin()
    ),
    3: lambda scene: first_gradient(scene)[0],
    4: lambda scene: 4 * first_gradient(scene)[1],
}


def test_the_step_is_as_the_text_says():
    before, after = (fitted(worked("step-in-numbers", step)).landscape(0) for step in (4, 6))
    assert before.path[1, 0] == pytest.approx(1.225)
    assert after.values == pytest.approx([10.75, 0.47], abs=0.005)
