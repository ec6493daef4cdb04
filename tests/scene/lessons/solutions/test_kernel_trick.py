import numpy as np

from explorer.numerics.kernels.kernel import Polynomial
from tests.scene.lessons.student import choose, fitted, separates


def picked(scene):
    return fitted(scene).data.X[list(scene.view.picked)]


def separating_feature(scene):
    data = fitted(scene).data
    x1, x2 = data.X.T
    return [separates(each, data.y) for each in (x1 + x2, x1 * x2, x1**2 + x2**2)].index(True)


def ways_differ(scene):
    X = fitted(scene).data.X
    lifted = Polynomial(2).features(X)
    return int(not np.allclose(lifted @ lifted.T, (1 + X @ X.T) ** 2))


SOLUTIONS = {6: [choose(power=4)]}
ANSWERS = {
    1: separating_feature,
    2: lambda scene: np.dot(*picked(scene)),
    3: lambda scene: Polynomial(2).features(picked(scene)).shape[1],
    4: lambda scene: np.dot(*Polynomial(2).features(picked(scene))),
    5: ways_differ,
}


def test_the_stated_numbers_of_features():
    counts = [Polynomial(p).dimension(n) for p, n in ((2, 2), (4, 2), (8, 8))]
    assert counts == [6, 15, 12_870]
