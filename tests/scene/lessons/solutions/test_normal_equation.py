import numpy as np

from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import compose
from explorer.plots.plot import Frame
from tests.scene.lessons.student import facts, fitted, worked

SOLUTIONS = {}
ANSWERS = {
    1: lambda scene: round(abs(fitted(scene).history[-1][0].gradient).max(), 3),
    2: lambda scene: fitted(scene).data.y.sum(),
    3: lambda scene: (fitted(scene).data.X ** 2).sum(),
    4: lambda scene: fitted(scene).data.X[:, 0] @ fitted(scene).data.y,
    7: lambda scene: fitted(scene).predict(np.array([[10.0]]))[0],
}


def test_descent_takes_hundreds_of_steps():
    assert 200 <= facts(worked("normal-equation", 1))["steps"] < 1000


def test_the_equations_are_those_of_the_four_rides():
    data = fitted(worked("normal-equation", 3)).data
    X = np.c_[np.ones(4), data.X]
    assert (X.T @ np.c_[X, data.y]).tolist() == [[4, 10, 32], [10, 30, 90]]


def test_the_inverse_is_not_shown_before_the_step_that_explains_it():
    def tables(number):
        scene = worked("normal-equation", number)
        return str(compose(PLOTS["step"], Frame(scene, fitted(scene))).notes)

    assert "Xᵀy" in tables(6)
    assert "⁻¹" not in tables(6)
    assert "⁻¹" in tables(7)
