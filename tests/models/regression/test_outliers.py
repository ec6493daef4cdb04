"""Regressions with one far x, against the same fits in 150-digit arithmetic."""

from decimal import Decimal, localcontext

import numpy as np
import pytest

from explorer.models.summary import summarise
from explorer.notation import number
from explorer.numerics.run import Status
from tests.regressions import fit

NEAR = np.random.default_rng(0).normal(size=30).round(3)
LABELS = [0, 0, 1, 0, 1, 0, 1, 1]
decimals = np.vectorize(lambda value: Decimal(float(value)))


def solved(A, b):
    rows = np.column_stack([A, b])
    for k in range(len(rows)):
        pivot = rows[k] / rows[k, k]
        rows -= np.outer(rows[:, k], pivot)
        rows[k] = pivot
    return rows[:, -1]


def precise(x, y, degree, logistic=False):
    """θ by the normal equation, or by damped Newton steps."""
    with localcontext(prec=150, Emax=10**17, Emin=-(10**17)):
        powers = np.cumprod([decimals(x)] * degree, axis=0)
        X, y = np.column_stack([decimals(np.ones(len(x))), *powers]), decimals(y)
        if not logistic:
            return solved(X.T @ X, X.T @ y).astype(float)
        theta, sign = decimals(np.zeros(degree + 1)), 2 * y - 1
        for _ in range(300):
            margins = sign * (X @ theta)
            miss = 1 / (1 + np.exp(np.minimum(margins, Decimal(1000))))
            step = solved(X.T * (miss * (1 - miss)) @ X, X.T @ (sign * miss))
            if max(abs(X @ step) / (1 + abs(margins))) < 1e-15:
                return theta.astype(float)
            while min(margins + sign * (X @ step)) < -20:
                step /= 2
            theta += step
    raise AssertionError("Newton's method did not converge")


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize("far", [9999, 99999999, -1e12, 1e15])
def test_a_far_outlier_does_not_make_classes_separable(far, label):
    x, y = [*range(1, 9), far], [*LABELS, label]
    run = fit(x, y, "logistic")
    assert run.outcome.status is Status.CONVERGED and not run.outcome.notable
    assert summarise(run)["theta"] == pytest.approx(precise(x, y, 1, True), rel=1e-6, abs=1e-15)


@pytest.mark.parametrize("model", ["linear", "logistic"])
@pytest.mark.parametrize("degree", [2, 3, 4, 5, 7])
@pytest.mark.parametrize("far", [99, 999, 9999, 99999999])
def test_a_polynomial_is_right_or_the_outlier_is_named(far, degree, model):
    x = np.append(NEAR, far)
    y = np.sin(2 * x) if model == "linear" else np.arange(len(x)) % 2
    run = fit(x, y, model, degree=degree)
    if run.outcome.status is Status.CONVERGED:
        assert not run.outcome.notable
        expected = precise(x, y, degree, model == "logistic")
        assert summarise(run)["theta"] == pytest.approx(expected, rel=1e-5)
    else:
        assert far**degree > 1e12 and f"x1 = {number(far)} is so far" in run.outcome.message


def test_dependent_terms_are_still_called_singular_beside_an_outlier():
    x = np.append(NEAR, 9999)
    run = fit(np.c_[x, 2 * x], np.sin(x))
    assert run.outcome.status is Status.CONVERGED and "singular" in run.outcome.message
