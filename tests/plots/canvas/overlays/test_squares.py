import numpy as np
import pytest

from explorer.plots.canvas import canvas
from explorer.plots.figure import Area
from tests.drawn import frame_of


def squares_in(frame):
    return [mark for mark in canvas.draw(frame).marks if isinstance(mark, Area)]


def test_the_squares_are_square_on_the_screen_and_half_their_mean_area_is_the_cost():
    frame = frame_of("line", model="linear", squares=True, iterations=0, start=(2, -1))
    across, up = canvas.PLOT.slice(frame).unit
    widths, heights = np.array([(np.ptp(each.x), np.ptp(each.y)) for each in squares_in(frame)]).T
    assert widths / across == pytest.approx(heights / up)
    assert np.mean(heights**2) / 2 == pytest.approx(frame.fit.costs[-1, 0])


def test_there_are_no_squares_unless_asked_for_or_on_a_slice():
    assert not squares_in(frame_of("line", model="linear"))
    assert not squares_in(frame_of("houses", model="linear", squares=True))
