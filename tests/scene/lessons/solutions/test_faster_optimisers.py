import numpy as np
import pytest

from tests.scene.lessons.student import choose, facts, fitted, worked


def movement_that_builds_up(scene):
    """Whether descent's first steps add up more across the valley (0) or along it (1)."""
    landscape = fitted(scene, watched=True).landscape(0)
    across_then_along = np.linalg.eigh(landscape.hessian)[1][:, ::-1]
    moves = np.diff(landscape.path[:20], axis=0) @ across_then_along
    return np.argmax(abs(moves.sum(axis=0)) / abs(moves).sum(axis=0))


def first_heading(scene):
    landscape = fitted(scene, watched=True).landscape(0)
    start, following = landscape.path[:2]
    headings = -landscape.cost(start)[1], landscape.centre - start
    return np.argmax([(following - start) @ each / np.hypot(*each) for each in headings])


def evaluations(scene, optimizer):
    return fitted(choose(optimizer=optimizer)(scene)).history[-1][0].evaluations


SOLUTIONS = {2: [choose(momentum=0.6)], 3: [choose(optimizer="bfgs")]}
ANSWERS = {
    1: movement_that_builds_up,
    4: first_heading,
    5: lambda scene: evaluations(scene, "gd") - evaluations(scene, "bfgs"),
}


def test_descent_and_momentum_take_the_stated_steps():
    plain, momentum = (facts(worked("faster-optimisers", step))["steps"] for step in (1, 2))
    assert plain == 193 and momentum == 54


def test_bfgs_takes_seven_steps_and_eight_evaluations():
    scene = worked("faster-optimisers", 4)
    assert (facts(scene)["steps"], evaluations(scene, "bfgs")) == (7, 8)


@pytest.mark.parametrize("optimizer", ["cg", "bfgs", "lbfgs"])
def test_a_line_search_takes_a_few_steps_and_far_fewer_evaluations(optimizer):
    fit = fitted(choose(optimizer=optimizer)(worked("faster-optimisers", 5)))
    assert 2 <= fit.steps[-1] <= 10 and fit.history[-1][0].evaluations < 193 / 4
