import numpy as np

from tests.scene.lessons.student import choose, facts


def slide(scene):
    """The choice that says where a θ₀ of −14 takes the boundary."""
    passes = [
        np.sum(facts(each)["confusion"], axis=0)[1]
        for each in (scene, choose(start=[-14, 1, 1])(scene))
    ]
    return 1 if passes[1] < passes[0] else 2


SOLUTIONS = {1: [choose(start=[-10, 1, 1])], 4: [choose(start="-14, 1, 1")]}
ANSWERS = {2: lambda scene: np.dot(facts(scene)["theta"], [1, 3, 9]), 3: slide}
