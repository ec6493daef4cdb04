import numpy as np
import pytest

from explorer.plots.plot import Frame
from explorer.plots.selection import validation
from tests.scene.lessons.student import choose, facts, fitted, worked


def pushes_away_from_zero(scene):
    """Whether the penalty lowers any negative parameter in a step of descent."""
    penalised, plain = (fitted(choose(lambda_=each)(scene)).landscape(0) for each in (0.1, 0))
    theta = penalised.centre
    extra = penalised.cost(theta)[1] - plain.cost(theta)[1]
    assert extra[1:] == pytest.approx(0.1 * theta[1:] / 15)
    return int((extra[1:][theta[1:] < 0] > 0).any())


SOLUTIONS = {
    2: [choose(lambda_=0.001)],
    4: [choose(lambda_=1e9)],
    5: [choose(lambda_=1000)],
    6: [choose(lambda_="auto")],
}
ANSWERS = {
    7: pushes_away_from_zero,
    8: lambda scene: 1 - 0.3 * facts(scene)["lambda"] / facts(scene)["rows"],
}


def test_a_small_penalty_takes_the_largest_parameter_from_850_to_3():
    before, after = (np.abs(facts(worked("regularisation", n))["theta_scaled"]) for n in (1, 3))
    assert (round(before.max(), -1), round(after.max()), after.argmax()) == (850, 3, 1)


def test_an_enormous_penalty_leaves_the_mean():
    fit = fitted(worked("regularisation", 4))
    assert fit.predict(fit.data.X) == pytest.approx(fit.data.y.mean(), abs=1e-6)


def test_validation_picks_the_stated_penalty():
    assert facts(worked("regularisation", 6))["lambda"] == pytest.approx(0.1)


def test_with_no_penalty_the_fitted_folds_have_no_error_and_the_hidden_ones_a_huge_one():
    scene = worked("regularisation", 6)
    *_, found = validation.answer(validation.ask(Frame(scene, fitted(scene))))
    assert found.training[-1] < 1e-6  # λ = 0 is the last candidate
    assert found.validation[-1] > 100


def test_every_penalised_parameter_is_below_a_tenth_once_the_curve_is_flat():
    for strength in 10 ** np.arange(2, 3.01, 0.05):
        found = facts(choose(lambda_=strength)(worked("regularisation", 5)))
        assert found["r2"] >= 0.1 or np.abs(found["theta_scaled"][1:]).max() < 0.1
