import numpy as np
from scipy.special import expit

from tests.scene.lessons.student import add_class, click, facts, fitted, worked

CORNER = (-2, 2), (-1.7, 2.2), (-2.2, 1.6), (-2.4, 2.3), (-1.8, 1.7)


def probabilities(scene, bill=44):
    return expit(np.dot(facts(scene)["theta"], [1, bill, 200]))


def mistakes(scene):
    fit = fitted(scene)
    return ((fit.training_scores() > 0) != (fit.data.y[:, None] == np.arange(3))).sum(axis=0)


def tie_is_below_a_half(scene):
    """At the place where the prediction for a 200 mm flipper turns from Adelie to Chinstrap."""
    bills = np.linspace(44, 47, 3000)
    predicted = fitted(scene).predict(np.c_[bills, np.full(len(bills), 200)])
    adelie, chinstrap, _ = probabilities(scene, bills[np.argmax(predicted == 1)])
    return int(abs(adelie - chinstrap) < 0.001 and adelie < 0.3)


SOLUTIONS = {5: [add_class, click(*CORNER, colour=2)]}
ANSWERS = {
    2: lambda scene: np.argmax(mistakes(scene)),
    3: lambda scene: np.argmax(probabilities(scene)),
    4: tie_is_below_a_half,
}


def test_the_stated_probabilities_are_the_classifiers_own():
    scene = worked("one-against-the-rest", 3)
    assert all(h < 0.5 and f"{h:.2f}" in scene.step.text for h in probabilities(scene))


def test_the_stated_mistakes_are_the_classifiers_own():
    assert mistakes(worked("one-against-the-rest", 2)).tolist() == [10, 17, 7]
