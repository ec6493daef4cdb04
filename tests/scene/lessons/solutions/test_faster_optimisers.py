import pytest

from tests.scene.lessons.student import choose, facts, fitted, worked

SOLUTIONS = {2: [choose(momentum=0.6)]}


def test_momentum_takes_under_a_third_of_descents_steps():
    plain, momentum = (facts(worked("faster-optimisers", step))["steps"] for step in (1, 2))
    assert plain == 193 and momentum < plain / 3


@pytest.mark.parametrize("optimizer", ["cg", "bfgs", "lbfgs"])
def test_a_line_search_takes_a_few_steps_and_far_fewer_evaluations(optimizer):
    fit = fitted(choose(optimizer=optimizer)(worked("faster-optimisers", 4)))
    assert 2 <= fit.steps[-1] <= 10 and fit.history[-1][0].evaluations < 193 / 4
