import numpy as np

from tests.scene.lessons.student import choose, facts, worked

SOLUTIONS = {2: [choose(degree=2)], 4: [choose(start="4, 0, 0, -1, 0, -1")]}
ANSWERS = {3: lambda scene: np.sqrt(-4 / facts(scene)["theta"][3])}


def test_the_straight_fit_finds_no_signal_anywhere():
    assert facts(worked("curved-boundaries", 0))["recall"] == 0
