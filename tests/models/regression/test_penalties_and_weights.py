"""The L1 penalty, fits through the origin and class weights, against scikit-learn and KKT."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge, lasso_path
from sklearn.model_selection import cross_val_score
from sklearn.utils.class_weight import compute_sample_weight

from explorer.errors import SettingError
from explorer.models.optimising import OPTIMISERS
from explorer.models.regression.path import theta_path
from explorer.models.regression.setup import LAMBDA
from explorer.models.selection.cross_validation import Trial, essential
from explorer.models.summary import summarise
from explorer.numerics.run import Status
from explorer.numerics.scaling import SCALINGS
from tests.regressions import fit, noisy_line, overlapping

PROXIMAL = ("gd", "momentum", "adam", "newton")
seeds, switches = st.integers(0, 10**6), st.booleans()
quickly = settings(max_examples=25, deadline=None, derandomize=True, database=None)


def sparse_problem(seed, m=40, n=8):
    """Correlated features of unequal sizes, of which about half matter."""
    random = np.random.default_rng(seed)
    Z = random.normal(size=(m, n)) + 0.7 * random.normal(size=(m, 1))
    signal = Z @ (random.normal(size=n) * (np.arange(n) % 2 == 0))
    labels = (signal + random.logistic(size=m) > 1).astype(int)
    labels[:2] = 0, 1
    X = (Z + random.uniform(-1, 1, n)) * random.uniform(0.5, 3, n)
    return X, 2 + signal + random.normal(size=m), labels


def theta_of(estimator):
    return np.append(estimator.intercept_, estimator.coef_)


def assert_optimal(run, strength, weights=1.0, tolerance=1e-7):
    """The subgradient conditions on the scaled terms, from the fit's own predictions."""
    assert run.outcome.status is Status.CONVERGED
    scores, y = run.scores(run.data.X)[:, 0], run.data.y
    errors = weights * ((expit(scores) if run.data.classes else scores) - y)
    T, theta = run.regression.scaled.costs[0].X.columns, run.theta()[0]
    slopes, slack = errors @ T, tolerance * (abs(errors) @ abs(T) + strength)
    assert (abs(slopes) <= strength + slack).all()
    assert (abs(slopes + strength * np.sign(theta[1:])) <= slack)[theta[1:] != 0].all()
    if run.basis.intercept:
        assert abs(errors.sum()) <= tolerance * (abs(errors).sum() + strength)


@quickly
@given(seeds, st.sampled_from([(40, 8), (15, 30), (300, 50)]), st.floats(-1, 2.5), switches)
def test_lasso_is_scikit_learns_with_the_same_zeros(seed, shape, exponent, intercept):
    (X, y, _), strength = sparse_problem(seed, *shape), 10**exponent
    run = fit(X, y, penalty="l1", lambda_=strength, scaling="none", intercept=intercept)
    rival = Lasso(strength / len(y), fit_intercept=intercept, tol=1e-13, max_iter=10**6).fit(X, y)
    assert run.theta()[0] == pytest.approx(theta_of(rival), abs=1e-6)
    assert ((run.theta()[0, 1:] == 0) == (rival.coef_ == 0)).all()
    assert run.quality()["r2"] == pytest.approx(rival.score(X, y), abs=1e-6)
    assert_optimal(run, strength)


@quickly
@given(seeds, st.floats(-0.5, 1.3), switches, st.sampled_from(["none", "balanced"]))
def test_l1_logistic_is_scikit_learns(seed, exponent, intercept, weighting):
    (X, _, y), strength = sparse_problem(seed, 60, 5), 10**exponent
    given = {"penalty": "l1", "lambda_": strength, "scaling": "none", "class_weight": weighting}
    run = fit(X, y, "logistic", intercept=intercept, **given)
    weights = compute_sample_weight(None if weighting == "none" else weighting, y)
    assert_optimal(run, strength, weights)
    rival = LogisticRegression(
        C=1 / strength,
        l1_ratio=1,
        solver="saga",
        fit_intercept=intercept,
        tol=1e-10,
        random_state=0,
    ).set_params(max_iter=10**5)
    rival.fit(X, y, sample_weight=weights)
    if rival.coef_.any():  # saga stops too early if a pass leaves every θ but θ₀ at zero
        assert run.theta()[0, 1:] == pytest.approx(rival.coef_[0], abs=1e-5)
        assert run.theta()[0, 0] == pytest.approx(rival.intercept_[0], abs=1e-5)


