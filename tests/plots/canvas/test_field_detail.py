"""How many nodes the canvas's field has, and when it is drawn again with more."""

import numpy as np
import pytest
from scipy.ndimage import zoom

from explorer.models.fitting import fit_table
from explorer.plots.canvas.canvas import PLOT
from explorer.plots.compose import compose
from explorer.plots.figure import Image
from explorer.plots.plot import Frame, Viewport
from tests.pictures import scene_from


def drawn(time_budget=1.0, ratio=2.0, source="moons", size=(600, 500), **settings):
    scene = scene_from(source, **settings)
    fit, viewport = fit_table(scene.table, scene.fit_settings), Viewport(*size, ratio)
    return compose(PLOT, Frame(scene, fit, viewport=viewport, time_budget=time_budget))


def shading(figure):
    return next(mark for mark in figure.marks if isinstance(mark, Image)).pixels.astype(float)


def test_a_dense_screen_costs_a_moving_field_no_more_nodes():
    plain, dense = drawn(0.25, 1.0), drawn(0.25, 2.0)
    assert shading(plain).shape == shading(dense).shape and dense.rough


def test_a_smooth_field_is_finished_at_once_and_matches_one_with_a_node_for_each_pixel():
    usual, fine = drawn(), shading(drawn(16))
    assert not usual.rough and fine.shape == (1000, 1200) and shading(usual).size < fine.size / 10
    enlarged = zoom(shading(usual), 4, order=1, mode="nearest", grid_mode=True)
    assert abs(enlarged - fine).max() <= 3  # of 256 shades, each half a level of colour apart


@pytest.mark.parametrize(
    "settings",
    [
        {"sigma": 0.03},
        {"model": "kmeans"},
        {"source": "blobs", "model": "svm"},
        {"model": "logistic", "degree": 6, "lambda": 1e-6},
    ],
)
def test_a_field_with_edges_is_drawn_again_with_a_node_for_each_pixel(settings):
    usual, fine = drawn(**settings), drawn(16, **settings)
    assert usual.rough and not fine.rough and shading(fine).shape == (1000, 1200)


def test_a_stepped_fit_is_drawn_again_even_if_its_regions_hardly_differ_in_shade(monkeypatch):
    monkeypatch.setattr("explorer.plots.canvas.slice.is_gradual", lambda _: True)
    assert drawn(size=(200, 200), model="knn", neighbours=15).rough
    assert not drawn(size=(200, 200), sigma=0.03).rough


@pytest.mark.parametrize("time_budget", [0.25, 1, 16])
def test_a_boundary_reaches_the_edges_of_the_canvas(time_budget):
    figure = drawn(time_budget, model="logistic")
    [line] = [mark for mark in figure.marks if mark.label == "boundary"]
    assert (np.nanmin(line.x), np.nanmax(line.x)) == pytest.approx(figure.x.limits)
