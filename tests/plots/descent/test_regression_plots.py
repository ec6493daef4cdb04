"""The plots of the models that minimise a J(θ)."""

from dataclasses import replace

import numpy as np
import pytest

from explorer.data.builtin import load
from explorer.data.table import Column, Table
from explorer.models.catalogue import MODELS
from explorer.models.fitting import fit_table, last
from explorer.models.settings import parse_settings
from explorer.notation import number
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.plots.compose import box_of, compose
from explorer.plots.figure import Bars, Ink, Line, Mesh, Points, Rule, Segments, Tabulation
from explorer.plots.plot import Focus, Frame, Viewport
from explorer.scene.scene import Scene

OURS = ("canvas", "surface", "surface3d", "plane", "theta", "step", "race")
TEXTBOOK = {"optimizer": "gd", "scaling": "none"}


def table_of(*columns):
    named = zip(("u", "v", "w"), columns, strict=False)
    return Table("points", tuple(Column(name, np.array(each, float)) for name, each in named))


def frame_of(table, model="linear", at=-1, **given):
    table = load(table) if isinstance(table, str) else table
    given = {name.rstrip("_"): value for name, value in given.items()}
    return solved(Scene(table, parse_settings({"model": model, **given}, SETTINGS)), at)


def solved(scene, at=-1):
    return Frame(scene, fit_table(scene.table, scene.fit_settings, watched=True), at)


def drawn(name, frame):
    plot = PLOTS[name]
    if plot.study and (question := plot.study.ask(frame)) is not None:
        frame = replace(frame, study=last(plot.study.answer(question)))
    return compose(plot, frame)


def marks(figure, kind, **fields):
    found = (mark for mark in figure.marks if isinstance(mark, kind))
    return [mark for mark in found if all(getattr(mark, k) == v for k, v in fields.items())]


def tables(figure):
    return [note for note in figure.notes if isinstance(note, Tabulation)]


def dragged(name, frame, press, release):
    return solved(frame.scene.with_settings(PLOTS[name].pick(frame, *press)(*release)))


def cost_of(frame, theta0, theta1):
    data = frame.fit.data
    return ((theta0[:, None] + theta1[:, None] * data.X[:, 0] - data.y) ** 2).mean(axis=1) / 2


@pytest.mark.parametrize(
    ("table", "model", "given"),
    [
        ("line", "linear", {**TEXTBOOK, "alpha": 1e6}),
        ("line", "linear", {"drop": "x1", "optimizer": "momentum"}),
        ("curve", "linear", {"degree": 15, "lambda": 0.1, "iterations": 0}),
        (table_of([2], [3]), "linear", {}),
        (table_of([1, 2], [0, 0]), "linear", {"optimizer": "sgd"}),
        (table_of([1, 2, 3, 4, 5, 6], [0, 1, 0, 2, 1, 2]), "logistic", {}),
        ("separable", "logistic", {"optimizer": "lbfgs", "iterations": 0}),
        ("irises", "logistic", {"machine": "virginica", "lambda": 1, "holdout": 0.2}),
        ("exam", "logistic", {"loss": "squared", "optimizer": "cg"}),
        ("line", "function", {"cost": "t1 - log(t1)", "start": 3}),
        ("line", "function", {"cost": "t1 - log(t1) + t2^2 + t3^2", "start": "3,1,1"}),
        ("line", "function", {"cost": "t1 + t2"}),
    ],
)
def test_awkward_fits_are_drawn_within_finite_axes(table, model, given):
    frame = frame_of(table, model, racers="newton, bfgs", **given)
    for name in filter(lambda name: PLOTS[name].suits(MODELS[model]), OURS):
        for at, page in (0, (340, 280)), (-1, (700, 700)):
            figure = drawn(name, replace(frame, at=at, viewport=Viewport(page=page)))
            assert figure.marks or figure.notes or name == "plane", name
            limits = [axis.limits for axis in (figure.x, figure.y, figure.z) if axis]
            assert np.isfinite(limits).all(), name


