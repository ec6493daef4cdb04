import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.models.fitting import fit_table
from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import box_of, compose
from explorer.plots.descent.contour_labels import round_levels
from explorer.plots.figure import Text
from explorer.plots.plot import Frame, Viewport
from tests.pictures import scene_from

SMALL = Viewport(270, 190)


def surface(source, **given):
    scene = scene_from(source, optimizer="gd", **given)
    fit = fit_table(scene.table, scene.fit_settings, watched=True)
    return compose(PLOTS["surface"], Frame(scene, fit, viewport=SMALL, time_budget=100)), fit


def test_a_contour_is_labelled_with_the_cost_there():
    figure, fit = surface("line", scaling="none")
    labels = [mark for mark in figure.marks if isinstance(mark, Text) and mark.text != "start"]
    assert len(labels) >= 3
    for label in labels:
        errors = label.x + label.y * fit.data.X[:, 0] - fit.data.y
        assert float(label.text) == pytest.approx(np.mean(errors**2) / 2, rel=0.01)


@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_both_axes_have_one_scale_however_badly_the_problem_is_conditioned(scaling):
    box = box_of(surface("houses", scaling=scaling, surface_across="0", surface_up="1")[0])
    assert (box.right - box.left) / (box.top - box.bottom) == pytest.approx(270 / 190)


def test_the_start_is_named_within_the_axes():
    figure, _ = surface(None)
    [name] = [mark for mark in figure.marks if isinstance(mark, Text) and mark.text == "start"]
    box = box_of(figure)
    pixels_per_unit = SMALL.height / (box.top - box.bottom)
    assert np.hypot(name.x - 3.5, name.y + 1.5) * pixels_per_unit < 30
    assert min(name.y - box.bottom, box.right - name.x) * pixels_per_unit > 8


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e9), st.floats(1, 2))
def test_rounded_levels_keep_their_order(low, span, power):
    assert (np.diff(round_levels(low + span * np.linspace(0.06, 1, 11) ** power)) > 0).all()
