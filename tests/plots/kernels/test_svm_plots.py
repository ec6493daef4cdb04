from dataclasses import replace

import numpy as np
import pytest

from explorer.data.builtin import load
from explorer.models.fitting import fit_table
from explorer.models.settings import Settings
from explorer.plots.canvas.overlays.support_vectors import TINT
from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import CROWD, compose
from explorer.plots.figure import Image, Ink, Line, Points, Segments, Text
from explorer.plots.plot import Focus
from explorer.scene.sources import open_source
from tests.drawn import coordinates, frame_of, labelled, rows_shown

MOONS = load("moons", 90, 0.4)
PETALS = {"x": "3,4", "model": "svm"}


def canvas(frame, **changes):
    return compose(PLOTS["canvas"], replace(frame, **changes))


def of_kind(figure, kind):
    found = [mark for mark in figure.marks if isinstance(mark, kind) and np.size(mark.x)]
    # The margin's bracket is the only set of segments in the text's colour.
    return [mark for mark in found if not (kind is Segments and mark.colour is Ink.TEXT)]


def margins(figure):
    return {mark.colour: coordinates(mark) for mark in of_kind(figure, Line) if mark.dashed}


def halos(figure):
    """Each support vector's place, its halo's size and whether that is outlined, in order."""
    points = [mark for mark in of_kind(figure, Points) if mark.rows is None]
    points = [mark for mark in points if mark.label != "wrong"]
    rings = {tuple(each) for mark in points if mark.fill is None for each in coordinates(mark)}
    return sorted(
        (tuple(place), size, tuple(place) in rings)
        for mark in points
        if mark.fill == TINT
        for place, size in zip(coordinates(mark), mark.size, strict=True)
    )


def at_C(figure):
    return [place for place, _, outlined in halos(figure) if not outlined]


def test_the_margins_lie_at_plus_and_minus_one_in_their_classes_colours():
    frame = frame_of(MOONS)
    drawn = margins(canvas(frame))
    assert frame.fit.scores(drawn[0]) == pytest.approx(-1, abs=0.01)
    assert frame.fit.scores(drawn[1]) == pytest.approx(1, abs=0.01)


def test_each_machine_can_be_seen_alone():
    frame = frame_of("irises", **PETALS, machine="versicolor")
    figure, fit = canvas(frame), frame.fit
    assert set(margins(figure)) == {1, Ink.MUTED}
    assert fit.scores(margins(figure)[Ink.MUTED])[:, 1] == pytest.approx(-1, abs=0.01)
    support = fit.data.X[fit.alpha()[:, 1] > 0]
    assert [place for place, *_ in halos(figure)] == sorted(map(tuple, support))
    assert set(margins(canvas(frame_of("irises", **PETALS)))) == {0, 1, 2}


def test_support_vectors_are_told_apart_and_sized_by_alpha():
    frame = frame_of(MOONS, C=10)
    figure, X, alpha = canvas(frame), frame.fit.data.X, frame.fit.alpha()[:, 0]
    free = (alpha > 0) & (alpha < 10)
    assert at_C(figure) == sorted(map(tuple, X[alpha == 10]))
    rings = {place: size for place, size, outlined in halos(figure) if outlined}
    assert set(rings) == set(map(tuple, X[free]))
    assert {"α = C", "0 < α < C"} <= {mark.label for mark in figure.marks}
    sizes = [rings[tuple(x)] for x in X[free][alpha[free].argsort()]]
    assert (np.diff(sizes) >= 0).all()
    assert sizes[0] < sizes[-1]


def test_a_slack_stroke_is_xi_half_margins_long():
    frame = frame_of(MOONS, kernel="linear", slack=True)
    fit, strokes = frame.fit, of_kind(canvas(frame), Segments)
    lengths = np.concatenate([np.hypot(np.diff(each.x), np.diff(each.y)) for each in strokes])
    xi = fit.slack()[fit.slack() > 1e-4]
    expected = np.sort(xi) / np.linalg.norm(fit.results()["w"])
    assert np.sort(lengths.ravel()) == pytest.approx(expected, abs=1e-3)
    assert not of_kind(canvas(frame_of(MOONS, kernel="linear")), Segments)


