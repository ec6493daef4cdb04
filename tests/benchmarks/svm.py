"""The SVM against scikit-learn's SVC and SVR (LIBSVM), from arrays to a finished fit."""

import tracemalloc
import warnings
from dataclasses import replace
from itertools import product
from statistics import geometric_mean
from time import perf_counter

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, SVR

from explorer.data.dataset import Dataset
from explorer.models.fitting import finish, last
from explorer.models.kernels.settings import kernel_of
from explorer.models.model import Problem
from explorer.models.settings import Settings
from explorer.models.warm_up import warm_up
from explorer.numerics.grid import Grid
from explorer.numerics.kernels.kernel import KERNELS
from tests.benchmarks.measure import Row, seconds

# LIBSVM is stopped when its iterations times m reach this. Its time is then only a lower bound.
RIVAL_WORK = 2e9


def points(m, n, seed=7):
    """Two classes that overlap along a curved boundary."""
    rng = np.random.default_rng([seed, m, n])
    X, w = rng.normal(size=(m, n)), rng.normal(size=n)
    side = X @ w / np.linalg.norm(w) + 0.5 * (X[:, 0] ** 2 - 1) + 0.35 * rng.normal(size=m)
    return X, (side > 0).astype(int)


def problem(X, y, **settings):
    names = tuple(f"x{j + 1}" for j in range(X.shape[1]))
    classes = tuple(range(y.max() + 1))
    data = Dataset(X, y, names, np.arange(len(X)), classes=classes, colours=classes)
    return Problem(data, Settings({"model": "svm", "scaling": "none", **settings}))


def kernels(n):
    """Our settings for each kernel, and SVC's equivalent. σ is SVC's default for unit variance."""
    return {
        "linear": ({"kernel": "linear"}, {"kernel": "linear"}),
        "polynomial": (
            {"kernel": "polynomial", "power": 2},
            {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1},
        ),
        "Gaussian": ({"sigma": (n / 2) ** 0.5}, {"gamma": 1 / n}),
    }


def timed(job, budget):
    results = []
    return seconds(lambda: results.append(job()), budget), results[-1]


def compare(ours, rival, budget):
    """Both times, and whether LIBSVM converged. Our dual may be at most 1e-4 below LIBSVM's."""
    X, y = ours.data.X, ours.data.y
    svc = (SVC if ours.data.classes else SVR)(**rival, max_iter=int(RIVAL_WORK / len(X)))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        their_time = seconds(lambda: svc.fit(X, y), budget)
    our_time, fit = timed(lambda: finish(ours), budget)
    beta, support = svc.dual_coef_[0], svc.support_vectors_
    gain = np.abs(beta).sum()
    if not ours.data.classes:
        gain = beta @ y[svc.support_] - svc.epsilon * gain
    dual = gain - beta @ kernel_of(ours.settings).sums(support, beta, support) / 2
    assert fit.results()["dual"] >= dual * (1 - 1e-4), (fit.results()["dual"], dual)
    return our_time, their_time, svc.fit_status_ == 0


def from_zero(quick):
    ratios = []
    for m in (500, 2000) if quick else (500, 2000, 10_000, 20_000):
        for n in (2, 20) if quick else (2, 6, 20):
            for name, (settings, rival) in kernels(n).items():
                our_time, their_time, ended = compare(
                    problem(*points(m, n), **settings), rival, 0.1
                )
                what = f"SVM from zero, {name}, m = {m:,}, n = {n}"
                goal = 2 if name == "Gaussian" else 1
                ratios.append(their_time / our_time)
                yield Row(what + ("" if ended else " (SVC cut short)"), our_time, their_time, goal)
    goal = None if quick else 5  # it is set for the whole range of sizes
    yield Row("SVM from zero, geometric mean of the above", 1, geometric_mean(ratios), goal, "")


