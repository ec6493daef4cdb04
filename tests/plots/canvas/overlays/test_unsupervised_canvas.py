from dataclasses import replace

import numpy as np
import pytest

from explorer.plots.canvas.canvas import PLOT
from explorer.plots.compose import compose
from explorer.plots.figure import Points
from tests.drawn import coordinates, frame_of, labelled

BAD_START = "-2, -2, -2, -1, -1, -2"


@pytest.mark.parametrize("at", [0, 1, -1])
def test_centroids_are_drawn_where_the_timeline_has_them(at):
    frame = replace(frame_of("blobs", "kmeans", start=BAD_START), at=at)
    marks = compose(PLOT, frame).marks
    crosses = [
        coordinates(mark) for mark in marks if isinstance(mark, Points) and mark.shape == "plus"
    ]
    np.testing.assert_array_equal(np.vstack(crosses), frame.fit.centroids(at))


def test_dragging_a_centroid_sets_the_start_and_keeps_the_other_features():
    frame = frame_of("irises", "kmeans")
    centroids = frame.fit.centroids()
    x, y = centroids[1, :2]
    assert PLOT.pick(frame, x + 0.4, y + 0.4) is None
    changes = PLOT.pick(frame, x + 0.001, y)(x + 1.001, y - 0.5)
    centroids[1, :2] += 1, -0.5
    np.testing.assert_allclose(frame_of("irises", "kmeans", **changes).fit.centroids(0), centroids)


@pytest.mark.parametrize(("asked", "shown"), [(2, 2), (9, 1)])
def test_the_contours_are_of_the_chosen_component(asked, shown):
    frame = frame_of("circles", "kernel-pca", component=asked)
    zero = labelled(compose(PLOT, frame), f"PC{'₁₂'[shown - 1]} = 0")
    values = np.abs(frame.fit.scores(zero)).max(axis=0)
    assert values[shown - 1] < 2e-3 < values[2 - shown]


@pytest.mark.parametrize(("model", "label"), [("kmeans", "centroid"), ("kernel-pca", "PC₁ = 0")])
def test_one_feature_is_drawn_too(model, label):
    assert label in [mark.label for mark in compose(PLOT, frame_of("moons", model, x="x1")).marks]
