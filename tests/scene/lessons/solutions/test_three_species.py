import numpy as np

from tests.scene.lessons.student import fitted

CHINSTRAP, GENTOO = 1, 2


def y_of_a_gentoo(scene):
    fit = fitted(scene)
    return fit.setup.Y[CHINSTRAP][fit.data.y == GENTOO].max()


SOLUTIONS = {}
ANSWERS = {
    2: y_of_a_gentoo,
    3: lambda scene: fitted(scene).decide(np.array([[-0.9, -0.2, -0.6]]))[0],
}
