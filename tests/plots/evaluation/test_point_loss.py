import numpy as np
import pytest

from explorer.errors import ExplorerError
from explorer.models.fitting import fit_table
from explorer.models.settings import Settings
from explorer.plots.catalogue import PLOTS
from explorer.plots.figure import Line, Points
from explorer.plots.plot import Frame
from explorer.scene.sources import open_source

FORMULAS = {
    "log": (lambda h: -np.log(1 - h), lambda h: -np.log(h)),
    "squared": (lambda h: h**2 / 2, lambda h: (1 - h) ** 2 / 2),
}


def drawn(source, **settings):
    scene = open_source(source, Settings({"model": "logistic", **settings}))
    fit = fit_table(scene.table, scene.fit_settings)
    return fit, PLOTS["point-loss"].draw(Frame(scene, fit))


@pytest.mark.parametrize("loss", FORMULAS)
def test_each_class_lies_on_its_own_curve_at_its_probability(loss):
    fit, figure = drawn("exam", loss=loss, iterations=0, start=(-4.0, 1.0))
    curves = [mark for mark in figure.marks if isinstance(mark, Line)]
    points = [mark for mark in figure.marks if isinstance(mark, Points)]
    for code, formula in enumerate(FORMULAS[loss]):
        h = 1 / (1 + np.exp(4 - fit.data.X[fit.data.y == code, 0]))
        assert curves[code].y == pytest.approx(formula(curves[code].x))
        assert points[code].x == pytest.approx(h)
        assert points[code].y == pytest.approx(formula(h))


def test_three_classes_are_refused_with_advice():
    with pytest.raises(ExplorerError, match="two classes"):
        drawn("blobs")
