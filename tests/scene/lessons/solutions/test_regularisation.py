import numpy as np
import pytest

from tests.scene.lessons.student import choose, facts, fitted, worked

SOLUTIONS = {
    2: [choose(lambda_=0.001)],
    3: [choose(lambda_=1e9)],
    4: [choose(lambda_=1000)],
    5: [choose(lambda_="auto")],
}
ANSWERS = {6: lambda scene: 1 - 0.3 * facts(scene)["lambda"] / facts(scene)["rows"]}


def test_a_small_penalty_brings_every_parameter_below_4():
    assert np.abs(facts(worked("regularisation", 2))["theta_scaled"]).max() < 4


def test_an_enormous_penalty_leaves_the_mean():
    fit = fitted(worked("regularisation", 3))
    assert fit.predict(fit.data.X) == pytest.approx(fit.data.y.mean(), abs=1e-6)


def test_validation_picks_the_stated_penalty():
    assert facts(worked("regularisation", 5))["lambda"] == pytest.approx(0.1)
