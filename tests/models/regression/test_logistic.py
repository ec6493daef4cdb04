import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from explorer.data.builtin import load
from explorer.errors import SettingError
from explorer.models.fitting import fit_table
from explorer.models.optimising import OPTIMISERS
from explorer.models.settings import Settings
from explorer.models.summary import summarise
from explorer.numerics.run import Status
from tests.regressions import fit, overlapping

X, Y = overlapping()
APPLICABLE = [name for name in OPTIMISERS if name != "normal"]


def logistic(X, y, **given):
    return fit(X, y, "logistic", **given)


def oracle(strength=0):
    C = 1 / strength if strength else np.inf
    return LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12)


@pytest.mark.parametrize("strength", [0, 2])
@pytest.mark.parametrize(("m", "n"), [(80, 2), (900, 40), (30_000, 3)])
def test_theta_is_scikit_learns(m, n, strength):
    X, y = overlapping(m, n)
    X[y == 1] = (X[y == 1] + X[y == 0].mean(axis=0)) / 2
    expected = oracle(strength).fit(X, y)
    run = logistic(X, y, lambda_=strength, scaling="none")
    assert run.outcome.status is Status.CONVERGED
    assert run.theta()[0] == pytest.approx([*expected.intercept_, *expected.coef_[0]], abs=5e-6)


def test_far_more_terms_than_rows():
    X, y = overlapping(30, 400)
    expected = oracle(5).fit(X, y).decision_function(X)
    for optimizer in "newton", "lbfgs":
        run = logistic(X, y, lambda_=5, scaling="none", optimizer=optimizer)
        assert run.outcome.status is Status.CONVERGED
        assert run.scores(X)[:, 0] == pytest.approx(expected, abs=1e-4)
    steepest = np.linalg.eigvalsh(np.c_[np.ones(30), X].T @ np.c_[np.ones(30), X] / 120)[-1]
    assert logistic(X, y, scaling="none").alpha_limit == pytest.approx(2 / steepest)


@pytest.mark.parametrize("strength", [0, 1e-3])
def test_a_feature_too_rare_for_a_sample_of_rows_is_still_fitted(strength):
    X, y = overlapping(30_000)
    X = np.c_[X, np.isin(np.arange(len(y)), [10, 11, 13, 15])]
    expected = oracle(strength).fit(X, y).coef_[0]
    run = logistic(X, y, lambda_=strength, scaling="none")
    assert run.theta()[0, 1:] == pytest.approx(expected, rel=1e-5)


@settings(max_examples=5)
@given(st.integers(0, 10**6), st.sampled_from([0, 3]))
def test_all_optimisers_reach_one_minimum(seed, strength):
    X, y = overlapping(seed=seed)
    exact = logistic(X, y, lambda_=strength)
    for name in APPLICABLE:
        run = logistic(X, y, lambda_=strength, optimizer=name, batch=8)
        assert run.costs[-1] == pytest.approx(exact.costs[-1], rel=0.01 if name == "sgd" else 1e-8)
        if name != "sgd":
            assert run.outcome.status is Status.CONVERGED
            assert run.theta() == pytest.approx(exact.theta(), rel=5e-5)


@pytest.mark.parametrize("optimizer", ["newton", "gd"])
def test_several_classes_are_each_against_the_rest(optimizer):
    X, y = overlapping(120, classes=4)
    expected = OneVsRestClassifier(oracle(1)).fit(X, y)
    run = logistic(X, y, lambda_=1, scaling="none", optimizer=optimizer)
    assert run.scores(X) == pytest.approx(expected.decision_function(X), abs=1e-4)
    assert len(summarise(run)["cost"]) == 4


def test_the_read_out_gives_the_probability():
    chance = oracle().fit(X, Y).predict_proba(X[:1])[0, 1]
    assert f"P(yes) = {chance:.1%}" in logistic(X, np.where(Y, "yes", "no")).describe(X[0])


@pytest.mark.parametrize("optimizer", APPLICABLE)
def test_separable_classes_stop_soon_and_offer_lambda(optimizer):
    X, y = overlapping()
    X[:, 0] = abs(X[:, 0]) * (2 * y - 1) + 0.2 * y
    run = logistic(X, y, optimizer=optimizer)
    assert run.outcome.status is Status.STOPPED and "without bound" in run.outcome.message
    assert run.steps[-1] <= 5000 and run.quality()["accuracy"] == 1
    assert logistic(X, y, **run.outcome.remedy.changes).outcome.status is Status.CONVERGED


def test_classes_that_only_touch_have_no_minimum_either():
    run = logistic([0, 1, 1, 2], [0, 0, 1, 1])
    assert run.outcome.status is Status.STOPPED and "without bound" in run.outcome.message


def test_two_points_at_one_place_converge():
    run = logistic([[1, 1], [1, 1]], [0, 1])
    assert run.outcome.status is Status.CONVERGED
    assert run.costs[-1, 0] == pytest.approx(np.log(2))


def test_equal_columns_share_their_weight():
    alone, twice = logistic(X, Y).theta()[0], logistic(np.c_[X, X[:, 1]], Y)
    assert twice.theta()[0] == pytest.approx([*alone[:2], alone[2] / 2, alone[2] / 2])
    assert "singular" in twice.outcome.message


def test_powers_of_a_far_off_feature_give_the_same_boundary():
    near, far = logistic(X, Y, degree=4), logistic(X + 2000, Y, degree=4)
    assert far.scores(X + 2000) == pytest.approx(near.scores(X), abs=1e-5)


@pytest.mark.parametrize(
    ("given", "status"),
    [
        ({"alpha": 40}, Status.STOPPED),
        ({"alpha": 1e8}, Status.STOPPED),
        ({"alpha": 3, "lambda": len(Y)}, Status.DIVERGED),
    ],
)
def test_too_large_alpha_is_explained(given, status):
    run = logistic(X, Y, optimizer="gd", **given)
    assert run.outcome.status is status and "limit" in run.outcome.message
    assert run.steps[-1] <= 200 and np.isfinite(run.costs).all()
    mended = logistic(X, Y, optimizer="gd", **{**given, **run.outcome.remedy.changes})
    assert mended.outcome.status is Status.CONVERGED


def test_the_squared_loss_traps_descent_where_the_log_loss_does_not():
    bad = {"optimizer": "gd", "start": "60, 0, 0"}
    trapped = logistic(X, Y, loss="squared", **bad)
    assert trapped.outcome.status is Status.STOPPED and "not convex" in trapped.outcome.message
    assert logistic(X, Y, **bad).outcome.status is Status.CONVERGED
    assert logistic(X, Y, loss="squared", optimizer="gd").outcome.status is Status.CONVERGED


def test_a_warm_start_agrees_with_a_cold_one():
    before = logistic(X[:-1], Y[:-1])
    warm = logistic(X, Y, previous=before)
    assert warm.theta(0) == pytest.approx(before.theta())
    assert warm.theta() == pytest.approx(logistic(X, Y).theta(), rel=2e-6)


def test_the_normal_equation_is_refused():
    with pytest.raises(SettingError, match="does not apply"):
        logistic(X, Y, optimizer="normal")


def test_the_message_counts_the_steps_of_the_slowest_class():
    settings = Settings({"model": "logistic", "optimizer": "adam", "lambda": 1.0})
    fitted = fit_table(load("irises"), settings)
    assert fitted.outcome.message == f"Converged in {fitted.steps[-1]:,} steps."
