from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QSizeF
from sklearn.svm import SVC

import explorer
from explorer.cli import main
from explorer.errors import SettingError
from explorer.models.catalogue import MODELS
from explorer.models.fitting import fit_table, last
from explorer.plots.catalogue import checked
from explorer.plots.compare import fits
from explorer.plots.compare.compare import OTHER_AXES, PENDING, PLOT
from explorer.plots.compose import compose
from explorer.plots.plot import Frame, NoResult
from explorer.render.export.offscreen import Snapshot, with_study
from explorer.render.export.sweep import sliders
from explorer.scene import edits
from explorer.scene.comparison import COMPARE, varied
from explorer.scene.formats import scene_file
from explorer.scene.pins import pinned
from tests.drawn import labelled
from tests.pictures import scene_from


def studied(scene):
    frame = Frame(scene, NoResult.PENDING)
    return replace(frame, study=last(PLOT.study.answer(PLOT.study.ask(frame))))


def panels(scene):
    return compose(PLOT, studied(scene)).panels


def titles(scene):
    return [panel.figure.title for panel in panels(scene)]


def columns(scene):
    return [column.values for column in scene.table.columns]


def test_each_panel_of_a_row_draws_its_own_polynomial():
    scene = scene_from("curve", compare="degree=1,3,9")
    x, y, _ = columns(scene)
    for panel, degree in zip(panels(scene), (1, 3, 9), strict=True):
        reference = np.polynomial.Polynomial.fit(x, y, degree)
        across, h = labelled(panel.figure, "fit").T
        assert panel.figure.title == f"degree {degree}"
        assert h == pytest.approx(reference(across), rel=1e-5, abs=1e-5)
        assert panel.score == f"R² {1 - np.var(y - reference(x)) / np.var(y):.3g}"


def test_a_grid_has_a_row_for_each_value_of_the_first_setting():
    scene = scene_from("moons", compare=["C=0.1,100", "sigma=0.2,0.5,2"])
    *features, y = columns(scene)
    figure = compose(PLOT, studied(scene))
    assert figure.columns == 3
    for panel, (C, sigma) in zip(figure.panels, product((0.1, 100), (0.2, 0.5, 2)), strict=True):
        reference = SVC(C=C, gamma=0.5 / sigma**2, tol=1e-8).fit(np.column_stack(features), y)
        assert panel.figure.title == f"C = {C}, σ = {sigma}"
        assert (panel.figure.x, panel.figure.y) == (figure.x, figure.y)
        assert np.abs(reference.decision_function(labelled(panel.figure, "boundary"))).max() < 0.03


def test_with_nothing_given_it_offers_a_stiff_a_good_and_a_flexible_fit():
    chosen = fit_table(*_table_and_settings(scene_from("curve", degree="auto"))).settings
    best = chosen.given["degree"]
    assert 1 < best < 15
    assert titles(scene_from("curve")) == ["degree 1", f"degree {best} (auto)", "degree 15"]
    assert panels(scene_from("curve"))[1].action.changes == {"degree": best}


@pytest.mark.parametrize("name", MODELS)
def test_every_model_has_a_comparison_to_offer(name):
    found = panels(scene_from(None, model=name))
    assert len({panel.figure.title for panel in found}) == len(found) > 1
    assert all(panel.figure.marks and panel.score != PENDING for panel in found)


def test_a_panel_that_fails_says_why_and_the_others_go_on():
    good, diverged = panels(scene_from("line", optimizer="gd", compare="alpha=0.3,5"))
    steps = fit_table(*_table_and_settings(scene_from("line", optimizer="gd", alpha=0.3))).steps
    assert good.figure.notice is None and good.score.endswith(f", {steps[-1]} steps")
    assert "diverged" in diverged.figure.notice.text and not diverged.score
    svm, linear = panels(scene_from("moons", compare="model=svm,linear"))
    assert svm.figure.notice is None and linear.figure.notice.text == OTHER_AXES


def _table_and_settings(scene):
    return scene.table, scene.fit_settings


def test_quick_panels_follow_an_edit_before_the_study_does_and_slow_ones_wait(monkeypatch):
    frame = studied(scene_from("curve", compare="degree=1,2"))
    monkeypatch.setattr(fits, "FITTING_PER_DRAWING", 1e9)
    frame = replace(frame, scene=edits.set_cells(frame.scene, 0, {1: 9.0}))
    x, y, _ = columns(frame.scene)
    across, h = labelled(compose(PLOT, frame).panels[0].figure, "fit").T
    assert h == pytest.approx(np.polyval(np.polyfit(x, y, 1), across))
    monkeypatch.setattr(fits, "FITTING_PER_DRAWING", 0)
    assert [panel.score for panel in compose(PLOT, frame).panels] == [PENDING, PENDING]


def test_pins_are_compared_on_the_present_points():
    scene = scene_from("curve", degree=2, compare="pins")
    scene = pinned(scene, fit_table(*_table_and_settings(scene))).with_settings({"degree": 5})
    scene = edits.set_cells(scene, 0, {1: 9.0})
    now, pin = panels(scene)
    across, h = labelled(pin.figure, "fit").T
    assert (now.figure.title, pin.figure.title) == ("Now", scene.pins[0].label)
    assert h == pytest.approx(np.polyval(np.polyfit(*columns(scene)[:2], 2), across))


