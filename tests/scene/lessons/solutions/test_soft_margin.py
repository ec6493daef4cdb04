import numpy as np
import pytest

from tests.scene.lessons.student import choose, facts, fitted, worked


def slack_on_the_boundary(scene):
    """Where the line through the fit's own (y·g, ξ) pairs meets y·g = 0."""
    fit = fitted(scene)
    margins, slack = fit.margins()[:, 0], fit.slack()[:, 0]
    return np.polyfit(margins[slack > 0], slack[slack > 0], 1)[1]


SOLUTIONS = {4: [choose(C=0.01)], 5: [choose(C=100)]}
ANSWERS = {
    2: slack_on_the_boundary,
    3: lambda scene: int(facts(choose(C=0.01)(scene))["margin"] < facts(scene)["margin"]),
}


def test_the_hard_margin_is_half_a_millimetre():
    found = facts(worked("soft-margin", 1))
    assert (found["rows"], found["margin"]) == (50, pytest.approx(0.5, abs=0.005))
