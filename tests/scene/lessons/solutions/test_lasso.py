import numpy as np

from tests.scene.lessons.student import choose, facts, worked


def last_feature(scene):
    (left,) = np.flatnonzero(facts(choose(lambda_=2000)(scene))["theta"][1:])
    return left


SOLUTIONS = {2: [choose(lambda_=100)], 3: [choose(lambda_=400)]}
ANSWERS = {4: last_feature}


def test_the_ridge_penalty_leaves_no_parameter_at_zero():
    assert all(facts(worked("lasso", 2))["theta"])