@pytest.mark.parametrize(
    ("given", "canonical"),
    [
        ("degree = 1, 3.0", ("degree=1,3",)),
        ("C=1;sigma", ("C=1", "sigma")),
        ({"lambda_": [0, 0.5], "model": ("linear",)}, ("lambda=0,0.5", "model=linear")),
        ({"degree": np.arange(1, 3), "C": None}, ("degree=1,2", "C")),
        ("kernel=linear,max(dot, 0)", ("kernel=linear|max(dot, 0)",)),
        ({"start": [(0, 1), (2, 3)]}, ("start=0,1|2,3",)),
    ],
)
def test_every_way_of_writing_a_comparison_is_read(given, canonical):
    assert COMPARE.parse(given) == COMPARE.parse(canonical) == canonical


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.floats(1e-9, 1e12), min_size=1, max_size=16))
def test_values_are_kept_exactly(values):
    assert list(varied(COMPARE.parse({"C": values}))[0].values) == values


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--compare", "sigmaa=1"], "Did you mean sigma?"),
        (["--compare", "C=-1"], "C must be"),
        (["--compare", "C=1,2,3,4,5", "--compare", "sigma=1,2,3,4"], "20 panels"),
        (["--compare", "C;sigma;kernel"], "Two settings at most"),
        (["--compare", "C=1", "--compare", "C=2"], "compared twice"),
        (["--compare", "points=10,20"], "the same points"),
        (["--compare", "pins", "--compare", "C"], "compared alone"),
        (["--compare", "pins"], "no pins"),
        (["--compare", "sigma=1,2", "--kernel", "linear"], "sigma has no effect"),
        (["--compare", "C=1,2", "--model", "logistic"], "does not use C"),
        (["--compare", "model=svm,logistic", "--clusters", "2"], "does not use clusters"),
    ],
)
def test_a_bad_comparison_is_refused_and_nothing_is_written(tmp_path, capsys, words, message):
    assert main(["export", "moons", *words, "-o", str(tmp_path / "a.svg")])
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_compared_setting_cannot_also_be_swept():
    scene = scene_from("moons", compare="C=1,2")
    offered = sliders(PLOT, Frame(scene, NoResult.PENDING))
    assert "sigma" in offered and "C" not in offered


def test_a_comparison_must_be_text():
    with pytest.raises(SettingError, match="compare must be"):
        COMPARE.parse([1, 2])


def test_a_saved_comparison_opens_and_exports_with_finished_fits(qapp, tmp_path):
    saved, picture = tmp_path / "a.mlscene", tmp_path / "a.svg"
    words = ["moons", "--compare", "model=logistic,svm", "--degree", "3", "--C", "10"]
    assert main(["export", *words, "-o", str(saved)]) == 0
    scene = checked(scene_file.load(saved))
    assert (scene.plots[0], scene.settings[COMPARE]) == ("compare", ("model=logistic,svm",))
    assert main(["export", str(saved), "-o", str(picture)]) == 0
    text = picture.read_text("utf-8")
    assert "Logistic regression" in text and "Support vector machine" in text
    assert text.count("accuracy") == 2 and PENDING not in text


def test_an_export_fits_the_panels_even_if_the_scenes_own_fit_has_failed():
    frame = Frame(scene_from("curve", compare="degree=1,2"), SettingError("It failed."))
    snapshot = Snapshot(PLOT, frame, QSizeF(800, 600))
    work = with_study(snapshot)
    with pytest.raises(StopIteration) as end:
        while True:
            next(work)
    figure = compose(PLOT, end.value.value.frame)
    assert [panel.score[:2] for panel in figure.panels] == ["R²", "R²"]


def test_titles_and_labels_state_only_what_holds_for_their_panels():
    scene = scene_from("curve", compare="degree=2;model=linear,svr")
    assert titles(scene) == ["degree 2, Linear", "SVR"]
    projections = compose(PLOT, studied(scene_from("messages", compare="sigma=0.1,5")))
    assert projections.x.label == "PC₁"


def test_a_result_plots_a_comparison(qapp):
    x, y, _ = columns(scene_from("curve"))
    text = explorer.fit(x, y).plot(compare={"degree": [1, 3]})._repr_svg_()
    assert "degree 1" in text and "degree 3" in text and PENDING not in text


def test_rounding_in_the_limits_of_the_axes_does_not_reject_a_panel():
    frame = studied(scene_from("moons", compare="C=1,10"))
    for width in np.linspace(300, 900, 25):
        sized = replace(frame, viewport=frame.viewport._replace(width=width, height=251.3))
        assert not any(panel.figure.notice for panel in PLOT.draw(sized).panels)


def test_a_model_with_no_y_refuses_to_compare_another_models_hyperparameter():
    scene = scene_from("moons", model="kernel-pca").with_settings({"compare": ("C",)})
    with pytest.raises(SettingError, match="C has no effect"):
        studied(scene)
