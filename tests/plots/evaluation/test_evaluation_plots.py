from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from explorer.data.builtin import load
from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import compose
from explorer.plots.figure import Ink, Line, Points, Text
from explorer.plots.selection.pinned import pin_fit
from explorer.scene.pins import pinned
from tests.drawn import coordinates, frame_of, labelled, rows_shown


def figure(name, frame):
    return compose(PLOTS[name], frame)


def solid_line(drawn):
    (line,) = (each for each in drawn.marks if isinstance(each, Line) and not each.dashed)
    return coordinates(line)


@pytest.mark.parametrize("positive", ["A", "B"])
def test_the_boundary_lies_where_the_probability_equals_the_threshold(positive):
    frame = frame_of("overlap", "logistic", threshold=0.2, positive=positive)
    drawn, fit = figure("canvas", frame), frame.fit
    own = "AB".index(positive)
    assert fit.probabilities(labelled(drawn, "boundary"))[:, own] == pytest.approx(0.2, abs=1e-3)
    wrong = (fit.probabilities(fit.data.X)[:, own] > 0.2) != (fit.data.y == own)
    assert wrong.any() and (labelled(drawn, "wrong") == fit.data.X[wrong]).all()


def test_a_pin_keeps_its_own_threshold():
    before = frame_of("overlap", kernel="linear", threshold=0.7)
    scene = pinned(before.scene, before.fit).with_settings({"threshold": None})
    list(pin_fit(scene.pins[0]))
    frame = replace(before, scene=scene, result=before.fit.with_decision(scene.settings))
    study = PLOTS["canvas"].study
    *_, answer = study.answer(study.ask(frame))
    drawn = figure("canvas", replace(frame, study=answer))
    assert frame.fit.scores(labelled(drawn, scene.pins[0].label)) == pytest.approx(0.7, abs=1e-3)
    assert frame.fit.scores(labelled(drawn, "boundary")) == pytest.approx(0, abs=1e-3)


def test_the_curves_equal_scikit_learns():
    frame = frame_of("overlap", "logistic", positive="A")
    y, own = frame.fit.data.y == 0, -frame.fit.training_scores()[:, 0]
    false, true, _ = metrics.roc_curve(y, own, drop_intermediate=False)
    assert solid_line(figure("roc", frame).beside) == pytest.approx(np.c_[false, true])
    frame = frame_of("overlap", "logistic", positive="A", curve="precision-recall")
    precision, recall, _ = metrics.precision_recall_curve(y, own)
    wanted = np.c_[recall, precision][-2::-1]
    assert solid_line(figure("roc", frame).beside) == pytest.approx(wanted)


def test_the_histograms_quadrants_are_the_confusion_matrix_of_the_counted_rows():
    frame = frame_of("overlap", threshold=-0.9, holdout=0.5, count_test=True)
    test = frame.fit.data.test
    counts = metrics.confusion_matrix(test.y, frame.fit.scores(test.X)[:, 0] > -0.9).ravel()
    kinds = "true negative", "false positive", "false negative", "true positive"
    texts = {mark.text.rstrip("s") for mark in figure("roc", frame).marks if isinstance(mark, Text)}
    assert texts == {f"{count} {kind}" for count, kind in zip(counts, kinds, strict=True)}
    matrix = figure("predicted", frame)
    assert [int(mark.text) for mark in matrix.marks[1:]] == counts.tolist()
    assert {colour for colour, _ in matrix.marks[0].shades} == {Ink.MUTED, Ink.BAD}


@pytest.mark.parametrize("model", ["logistic", "svm"])
def test_every_corner_of_the_curve_can_be_picked(model):
    frame = frame_of(load("overlap", 20, 1.5), model)
    for corner in solid_line(figure("roc", frame).beside):
        scene = frame.scene.with_settings(PLOTS["roc"].pick_beside(frame, *corner)(*corner))
        moved = replace(frame, scene=scene, result=frame.fit.with_decision(scene.settings))
        (dot,) = (each for each in figure("roc", moved).beside.marks if isinstance(each, Points))
        assert coordinates(dot)[0] == pytest.approx(corner)


def test_with_three_classes_each_has_a_curve_and_there_is_no_threshold_to_pick():
    frame = frame_of(load("blobs", noise=1.2), "logistic")
    y, scores = frame.fit.data.y, frame.fit.training_scores()
    for code, line in enumerate(figure("roc", frame).marks):
        area = metrics.auc(line.x, line.y)
        assert area == pytest.approx(metrics.roc_auc_score(y == code, scores[:, code]))
    assert code == 2 and PLOTS["roc"].pick(frame, 0.5, 0.5) is None


@pytest.mark.parametrize("loss", ["log", "squared"])
def test_the_points_losses_average_to_the_cost(loss):
    frame = frame_of("overlap", "logistic", loss=loss)
    assert rows_shown(figure("loss", frame))[:, 1].mean() == pytest.approx(frame.fit.costs[-1, 0])


def test_an_svms_points_lie_on_the_hinge():
    frame = frame_of("overlap")
    wanted = metrics.hinge_loss(frame.fit.data.y, frame.fit.scores(frame.fit.data.X)[:, 0])
    drawn = figure("loss", frame)
    assert rows_shown(drawn)[:, 1].mean() == pytest.approx(wanted)
    assert {"log", "hinge", "squared"} <= {mark.label for mark in drawn.marks}
