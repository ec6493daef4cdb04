import numpy as np

from tests.scene.lessons.student import choose, gram_of


def squared_length(*mix):
    return lambda scene: np.array(mix) @ gram_of(scene).K @ mix


def negatives(scene):
    return np.count_nonzero(gram_of(scene).eigenvalues < 0)


def failing_sigma(scene):
    fails = [negatives(choose(sigma=sigma)(scene)) > 0 for sigma in (0.01, 100)]
    return [*fails, True].index(True)


SOLUTIONS = {}
ANSWERS = {
    1: lambda scene: gram_of(scene).K[1, 2],
    2: squared_length(1, -1, 0),
    3: squared_length(1, -2, 1),
    4: lambda scene: squared_length(1, -2, 1)(scene) / (1 + 4 + 1),
    5: lambda scene: np.linalg.eigvalsh(gram_of(scene).K).min(),
    6: failing_sigma,
}