def test_the_surface_shows_the_path_so_far_and_the_minimum():
    frame = frame_of("line", at=3, **TEXTBOOK)
    figure = drawn("surface", frame)
    (path,), (minimum,) = marks(figure, Line, colour=Ink.RUN), marks(figure, Points, shape="plus")
    assert np.c_[path.x, path.y] == pytest.approx(
        np.array([frame.fit.theta(k)[0] for k in range(4)])
    )
    data = frame.fit.data
    assert [*minimum.y, *minimum.x] == pytest.approx(np.polyfit(data.X[:, 0], data.y, 1))


def test_each_contour_is_at_one_height():
    frame = frame_of("line", **TEXTBOOK)
    (rings,) = marks(drawn("surface", frame), Line, colour=Ink.ACCENT)
    heights = cost_of(frame, rings.x, rings.y)
    steps = abs(np.diff(heights) / heights[1:])
    assert np.isfinite(steps).sum() > 500 and np.nanmax(steps) < 0.01


def test_the_bowl_and_its_path_are_at_the_height_of_j():
    frame = frame_of("line", at=5, **TEXTBOOK)
    figure = drawn("surface3d", frame)
    for mark in (*marks(figure, Mesh), *marks(figure, Line, colour=Ink.RUN)):
        assert mark.z.ravel() == pytest.approx(cost_of(frame, mark.x.ravel(), mark.y.ravel()))


def test_a_rough_surface_is_refined_given_more_time():
    frame = frame_of(load("overlap", 5000), "logistic")
    rough, fine = (drawn("surface3d", replace(frame, time_budget=each)) for each in (1, 30))
    assert rough.rough and not fine.rough
    assert marks(rough, Mesh)[0].z == pytest.approx(marks(fine, Mesh)[0].z, rel=0.1)


@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_a_click_on_the_surface_starts_there_and_leaves_the_view_alone(scaling):
    frame = frame_of("line", optimizer="gd", scaling=scaling)
    before, after = (
        drawn("surface", frame),
        drawn("surface", dragged("surface", frame, (0, 0), (2, 0.3))),
    )
    (path,) = marks(after, Line, colour=Ink.RUN)
    assert (path.x[0], path.y[0]) == pytest.approx((2, 0.3))
    assert box_of(after) == pytest.approx(box_of(before))


def test_a_slice_says_so_and_takes_the_chosen_parameters():
    frame = frame_of("curve", degree=3, scaling="none", surface_across=3, surface_up=0)
    theta = frame.fit.theta()[0]
    figure = drawn("surface", replace(frame, focus=Focus(at=(theta[3], theta[0]))))
    assert (figure.x.label, figure.y.label) == ("θ₃", "θ₀")
    assert figure.notes == ["A slice, with θ₁ and θ₂ held at the minimum."]
    assert figure.readout == f"J = {number(frame.fit.costs[-1, 0])}"


def test_a_click_moves_only_the_chosen_classs_start():
    frame = frame_of("blobs", "logistic", machine="B", lambda_=1, scaling="none")
    start = dragged("surface", frame, (0, 0), (1, 2)).fit.theta(0)
    assert start[1, 1:] == pytest.approx([1, 2])
    assert not start[[0, 2]].any()


def test_every_minimum_of_a_typed_cost_is_marked():
    frame = frame_of("line", "function", cost="(t1^2+t2-11)^2 + (t1+t2^2-7)^2")
    (minima,) = marks(drawn("surface", frame), Points, shape="plus")
    assert sorted(minima.x) == pytest.approx([-3.779310, -2.805118, 3, 3.584428], abs=1e-5)


