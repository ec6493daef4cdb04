from dataclasses import replace

import numpy as np
import pytest

from explorer.data.builtin import load
from explorer.data.generators import wave
from explorer.data.table import drawing
from explorer.errors import ExplorerError
from explorer.models.common import SCALING
from explorer.models.fitting import fit_table, last
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.plots.compose import compose
from explorer.plots.figure import Image, Rule
from explorer.plots.plot import Focus, Frame
from explorer.plots.selection import pinned as refits
from explorer.scene.changes import change
from explorer.scene.formats import scene_file
from explorer.scene.pins import MOST_PINS, can_pin, pinned, unpinned
from tests.drawn import coordinates, frame_of, labelled


def studied(name, frame):
    study = PLOTS[name].study
    question = study.ask(frame)
    return frame if question is None else replace(frame, study=last(study.answer(question)))


def drawn(name, frame):
    return compose(PLOTS[name], studied(name, frame))


def refitted(scene):
    return Frame(scene, fit_table(scene.table, scene.fit_settings))


def changed(frame, **changes):
    return refitted(change(frame.scene, changes, SETTINGS.values()))


def with_pins(frame, *changes):
    scene = frame.scene
    for each in changes:
        other = changed(Frame(scene, frame.fit), **each)
        scene = replace(scene, pins=pinned(other.scene, other.fit).pins)
    return replace(frame, scene=scene)


def click(name, frame, x, y):
    return dict(PLOTS[name].pick(studied(name, frame), x, y)(x, y))


def present(figure):
    (rule,) = (mark for mark in figure.marks if isinstance(mark, Rule))
    return rule.x


@pytest.mark.parametrize(
    ("data", "model", "varied"),
    [
        ("curve", "linear", "degree"),
        ("curve", "linear", "lambda"),
        ("moons", "logistic", "lambda"),
        ("moons", "svm", "C"),
        ("moons", "svm", "sigma"),
    ],
)
def test_a_click_on_the_best_sets_what_auto_would_choose(data, model, varied):
    frame = frame_of(data, model, validation_of=varied)
    (best,) = labelled(drawn("validation", frame), "best")
    chosen = changed(frame, **{varied: "auto"}).fit
    changes = click("validation", frame, *best)
    assert changes == {varied: chosen.settings.given[varied]}
    if model != "logistic":
        assert best[1] == pytest.approx(chosen.cv_error * (100 if chosen.data.classes else 1))
    after, ask = changed(frame, **changes), PLOTS["validation"].study.ask
    assert ask(after) == ask(frame)
    assert present(drawn("validation", after)) == pytest.approx(best[0])


@pytest.mark.parametrize(
    ("model", "choose_by", "axis", "title"),
    [
        ("logistic", "loss", "log loss", "log loss"),
        ("logistic", "error", "misclassified, %", "share misclassified"),
        ("svm", "loss", "misclassified, %", "share misclassified"),
    ],
)
def test_the_plots_show_and_name_the_measure_that_auto_chooses_by(model, choose_by, axis, title):
    frame = frame_of(load("moons", 40), model, choose_by=choose_by, **{"lambda": 1})
    figure = drawn("validation", frame)
    (best,) = labelled(figure, "best")
    assert best[1] == pytest.approx(labelled(figure, "cross-validated")[:, 1].min())
    assert figure.y.label == axis
    assert drawn("grid", frame).title == f"Cross-validated {title}"


@pytest.mark.parametrize("name", ["validation", "learning"])
def test_the_fits_own_training_error_is_shown_beside_that_of_the_smaller_folds(name):
    frame = frame_of(load("curve", 15), "linear", degree=7)
    figure, data = drawn(name, frame), frame.fit.data
    ((x, y),) = labelled(figure, "this fit")
    residuals = np.polynomial.Polynomial.fit(data.X[:, 0], data.y, 7)(data.X[:, 0]) - data.y
    assert (x, y) == pytest.approx((present(figure), np.mean(residuals**2)), rel=1e-5)
    assert name == "learning" or "trains on 12 of the 15 points" in figure.notes[0]


def test_fresh_samples_keep_the_fits_sigma_and_scaling():
    frame = frame_of(load("moons", 30), sigma=1.0, scaling="standard", fresh_samples=True)
    samples = studied("canvas", frame).study.samples
    assert {(fit.setup.kernel, fit.settings[SCALING]) for fit in samples} == {
        (frame.fit.setup.kernel, "standard")
    }


def test_the_plot_says_what_settled_a_tie():
    assert "hinge loss settles the tie" in drawn("validation", frame_of("separable")).notes[0]