def gaussian_grid(sizes):
    """σ is narrow, usual or wide: a multiple of SVC's default for unit variance."""
    ratios = []
    for m, n, width in product(sizes, (2, 5, 16, 60), (0.3, 1, 2.5)):
        sigma = width * (n / 2) ** 0.5
        ours = problem(*points(m, n, seed=47), sigma=sigma)
        our_time, their_time, _ = compare(ours, {"gamma": 0.5 / sigma**2}, 0.1)
        ratios.append(their_time / our_time)
        yield Row(f"Gaussian SVM, m = {m:,}, n = {n}, σ = {sigma:.2g}", our_time, their_time, 2)
    yield Row("Gaussian SVM, geometric mean of the above", 1, geometric_mean(ratios), 4, "")


def hard_cases(quick):
    """Small problems, where overhead counts, and ones with many free α or a flat dual."""
    cases = [(50, 2, 1, 1), (200, 2, 1, 1), (200, 1, 0.2, 1), (500, 1, 0.05, 1), (500, 2, 0.2, 1)]
    cases += [(500, 20, 0.5, 100), (2000, 1, 0.05, 1), (2000, 2, 0.2, 1), (2000, 2, 0.1, 1)]
    if not quick:
        cases += [(2000, 2, 0.1, 100), (2000, 2, 1, 0.01), (2000, 2, 0.5, 1000), (2000, 20, 0.5, 1)]
        cases += [(2000, 20, 3, 1000), (10_000, 1, 0.05, 1), (10_000, 2, 0.1, 1)]
        cases += [(20_000, 2, 0.2, 1)]
    for m, n, sigma, C in cases:
        ours = problem(*points(m, n), sigma=float(sigma), C=float(C))
        our_time, their_time, ended = compare(ours, {"gamma": 0.5 / sigma**2, "C": C}, 0.1)
        what = f"SVM from zero, σ = {sigma}, C = {C}, m = {m:,}, n = {n}"
        yield Row(
            what + ("" if ended else " (SVC cut short)"), our_time, their_time, 2 if m >= 500 else 1
        )


