import numpy as np

from explorer.plots.kernels.triangle import squared_distances
from tests.scene.lessons.student import choose, gram_of, worked

MIX = np.array([1, -2, 1])


def cannot_be_placed(scene):
    sides = np.sqrt(squared_distances(gram_of(choose(kernel="1 - dist^3/8")(scene)).K))
    return 2 if sides[0, 1] + sides[1, 2] < sides[0, 2] else 0


SOLUTIONS = {}
ANSWERS = {
    1: lambda _: squared_distances(np.ones((2, 2)))[0, 1],
    2: cannot_be_placed,
    4: lambda scene: gram_of(scene).K[[0, 1, 0], [1, 2, 2]].tolist().index(0),
    5: lambda scene: MIX @ gram_of(scene).K @ MIX,
    6: lambda scene: np.count_nonzero(gram_of(scene).eigenvalues < 0),
}


def test_the_invented_similarity_gives_the_stated_distances():
    K = gram_of(worked("mercer", 3)).K
    assert K[0].tolist() == [1, 0.875, 0]
    assert np.sqrt(squared_distances(K))[[0, 1, 0], [1, 2, 2]].round(2).tolist() == [0.5, 0.5, 1.41]