def test_off_the_slice_slack_is_an_upright_stem():
    frame = frame_of("irises", slack=True, machine="virginica")
    strokes = of_kind(canvas(frame), Segments)
    assert sum(len(each.x) for each in strokes) == (frame.fit.slack()[:, 2] > 1e-4).sum()
    assert not any(np.diff(each.x).any() for each in strokes)


@pytest.mark.parametrize("plot", ["canvas", "margins"])
def test_the_pair_is_highlighted_while_stepping_and_not_at_the_end(plot):
    frame = frame_of(MOONS)

    def lit(at):
        figure = compose(PLOTS[plot], replace(frame, at=at))
        rings = [coordinates(each) for each in of_kind(figure, Points) if each.colour is Ink.RUN]
        return rings, rows_shown(figure)

    (rings,), points = lit(7)
    assert np.array_equal(rings, points[list(frame.fit.pairs(7)[0])])
    assert not lit(-1)[0]


def test_hovering_a_point_shades_its_similarity():
    frame = frame_of(MOONS, sigma=0.5, similarity=True)
    figure = canvas(frame, focus=Focus(row=5))
    radii = np.linalg.norm(labelled(figure, "K = 0.5") - frame.fit.data.X[5], axis=1)
    assert radii == pytest.approx(0.5 * np.sqrt(2 * np.log(2)), abs=0.01)
    assert sum(isinstance(mark, Image) for mark in figure.marks) == 1


def test_hovering_elsewhere_shows_the_shares_of_g():
    frame, x = frame_of(MOONS, similarity=True), np.array([0.3, -0.2])
    figure, X = canvas(frame, focus=Focus(at=tuple(x))), frame.fit.data.X
    shares = frame.fit.weights()[:, 0] * np.exp(-((X - x) ** 2).sum(axis=1) / 2)
    largest = np.abs(shares).argmax()
    widest = max(of_kind(figure, Segments), key=lambda stroke: stroke.width)
    assert np.array_equal(coordinates(widest), [x, X[largest]])
    assert widest.colour == (shares[largest] > 0)
    label = of_kind(figure, Text)[0].text.replace("−", "-")
    assert float(label) == pytest.approx(shares[largest], rel=0.01)


@pytest.mark.parametrize("focus", [Focus(row=0), Focus(at=(0.1, 0.5))])
@pytest.mark.parametrize("at", [0, -1])
def test_one_feature_draws_too(focus, at):
    frame = frame_of(MOONS, x="x2", slack=True, similarity=True)
    figure = canvas(frame, focus=focus, at=at)
    assert figure.notice is None
    assert len(at_C(figure)) == (frame.fit.alpha(at) == 1).sum()


def test_many_points_are_drawn_with_few_strokes():
    figure = canvas(frame_of(load("overlap", 10_000), kernel="linear", slack=True))
    assert 0 < sum(len(each.x) for each in of_kind(figure, Segments)) < CROWD


@pytest.mark.parametrize("table", [MOONS, "irises"])
def test_the_margins_plot_shows_the_kkt_conditions(table):
    margin, alpha = rows_shown(compose(PLOTS["margins"], frame_of(table))).T
    assert (alpha[margin > 1.001] == 0).all()
    assert (alpha[margin < 0.999] == 1).all()
    assert margin[(alpha > 0) & (alpha < 1)] == pytest.approx(1)
    assert len(np.unique(alpha)) > 3


def test_margins_beyond_the_axis_are_counted():
    frame = frame_of(MOONS, kernel="polynomial", power=5)
    figure = compose(PLOTS["margins"], frame)
    beyond = (frame.fit.margins() > figure.x.limits[1]).sum()
    assert f"{beyond} more →" in [mark.text for mark in of_kind(figure, Text)]


def test_a_watched_run_of_several_blocks_shows_true_steps_and_ends_at_the_same_answer():
    scene = open_source("moons", Settings({"points": 600, "noise": 0.4}))
    watched, plain = (fit_table(scene.table, scene.fit_settings, each) for each in (True, False))
    assert len(watched.steps) > 10 * len(plain.steps)
    assert np.array_equal(watched.alpha(), plain.alpha())
    moved = np.flatnonzero(watched.alpha(40) != watched.alpha(39))
    assert moved.tolist() == sorted(watched.pairs(40)[0])
    assert watched.training_scores(40) == pytest.approx(watched.scores(watched.data.X, 40))
