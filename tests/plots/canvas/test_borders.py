"""The borders between regions, and how much of the canvas the points fill."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.models.fitting import fit_table
from explorer.numerics.grid import Grid
from explorer.plots.canvas.field import boundary
from explorer.plots.canvas.slice import lay_out
from explorer.plots.plot import Frame
from explorer.scene.sources import open_source

NODES = np.linspace(-1, 1, 60)
GRID = Grid(np.zeros(2), 0, 1, NODES, NODES)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.floats(-0.5, 0.5), st.floats(-0.5, 0.5), st.floats(0, 2))
def test_three_borders_end_exactly_where_the_regions_meet(left, up, turn):
    angles = turn + np.array([0.1, 2.2, 4.1])[:, None, None]

    def scores(x, y):
        return np.cos(angles) * (x - left) + np.sin(angles) * (y - up)

    x, y = boundary(GRID, scores(*np.meshgrid(NODES, NODES)))
    x, y = x[np.isfinite(x)], y[np.isfinite(x)]
    _, second, best = np.sort(scores(x, y), axis=0)
    assert (best - second).max() < 1e-8
    assert (np.hypot(x - left, y - up) < 1e-8).sum() >= 3


def test_a_border_is_drawn_between_votes_that_tie_with_a_third_class():
    votes = np.where(NODES < 0, [[0.5], [0.1], [0.4]], [[0.1], [0.5], [0.4]])
    x, y = boundary(GRID, np.repeat(votes[:, None], len(NODES), axis=1))
    assert np.allclose(x[np.isfinite(x)], 0) and np.isfinite(y).sum() == len(NODES)


def test_the_penguins_fill_the_canvas():
    scene = open_source("penguins")
    canvas = lay_out(Frame(scene, fit_table(scene.table, scene.fit_settings)))
    x, y = canvas.place(canvas.data)
    left, right, bottom, top = canvas.box
    assert left > 0 and np.ptp(x) > 0.75 * (right - left) and np.ptp(y) > 0.75 * (top - bottom)
