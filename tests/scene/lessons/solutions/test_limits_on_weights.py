import numpy as np
import pytest

from tests.scene.lessons.student import choose, fitted


def weight_clear_of_the_margin(scene):
    fit = fitted(scene)
    return fit.alpha()[fit.margins() > 1.01].max()


def weight_inside_the_margin(scene):
    fit = fitted(scene)
    inside = fit.alpha()[fit.margins() < 0.99]
    assert inside == pytest.approx(inside[0])
    return inside[0]


def change_to_the_pine(scene):
    """SMO's first step changes one oak and one pine. Which multiple of the oak's is the pine's?"""
    fit = fitted(scene)
    oak, pine = np.bincount(fit.data.y, weights=fit.alpha(1)[:, 0])
    return [1, -1, 0].index(round(pine / oak, 6))


SOLUTIONS = {3: [choose(C=0.3)]}
ANSWERS = {1: weight_clear_of_the_margin, 2: weight_inside_the_margin, 4: change_to_the_pine}