@pytest.mark.parametrize("C", [1e-6, 2.0, 1e7])
def test_the_present_value_is_in_view_wherever_it_is(C):
    figure = drawn("validation", frame_of("separable", validation_of="C", C=C))
    places = {label: place for place, label in figure.x.ticks}
    assert figure.x.limits[0] < present(figure) < figure.x.limits[1]
    assert present(figure) - places["1"] == pytest.approx(2 * np.log10(C), abs=0.1)


@pytest.mark.parametrize(
    ("data", "model", "names"),
    [("moons", "svm", ("sigma", "C")), ("curve", "linear", ("degree", "lambda"))],
)
def test_the_grids_darkest_cell_sets_both(data, model, names):
    frame = frame_of(data, model)
    figure = drawn("grid", frame)
    outline = labelled(figure, "best")
    x, y = (outline.min(axis=0) + outline.max(axis=0)) / 2
    (image,) = (mark for mark in figure.marks if isinstance(mark, Image))
    assert image.pixels[int(y), int(x)] == image.pixels.max() > image.pixels.min()
    chosen = changed(frame, **dict.fromkeys(names, "auto")).fit.settings.given
    changes = click("grid", frame, x, y)
    assert changes == {name: chosen[name] for name in names}
    assert PLOTS["grid"].study.ask(changed(frame, **changes)) == PLOTS["grid"].study.ask(frame)


def test_an_infinite_C_lies_one_place_past_the_candidates():
    frame = frame_of("separable", validation_of="C", C="inf")
    figure = drawn("validation", frame)
    assert max(figure.x.ticks)[0] < present(figure) < figure.x.limits[1] < np.inf
    assert np.isfinite(labelled(drawn("grid", frame), "now")).all()


def test_the_grid_says_when_there_is_no_sigma():
    assert "no σ" in drawn("grid", frame_of("moons", kernel="linear")).notice.text


def test_both_learning_curves_close_on_the_noise():
    frame = frame_of("line", "linear", holdout=0.2)
    figure = drawn("learning", frame)
    for label in "training folds", "cross-validated":
        assert labelled(figure, label)[-1] == pytest.approx([1000, 0.45**2], rel=0.1)
    after = changed(frame, **click("learning", frame, 200, 1))
    assert len(after.fit.data) == present(drawn("learning", after)) == 200
    assert PLOTS["learning"].study.ask(after) == PLOTS["learning"].study.ask(frame)


def test_the_learning_curve_is_of_the_task_that_is_set():
    figure = drawn("learning", frame_of("moons", "knn", task="numbers"))
    assert figure.y.label == "mean squared error"


def test_edited_points_have_their_own_learning_curve_and_no_click_discards_them():
    table = load("moons")
    x1, *others = table.columns
    edited = replace(table, columns=(replace(x1, values=x1.values + 1), *others))
    frame = studied("learning", frame_of(edited))
    assert frame.study.sizes[-1] == 72
    assert PLOTS["learning"].pick(frame, 50, 1) is None