@quickly
@given(seeds, st.sampled_from([0, 0.3, 20]), st.sampled_from(list(SCALINGS)))
def test_a_fit_through_the_origin_is_scikit_learns(seed, strength, scaling):
    X, y, _ = sparse_problem(seed)
    run = fit(X, y, intercept="off", lambda_=strength, scaling=scaling)
    spreads = {"standard": X.std(axis=0, ddof=1), "mean": np.ptp(X, axis=0), "max": abs(X).max(0)}
    spread = spreads.get(scaling, 1)
    rival = (Ridge(strength) if strength else LinearRegression()).set_params(fit_intercept=False)
    coefficients, result = rival.fit(X / spread, y).coef_, summarise(run)
    assert result["theta"] == pytest.approx([0, *coefficients / spread], abs=1e-8)
    assert result["theta_scaled"] == pytest.approx([0, *coefficients], abs=1e-8)
    assert run.predict(np.zeros((1, 8)))[0] == 0


@quickly
@given(seeds, switches, st.integers(2, 3))
def test_weighted_logistic_is_scikit_learns(seed, intercept, classes):
    X, y = overlapping(90, 3, classes, seed)
    X, y = (each[(y == 0) | (np.arange(90) < 25)] for each in (X, y))
    given = {"lambda_": 0.5, "scaling": "none", "class_weight": "balanced", "intercept": intercept}
    thetas, weights = fit(X, y, "logistic", **given).theta(), compute_sample_weight("balanced", y)
    rival = LogisticRegression(C=2, fit_intercept=intercept, solver="newton-cholesky", tol=1e-12)
    for theta, code in zip(thetas, range(classes) if classes > 2 else [1], strict=True):
        assert theta == pytest.approx(theta_of(rival.fit(X, y == code, weights)), abs=1e-6)


@pytest.mark.parametrize(("m", "n"), [(20_000, 3), (30, 400)])
def test_the_shortcuts_for_large_problems_keep_the_weights_and_the_origin(m, n):
    X, _, y = sparse_problem(0, m, n)
    given = {"lambda_": 1, "scaling": "none", "class_weight": "balanced", "intercept": "off"}
    rival = LogisticRegression(fit_intercept=False, class_weight="balanced", tol=1e-12)
    rival.set_params(solver="newton-cg").fit(X, y)
    assert fit(X, y, "logistic", **given).theta()[0] == pytest.approx(theta_of(rival), abs=1e-6)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("model", ["linear", "logistic", "squared"])
@pytest.mark.parametrize("optimizer", PROXIMAL)
def test_every_proximal_method_ends_on_the_minimum_with_exact_zeros(optimizer, model, intercept):
    X, y, labels = sparse_problem(3, 60, 6)
    given = {"penalty": "l1", "lambda_": 25, "intercept": intercept}
    if model != "linear":
        y, given = labels, given | {"lambda_": 4, "class_weight": "balanced", "model": "logistic"}
    if model == "squared":
        given |= {"loss": "squared", "lambda_": 1}
    exact = fit(X, y, **given).theta()[0]
    run = fit(X, y, optimizer=optimizer, start=[1] * 7, **given)
    assert run.outcome.status is Status.CONVERGED
    assert run.theta()[0] == pytest.approx(exact, rel=2e-3 if model == "squared" else 1e-5, abs=0)
    assert 0 < np.count_nonzero(exact[1:]) < 6


@pytest.mark.parametrize(
    "optimizer", [name for name in OPTIMISERS if name not in ("normal", "sgd")]
)
def test_every_optimiser_takes_weights_and_the_origin(optimizer):
    X, _, y = sparse_problem(1, 50, 3)
    given = {"lambda_": 1, "class_weight": "balanced", "intercept": "off"}
    run = fit(X, y, "logistic", optimizer=optimizer, **given)
    assert run.outcome.status is Status.CONVERGED
    assert run.theta() == pytest.approx(fit(X, y, "logistic", **given).theta(), rel=1e-4)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_stochastic_descent_nears_the_weighted_minimum(penalty):
    X, _, y = sparse_problem(1, 50, 3)
    given = {"lambda_": 2, "penalty": penalty, "class_weight": "balanced"}
    run = fit(X, y, "logistic", optimizer="sgd", batch=5, **given)
    assert run.costs[-1] == pytest.approx(fit(X, y, "logistic", **given).costs[-1], rel=2e-4)


