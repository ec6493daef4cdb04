import json
import threading
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from explorer.errors import DataError, SettingError
from explorer.models.fitting import solve
from explorer.models.optimising import OPTIMISERS
from explorer.models.summary import summarise
from explorer.numerics.run import Status
from explorer.numerics.scaling import SCALINGS, fit_scaling
from tests.regressions import fit, noisy_line, problem

X, Y = noisy_line()
ONES = np.ones(len(Y))


def test_the_reference_answers_hold(reference):
    cases = [
        case
        for case in json.loads((reference / "expected.json").read_text())
        if case["settings"]["model"] in ("linear", "logistic")
        and case["file"].startswith(("ex", "nist"))
    ]
    assert cases
    for case in cases:
        header = case["file"].startswith("nist")
        table = np.loadtxt(reference / case["file"], delimiter=",", skiprows=int(header))
        result = summarise(fit(table[:, :-1], table[:, -1], **case["settings"]))
        for key, value in case["expect"].items():
            assert result[key] == pytest.approx(value, rel=case["rtol"], abs=0), case


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("optimizer", ["auto", "gd"])
def test_theta_is_in_the_datas_units(scaling, optimizer):
    line = fit([1, 2, 3, 4], [5, 7, 9, 11], scaling=scaling, optimizer=optimizer)
    assert line.theta()[0] == pytest.approx([3, 2], rel=2e-6)
    assert line.readings()[0] == ("h(x)", "3 + 2 x")


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize(
    ("m", "n", "offset"), [(5, 9, 3), (20, 400, 3), (60, 3, 50), (3000, 40, 0), (3000, 2, 1e6)]
)
def test_lambda_acts_on_the_scaled_terms_and_spares_the_intercept(scaling, m, n, offset):
    X, y = noisy_line(m, n)
    X += offset
    ridge = Ridge(7, solver="svd").fit(fit_scaling(X, scaling)(X), y)
    result = summarise(fit(X, y, scaling=scaling, lambda_=7))
    assert result["r2"] == pytest.approx(ridge.score(fit_scaling(X, scaling)(X), y), abs=1e-9)
    assert result["theta_scaled"] == pytest.approx([ridge.intercept_, *ridge.coef_], rel=1e-6)


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.sampled_from([0, 3]), st.integers(1, 4))
def test_all_optimisers_reach_one_minimum(seed, strength, n):
    X, y = noisy_line(50, n, seed)
    exact = fit(X, y, lambda_=strength)
    for name in OPTIMISERS:
        run = fit(X, y, lambda_=strength, optimizer=name, batch=4)
        assert run.costs[-1] == pytest.approx(exact.costs[-1], rel=0.01 if name == "sgd" else 1e-8)
        if name != "sgd":
            assert run.outcome.status is Status.CONVERGED
            assert run.theta() == pytest.approx(exact.theta(), rel=5e-5)


def test_descent_takes_the_textbooks_steps():
    design, theta = np.c_[ONES, X], np.array([2.0, -1.0])
    for _ in range(5):
        shrunk = theta * [1, 1 - 0.1 * 3 / len(Y)]
        theta = shrunk - 0.1 * design.T @ (design @ theta - Y) / len(Y)
    run = fit(
        X, Y, optimizer="gd", alpha=0.1, lambda_=3, iterations=5, scaling="none", start="2,-1"
    )
    assert run.theta()[0] == pytest.approx(theta, rel=1e-12)
    assert (run.steps[-1], run.outcome.status) == (5, Status.STOPPED)


def test_automatic_alpha_leaves_something_to_watch():
    run = fit(X, Y, optimizer="gd", scaling="none")
    assert 40 < run.steps[-1] < 300
    assert (np.diff(run.costs[:, 0]) <= 1e-15).all()
    assert run.settings.given["alpha"] == run.hints()["alpha"].value


