import pytest

from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import compose
from explorer.plots.figure import Mesh
from tests.drawn import coordinates, frame_of, rows_shown


def test_a_classifier_without_probabilities_shows_its_score_with_the_points_on_it():
    frame = frame_of("moons", "svm")
    figure = compose(PLOTS["plane"], frame)
    (mesh,) = (mark for mark in figure.marks if isinstance(mark, Mesh))
    for places in coordinates(mesh), rows_shown(figure):
        assert places[:, 2] == pytest.approx(frame.fit.scores(places[:, :2])[:, 0], abs=1e-3)


@pytest.mark.parametrize("model", ["logistic", "tree", "naive-bayes"])
def test_a_classifier_with_probabilities_shows_them(model):
    frame = frame_of("moons", model)
    figure = compose(PLOTS["plane"], frame)
    (places,) = (coordinates(mark) for mark in figure.marks if isinstance(mark, Mesh))
    assert figure.z.limits == (0, 1)
    assert places[:, 2] == pytest.approx(frame.fit.probabilities(places[:, :2])[:, 1], abs=1e-3)
