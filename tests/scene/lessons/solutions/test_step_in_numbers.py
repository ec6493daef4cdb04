from tests.scene.lessons.student import (
    choose,
    facts,
    worked,
)

SOLUTIONS = {
    1: [choose(alpha=0.1)],
    2: [choose(optimizer="normal"), choose(degree=4)],
}


def test_degree_four_on_four_points_is_singular():
    assert "singular" in facts(worked("step-in-numbers", 2))["message"]