def test_the_normal_equation_is_one_step_from_the_start():
    run = fit(X, Y, start="4, 5")
    assert run.steps == (0, 1)
    assert run.theta(0)[0] == pytest.approx([4, 5])
    assert run.theta()[0] == pytest.approx(np.polyfit(X[:, 0], Y, 1)[::-1])


def test_with_no_iterations_theta_is_the_start():
    run = fit(X, Y, start="1, 2", iterations=0)
    assert run.theta()[0] == pytest.approx([1, 2])
    assert run.costs[-1, 0] == pytest.approx(((1 + 2 * X[:, 0] - Y) ** 2).mean() / 2)


@pytest.mark.parametrize("excess", [1.02, 3, 1e8])
@pytest.mark.parametrize("strength", [0, 200])
def test_too_large_alpha_is_explained(excess, strength):
    design, given = np.c_[ONES, X], {"optimizer": "gd", "scaling": "none", "lambda_": strength}
    limit = 2 * len(Y) / np.linalg.eigvalsh(design.T @ design + np.diag([0, strength]))[-1]
    run = fit(X, Y, alpha=excess * limit, **given)
    assert run.outcome.status is Status.DIVERGED
    assert f"{limit:.3g}" in run.outcome.message
    assert run.hints()["alpha"].mark == pytest.approx(limit)
    assert 1 <= run.steps[-1] < 300
    assert np.isfinite(run.thetas).all() and np.isfinite(run.costs).all()
    for alpha in run.outcome.remedy.changes["alpha"], 0.98 * limit:
        assert fit(X, Y, alpha=alpha, **given).outcome.status is Status.CONVERGED


def test_an_ill_conditioned_descent_says_what_would_help():
    run = fit(X + 1e9, Y, optimizer="gd", scaling="none")
    assert (run.outcome.status, run.steps[-1]) == (Status.STOPPED, OPTIMISERS["gd"].cap)
    assert "condition number" in run.outcome.message
    assert len(run.steps) < 2000
    mended = fit(X + 1e9, Y, optimizer="gd", **run.outcome.remedy.changes)
    assert mended.outcome.status is Status.CONVERGED


def test_a_far_off_target_converges_in_its_residuals_too():
    run = fit(X, Y + 1e9, optimizer="gd")
    assert run.outcome.status is Status.CONVERGED
    assert run.costs[-1] == pytest.approx(fit(X, Y).costs[-1], rel=1e-4)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_powers_of_years_give_the_true_curve(scaling):
    years, between = np.arange(2000, 2021.0), np.linspace(2000, 2020, 50)
    y = np.sin(years / 3) + np.random.default_rng(0).normal(0, 0.1, 21)
    curve = fit(years, y, degree=9, scaling=scaling)
    assert curve.predict(between[:, None]) == pytest.approx(
        np.polynomial.Polynomial.fit(years, y, 9)(between), abs=1e-9
    )
    assert curve.quality() == pytest.approx(fit(years - 2010, y, degree=9).quality())


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize(
    "columns",
    [
        np.c_[X, 0.1 * ONES],
        np.c_[X, X],
        np.c_[X, 3 * X],
        3 * ONES[:, None],
        noisy_line(22, 30)[0],
        noisy_line(22, 400)[0],
    ],
)
def test_a_singular_problem_gets_the_least_norm(columns, scaling):
    run = fit(columns, Y, scaling=scaling)
    expected = np.linalg.pinv(np.c_[ONES, fit_scaling(columns, scaling)(columns)]) @ Y
    assert summarise(run)["theta_scaled"] == pytest.approx(expected, abs=1e-10)
    assert run.outcome.notable and "singular" in run.outcome.message


def test_more_terms_than_points_get_the_least_norm():
    x, y = np.array([0.5, 1, 2, 3]), np.array([1.0, 3, 2, 5])
    expected = np.linalg.pinv(np.vander(x, 7, increasing=True)) @ y
    assert fit(x, y, degree=6, scaling="none").theta()[0] == pytest.approx(expected, abs=1e-8)