def test_the_inspector_gives_homework_numbers():
    points = table_of([1, 2, 3, 4], [5, 7, 9, 11])
    frame = frame_of(points, at=0, alpha=0.1, lambda_=2, start="1, 1", **TEXTBOOK)
    rows, update = tables(drawn("step", frame))
    assert rows.rows[1] == ["2", "1", "2", "3", "7", "−4"]
    assert update.rows == [["θ₀", "1", "1", "−4.5", "1.45"], ["θ₁", "1", "0.95", "−12.5", "2.2"]]


@pytest.mark.parametrize("optimizer", ["gd", "sgd", "momentum", "adam", "newton", "bfgs"])
@pytest.mark.parametrize("loss", ["log", "squared"])
def test_the_inspectors_new_theta_is_the_next_step(optimizer, loss):
    given = {"optimizer": optimizer, "loss": loss, "lambda_": 1, "batch": 3, "iterations": 9}
    frame = frame_of("overlap", "logistic", at=2, scaling="none", **given)
    shown = [row[-1] for row in tables(drawn("step", frame))[-1].rows]
    assert shown == [number(each, 6) for each in frame.fit.theta(3)[0]]


def test_the_inspector_writes_out_the_normal_equation():
    figure = drawn(
        "step",
        frame_of(table_of([1, 2], [1, 2], [3, 5]), scaling="none", lambda_=4, model="linear"),
    )
    gram, penalty, _ = tables(figure)
    assert gram.rows == [["x₀", "2", "3", "3"], ["x₁", "3", "5", "5"], ["x₂", "3", "5", "5"]]
    assert [row[1:] for row in penalty.rows] == [["0", "0", "0"], ["0", "4", "0"], ["0", "0", "4"]]
    condition = number(np.linalg.cond([[2, 3, 3], [3, 9, 5], [3, 5, 9]]), 3)
    assert "rank 2 of 3" in figure.notes[-1] and condition in figure.notes[-1]


def test_racers_leave_one_start_for_one_minimum():
    frame = frame_of("line", start="2, -1", racers="gd, cg, normal", race_shows="paths", **TEXTBOOK)
    figure = drawn("race", frame)
    paths = [line for line in marks(figure, Line) if isinstance(line.colour, int)]
    assert len(paths) == 3 and figure.beside.y.log
    for path in paths:
        ends = path.x[0], path.y[0], path.x[-1], path.y[-1]
        assert ends == pytest.approx((2, -1, *frame.fit.theta()[0]), rel=1e-4)


def test_the_race_of_scalings_gives_condition_numbers():
    frame = frame_of("line", race_by="scaling")
    rows = {row[0]: row for row in tables(drawn("race", frame))[0].rows}
    design = np.c_[np.ones(len(frame.fit.data)), frame.fit.data.X]
    assert rows["No scaling"][2] == number(np.linalg.cond(design) ** 2, 3)
    assert int(rows["Standardise"][1]) < int(rows["No scaling"][1])


def test_the_race_of_rates_straddles_the_limit():
    rows = tables(drawn("race", frame_of("line", race_by="alpha", **TEXTBOOK)))[0].rows
    assert ["diverged" in row[1] for row in rows] == [False] * 4 + [True]


def test_bars_shrink_on_a_steady_axis_as_lambda_rises():
    weak, strong = (drawn("theta", frame_of("curve", degree=3, lambda_=each)) for each in (0.1, 30))
    (first,), (second,) = (marks(each, Bars, colour=Ink.ACCENT) for each in (weak, strong))
    assert np.linalg.norm(second.y) < np.linalg.norm(first.y) / 2
    assert marks(strong, Bars, colour=Ink.MUTED)[0].y == pytest.approx(
        marks(weak, Bars, colour=Ink.MUTED)[0].y
    )
    assert weak.y.limits == pytest.approx(strong.y.limits)


