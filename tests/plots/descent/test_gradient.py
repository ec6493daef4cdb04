from dataclasses import replace

import numpy as np
import pytest

from explorer.plots.descent import gradient, surface
from explorer.plots.descent.cost_slice import slice_of
from explorer.plots.figure import Text
from explorer.plots.plot import Frame, Viewport
from explorer.scene.scene import Box
from tests.drawn import frame_of
from tests.scene.lessons.student import choose, fitted, worked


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


@pytest.mark.parametrize("start", [-3, 0.7, 1, 1.3, 4])
def test_the_slopes_label_is_clear_of_the_curve(start):
    settings = {"cost": "(t1-1)^2", "start": (start,), "iterations": 0, "show_gradient": True}
    frame = frame_of("line", model="function", optimizer="gd", **settings)
    _, label = gradient.marks(frame, slice_of(frame), Box(-9, 11, 0, 100))
    half_width = 45 * 20 / frame.viewport.width
    assert label.y > (abs(label.x - 1) + half_width) ** 2


def test_there_is_no_arrow_at_the_minimum_or_unless_asked_for():
    assert not gradient_marks(cost="t1^2 + t2^2", start=(0, 0), show_gradient=True)
    assert not gradient_marks(cost="t1^2 + t2^2", start=(1, 1))


def test_a_slope_that_is_only_rounding_error_is_written_as_zero():
    _, label = gradient_marks(cost="(t1-0.1-0.2)^2 + 1", start=(0.3,), show_gradient=True)
    assert label.text == "slope = 0"


def test_the_arrow_shrinks_as_the_ground_flattens():
    def length(start):
        frame = frame_of("line", "linear", iterations=0, start=start, show_gradient=True)
        box = Box(-10, 10, -10, 10)
        _, head, _ = gradient.marks(frame, slice_of(frame), box)
        theta = frame.fit.landscape(0).path[0]
        return np.hypot(head.x[1] - theta[0], head.y[1] - theta[1])

    best = frame_of("line", "linear").fit.theta()[0]
    far, near, nearer = (length(best + away) for away in (2, 0.5, 0.125))
    assert far / near == pytest.approx(2) and near / nearer == pytest.approx(2)


@pytest.mark.parametrize("start", [(4, 3), (0, 4), (6, 0), (1, 1), (5, 2.5)])
def test_no_contours_value_lies_under_the_arrows_name(start):
    scene = choose(start=start)(worked("downhill", 3))
    figure = surface.draw(frame := Frame(scene, fitted(scene), viewport=Viewport(380, 560)))
    pixels = frame.viewport.height / np.ptp(figure.y.limits)
    texts = [mark for mark in figure.marks if isinstance(mark, Text)]
    (name,) = (each for each in texts if each.text == "∇J")
    gaps = [np.hypot(each.x - name.x, each.y - name.y) for each in texts if each is not name]
    assert min(gaps) * pixels > 18


@pytest.mark.parametrize("start", [(8, 8), (-8, 1), (1, -8)])
def test_the_arrow_and_its_name_stay_in_a_small_picture(start):
    settings = {"cost": "t1^2 + t2^2", "optimizer": "gd", "iterations": 0, "start": start}
    frame = frame_of("line", "function", show_gradient=True, **settings)
    frame = replace(frame, viewport=Viewport(400, 400))
    for mark in gradient.marks(frame, slice_of(frame), Box(-10, 10, -10, 10)):
        assert np.nanmax(np.abs([mark.x, mark.y])) < 10
