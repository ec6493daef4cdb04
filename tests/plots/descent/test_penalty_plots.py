"""The path of θ against λ, the shape of the penalty, and other plots under L1 or with no θ₀."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

from explorer.plots.canvas.overlays import by_hand
from explorer.plots.catalogue import PLOTS
from explorer.plots.figure import Bars, Line, Rule, Tabulation
from tests.drawn import labelled
from tests.plots.descent.test_regression_plots import OURS, drawn, frame_of, marks, solved, table_of

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(30, 2)) @ [[1, 0.4], [0, 2]] + 1
Y = 1 + X @ [2, 0.2] + RANDOM.normal(size=30)
PLANE, Z = table_of(*X.T, Y), (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_the_path_is_scikit_learns_and_marks_the_present_lambda(penalty):
    figure = drawn("path", frame_of(PLANE, penalty=penalty, lambda_=3))
    first, second = labelled(figure, "u"), labelled(figure, "v")
    for (strength, one), (_, two) in zip(first[::13], second[::13], strict=True):
        rival = Lasso(strength / 30, tol=1e-12) if penalty == "l1" else Ridge(strength)
        assert [one, two] == pytest.approx(rival.fit(Z, Y).coef_, abs=1e-7)
    assert len(marks(figure, Rule, x=3)) == 1
    assert (first[0, 1] == 0) == (penalty == "l1")


def test_a_click_on_the_path_sets_lambda_and_asks_for_no_new_path():
    frame, plot = frame_of(PLANE, penalty="l1"), PLOTS["path"]
    question = plot.study.ask(frame)
    frame = replace(frame, study=list(plot.study.answer(question))[-1])
    changes = plot.pick(frame, 1, 0)(4.321, 0)
    assert changes == {"lambda": 4.3}
    assert plot.study.ask(solved(frame.scene.with_settings(changes))) == question


@pytest.mark.parametrize(("penalty", "order"), [("l1", 1), ("l2", 2)])
def test_a_contour_of_the_loss_touches_the_penaltys_shape_at_the_minimum(penalty, order):
    frame = frame_of(PLANE, penalty=penalty, lambda_=25, show_penalty=True)
    figure, best = drawn("surface", frame), frame.fit.landscape().centre[1:]
    radius = np.linalg.norm(best, order)
    assert np.linalg.norm(labelled(figure, "same penalty"), order, axis=1) == pytest.approx(radius)
    contour = labelled(figure, "same loss")
    assert np.linalg.norm(contour, order, axis=1).min() == pytest.approx(radius, rel=0.02)
    losses = ((np.vstack([best, contour]) @ Z.T + Y.mean() - Y) ** 2).mean(axis=1)
    assert losses == pytest.approx(losses[0], rel=0.01)


def test_the_shape_is_offered_only_where_there_is_a_penalty():
    def hidden(**given):
        return PLOTS["surface"].hints(frame_of(PLANE, **given))["show_penalty"].hidden

    assert hidden() and not hidden(lambda_=1)


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "sgd", "adam", "newton"])
def test_the_inspector_ends_on_the_next_theta_under_l1(optimizer):
    given = {"penalty": "l1", "lambda_": 6, "optimizer": optimizer, "iterations": 4}
    frame = frame_of("moons", "logistic", at=1, class_weight="balanced", intercept="off", **given)
    table = [note for note in drawn("step", frame).notes if isinstance(note, Tabulation)][-1]
    written = [float(row[-1].replace("−", "-")) for row in table.rows]
    assert [row[0] for row in table.rows] == ["θ₁", "θ₂"]
    assert written == pytest.approx(frame.fit.landscape().path[2], rel=1e-4)


def test_the_race_under_l1_runs_only_the_optimisers_that_can_take_it():
    table = drawn("race", frame_of(PLANE, penalty="l1", lambda_=5)).notes[0]
    assert [row[0] for row in table.rows] == ["Gradient descent", "Momentum", "Newton's method"]


@pytest.mark.parametrize("name", [*(each for each in OURS if each != "plane"), "path"])
@pytest.mark.parametrize(("table", "model"), [("line", "linear"), ("irises", "logistic")])
def test_every_plot_draws_a_fit_through_the_origin(name, table, model):
    given = {"penalty": "l1", "lambda_": 2, "optimizer": "gd", "iterations": 5}
    figure = drawn(name, frame_of(table, model, intercept="off", show_penalty=True, **given))
    assert figure.notice is None or "Stopped short" in figure.notice.text
    assert marks(figure, (Line, Bars)) or figure.notes


def test_a_line_through_the_origin_turns_when_it_is_dragged_by_hand():
    frame = frame_of("line", intercept="off", iterations=0, start=[0, 1])
    canvas = PLOTS["canvas"].slice(frame)
    drag = by_hand.pick(frame, canvas, *labelled(drawn("canvas", frame), "drag")[0])
    assert drag(2, 5)["start"] == pytest.approx((0, 2.5))