def test_the_plane_is_h_over_the_features():
    frame = frame_of("houses")
    (mesh,), theta = marks(drawn("plane", frame), Mesh), frame.fit.theta()[0]
    assert mesh.z == pytest.approx(theta[0] + theta[1] * mesh.x + theta[2] * mesh.y)
    assert "features" in drawn("plane", frame_of("line")).notice.text


def test_the_canvas_shows_this_step_the_best_fit_and_the_residuals():
    frame = frame_of("line", at=2, **TEXTBOOK)
    figure, data, theta = drawn("canvas", frame), frame.fit.data, frame.fit.theta(2)[0]
    (now,), (best,) = marks(figure, Line, label="this step"), marks(figure, Line, dashed=True)
    assert now.y == pytest.approx(theta[0] + theta[1] * now.x)
    assert best.y == pytest.approx(np.polyval(np.polyfit(data.X[:, 0], data.y, 1), best.x))
    assert marks(figure, Segments)[0].y == pytest.approx(
        np.c_[data.y, theta[0] + theta[1] * data.X]
    )


def test_one_feature_gives_an_s_curve_or_a_line_with_a_threshold():
    frame = frame_of("exam", "logistic")
    (curve,), theta = marks(drawn("canvas", frame), Line, colour=Ink.RUN), frame.fit.theta()[0]
    assert curve.y == pytest.approx(1 / (1 + np.exp(-theta[0] - theta[1] * curve.x)))
    frame = frame_of("exam")
    (threshold,), theta = marks(drawn("canvas", frame), Rule, y=None), frame.fit.theta()[0]
    assert threshold.x == pytest.approx((0.5 - theta[0]) / theta[1])


@pytest.mark.parametrize(
    ("table", "model", "degree"),
    [("line", "linear", 1), ("curve", "linear", 3), ("exam", "logistic", 1)],
)
def test_a_dragged_handle_takes_the_curve_along_and_leaves_the_others(table, model, degree):
    frame = frame_of(table, model, degree=degree, iterations=0)
    (handles,) = marks(drawn("canvas", frame), Points, label="drag")
    x, y = handles.x.copy(), handles.y.copy()
    moved = dragged("canvas", frame, (x[0], y[0]), (x[0] + 0.1, 0.2))
    x[0], y[0] = x[0] + 0.1, 0.2
    scores = moved.fit.scores(x[:, None])[:, 0]
    assert (1 / (1 + np.exp(-scores)) if model == "logistic" else scores) == pytest.approx(y)


def test_a_boundary_can_be_dragged_even_from_zero():
    frame = frame_of("overlap", "logistic", iterations=0)
    (handles,) = marks(drawn("canvas", frame), Points, label="drag")
    moved = dragged("canvas", frame, (handles.x[0], handles.y[0]), (1, 1)).fit
    assert moved.theta().any()
    through = np.array([[1, 1], [handles.x[1], handles.y[1]]])
    assert moved.scores(through) == pytest.approx(0, abs=1e-9)


def test_the_line_itself_slides_only_by_hand():
    frame = frame_of("line", iterations=0, start="1, 0.5")
    assert dragged("canvas", frame, (1, 1.5), (1, 2)).fit.theta()[0] == pytest.approx([1.5, 0.5])
    assert PLOTS["canvas"].pick(frame, 1, 3) is None
    assert PLOTS["canvas"].pick(frame_of("line", at=0, start="1, 0.5"), 1, 1.5) is None


@pytest.mark.parametrize("name", ["surface", "surface3d"])
def test_the_paths_dots_go_on_to_its_end_and_shrink_with_the_steps(name):
    figure = drawn(name, frame_of("line", optimizer="gd", alpha=0.1))
    dots, end = marks(figure, Points, colour=Ink.RUN, fill=1)
    gaps = np.hypot(np.diff(np.append(dots.x, end.x)), np.diff(np.append(dots.y, end.y)))
    assert gaps[-1] < gaps[0] / 10
    assert (np.diff(dots.size) <= 0).all() and dots.size[-1] < dots.size[0]
