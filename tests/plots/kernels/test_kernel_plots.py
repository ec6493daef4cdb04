"""The trick, Gram matrix and projection plots, and every kernel plot on degenerate data."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA, KernelPCA
from sklearn.metrics.pairwise import rbf_kernel

from explorer.data.builtin import load
from explorer.data.table import drawing
from explorer.notation import number
from explorer.plots.canvas import canvas
from explorer.plots.compose import compose
from explorer.plots.figure import Tabulation, Text
from explorer.plots.kernels import gram, lift, projection, trick
from explorer.plots.kernels.kernel_view import view_of
from explorer.plots.plot import Focus
from tests.drawn import frame_of, labelled, rows_shown


def points(*rows):
    return drawing("points", *np.array(rows, float).T)


def tables(frame, picked=()):
    figure = compose(trick.PLOT, replace(frame, scene=frame.scene.with_view(picked=picked)))
    return [note.rows for note in figure.notes if isinstance(note, Tabulation)]


def test_the_trick_writes_out_six_components_for_the_points_picked():
    _, long_way, short_way = tables(frame_of(points((9, 9, 0), (1, 2, 0), (3, -4, 1))), (1, 2))
    assert long_way == [
        ["1", "1", "1", "1"],
        ["√2·x₁", "1.414", "4.243", "6"],
        ["√2·x₂", "2.828", "−5.657", "−16"],
        ["x₁²", "1", "9", "9"],
        ["√2·x₁x₂", "2.828", "−16.97", "−48"],
        ["x₂²", "4", "16", "64"],
        ["φ(x)·φ(z)", "", "", "16"],
    ]
    assert short_way == [("(1 + x·z)² = (1 − 5)²", "16")]


@pytest.mark.parametrize(("data", "power"), [("moons", 8), ("irises", 4), ("messages", 2)])
def test_both_ways_agree_when_the_components_do_not_all_fit(data, power):
    _, long_way, short_way = tables(frame_of(data, kernel="polynomial", power=power))
    assert long_way[-2][0].endswith("more")
    assert long_way[-1][-1] == short_way[0][-1]


@pytest.mark.parametrize(("picked", "chosen"), [((), [0, 2]), ((1,), [1, 0]), ((7, 2), [2, 0])])
def test_the_pair_is_made_up_from_unlike_classes(picked, chosen):
    data = frame_of(points((9, 9, 0), (1, 2, 0), (3, -4, 1))).fit.data
    assert trick.pair(data, picked).tolist() == chosen


def test_the_gram_matrix_is_sorted_by_class_and_read_under_the_pointer():
    frame = frame_of("moons")
    found = gram.sorted_gram(view_of(frame.fit))
    K = rbf_kernel(frame.fit.data.X, gamma=0.5)
    assert (np.diff(found.data.y) >= 0).all()
    np.testing.assert_allclose(found.K, K[np.ix_(found.data.rows, found.data.rows)], atol=1e-12)
    np.testing.assert_allclose(found.eigenvalues, np.linalg.eigvalsh(K)[::-1], atol=1e-8)
    figure = compose(gram.PLOT, replace(frame, focus=Focus(at=(2.5, len(K) - 0.5))))
    i, j = found.data.rows[[0, 2]]
    assert figure.readout == f"K(row {i + 1}, row {j + 1}) = {number(K[i, j], 3)}"


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"sigma": 100}, "holds: no"),
        ({"kernel": "polynomial", "power": 10}, "holds: no"),
        ({"kernel": "exp(-dist)"}, "holds on these points"),
        ({"kernel": "sigmoid"}, "fails"),
        ({"kernel": "dist"}, "fails: 89 eigenvalues"),
    ],
)
def test_the_verdict_on_mercer(settings, said):
    assert said in compose(gram.PLOT, frame_of("moons", "kernel-pca", **settings)).notes[0]


def test_texts_keep_their_order_within_each_class():
    data = gram.sorted_gram(view_of(frame_of("messages", "svm").fit)).data
    assert all((np.diff(data.rows[data.y == code]) > 0).all() for code in (0, 1))


def test_a_few_eigenvalues_are_drawn_to_scale_with_their_numbers():
    row = points((0, 0, 0), (1, 0, 0), (2, 0, 1))
    figure = compose(gram.PLOT, frame_of(row, "kernel-pca", kernel="1 - dist^3/8", components=1))
    labels = [mark for mark in figure.beside.marks if isinstance(mark, Text)]
    assert [label.text for label in labels] == ["2.2", "1", "−0.24"]
    np.testing.assert_allclose([label.y for label in labels], 1 + 0.875 * 2**0.5 * np.r_[1, 0, -1])


def test_many_points_are_sampled_and_it_is_said():
    frame = frame_of(load("moons", 700))
    assert "sample of 250 of the 700" in compose(gram.PLOT, frame).notes[0]
    figure = compose(projection.PLOT, frame)
    assert "sample of 600" in figure.notes[0] and len(rows_shown(figure)) == 700


@pytest.mark.parametrize("model", ["svm", "kernel-pca"])
def test_the_projection_is_scikit_learns_with_test_points_too(model):
    frame = frame_of("circles", model, holdout=0.2)
    rival = KernelPCA(2, kernel="rbf", gamma=0.5).fit(frame.fit.data.X)
    X = np.column_stack([column.values for column in frame.scene.table.columns[:2]])
    shown = rows_shown(compose(projection.PLOT, frame))
    np.testing.assert_allclose(shown, rival.transform(X), atol=1e-6)


@pytest.mark.parametrize("model", ["logistic", "kmeans"])
def test_a_model_without_a_kernel_gets_plain_pca(model):
    frame = frame_of("irises", model)
    X = frame.fit.data.X
    expected = PCA(2).fit_transform(X / X.std(axis=0, ddof=1))
    shown = rows_shown(compose(projection.PLOT, frame))
    np.testing.assert_allclose(np.abs(shown), np.abs(expected), atol=1e-6)


def test_the_canvas_shows_texts_as_a_projection_with_the_mistakes_ringed():
    frame = frame_of("messages", kernel="linear")
    figure = compose(canvas.PLOT, replace(frame, at=1))
    wrong = frame.fit.predict(frame.fit.data.X, 1) != frame.fit.data.y
    np.testing.assert_array_equal(labelled(figure, "misclassified"), rows_shown(figure)[wrong])


ODD_POINTS = {
    "two": [(0, 0, 0), (1, 1, 1)],
    "at one place": [(1, 1, 0), (1, 1, 1)],
    "at the origin": [(0, 0, 0), (0, 0, 1)],
    "on a line": [(0, 1, 0), (1, 1, 1), (2, 1, 0)],
    "far off": [(1e9, 0, 0), (1e9 + 1, 5, 1), (1e9 + 2, 1, 0)],
}


@pytest.mark.parametrize("rows", ODD_POINTS.values(), ids=ODD_POINTS)
@pytest.mark.parametrize("kernel", ["gaussian", "linear", "polynomial", "sigmoid"])
@pytest.mark.parametrize("at", [0, -1])
def test_every_plot_draws_odd_points(rows, kernel, at):
    frame = replace(frame_of(points(*rows), kernel=kernel), at=at)
    for name in lift.MAP.options:
        figure = compose(
            lift.PLOT, replace(frame, scene=frame.scene.with_settings({"lift_map": name}))
        )
        assert len(rows_shown(figure)) == len(rows)
    assert len(rows_shown(compose(projection.PLOT, frame))) == len(rows)
    assert "Mercer" in compose(gram.PLOT, frame).notes[0]
    assert len(tables(frame)[1]) == 7
