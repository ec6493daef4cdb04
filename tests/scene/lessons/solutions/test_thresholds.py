from tests.scene.lessons.student import choose, facts, fitted, worked

SOLUTIONS = {1: [choose(threshold=0.07)], 2: [choose(threshold=0.07)], 3: [choose(threshold=0.001)]}


def test_finding_everyone_alarms_most_of_the_healthy():
    fit = fitted(worked("thresholds", 3))
    scores, ill = fit.training_scores()[:, 0], fit.data.y == 1
    assert (scores[~ill] >= scores[ill].min()).mean() > 0.5


def test_the_stated_area_is_the_curves():
    scene = worked("thresholds", 4)
    assert f"{facts(scene)['auc']:.2f}" in scene.step.takeaway