def test_one_point_asks_for_another():
    run = fit([2], [3])
    assert run.theta()[0] == pytest.approx([3, 0])
    assert run.outcome.notable and "another point" in run.outcome.message


def test_dropped_terms_are_left_out():
    x = X[:, 0]
    result = summarise(fit(x, 2 + 3 * x**2, degree=3, drop="x1, x1^3, x1^9"))
    assert result["terms"] == ["x1^2"]
    assert result["theta"] == pytest.approx([2, 3])


def test_a_warm_start_goes_on_from_the_last_answer_to_the_same_minimum():
    given = {"optimizer": "gd", "scaling": "none"}
    before, cold = fit(X[:-1], Y[:-1], **given), fit(X, Y, **given)
    warm = fit(X, Y, previous=before, **given)
    assert warm.continued and not cold.continued
    assert warm.theta(0) == pytest.approx(before.theta())
    assert warm.theta() == pytest.approx(cold.theta(), rel=3e-6)


@pytest.mark.parametrize(
    ("columns", "given"), [(X, {"iterations": 9}), (X, {"alpha": 3}), (np.c_[X, X], {})]
)
def test_no_warm_start_where_it_could_change_the_answer(columns, given):
    before = fit(columns, Y)
    assert not fit(columns, Y, previous=before, optimizer="gd", **given).theta(0).any()


@pytest.mark.parametrize("optimizer", ["gd", "cg"])
def test_a_long_run_can_be_cancelled(optimizer, monkeypatch):
    monkeypatch.setattr("explorer.models.fit.SNAPSHOT_INTERVAL", -1)
    threads = set(threading.enumerate())
    years = np.arange(2000, 2022.0)
    run = solve(problem(years, Y, degree=9, optimizer=optimizer, iterations=10**7))
    (snapshot,) = islice(run, 3, 4)
    assert (snapshot.outcome.status, snapshot.steps[-1]) == (Status.RUNNING, 3)
    run.close()
    for thread in set(threading.enumerate()) - threads:
        thread.join(10)
        assert not thread.is_alive()


@pytest.mark.parametrize(
    ("columns", "given", "error", "words"),
    [
        (np.ones((22, 20)), {"degree": 4}, DataError, "limit is 5,000. Use degree 3"),
        (np.ones((40_000, 20)), {"degree": 3}, DataError, "limit is 50 million"),
        (X * 1e200, {}, DataError, "too large"),
        (X * 1e20, {"degree": 15}, DataError, "too large"),
        (X, {"start": "1,2,3"}, SettingError, "θ has 2"),
        (X, {"start": "1e300,2"}, SettingError, "overflows"),
        (X, {"drop": "x2"}, SettingError, "no term 'x2'"),
    ],
)
def test_what_cannot_be_fitted_is_refused(columns, given, error, words):
    with pytest.raises(error, match=words):
        fit(columns, np.resize(Y, len(columns)), **given)


@pytest.mark.parametrize("degree", [1, 3, 7, 11])
@pytest.mark.parametrize("optimizer", ["gd", "momentum"])
def test_the_remedy_for_divergence_gives_a_good_fit(optimizer, degree):
    given = {"optimizer": optimizer, "scaling": "none", "degree": degree, "alpha": 3}
    diverged = fit(X, Y, **given)
    assert diverged.outcome.status is Status.DIVERGED
    changes = diverged.outcome.remedy.changes
    assert ("scaling" in changes) if degree > 3 else (degree > 1 or list(changes) == ["alpha"])
    cured = {name: value for name, value in (given | changes).items() if value is not None}
    assert fit(X, Y, **cured, iterations=3000).quality()["r2"] > fit(X, Y).quality()["r2"] - 0.01


def test_the_scaled_intercept_of_a_far_off_x_is_the_mean_of_y():
    run = fit(1.7e9 + np.arange(len(Y)), Y, degree=3)
    assert summarise(run)["theta_scaled"][0] == pytest.approx(Y.mean())
