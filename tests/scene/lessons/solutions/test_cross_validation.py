import numpy as np
import pytest

from explorer.models.selection.cross_validation import Trial, essential
from tests.scene.lessons.student import choose, facts, fitted, worked


def folds():
    fit = fitted(worked("cross-validation", 1))
    return [hidden for _, hidden in Trial(fit.data, essential(fit.settings)).folds()]


SOLUTIONS = {4: [choose(degree="auto")]}
ANSWERS = {
    2: lambda scene: facts(scene)["rows"],
    3: lambda _: np.bincount(np.concatenate(folds())).max(),
}


@pytest.mark.parametrize("fold", [0, 1])
def test_the_hollow_points_are_a_fold_of_the_training_points(fold):
    training = fitted(worked("cross-validation", 1)).data
    hollow = fitted(worked("cross-validation", 2 + fold)).data.test
    assert hollow.y == pytest.approx(training.y[folds()[fold]], abs=0.001)


def test_the_friends_degree_does_best_on_the_test_points():
    scene = worked("cross-validation", 5)
    scores = [facts(choose(degree=degree)(scene))["test_r2"] for degree in range(1, 13)]
    assert (1 + np.argmax(scores), round(max(scores), 2)) == (7, 0.93)
