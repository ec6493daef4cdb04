import numpy as np
from scipy.special import expit

from tests.scene.lessons.student import add_class, choose, click, facts, worked

CORNER = (-2, 2), (-1.7, 2.2), (-2.2, 1.6), (-2.4, 2.3), (-1.8, 1.7)


def probabilities(scene):
    return expit(np.dot(facts(scene)["theta"], [1, 44, 200]))


SOLUTIONS = {2: [choose(machine="Adelie")], 4: [add_class, click(*CORNER, colour=2)]}
ANSWERS = {3: lambda scene: np.argmax(probabilities(scene))}


def test_the_stated_probabilities_are_the_classifiers_own():
    scene = worked("one-against-the-rest", 3)
    assert all(h < 0.5 and f"{h:.2f}" in scene.step.text for h in probabilities(scene))
