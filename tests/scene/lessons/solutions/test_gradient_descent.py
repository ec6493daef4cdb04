import numpy as np
import pytest

from tests.scene.lessons.student import choose, facts, fitted, worked


def change_in_step_length(scene):
    lengths = np.hypot(*np.diff(fitted(scene, watched=True).landscape(0).path[:50], axis=0).T)
    (sign,) = set(np.sign(np.diff(lengths)))
    return [1, 0, -1].index(sign)


SOLUTIONS = {3: [choose(alpha=0.3)], 4: [choose(alpha=0.5)], 5: [choose(alpha=0.5)]}
ANSWERS = {
    1: change_in_step_length,
    2: lambda scene: facts(choose(iterations=1)(scene))["theta"][0],
}


def test_the_first_run_is_as_the_text_says():
    fit = fitted(worked("gradient-descent", 1))
    assert fit.history[0][0].gradient[0] == pytest.approx(6.5, abs=0.05)
    assert fit.steps[-1] > 1500
