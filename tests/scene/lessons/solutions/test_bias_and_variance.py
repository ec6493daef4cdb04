import numpy as np

from explorer.data.generators import wave
from tests.scene.lessons.student import choose, fitted, worked

X = np.linspace(-2.2, 2.2, 50)


def bias_and_variance(scene, degree):
    """The squared bias and the variance of the fits to twenty other samples."""
    samples = [choose(degree=degree, seed=seed)(scene) for seed in range(1, 21)]
    curves = np.array([fitted(each).predict(X[:, None]) for each in samples])
    return np.mean((curves.mean(axis=0) - wave(X)) ** 2), curves.var(axis=0).mean()


SOLUTIONS = {1: [choose(degree=3)], 4: [choose(degree=12)], 5: [choose(degree=5)]}
ANSWERS = {
    2: lambda scene: int(np.greater(*bias_and_variance(scene, 1))),
    3: lambda scene: int(np.less(*bias_and_variance(scene, 12))),
}


def test_the_middle_degrees_beat_both_extremes():
    scene = worked("bias-and-variance", 0)
    error = {degree: sum(bias_and_variance(scene, degree)) for degree in (2, 3, 7, 12)}
    assert max(error[3], error[7]) < min(error[2], error[12]) / 2
