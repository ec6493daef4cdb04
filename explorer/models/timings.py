"""Timing comparisons. Each yields, for ever larger problems, the seconds that each method took."""

from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from time import perf_counter

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.data.builtin import load
from explorer.models.catalogue import MODEL
from explorer.models.common import ITERATIONS, SCALING
from explorer.models.fitting import make_problem, solve
from explorer.models.model import Problem
from explorer.models.settings import Settings
from explorer.models.svm.classifier import MODEL as SVM
from explorer.models.svm.fit import SvmFit
from explorer.numerics.kernels.kernel import Polynomial

# A comparison ends before one job takes much more than this many seconds.
LONGEST_JOB = 1.5
# A quick job is repeated for about this long, and its best time is taken.
REPEAT_FOR = 0.02

ROWS_A_FEATURE = 4
# With four random rows for each feature, the Hessian's eigenvalues lie between about 0.25 and 2.25.
ALPHA = 0.7
DIGITS = 3

TRICK_POINTS, TRICK_FEATURES = 200, 8
PREDICTED_POINTS = 1000


@dataclass(frozen=True)
class Timing:
    size: int
    seconds: Mapping[str, float]  # by method
    count: int  # what grows with the size: steps of descent, components of φ, support vectors


def best_time(job: Callable[[], object]) -> float:
    times: list[float] = []
    while _worth_repeating(times):
        start = perf_counter()
        job()
        times.append(perf_counter() - start)
    return min(times)


def _worth_repeating(times: list[float]) -> bool:
    """Twice at least, since the first run may have to load or compile something."""
    return len(times) < 2 or sum(times[1:]) < REPEAT_FOR


def normal_equation(X: Matrix, y: Vector) -> Vector:
    return np.linalg.solve(X.T @ X, X.T @ y)


def descend(X: Matrix, y: Vector) -> tuple[Vector, int]:
    """θ, and the steps that it took to shrink the gradient by `DIGITS` powers of ten."""
    theta, steps, gradient = np.zeros(X.shape[1]), 0, -(y @ X) / len(y)
    enough = np.linalg.norm(gradient) / 10**DIGITS
    while np.linalg.norm(gradient) > enough:
        theta, steps = theta - ALPHA * gradient, steps + 1
        gradient = (X @ theta - y) @ X / len(y)
    return theta, steps


def equation_against_descent() -> Iterator[Timing]:
    random = np.random.default_rng(0)
    for n in (16, 32, 64, 128, 256, 512, 1024, 2048):
        X = random.standard_normal((ROWS_A_FEATURE * n, n))
        y = X @ random.standard_normal(n) + random.standard_normal(len(X))
        seconds = {
            "normal equation": best_time(partial(normal_equation, X, y)),
            "descent": best_time(partial(descend, X, y)),
        }
        yield Timing(n, seconds, descend(X, y)[1])
        if max(seconds.values()) > LONGEST_JOB / 4:
            return


def explicit_gram(kernel: Polynomial, X: Matrix) -> Matrix:
    lifted = kernel.features(X)
    return lifted @ lifted.T


def map_against_kernel() -> Iterator[Timing]:
    """Time the same Gram matrix through the explicit feature map and through the kernel."""
    X = np.random.default_rng(0).standard_normal((TRICK_POINTS, TRICK_FEATURES))
    for p in range(1, 10):
        kernel = Polynomial(p)
        seconds = {
            "φ(x)·φ(z)": best_time(partial(explicit_gram, kernel, X)),
            "(1 + x·z)ᵖ": best_time(partial(kernel, X, X)),
        }
        yield Timing(p, seconds, int(kernel.dimension(TRICK_FEATURES)))
        if max(seconds.values()) > LONGEST_JOB / 4:
            return


def svm_settings(fit: SvmFit | None) -> Settings:
    """Those of the user's SVM that carry over to other points, or else the defaults."""
    given = fit.settings.only(set(SVM.settings) - {SCALING, ITERATIONS}) if fit else Settings()
    return given.updated({MODEL.name: SVM.name})


def training_and_prediction(settings: Settings) -> Iterator[Timing | None]:
    """An SVM with these settings, on ever more points of two noisy moons.

    It yields None while a fit is under way, so that the work can be cancelled.
    """
    fresh = np.random.default_rng(0).standard_normal((PREDICTED_POINTS, 2))
    for m in (100, 200, 400, 800, 1600, 3200, 6400, 12800):
        problem = make_problem(load("moons", m, noise=0.4), settings)
        times: list[float] = []
        while _worth_repeating(times):
            spent, fit = yield from _timed_fit(problem)
            times.append(spent)
        if min(times) > LONGEST_JOB:
            return
        if fit is not None:
            predicting = best_time(partial(fit.predict, fresh))
            count = int(np.count_nonzero(fit.alpha()))
            yield Timing(m, {"training": min(times), "predicting": predicting}, count)


def _timed_fit(problem: Problem) -> Generator[None, None, tuple[float, SvmFit | None]]:
    """The seconds spent in the solver, and the fit unless it was given up as too slow."""
    spent, start, fit = 0.0, perf_counter(), None
    for news in solve(problem):
        spent += perf_counter() - start
        if spent > LONGEST_JOB:
            return spent, None
        fit = news if isinstance(news, SvmFit) else None
        yield
        start = perf_counter()
    return spent, fit
