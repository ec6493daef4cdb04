import numpy as np

from explorer.plots.kernels.triangle import squared_distances
from tests.scene.lessons.student import gram_of, worked

NAME = "impossible-distances"
PAIRS = [0, 1, 0], [1, 2, 2]  # P and Q, Q and R, P and R


def invented_sides():
    return np.sqrt(squared_distances(gram_of(worked(NAME, 4)).K))[PAIRS]


def furthest_is_least_similar(scene):
    K = gram_of(scene).K
    return int(squared_distances(K)[PAIRS].argmax() == K[PAIRS].argmin())


def cannot_be_placed(_):
    left, right, base = invented_sides()
    return 2 if left + right < base else 0


SOLUTIONS = {}
ANSWERS = {1: furthest_is_least_similar, 2: lambda _: invented_sides()[0] ** 2, 3: cannot_be_placed}


def test_both_similarities_give_the_stated_numbers():
    K = gram_of(worked(NAME, 2)).K
    assert (K[0, 2].round(3), squared_distances(K)[0, 2].round(2)) == (0.135, 1.73)
    assert gram_of(worked(NAME, 4)).K[0].tolist() == [1, 0.875, 0]
    assert invented_sides().round(2).tolist() == [0.5, 0.5, 1.41]