@pytest.mark.parametrize("name", ["validation", "learning", "grid", "scores", "canvas"])
@pytest.mark.parametrize("model", ["linear", "logistic", "svm"])
@pytest.mark.parametrize("x", [[0.0, 1.0], [2.0, 2.0, 2.0]])
def test_every_partial_result_can_be_drawn(name, model, x, monkeypatch):
    monkeypatch.setattr("explorer.models.fit.SNAPSHOT_INTERVAL", 0)
    table = drawing("", np.array(x), np.array(x), np.arange(len(x)) % 2)
    frame = replace(with_pins(frame_of(table, model), {}), focus=Focus(None, (1.0, 1.0)))
    results = list(PLOTS[name].study.answer(PLOTS[name].study.ask(frame)))
    assert len(results) > 1
    for result in None, *results[:: len(results) // 4 + 1], results[-1]:
        figure = compose(PLOTS[name], replace(frame, study=result))
        assert name == "canvas" or figure.notice is None
        assert all(np.isfinite(axis.limits).all() for axis in (figure.x, figure.y) if axis)


@pytest.mark.parametrize("name", ["validation", "grid"])
def test_a_result_for_the_last_model_is_not_drawn(name):
    stale = studied(name, frame_of("separable")).study
    frame = replace(frame_of("curve", "linear"), study=stale)
    assert not compose(PLOTS[name], frame).marks
    assert PLOTS[name].pick(frame, 1, 1) is None


def test_fresh_samples_scatter_around_the_true_curve():
    figure = drawn(
        "canvas", frame_of("curve", "linear", degree=5, true_curve=True, fresh_samples=True)
    )
    x, truth = labelled(figure, "true curve").T
    assert truth == pytest.approx(wave(x))
    fits = np.array([mark.y for mark in figure.marks if mark.label == "fresh samples"])
    middle = np.abs(x) < 1.5
    assert len(np.unique(fits, axis=0)) == 20
    assert np.abs(fits.mean(axis=0) - truth)[middle].max() < 0.15


def test_the_switches_are_offered_only_where_they_apply():
    def offered(frame):
        hints = PLOTS["canvas"].hints(frame)
        return [not hints[name].hidden for name in ("true_curve", "fresh_samples")]

    assert offered(frame_of("curve", "linear")) == [True, True]
    assert offered(frame_of("moons")) == [False, True]
    assert offered(frame_of("irises")) == [False, False]


@pytest.mark.parametrize("data", ["moons", "blobs"])
def test_a_pin_is_drawn_as_its_boundary_under_another_model(data):
    logistic = frame_of(data, "logistic", degree=2, **{"lambda": 1})
    frame = changed(with_pins(logistic, {}), model="svm")
    scores = logistic.fit.scores(labelled(drawn("canvas", frame), frame.scene.pins[0].label))
    gaps = scores if scores.shape[1] == 1 else np.diff(np.sort(scores)[:, -2:])
    assert len(gaps) > 50
    assert np.abs(gaps).max() < 0.1


def test_a_pin_keeps_its_own_points_and_is_fitted_once(monkeypatch):
    before = frame_of("curve", "linear", degree=3)
    frame = changed(with_pins(before, {}), seed=5, degree=1)
    x, h = labelled(drawn("canvas", frame), "Linear, degree 3").T
    assert h == pytest.approx(before.fit.predict(x[:, None]))
    monkeypatch.setattr(refits, "solve", None)
    assert drawn("scores", frame).notes[0].rows[1][0] == "Linear, degree 3"


def test_a_pin_on_other_columns_is_not_drawn():
    frame = with_pins(frame_of("moons"), {"model": "linear"}, {"model": "logistic"})
    labels = {mark.label for mark in drawn("canvas", frame).marks}
    assert [pin.label in labels for pin in frame.scene.pins] == [False, True]


def test_a_classifier_on_one_feature_is_pinned_as_its_threshold():
    frame = with_pins(frame_of("exam", "logistic"), {})
    theta = frame.fit.theta()[0]
    (line,) = (m for m in drawn("canvas", frame).marks if m.label == "Logistic, degree 1")
    assert coordinates(line)[:, 0] == pytest.approx(-theta[0] / theta[1], rel=0.01)


def test_scores_are_those_of_each_fit():
    frame = frame_of("moons", C="auto", holdout=0.3)
    frame = with_pins(frame, {"model": "logistic"}, {"iterations": 1})
    now, logistic, cut_short = drawn("scores", frame).notes[0].rows
    errors = [1 - accuracy for accuracy in frame.fit.quality().values()]
    assert now == ["Now", *(f"{each:.1%}" for each in (*errors, frame.fit.cv_error))]
    assert logistic[1] == f"{1 - changed(frame, model='logistic').fit.quality()['accuracy']:.1%}"
    assert cut_short[3] == "–"


def test_labels_tell_the_pins_apart():
    frame = with_pins(
        frame_of("moons", kernel="polynomial"),
        {"power": 4},
        {"power": 4},
        {"power": 4, "C": 10.0},
        {"power": 4, "points": 50},
        {"kernel": "linear"},
        {"kernel": "linear", "scaling": "max"},
        {"model": "logistic", "degree": 2},
    )
    assert [pin.label for pin in frame.scene.pins] == [
        "SVM, p = 4",
        "SVM, p = 4, C = 10",
        "SVM, p = 4, m = 50",
        "SVM, linear",
        "SVM, linear, scaling max",
        "Logistic, degree 2",
    ]
    assert len(frame.scene.pins) == MOST_PINS
    assert not can_pin(frame.scene)
    with pytest.raises(ExplorerError, match="Remove one"):
        pinned(frame.scene, frame.fit)
    assert unpinned(frame.scene, 0).pins == frame.scene.pins[1:]


def test_a_pin_holds_what_auto_chose_and_is_saved():
    frame = with_pins(frame_of("curve", "linear", degree="auto", drop="auto"), {})
    (pin,) = scene_file.loads(scene_file.dumps(frame.scene)).pins
    assert "auto" not in pin.settings.given.values()
    assert fit_table(pin.table, pin.settings).theta() == pytest.approx(frame.fit.theta())
