from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from explorer.models import timings
from explorer.models.timings import Timing
from explorer.numerics.kernels.kernel import Polynomial
from explorer.plots.compose import compose
from explorer.plots.timing import COMPARISONS, PLOT, Timings, answer, ask
from tests.drawn import frame_of, labelled


def test_the_methods_compared_do_the_same_job():
    random = np.random.default_rng(0)
    X, y = random.standard_normal((200, 50)), random.standard_normal(200)
    exact = np.linalg.lstsq(X, y)[0]
    np.testing.assert_allclose(timings.normal_equation(X, y), exact)
    assert np.linalg.norm(timings.descend(X, y)[0] - exact) < 0.01 * np.linalg.norm(exact)
    explicit = timings.explicit_gram(Polynomial(3), X[:, :4])
    np.testing.assert_allclose(explicit, (1 + X[:, :4] @ X[:, :4].T) ** 3, atol=1e-9)


@pytest.mark.parametrize(
    ("data", "model", "comparison"),
    [("line", "linear", "equation"), ("moons", "svm", "size"), ("moons", "kernel-pca", "trick")],
)
def test_each_model_has_a_comparison_that_fills_in(data, model, comparison, monkeypatch):
    monkeypatch.setattr(timings, "REPEAT_FOR", 0)
    frame = frame_of(data, model)
    assert compose(PLOT, frame).notes == ["Measuring…"]
    study = next(each for each in answer(ask(frame)) if len(each.timed) == 2)
    figure = compose(PLOT, replace(frame, study=study))
    assert figure.title == COMPARISONS[comparison].title
    for method in study.timed[0].seconds:
        drawn = [[timing.size, 1000 * timing.seconds[method]] for timing in study.timed]
        assert labelled(figure, method).tolist() == drawn


def test_the_question_changes_with_the_kernel_but_not_with_the_points():
    assert ask(frame_of("moons", C=3)) == ask(frame_of("xor", C=3)) != ask(frame_of("xor", C=4))


def test_the_timings_of_another_comparison_are_not_drawn():
    stale = Timings("trick", (Timing(1, {"a": 1, "b": 2}, 9),), finished=True)
    assert not compose(PLOT, replace(frame_of("moons"), study=stale)).marks


def test_a_job_that_is_too_slow_ends_the_comparison(monkeypatch):
    monkeypatch.setattr(timings, "LONGEST_JOB", 0)
    frame = frame_of("moons")
    (study,) = islice(answer(ask(frame)), 5)
    assert "too slow" in compose(PLOT, replace(frame, study=study)).notes[0]
