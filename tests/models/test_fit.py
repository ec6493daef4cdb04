import numpy as np
import pytest
from sklearn.neighbors import NearestCentroid

from explorer.data.builtin import load
from explorer.models.fitting import last, make_problem
from explorer.models.settings import Settings
from tests.extensions import nearest_centroid


@pytest.mark.parametrize(("name", "columns"), [("moons", 1), ("irises", 3)])
def test_a_direct_fits_score_is_positive_just_where_its_class_wins(name, columns):
    problem = make_problem(load(name), Settings({"model": "svm"}))
    fit, X = last(nearest_centroid.solve(problem)), problem.data.X
    theirs = NearestCentroid().fit(X, problem.data.y).predict(X)
    assert np.array_equal(fit.predict(X), theirs)
    assert np.array_equal(fit.scores(X) > 0, (theirs[:, None] == np.unique(theirs))[:, -columns:])
