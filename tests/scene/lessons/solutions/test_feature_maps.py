import numpy as np
import pytest

from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import compose
from explorer.plots.figure import Line
from explorer.plots.plot import Frame
from tests.scene.lessons.student import choose, facts, fitted, separates, worked


def one_cut_fails(scene):
    data = fitted(scene).data
    return int(not separates(data.X[:, 0], data.y))


def separating_height(scene):
    data = fitted(scene).data
    x1, x2 = data.X.T
    return [separates(each, data.y) for each in (x1 + x2, x1 * x2, x1**2 + x2**2)].index(True)


SOLUTIONS = {step: [choose(lift=1)] for step in (2, 4, 5)}
ANSWERS = {1: one_cut_fails, 3: separating_height}


@pytest.mark.parametrize("step", SOLUTIONS)
def test_each_map_separates_the_classes_with_the_canvass_own_plane(step):
    scene = worked("feature-maps", step)
    assert facts(scene)["accuracy"] == 1
    assert compose(PLOTS["lift"], Frame(scene, fitted(scene))).notice is None


def test_the_squares_show_one_straight_line():
    scene = worked("feature-maps", 5)
    figure = compose(PLOTS["lift"], Frame(scene, fitted(scene)))
    [line] = [mark for mark in figure.marks if isinstance(mark, Line) and mark.label]
    assert np.isfinite(line.x).sum() == 2
