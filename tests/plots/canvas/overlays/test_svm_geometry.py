from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from explorer.data.builtin import load
from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import compose
from explorer.plots.figure import Area, Ink, Line, Segments, Text
from explorer.plots.plot import Focus
from tests.drawn import coordinates, frame_of, labelled, rows_shown


def canvas(frame, **changes):
    return compose(PLOTS["canvas"], replace(frame, **changes))


def in_ink(figure, kind):
    found = (mark for mark in figure.marks if isinstance(mark, kind))
    return [mark for mark in found if mark.colour in (Ink.TEXT, Ink.GOOD) and not mark.label]


@pytest.mark.parametrize(
    ("table", "settings"),
    [
        ("separable", {"C": "inf"}),
        ("overlap", {"scaling": "max"}),
        ("exam", {"x": "1"}),
        ("irises", {"x": "1,4", "machine": "virginica"}),
    ],
)
def test_the_bracket_spans_the_margin_and_the_arrow_points_along_w(table, settings):
    frame = frame_of(table, kernel="linear", **settings)
    figure, fit, n = canvas(frame), frame.fit, len(frame.fit.data.features)
    w = fit.w()[-1]
    ends = coordinates(*in_ink(figure, Segments))[:2, :n]
    assert fit.scores(ends)[:, -1] == pytest.approx([-1, 1])
    assert np.linalg.norm(ends[1] - ends[0]) == pytest.approx(2 / np.linalg.norm(w))
    foot, neck = coordinates(*in_ink(figure, Line))[:, :n]
    assert fit.scores(foot[None])[0, -1] == pytest.approx(0, abs=1e-9)
    assert (neck - foot) / np.linalg.norm(neck - foot) == pytest.approx(w / np.linalg.norm(w))
    name, width = (mark.text for mark in in_ink(figure, Text))
    assert (name, width) == ("w", f"2/‖w‖ = {2 / np.linalg.norm(w):.3g}")


@pytest.mark.parametrize(
    ("table", "settings"),
    [
        ("moons", {}),
        ("irises", {"kernel": "linear", "machine": "setosa"}),
        ("moons", {"kernel": "linear", "C": "inf"}),
    ],
)
def test_there_is_no_arrow_where_w_cannot_be_drawn(table, settings):
    assert not in_ink(canvas(frame_of(table, **settings)), Area)


def test_hovering_a_point_gives_its_alpha_slack_and_margin():
    frame = frame_of("overlap", kernel="linear")
    X, y = frame.fit.data.X, frame.fit.data.y
    margins = (2 * y - 1) * SVC(kernel="linear", tol=1e-8).fit(X, y).decision_function(X)
    row = margins.argmin()
    readout = canvas(frame, focus=Focus(row=row, at=tuple(X[row]))).readout
    expected = f"α = 1 ξ = {1 - margins[row]:.3g} y·g(x) = {margins[row]:.3g}"
    assert readout.replace("−", "-").split() == expected.split()


def test_the_pair_has_a_legend_entry_until_the_run_ends():
    frame = frame_of("moons")
    for at, listed in (0, True), (7, True), (-1, False):
        assert ("SMO's pair" in [mark.label for mark in canvas(frame, at=at).marks]) == listed


@pytest.mark.parametrize("kernel", ["linear", "gaussian", "exp(-dist)"])
def test_the_tube_is_epsilon_wide_and_slack_ends_on_its_edge(kernel):
    frame = frame_of(load("curve"), "svr", kernel=kernel, epsilon=0.2, scaling="standard")
    figure, fit = canvas(frame), frame.fit
    tube = 0.2 * fit.data.y.std(ddof=1)
    (area,) = (mark for mark in figure.marks if mark.label == "ε-tube")
    for places in np.c_[area.x, area.y], labelled(figure, "slack ξ")[1::2]:
        assert np.abs(places[:, 1] - fit.predict(places[:, :1])) == pytest.approx(tube)


def test_the_margins_plot_shows_a_regressions_kkt_conditions():
    misses, weights = rows_shown(compose(PLOTS["margins"], frame_of("curve", "svr"))).T
    assert (weights[np.abs(misses) < 0.099] == 0).all()
    assert (weights == np.sign(misses))[np.abs(misses) > 0.101].all()
    assert len(np.unique(weights)) > 3
