import pytest

from tests.scene.lessons.student import fitted


def objective_rises(scene):
    objective = next(iter(fitted(scene).curves().values()))
    return int(objective[-1] > objective[0])


def weight_inside_the_margin(scene):
    fit = fitted(scene)
    inside = fit.alpha()[fit.margins() < 0.99]
    assert inside == pytest.approx(inside[0])
    return inside[0]


SOLUTIONS = {}
ANSWERS = {2: objective_rises, 3: weight_inside_the_margin, 4: lambda _: 400**2 / 40**2}
