import numpy as np
import pytest
from scipy.spatial.distance import pdist

from tests.scene.lessons.student import choose, fitted, separates, worked


def separating(scene):
    """Whether each component alone tells the hits from the misses."""
    fit = fitted(scene)
    return [separates(component, fit.data.y) for component in fit.scores(fit.data.X).T]


def changes_distances(scene):
    fit = fitted(scene)
    return int(not np.allclose(pdist(fit.scores(fit.data.X)), pdist(fit.data.X)))


def closer_pair(scene):
    """A, B and C are the last three darts."""
    fit = fitted(scene)
    return np.abs(np.diff(fit.scores(fit.data.X)[-3:, 0])).argmin()


SOLUTIONS = {5: [choose(sigma=0.7)]}
ANSWERS = {
    1: closer_pair,
    2: lambda scene: fitted(scene).training_scores().var(axis=0).argmax(),
    3: lambda scene: int(not separating(scene)[0]),
    4: changes_distances,
    6: lambda scene: separating(scene).index(True),
}


@pytest.mark.parametrize("sigma", [0.6, 0.9])
def test_the_first_component_separates_the_rings_at_both_ends_of_the_goal(sigma):
    assert separating(choose(sigma=sigma)(worked("kernel-pca-rings", 5))) == [True, False]


def test_the_letters_in_the_projection_point_at_their_darts():
    scene = worked("kernel-pca-rings", 2)
    (labels,) = (each for each in scene.annotations if each.plot == "projection")
    places = fitted(scene).training_scores()[-3:]
    assert np.array([note.tip for note in labels.notes]) == pytest.approx(places, abs=0.01)