def weighted(quick):
    """One row in ten is of the second class."""
    for m in (500, 2000) if quick else (500, 2000, 10_000):
        for n in 2, 20:
            X, y = points(5 * m, n)
            rows = np.r_[np.flatnonzero(y == 0)[: m - m // 10], np.flatnonzero(y)[: m // 10]]
            rows.sort()
            for name, (settings, rival) in kernels(n).items():
                ours = problem(X[rows], y[rows], class_weight="balanced", **settings)
                our_time, their_time, ended = compare(
                    ours, rival | {"class_weight": "balanced"}, 0.1
                )
                what = f"Weighted SVM, {name}, m = {m:,}, n = {n}"
                yield Row(what + ("" if ended else " (SVC cut short)"), our_time, their_time, 2)


def wave(m, n):
    """A noisy curved surface, as a dataset."""
    rng = np.random.default_rng([8, m, n])
    X, w = rng.normal(size=(m, n)), rng.normal(size=n)
    y = X @ w / np.linalg.norm(w) + np.sin(2 * X[:, 0]) + 0.2 * rng.normal(size=m)
    return Dataset(X, y, tuple(f"x{j + 1}" for j in range(n)), np.arange(m))


def regression(quick):
    for m in (500, 2000) if quick else (500, 2000, 10_000):
        for n in 2, 20:
            for name, (settings, rival) in kernels(n).items():
                ours = Problem(
                    wave(m, n), Settings({"model": "svr", "scaling": "none", **settings})
                )
                our_time, their_time, ended = compare(ours, rival, 0.1)
                what = f"SVR, {name}, m = {m:,}, n = {n}"
                yield Row(what + ("" if ended else " (SVR cut short)"), our_time, their_time, 2)


def several_classes(quick):
    """One-vs-rest does the same work as we do. Plain SVC is one-vs-one, which is less work."""
    svc = SVC(gamma=0.5)
    rivals = {"one against the rest": (OneVsRestClassifier(svc), 2), "SVC's pairs": (svc, 1.5)}
    for m in (150, 500) if quick else (150, 500, 2000):
        for k in (3, 6):
            X, side = points(m, 2)
            y = (np.argsort(np.argsort(X[:, 1] + side)) * k) // m
            our_time = seconds(lambda: finish(problem(X, y)), 0.05)  # noqa: B023
            for name, (rival, goal) in rivals.items():
                their_time = seconds(lambda: rival.fit(X, y), 0.05)  # noqa: B023
                yield Row(f"SVM, {k} classes, m = {m:,}, rival: {name}", our_time, their_time, goal)


def one_more_point(quick):
    """The mean time to refit after each of ten added points. Those outside the margin are quick."""
    # With feature scaling, a new point moves all the others, so no kernel value can be reused.
    rescaled = {"Gaussian, rescaled": ({"scaling": "standard"}, {"gamma": 0.5})}
    for m in (2000,) if quick else (2000, 10_000):
        for name, (settings, rival) in (kernels(2) | rescaled).items():
            X, y = points(m + 10, 2)
            y[m::2] = 1 - y[m::2]
            their_time = seconds(lambda: SVC(**rival).fit(X, y), 0.1)  # noqa: B023
            fit, times = finish(problem(X[:m], y[:m], **settings)), []
            for count in range(m + 1, m + 11):
                clicked = replace(problem(X[:count], y[:count], **settings), previous=fit)
                time, fit = timed(lambda: finish(clicked), 0.01)  # noqa: B023
                times.append(time)
            yield Row(
                f"SVM after one more point, {name}, m = {m:,}", np.mean(times), their_time, 15
            )


def grid(columns, rows):
    return Grid(np.zeros(2), 0, 1, np.linspace(-4, 4, columns), np.linspace(-3, 3, rows))


def field(quick):
    fine, coarse = grid(1000, 800), grid(100, 100).points()
    for m in (100, 2000) if quick else (100, 2000, 10_000):
        for name in ("Gaussian", "polynomial"):
            (settings, rival), (X, y) = kernels(2)[name], points(m, 2)
            fit, svc = finish(problem(X, y, **settings)), SVC(**rival).fit(X, y)
            yield Row(
                f"SVM field, 1000×800 against 100×100, {name}, m = {m:,}",
                seconds(lambda: fit.field(fine), 0.1),  # noqa: B023
                seconds(lambda: svc.decision_function(coarse), 0.1),  # noqa: B023
                1,
            )


def dragging():
    """Time a refit and the finest field that the fit allows, against a frame at 30 Hz."""
    for kernel in (*KERNELS, "exp(-dist)", "0.5*gaussian(0.3) + linear"):
        X, y = points(500, 2)
        fit, times = finish(problem(X, y, kernel=kernel)), []
        for x in np.linspace(-2, 2, 20):
            start, X = perf_counter(), np.vstack([X[:-1], [x, x / 2]])
            fit = finish(replace(problem(X, y, kernel=kernel), previous=fit))
            side = int(min(fit.finest_field() ** 0.5, 900))
            fit.field(grid(side, side))
            times.append(perf_counter() - start)
        yield Row(f"SVM while dragging, m = 500, {kernel}", np.median(times), 1 / 30, 1)


def memory():
    tracemalloc.start()
    finish(replace(problem(*points(50_000, 2)), watched=True))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Row("SVM, peak memory allocated with the trace, m = 50,000", peak / 1e6, 1000, 1, "MB")


def run(quick):
    last(warm_up())
    yield from from_zero(quick)
    yield from gaussian_grid((500, 1500) if quick else (500, 1500, 5000, 20_000))
    yield from hard_cases(quick)
    yield from weighted(quick)
    yield from regression(quick)
    yield from several_classes(quick)
    yield from one_more_point(quick)
    yield from field(quick)
    yield from dragging()
    if not quick:
        yield from memory()
