import numpy as np
import pytest

from explorer.errors import DataError, SettingError
from explorer.models.kernels.settings import (
    KERNEL,
    check_kernel,
    check_rows,
    kernel_hints,
    kernel_of,
    kernel_settings,
)
from explorer.models.settings import Settings
from explorer.numerics.kernels.kernel import Gaussian, Linear, Polynomial, Sigmoid

X = np.random.default_rng(0).normal(size=(30, 2))


def typed(text):
    return kernel_of(Settings({"kernel": KERNEL.parse(text)}))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("exp(-dist^2 / (2*0.5^2))", Gaussian(0.5)(X, X[:7])),
        ("x1*z1 + x2*z2", Linear()(X, X[:7])),
        ("(1 + dot)^3", Polynomial(3)(X, X[:7])),
        ("polynomial(1 + 2)", Polynomial(3)(X, X[:7])),
        ("sigmoid(0.5, -1)", Sigmoid(0.5, -1)(X, X[:7])),
        ("0.5*gaussian(0.3) + linear", 0.5 * Gaussian(0.3)(X, X[:7]) + X @ X[:7].T),
        ("2", np.full((30, 7), 2.0)),
    ],
)
def test_a_typed_kernel_has_the_values_that_it_says(text, expected):
    assert typed(text)(X, X[:7]) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text", ["gaussian(1)*linear + 2", "exp(dot/4)", "(1 + dot)^3", "polynomial(2)/3"]
)
def test_kernels_built_by_the_closure_rules_are_known_to_meet_mercers_condition(text):
    assert typed(text).mercer
    assert np.linalg.eigvalsh(typed(text)(X, X)).min() > -1e-9


@pytest.mark.parametrize(
    "text", ["-dot", "dot - 1", "-2*dot", "2^dist", "1/(9 + dot)", "(9 + dot)^0.5", "sigmoid(1, 0)"]
)
def test_no_kernel_that_fails_mercers_condition_is_taken_on_trust(text):
    assert np.linalg.eigvalsh(typed(text)(X, X)).min() < -1e-6
    assert not typed(text).mercer


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x1*z2", "not symmetric"),
        ("1/dist", "not finite"),
        ("log(dot)", "not finite"),
        ("exp(1000*dot)", "not finite"),
        ("x3*z3", "no feature 3"),
        ("gaussian(0)", "sigma must be"),
        ("polynomial(2.5)", "power must be"),
        ("gaussian(dist)", "numbers, not variables"),
        ("gaussian(gaussian(1))", "numbers, not variables"),
        ("rbf", "cannot use 'rbf'"),
    ],
)
def test_a_bad_kernel_is_refused_with_the_reason(text, reason):
    with pytest.raises(SettingError, match=reason):
        check_kernel(typed(text), X)


@pytest.mark.parametrize(
    ("kernel", "shown"),
    [
        ("gaussian", ["sigma"]),
        ("polynomial", ["power"]),
        ("sigmoid", ["beta0", "beta1"]),
        ("dot", []),
    ],
)
def test_only_the_chosen_kernels_parameters_apply(kernel, shown):
    settings = Settings({"kernel": kernel})
    assert [each.name for each in kernel_settings() if each.when(settings)] == ["kernel", *shown]


def test_gamma_stands_beside_sigma():
    assert kernel_hints(Settings({"sigma": 0.5}))["sigma"].note == "γ = 2"


def test_too_many_rows_are_refused():
    check_rows(100_000)
    with pytest.raises(DataError, match="100,000"):
        check_rows(100_001)
