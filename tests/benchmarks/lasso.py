"""The L1 penalty against scikit-learn's `Lasso`, `lasso_path` and L1 logistic regression."""

import warnings

import numpy as np
from sklearn.linear_model import Lasso, LogisticRegression, lasso_path

import explorer
from explorer.models.regression.path import theta_path
from explorer.models.regression.setup import Regression, choose_terms
from explorer.numerics.optimise.costs import LinearCost
from tests.benchmarks.measure import Row, seconds
from tests.benchmarks.regression import ACCURACY, error, make_data, theta_of
from tests.regressions import problem

SIZES = [(100, 10), (1_000, 10), (1_000, 100), (10_000, 100), (100_000, 10), (100, 500)]
QUICK_SIZES = [(100, 10), (2_000, 50)]
TOLERANCES = 10.0 ** -np.arange(4, 13)
PATH_VALUES = 50


def time_at_accuracy(solve, truth, budget):
    """The time of `solve(tol)` at the loosest tolerance that is accurate enough."""
    tol = next((tol for tol in TOLERANCES if error(solve(tol), truth) <= ACCURACY), None)
    return np.inf if tol is None else seconds(lambda: solve(tol), budget)


def path_times(X, y, budget):
    """Both follow the same values from the raw arrays, with no intercept."""
    alphas = (
        abs(X.T @ y).max()
        / len(y)
        * np.geomspace(1, 1e-3 if len(y) > len(X.T) else 1e-2, PATH_VALUES)
    )
    given = problem(X, y, penalty="l1", lambda_=1, scaling="none", intercept="off")
    data, settings = given.data, given.settings

    def ours():
        regression = Regression(data, settings, LinearCost, choose_terms(data, settings))
        return np.vstack(list(theta_path(regression, alphas * len(y))))

    def rival(tol):
        return lasso_path(X, y, alphas=alphas, tol=tol, max_iter=10**5)[1].T

    return seconds(ours, budget), time_at_accuracy(rival, ours(), budget)


def fit_times(X, y, model, rivals, budget):
    """`rivals` make estimators from λ and a tolerance. λ is a twentieth of that which zeroes θ."""
    strength = abs(X.T @ (y - y.mean())).max() / 20

    def ours():
        return explorer.fit(X, y, model=model, penalty="l1", lambda_=strength, scaling="none")

    truth = np.array(ours().summary()["theta"])
    solvers = (lambda tol, make=make: theta_of(make(strength, tol).fit(X, y)) for make in rivals)
    best = min(time_at_accuracy(solve, truth, budget) for solve in solvers)
    assert best < np.inf, "scikit-learn does not reach our answer"
    return seconds(ours, budget), best


def lassos(m):
    return [
        lambda strength, tol, gram=gram: Lasso(
            strength / m, precompute=gram, tol=tol, max_iter=10**5
        )
        for gram in (False, True)
    ]


def saga(strength, tol):
    """liblinear, the other L1 solver, penalises θ₀ too and so has another minimum."""
    options = {"l1_ratio": 1, "solver": "saga", "max_iter": 10**5, "random_state": 0}
    return LogisticRegression(C=1 / strength, tol=tol, **options)


def run(quick):
    budget = 0.1 if quick else 0.25
    for m, n in QUICK_SIZES if quick else SIZES:
        (X, y, labels), size = make_data(m, n), f"m = {m:,}, n = {n}"
        with warnings.catch_warnings(action="ignore"):
            path, lasso = path_times(X, y, budget), fit_times(X, y, "linear", lassos(m), budget)
            logistic = fit_times(X, labels, "logistic", [saga], budget) if m > n else None
        yield Row(f"path of {PATH_VALUES} against lasso_path, {size}", *path, goal=1)
        yield Row(f"fit against Lasso, {size}", *lasso, goal=2)
        if logistic:
            yield Row(f"fit against L1 LogisticRegression, {size}", *logistic, goal=2)