@pytest.mark.parametrize("optimizer", ["normal", "cg", "bfgs", "lbfgs"])
def test_an_optimiser_that_needs_a_slope_is_refused_and_not_offered(optimizer):
    with pytest.raises(SettingError, match=r"L1 penalty.*gd, momentum, sgd, adam, newton\."):
        fit(*noisy_line(), penalty="l1", lambda_=1, optimizer=optimizer)
    assert optimizer not in fit(*noisy_line(), penalty="l1").hints()["optimizer"].options


@pytest.mark.parametrize("strength", [1e-4, 1e-2, 1])
@pytest.mark.parametrize("offset", [0, 2000])
def test_nearly_parallel_powers_reach_the_minimum(strength, offset):
    x = np.linspace(0, 3, 30)
    y = np.sin(2 * x) + np.random.default_rng(0).normal(0, 0.2, 30)
    assert_optimal(fit(x + offset, y, degree=12, penalty="l1", lambda_=strength), strength, 1, 1e-5)


def test_a_huge_offset_in_y_changes_only_the_intercept():
    X, y = noisy_line(3)
    given = {"penalty": "l1", "lambda_": 1e-3}
    near, far = fit(X, y, **given), fit(X, y + 1e9, **given)
    assert far.outcome.status is Status.CONVERGED
    assert far.theta()[0] - [1e9, 0] == pytest.approx(near.theta()[0], abs=1e-5)


def test_separable_classes_have_a_minimum_under_l1():
    x = np.arange(10.0)
    assert_optimal(fit(x, x > 4, "logistic", penalty="l1", lambda_=1e-3), 1e-3)


@pytest.mark.parametrize("optimizer", ["newton", "gd"])
def test_twin_columns_are_said_to_leave_many_minima(optimizer):
    X, y = noisy_line()
    run = fit(np.c_[X, X], y, penalty="l1", lambda_=2, optimizer=optimizer)
    assert "many θ fit equally well" in run.outcome.message
    assert run.theta()[0, 1:].sum() == pytest.approx(
        fit(X, y, penalty="l1", lambda_=2).theta()[0, 1]
    )


def test_a_run_cut_short_is_not_called_converged():
    X, y, labels = sparse_problem(0)
    given = {"penalty": "l1", "lambda_": 1, "iterations": 2}
    assert fit(X, y, optimizer="gd", **given).outcome.status is Status.STOPPED
    assert fit(X, labels, "logistic", **given).outcome.status is Status.STOPPED


def test_no_terms_and_no_intercept_is_refused():
    with pytest.raises(SettingError, match="nothing to fit"):
        fit(*noisy_line(), drop="x1", intercept="off")


def test_drop_auto_leaves_a_term_where_there_is_no_intercept():
    random = np.random.default_rng(0)
    run = fit(random.normal(size=(30, 3)), random.normal(size=30), drop="auto", intercept="off")
    assert len(run.terms) >= 1


@quickly
@given(seeds, st.sampled_from([(40, 8), (15, 30)]))
def test_the_lasso_path_is_scikit_learns(seed, shape):
    X, y, _ = sparse_problem(seed, *shape)
    alphas = np.abs(X.T @ y).max() / len(y) * np.geomspace(1, 0.01, 20)
    _, expected, _ = lasso_path(X, y, alphas=alphas, tol=1e-13, max_iter=10**6)
    run = fit(X, y, penalty="l1", lambda_=1, scaling="none", intercept="off")
    path = np.vstack(list(theta_path(run.regression, alphas * len(y))))
    assert path == pytest.approx(expected.T, abs=1e-6)


def test_auto_chooses_the_lambda_that_scikit_learn_would():
    X, y, _ = sparse_problem(5, 50, 12)
    run = fit(X, y, penalty="l1", lambda_="auto", scaling="none")
    folds = Trial(run.data, essential(run.settings)).folds()
    errors = {
        strength: -cross_val_score(
            Lasso(strength / 40, tol=1e-10, max_iter=10**5) if strength else LinearRegression(),
            *(X, y),
            cv=folds,
            scoring="neg_mean_squared_error",
        ).mean()
        for strength in LAMBDA.candidates(run.data, run.settings)
    }
    assert run.settings[LAMBDA] == min(errors, key=errors.get)
    assert not fit(X, y, penalty="l1", lambda_=max(errors), scaling="none").theta()[0, 1:].any()


def test_an_answer_does_not_depend_on_the_last_one():
    X, y, _ = sparse_problem(2)
    given = {"penalty": "l1", "lambda_": 9, "optimizer": "gd", "intercept": "off"}
    warm = fit(X, y, previous=fit(X, y, lambda_=3, optimizer="gd"), **given)
    assert warm.theta() == pytest.approx(fit(X, y, **given).theta(), rel=1e-5, abs=0)
