import numpy as np

from tests.scene.lessons.student import (
    choose,
    fitted,
    worked,
)

SOLUTIONS = {
    1: [choose(kernel="gaussian")],
    2: [choose(component="2")],
}


def test_the_first_kernel_component_separates_the_rings():
    fit = fitted(worked("kernel-pca-rings", 1))
    first = fit.scores(fit.data.X)[:, 0]
    low, high = sorted((first[fit.data.y == each] for each in (0, 1)), key=np.mean)
    assert low.max() < high.min()
