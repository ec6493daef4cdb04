from tests.scene.lessons.student import choose, facts, walk


def steps(scene, optimizer):
    return facts(choose(optimizer=optimizer)(scene))["steps"]


SOLUTIONS = {2: [choose(cost="(t1-3)^2 + (t2-4)^2")]}
ANSWERS = {4: lambda scene: steps(scene, "momentum") / steps(scene, "bfgs")}


def test_descent_needs_nearly_fifteen_thousand_steps_in_the_bent_valley():
    *_, (scene, _) = walk("your-own-cost")
    assert 14_000 < facts(scene)["steps"] < 15_000
