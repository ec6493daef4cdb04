"""What the plots hold back or add for the course's early lessons."""

from dataclasses import replace

import numpy as np
import pytest

from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import compose
from explorer.plots.plot import Frame
from tests.drawn import frame_of, labelled
from tests.scene.lessons.student import choose, fitted, worked


def shown(plot, scene, guided=True):
    frame = Frame(scene, fitted(scene), guide=scene.step if guided else None, explains=True)
    return compose(PLOTS[plot], frame)


def floors(figure):
    return [mark for mark in figure.marks if mark.label == "equally good fits"]


def test_a_level_valley_is_drawn_as_a_line_of_best_fits():
    (floor,) = floors(shown("surface", worked("many-best-lines", 2)))
    assert floor.x + 2 * floor.y == pytest.approx([7, 7])  # every such line predicts 7 at 2 km
    assert np.ptp(floor.x) > 10


def test_a_narrow_valley_with_one_minimum_has_no_such_line():
    assert not floors(shown("surface", worked("feature-scaling", 1)))


def test_the_step_inspector_can_show_the_residuals_alone():
    (table,) = shown("step", worked("step-in-numbers", 3)).notes
    assert table.header[-1] == "h − y" and "θ" not in table.title
    assert "∇J" in str(shown("step", worked("step-in-numbers", 7)).notes)


def test_the_scores_can_be_shown_without_the_roc_curve():
    frame = frame_of("patients", "logistic")
    assert compose(PLOTS["roc"], frame).beside
    scene = choose(show_curve=False)(frame.scene)
    assert not compose(PLOTS["roc"], replace(frame, scene=scene)).beside


def test_a_step_has_no_banner_about_the_stop_that_it_describes():
    scene = worked("feature-scaling", 1)
    assert not shown("surface", scene).notice
    assert shown("surface", scene, guided=False).notice
    assert shown("surface", choose(alpha=1e-9)(scene)).notice


def test_a_step_that_offers_the_iterations_has_no_banner_about_them():
    scene = choose(iterations=0)(worked("log-loss", 4))
    assert not shown("canvas", scene).notice
    assert shown("canvas", scene, guided=False).notice


def test_a_picked_point_shows_its_similarity_without_the_pointer():
    scene = worked("gaussian-kernel", 1)
    ring = labelled(shown("canvas", scene), "K = 0.5")
    radii = np.linalg.norm(ring - fitted(scene).data.X[scene.view.picked[0]], axis=1)
    assert radii == pytest.approx(0.6 * np.sqrt(2 * np.log(2)), abs=0.01)
    assert "K = 0.5" not in [mark.label for mark in shown("canvas", scene, False).marks]


def test_the_lifted_axis_is_named_only_once_the_lift_is_offered():
    first = worked("feature-maps", 1)
    answered = replace(first, lesson=None)
    frame = Frame(answered, fitted(first), guide=first.step)
    assert compose(PLOTS["lift"], frame).y.label == ""
    assert shown("lift", choose(lift=0)(worked("feature-maps", 2))).y.label == "→ x₁²"


@pytest.mark.parametrize(("holdout", "headings"), [(0, ["CV"]), (0.3, ["test", "CV"])])
def test_the_scores_have_a_test_column_only_with_test_points(holdout, headings):
    table = shown("scores", choose(holdout=holdout)(worked("choosing-a-kernel", 3))).notes[0]
    assert list(table.header) == ["", "training", *headings]
    assert {len(row) for row in table.rows} == {len(table.header)}
