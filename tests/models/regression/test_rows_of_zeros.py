import pytest

import explorer


def test_logistic_regression_through_the_origin_takes_a_row_of_zeros():
    X, y = [[0.0], [0], [1], [1]], [0, 1, 1, 1]
    result = explorer.fit(X, y, model="logistic", intercept=False)
    assert result.predict_proba([[0.0], [1]])[:, 1] == pytest.approx([0.5, 1], abs=0.01)
