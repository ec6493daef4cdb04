"""`explorer.fit` against scikit-learn's linear models, at equal accuracy."""

import warnings
from statistics import geometric_mean

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge

import explorer
from tests.benchmarks.measure import Row, seconds

# The relative error in θ that both sides must reach.
ACCURACY = 1e-6
SIZES = [
    *((m, n) for m in (100, 1_000, 10_000, 100_000) for n in (2, 10, 100)),
    *[(1_000_000, 2), (1_000_000, 10), (500_000, 100)],
]
QUICK_SIZES = [(100, 2), (2_000, 20), (100_000, 10)]


def make_data(m, n):
    """Mildly correlated features of similar scale, which suits scikit-learn's iterative solvers."""
    random = np.random.default_rng([m, n])
    X = random.standard_normal((m, n))
    X += 0.3 * random.standard_normal((m, 1)) + random.uniform(-0.5, 0.5, n)
    signal = X @ random.standard_normal(n) * 2 / np.sqrt(n)
    return X, signal + random.standard_normal(m), (signal + random.logistic(size=m) > 0).astype(int)


def error(theta, truth):
    return np.linalg.norm(theta - truth) / np.linalg.norm(truth)


def theta_of(estimator):
    return np.append(estimator.intercept_, estimator.coef_)


def fastest_logistic(X, y, truth, budget):
    """The best time among the solvers, each at the loosest tolerance that is accurate enough."""
    times = []
    for solver in ("lbfgs", "newton-cholesky", "newton-cg"):
        for tol in 10.0 ** -np.arange(4, 11):
            rival = LogisticRegression(solver=solver, tol=tol, max_iter=1000)
            if error(theta_of(rival.fit(X, y)), truth) <= ACCURACY:
                times.append(seconds(lambda rival=rival: rival.fit(X, y), budget))
                break
    return min(times)


def comparisons(m, n, budget):
    """Yield the name, our time and scikit-learn's, for least squares, ridge and logistic."""
    X, y, labels = make_data(m, n)

    def ours(target, truth, **settings):
        def job():
            return explorer.fit(X, target, scaling="none", **settings)

        if truth is not None:
            assert error(np.array(job().summary()["theta"]), truth) <= ACCURACY
        return seconds(job, budget)

    # With m ≤ n there are many answers, and scikit-learn's leaves θ₀ out of the norm.
    truth = theta_of(LinearRegression().fit(X, y)) if m > n else None
    rival = seconds(lambda: LinearRegression().fit(X, y), budget)
    yield "LinearRegression", ours(y, truth, model="linear"), rival

    rival = seconds(lambda: Ridge().fit(X, y), budget)
    yield "Ridge", ours(y, theta_of(Ridge().fit(X, y)), model="linear", lambda_=1), rival

    with warnings.catch_warnings(action="ignore"):
        truth = theta_of(LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, labels))
        rival = fastest_logistic(X, labels, truth, budget)
    yield "LogisticRegression", ours(labels, truth, model="logistic", lambda_=1), rival


def run(quick):
    rows = []
    for m, n in QUICK_SIZES if quick else SIZES:
        for name, ours, rival in comparisons(m, n, budget=0.1 if quick else 0.25):
            rows.append(Row(f"fit against {name}, m = {m:,}, n = {n}", ours, rival, goal=1))
            yield rows[-1]
    ours, rival = (geometric_mean(getattr(row, side) for row in rows) for side in ("ours", "rival"))
    yield Row("fit against the three, geometric mean", ours, rival, goal=2)
