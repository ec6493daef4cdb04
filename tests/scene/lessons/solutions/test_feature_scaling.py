import numpy as np

from tests.scene.lessons.student import choose, fitted, worked


def areas(scene):
    return fitted(scene).data.X[:, 0]


def conditions_by_steps(scene):
    fits = [fitted(choose(scaling=each)(scene)) for each in ("standard", "mean", "max")]
    return [fit.landscape(0).condition for fit in sorted(fits, key=lambda fit: fit.steps[-1])]


def heads_for_the_bottom(scene):
    landscape = fitted(scene, watched=True).landscape(0)
    first, whole = (landscape.path[[1, -1]] - landscape.path[0])[:, 1:]
    return int(first @ whole > 0.99 * np.linalg.norm(first) * np.linalg.norm(whole))


def ends_at_one_fit(scene):
    fits = [fitted(choose(scaling=each)(scene)) for each in ("standard", "mean", "max")]
    prices = [fit.predict(fit.data.X) for fit in fits]
    return int(np.allclose(prices, prices[0], rtol=1e-3))


SOLUTIONS = {5: [choose(scaling="standard")]}
ANSWERS = {
    1: lambda scene: fitted(scene).landscape(0).hessian.diagonal()[1:].argmax(),
    2: lambda scene: (95 - areas(scene).mean()) / np.ptp(areas(scene)),
    3: heads_for_the_bottom,
    4: lambda scene: fitted(scene).landscape(0).hessian.diagonal()[:2].argmax(),
    6: ends_at_one_fit,
    7: lambda scene: np.argmin(conditions_by_steps(scene)),
}


def test_mean_normalisation_is_as_the_text_says():
    scene = worked("feature-scaling", 3)
    assert fitted(scene).steps[-1] == 345
    assert round(areas(scene).std() / np.ptp(areas(scene)), 1) == 0.3


def test_a_rounder_bowl_takes_fewer_steps():
    scene = worked("feature-scaling", 1)
    fits = [fitted(choose(scaling=each)(scene)) for each in ("standard", "mean", "max", "none")]
    steps, conditions = np.array([(fit.steps[-1], fit.landscape(0).condition) for fit in fits]).T
    assert (np.diff(steps) > 0).all() and (np.diff(conditions) > 0).all()
    assert conditions[0] < 1.2 and steps[-1] == 50_000
