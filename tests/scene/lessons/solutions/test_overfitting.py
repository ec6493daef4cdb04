from tests.scene.lessons.student import choose, facts, worked


def scores(scene, degree):
    found = facts(choose(degree=degree)(scene))
    return round(found["r2"], 2), round(found["test_r2"], 2)


SOLUTIONS = {2: [choose(degree=12)], 4: [choose(drop=[f"x1^{power}" for power in range(7, 11)])]}
ANSWERS = {
    1: lambda scene: int(scores(scene, 12)[0] < scores(scene, 3)[0]),
    3: lambda scene: int(scores(scene, 12)[1] < scores(scene, 3)[1]),
}


def test_the_engineers_scores_are_those_of_degrees_12_and_3():
    scene = worked("overfitting", 0)
    assert (scores(scene, 12), scores(scene, 3)) == ((0.95, -1.35), (0.91, 0.86))
    assert facts(scene)["rows"] == facts(scene)["test_rows"] == 15
