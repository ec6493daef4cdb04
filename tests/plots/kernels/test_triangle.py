import numpy as np
import pytest

from explorer.data.table import drawing
from explorer.errors import ExplorerError
from explorer.plots.compose import compose
from explorer.plots.figure import Text
from explorer.plots.kernels import gram, triangle
from explorer.plots.kernels.kernel_view import view_of
from tests.drawn import frame_of


def in_a_row(*places):
    x = np.array(places, float)
    return drawing("points", x, 0 * x, np.arange(len(x)) % 2.0)


def texts(figure):
    return {mark.text: (mark.x, mark.y) for mark in figure.marks if isinstance(mark, Text)}


def test_the_corners_are_as_far_apart_as_the_lifted_points():
    frame = frame_of("moons", kernel="polynomial")
    view = view_of(frame.fit)
    rows, _ = triangle.chosen_triple(view)
    lifted = view.kernel.features(view.points(rows))
    shown = texts(compose(triangle.PLOT, frame))
    corners = np.array([shown[name] for name in "PQR"])
    for i, j in (0, 1), (1, 2), (0, 2):
        apart = np.linalg.norm(corners[i] - corners[j])
        assert apart == pytest.approx(np.linalg.norm(lifted[i] - lifted[j]))


def test_points_on_a_line_make_a_flat_triangle_despite_rounding():
    figure = compose(triangle.PLOT, frame_of(in_a_row(0.1, 0.7, 0.3, 1.9), kernel="linear"))
    assert "possible" in figure.notes[-1]


def test_sides_that_do_not_meet_come_with_a_negative_eigenvalue():
    frame = frame_of(in_a_row(0, 2, 1), kernel="1 - dist^3/8")
    assert compose(triangle.PLOT, frame).notes[-1].startswith("0.5 + 0.5 is less than 1.41")
    figure = compose(gram.PLOT, frame)
    assert "fails" in figure.notes[0]
    assert set(texts(figure)) == {"1", "0.875", "0", *"PQR"}


def test_a_negative_squared_distance_is_reported():
    figure = compose(triangle.PLOT, frame_of(in_a_row(1, 3, -1), kernel="sigmoid"))
    assert "below 0" in figure.notes[-1]


def test_points_at_one_place_have_no_triangle():
    assert "one place" in compose(triangle.PLOT, frame_of(in_a_row(1, 1, 1))).notes[-1]


def test_two_points_are_too_few():
    with pytest.raises(ExplorerError, match="three points"):
        triangle.draw(frame_of(in_a_row(0, 1)))
