"""Cross-validation against GridSearchCV, on the same folds and candidates, with one thread each."""

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from explorer.data.builtin import load
from explorer.models.fitting import last, make_problem
from explorer.models.selection.cross_validation import Trial, essential, survey
from explorer.models.settings import Settings
from tests.benchmarks.measure import Row, seconds

C_VALUES = np.geomspace(0.1, 1000, 9).tolist()
SIGMAS = np.geomspace(10, 0.1, 9).tolist()
LAMBDAS = np.geomspace(1000, 0.001, 50).tolist()


def trial_of(name, m, **given):
    problem = make_problem(load(name, m), Settings({"scaling": "standard", **given}))
    return Trial(problem.data, essential(problem.settings))


def compared(what, trial, values, rival, grid, scoring, goal):
    data, hyperparameters = trial.data, trial.hyperparameters[-len(values) :]
    search = GridSearchCV(rival, grid, scoring=scoring, cv=trial.folds(), refit=False)

    def ours():
        return last(survey(trial, hyperparameters, values))

    with threadpool_limits(1):
        best = ours().validation.min()
        row = Row(what, seconds(ours), seconds(lambda: search.fit(data.X, data.y)), goal)
    # scikit-learn stops sooner, and its standard deviation is taken over m.
    error = 1 - search.best_score_ if scoring == "accuracy" else -search.best_score_
    assert np.isclose(best, error, rtol=0.01, atol=0.003)
    return row


def grid_row(name, m):
    grid = {"svc__C": C_VALUES, "svc__gamma": [0.5 / sigma**2 for sigma in SIGMAS]}
    what = f"9×9 grid of C and σ, five folds: {name}, m = {m:,}"
    trial, rival = trial_of(name, m, model="svm"), make_pipeline(StandardScaler(), SVC())
    return compared(
        what, trial, (SIGMAS, C_VALUES), rival, grid, "accuracy", 4 if m == 1000 else None
    )


def path_row(model, name, m, degree):
    estimator, grid = Ridge(), {"ridge__alpha": LAMBDAS}
    if model == "logistic":
        estimator = LogisticRegression(solver="newton-cholesky")
        grid = {"logisticregression__C": [1 / strength for strength in LAMBDAS]}
    terms = PolynomialFeatures(degree, include_bias=False)
    what = f"50 values of λ, five folds: {model}, degree {degree}, m = {m:,}"
    trial = trial_of(name, m, model=model, degree=degree)
    rival = make_pipeline(terms, StandardScaler(), estimator)
    scoring = "neg_log_loss" if model == "logistic" else "neg_mean_squared_error"
    return compared(what, trial, (LAMBDAS,), rival, grid, scoring, 10)


def run(quick):
    for name in ("moons",) if quick else ("moons", "overlap", "spirals", "xor"):
        yield grid_row(name, 1000)
    if not quick:
        yield grid_row("moons", 100)
    for m in (1000,) if quick else (100, 1000, 10_000):
        yield path_row("linear", "curve", m, 8)
        yield path_row("logistic", "moons", m, 4)
