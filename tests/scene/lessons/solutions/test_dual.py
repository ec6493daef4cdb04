import numpy as np

from tests.scene.lessons.student import choose, facts, fitted

NEAR_THE_OAK = np.array([-0.5, 0.3])


def votes(scene):
    return fitted(scene).shares(NEAR_THE_OAK, -1)[:, 0]


SOLUTIONS = {4: [choose(sigma=0.1)]}
ANSWERS = {
    1: lambda scene: np.abs(votes(scene)).argmax(),
    2: lambda scene: 2 * np.sign(votes(scene)[0]) * 0.25,
    3: lambda scene: int(np.count_nonzero(votes(scene)) == facts(scene)["support_vectors"] < 40),
}
