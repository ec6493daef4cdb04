import pytest

from tests.scene.lessons.student import choose, facts, fitted, worked

SOLUTIONS = {3: [choose(alpha=0.3)], 5: [choose(alpha=0.5)]}
ANSWERS = {
    2: lambda scene: facts(choose(iterations=1)(scene))["theta"][0],
    4: lambda scene: int(facts(choose(alpha=0.5)(scene))["status"] == "diverged"),
}


def test_the_first_run_is_as_the_text_says():
    fit = fitted(worked("gradient-descent", 1))
    assert fit.history[0][0].gradient[0] == pytest.approx(6.5, abs=0.05)
    assert fit.steps[-1] > 1500
