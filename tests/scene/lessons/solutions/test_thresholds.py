from tests.scene.lessons.student import choose, facts, fitted, worked

SOLUTIONS = {1: [choose(threshold=0.07)], 3: [choose(threshold=0.07)], 5: [choose(threshold=0.001)]}
ANSWERS = {4: lambda scene: facts(scene)["confusion"][0][1] / 380}


def test_the_stated_counts_are_those_of_the_two_thresholds():
    assert facts(worked("thresholds", 2))["confusion"] == [[379, 1], [20, 0]]
    assert facts(worked("thresholds", 4))["confusion"] == [[313, 67], [5, 15]]


def test_finding_everyone_alarms_most_of_the_healthy():
    fit = fitted(worked("thresholds", 5))
    scores, ill = fit.training_scores()[:, 0], fit.data.y == 1
    assert (scores[~ill] >= scores[ill].min()).mean() > 0.5


def test_the_stated_area_is_the_curves():
    scene = worked("thresholds", 6)
    assert f"{facts(scene)['auc']:.2f}" in scene.step.takeaway
