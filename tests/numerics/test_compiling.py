"""While the window compiles in the background, small fits run the same loops as plain Python."""

import numpy as np
import pytest

import explorer
from explorer.models.fitting import last
from explorer.models.warm_up import warm_up
from explorer.numerics import compiling


@pytest.fixture
def waiting():
    compiling.in_background.set()
    yield
    compiling.in_background.clear()


@pytest.mark.usefixtures("waiting")
def test_only_a_short_call_to_a_loop_that_is_not_ready_is_interpreted():
    first = compiling.compiler()(lambda values: values[0])
    short, long = np.ones(3), np.ones(compiling.MOST_INTERPRETED + 1)
    assert type(first(short)) is np.float64  # numba would return a plain float
    assert type(first(long)) is float
    assert type(first(short)) is float


@pytest.mark.usefixtures("waiting")
def test_the_warm_up_ends_the_interpreting():
    last(warm_up())
    assert not compiling.in_background.is_set()


@pytest.mark.parametrize("m", [50, 1200])
@pytest.mark.parametrize("model", ["svm", "svr", "kmeans"])
@pytest.mark.usefixtures("waiting")
def test_interpreted_loops_give_the_compiled_answer(model, m):
    X = np.random.default_rng(3).normal(size=(m, 2))
    height = X[:, 1] + np.sin(3 * X[:, 0])
    y = {"svm": height > 0, "svr": height, "kmeans": None}[model]
    with compiling._choosing(interpret=True), np.errstate(all="ignore"):
        interpreted = explorer.fit(X, y, model=model).decision_function(X)
    with compiling.compiling_here():
        compiled = explorer.fit(X, y, model=model).decision_function(X)
    assert interpreted == pytest.approx(compiled, abs=1e-8 if m == 50 else 1e-4)
