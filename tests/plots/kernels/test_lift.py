from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from explorer.data.table import Column, Table
from explorer.errors import SettingError
from explorer.numerics.kernels.feature_maps import read_map
from explorer.numerics.kernels.kernel import Polynomial
from explorer.plots.compose import compose
from explorer.plots.figure import Mesh
from explorer.plots.kernels.lift import MAP, MAPS, PLOT
from tests.drawn import coordinates, frame_of, labelled, rows_shown


def lift(frame, **changes):
    return compose(PLOT, replace(frame, scene=frame.scene.with_settings(changes)))


def heights_above(plane, points):
    """Signed distances from the plane, or the line, through the points of `plane`."""
    centre = plane.mean(axis=0)
    return (points - centre) @ np.linalg.svd(plane - centre, full_matrices=False).Vh[-1]


def assert_parts_like_the_canvas(figure, frame):
    plane = labelled(figure, "plane" if figure.z else "line")
    g = frame.fit.training_scores(frame.at)[:, 0]
    assert abs(np.corrcoef(heights_above(plane, rows_shown(figure)), g)[0, 1]) > 1 - 1e-6
    scale = np.polyfit(g, heights_above(plane, rows_shown(figure)), 1)
    assert abs(scale[1]) < 1e-4 * abs(scale[0])


@pytest.mark.parametrize("kernel", ["gaussian", "linear", "polynomial", "sigmoid", "exp(-dist)"])
@pytest.mark.parametrize("rise", [1, 0.4])
def test_the_cut_of_the_height_is_the_canvas_boundary_at_any_rise(kernel, rise):
    frame = frame_of("moons", kernel=kernel)
    figure = lift(frame, lift=rise)
    cut, floor = labelled(figure, "boundary"), labelled(figure, "boundary before lifting")
    tolerance = 0.005 * np.ptp(figure.z.limits)  # about two pixels
    assert_parts_like_the_canvas(figure, frame)
    assert np.abs(frame.fit.scores(cut[:, :2])).max() < tolerance
    assert np.abs(heights_above(labelled(figure, "plane"), cut)).max() < tolerance
    np.testing.assert_allclose(floor[:, :2], cut[:, :2], atol=1e-9)
    assert (floor[:, 2] == figure.z.limits[0]).all()
    assert figure.notice is None


def test_the_points_start_on_the_floor_and_follow_the_timeline():
    frame = frame_of("moons")
    flat = lift(frame, lift=0.0)
    np.testing.assert_allclose(rows_shown(flat)[:, :2], frame.fit.data.X)
    assert (rows_shown(flat)[:, 2] == flat.z.limits[0]).all()
    early = rows_shown(lift(replace(frame, at=3)))[:, 2]
    np.testing.assert_allclose(early, frame.fit.scores(frame.fit.data.X, 3)[:, 0], atol=1e-5)


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ("band", "parabola"),
        ("band", "x1, x1^2, x1^3"),
        ("circles", "squares"),
        ("circles", "bowl"),
        ("circles", "cone"),
        ("xor", "(x1, x2, 0.1234567*x1*x2)"),
    ],
)
def test_a_different_kernel_is_pointed_out_and_the_remedy_makes_the_boundaries_agree(data, name):
    before = lift(frame_of(data, lift_map=name))
    assert "not the canvas's boundary" in before.notice.text
    frame = frame_of(data, lift_map=name, **before.notice.remedy.changes)
    after = lift(frame)
    assert after.notice is None
    assert_parts_like_the_canvas(after, frame)
    assert_parts_like_the_canvas(before, frame)


def test_a_kernel_written_another_way_is_recognised():
    frame = frame_of("circles", lift_map="cone", kernel="dot^2")
    assert lift(frame).notice is None
    x1, x2 = frame.fit.data.X.T
    np.testing.assert_allclose(rows_shown(lift(frame)).T, [x1**2, 2**0.5 * x1 * x2, x2**2])


def test_an_explicit_map_under_the_linear_kernel_matches_the_polynomial_kernel():
    implicit = frame_of("moons", kernel="polynomial").fit
    x1, x2 = implicit.data.X.T
    phi = np.column_stack([x1**0, 2**0.5 * x1, 2**0.5 * x2, x1**2, 2**0.5 * x1 * x2, x2**2])
    np.testing.assert_allclose(Polynomial(2).features(implicit.data.X), phi)
    columns = [Column(f"f{j}", each) for j, each in enumerate([*phi.T, implicit.data.y * 1.0])]
    explicit = frame_of(Table("lifted", tuple(columns)), kernel="linear", scaling="none").fit
    rival = SVC(kernel="linear", tol=1e-8).fit(phi, implicit.data.y).decision_function(phi)
    assert explicit.results()["dual"] == pytest.approx(implicit.results()["dual"], rel=1e-5)
    for fit in (explicit, implicit):
        np.testing.assert_allclose(fit.training_scores()[:, 0], rival, atol=1e-2)


@pytest.mark.parametrize("name", ["height", "bowl", "cone", "x1, x2, exp(3*x1)"])
def test_surfaces_stay_inside_the_axes(name):
    figure = lift(frame_of("circles", kernel="polynomial", power=8), lift_map=name)
    low, high = np.array([axis.limits for axis in (figure.x, figure.y, figure.z)]).T
    for mesh in (mark for mark in figure.marks if isinstance(mark, Mesh)):
        shares = (coordinates(mesh) - low) / (high - low)
        assert len(shares) == mesh.x.size and shares.min() > -1e-5 and shares.max() < 1 + 1e-5


def test_the_chosen_machine_is_lifted_over_the_slice():
    frame = frame_of("irises")
    figure = lift(frame, machine=str(frame.fit.data.classes[2]))
    np.testing.assert_allclose(rows_shown(figure)[:, 2], frame.fit.training_scores()[:, 2])
    assert "against the rest" in figure.notes[0] and "slice" in figure.notes[0]


@pytest.mark.parametrize(
    ("data", "name", "said"),
    [
        ("band", "bowl", "only one feature"),
        ("irises", "bowl", "the points have 4"),
        ("moons", "x1, log(x2)", "not finite"),
        ("messages", "height", "too many features"),
    ],
)
def test_what_cannot_be_lifted_is_explained(data, name, said):
    figure = lift(frame_of(data, lift_map=name))
    assert said in figure.notice.text
    if figure.notice.remedy:
        assert lift(frame_of(data, **{"lift_map": name, **figure.notice.remedy.changes})).marks


@pytest.mark.parametrize("text", ["x1", "x1, x2, x1, x2", "x1, x3"])
def test_a_map_that_cannot_be_drawn_is_refused(text):
    with pytest.raises(SettingError, match="feature map"):
        MAP.parse(text)


def test_a_map_names_its_kernel_as_one_would_type_it():
    assert read_map(MAPS["squares"]).kernel == "x₁²·z₁² + x₂²·z₂²"
