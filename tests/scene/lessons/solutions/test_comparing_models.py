import numpy as np

from explorer.plots.selection import scores
from tests.scene.lessons.student import choose, facts, fitted


def least_validation_error(scene):
    *_, errors = scores.answer((fitted(scene), scene.pins))
    return np.argmin([errors[key].validation for key in (None, *scene.pins)])


def stiffest(scene):
    models = "logistic", "knn", "tree"
    return np.argmin([facts(choose(model=model)(scene))["accuracy"] for model in models])


SOLUTIONS = {2: [choose(neighbours="auto")], 3: [choose(depth=10)]}
ANSWERS = {4: stiffest, 5: least_validation_error}
