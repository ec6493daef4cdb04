from itertools import combinations

import numpy as np
from sklearn.metrics import r2_score

from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import compose
from explorer.plots.plot import Frame
from tests.scene.lessons.student import choose, facts, fitted, worked


def scores(scene, degree):
    found = facts(choose(degree=degree)(scene))
    return round(found["r2"], 2), round(found["test_r2"], 2)


SOLUTIONS = {2: [choose(degree=12)], 4: [choose(drop=[f"x1^{power}" for power in range(7, 13)])]}
ANSWERS = {
    1: lambda scene: int(scores(scene, 12)[0] < scores(scene, 3)[0]),
    3: lambda scene: int(scores(scene, 12)[1] < scores(scene, 3)[1]),
}


def test_the_engineers_scores_are_those_of_degrees_12_and_3():
    scene = worked("overfitting", 0)
    assert (scores(scene, 12), scores(scene, 3)) == ((0.95, -1.35), (0.91, 0.86))
    assert facts(scene)["rows"] == facts(scene)["test_rows"] == 15


def test_any_terms_that_meet_the_last_goal_bring_the_test_score_above_0():
    train = fitted(worked("overfitting", 0)).data
    test = train.test
    for count in range(1, 7):
        for kept in combinations(range(1, 13), count):
            powers = np.array([0, *kept])
            theta, (residual,), *_ = np.linalg.lstsq(train.X**powers, train.y)
            if residual < 0.1 * train.y.var() * len(train.y):
                assert r2_score(test.y, test.X**powers @ theta) > 0, kept


def test_degree_15_gets_its_notice_of_a_singular_matrix_only_outside_the_lesson():
    scene = choose(degree=15)(worked("overfitting", 2))
    fit, canvas = fitted(scene), PLOTS["canvas"]
    assert not compose(canvas, Frame(scene, fit, guide=scene.step)).notice
    assert "singular" in compose(canvas, Frame(scene, fit)).notice.text
