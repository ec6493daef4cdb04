import numpy as np

from tests.scene.lessons.student import choose, facts, fitted, worked


def better_change(scene):
    changes = choose(C=1000), choose(kernel="gaussian")
    return np.argmax([facts(change(scene))["r2"] for change in changes])


SOLUTIONS = {3: [choose(epsilon=1.5)], 4: [choose(sigma="auto")]}
ANSWERS = {1: better_change, 2: lambda scene: 2 - fitted(scene).tube}


def test_cross_validation_chooses_bumps_a_few_hours_wide():
    assert 2 <= facts(worked("kernel-regression", 4))["sigma"] <= 8
