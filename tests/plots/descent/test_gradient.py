import numpy as np
import pytest

from explorer.plots.descent import surface
from tests.drawn import frame_of


def gradient_marks(**settings):
    frame = frame_of("line", model="function", optimizer="gd", iterations=0, **settings)
    return [mark for mark in surface.draw(frame).marks if mark.symbol == "∇J"]


def test_the_arrow_points_uphill_from_theta():
    shaft, *_ = gradient_marks(cost="t1^2 + 3*t2^2", start=(2, -1), show_gradient=True)
    assert (shaft.x[0], shaft.y[0]) == (2, -1)
    assert np.arctan2(np.diff(shaft.y), np.diff(shaft.x)) == pytest.approx(np.arctan2(-6, 4))


def test_the_tangent_touches_the_curve_with_its_slope():
    tangent, label = gradient_marks(cost="(t1-1)^2", start=(3,), show_gradient=True)
    assert np.polyfit(tangent.x - 3, tangent.y, 1) == pytest.approx([4, 4])
    assert label.text == "slope = 4"


def test_there_is_no_arrow_at_the_minimum_or_unless_asked_for():
    assert not gradient_marks(cost="t1^2 + t2^2", start=(0, 0), show_gradient=True)
    assert not gradient_marks(cost="t1^2 + t2^2", start=(1, 1))


def test_a_slope_that_is_only_rounding_error_is_written_as_zero():
    _, label = gradient_marks(cost="(t1-0.1-0.2)^2 + 1", start=(0.3,), show_gradient=True)
    assert label.text == "slope = 0"
