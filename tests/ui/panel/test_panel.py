import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QMenu, QWidget

from explorer.models.catalogue import MODELS
from explorer.models.fitting import fit_table
from explorer.models.summary import summarise
from explorer.plots.catalogue import PLOTS
from tests.driver import LEFT, drawn_scene


def visible_settings(app):
    return {name for name, editor in app.window.panel.controls.items() if editor.isVisible()}


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("alpha", {"model": "logistic", "optimizer": "gd", "iterations": 50}),
        ("lambda", {"model": "logistic"}),
        ("degree", {"model": "logistic", "lambda": 1.0}),
        ("C", {}),
        ("sigma", {}),
        ("power", {"kernel": "polynomial"}),
        ("beta0", {"kernel": "sigmoid"}),
        ("beta1", {"kernel": "sigmoid"}),
    ],
)
def test_each_slider_refits_and_one_drag_is_one_undo(drive, name, settings):
    app = drive("moons", **settings)
    before, given = app.result, app.scene.settings
    app.slide(name, 0.9, 0.1, 0.35)
    objective = "dual" if "dual" in before else "cost"
    fresh = summarise(fit_table(app.scene.table, app.scene.fit_settings))
    assert app.result["settings"][name] == app.scene.settings.given[name]
    assert app.result[objective] == pytest.approx(fresh[objective], rel=1e-4)
    assert app.result[objective] != pytest.approx(before[objective], rel=1e-4)
    assert app.press(app.window.toolbar.undo).scene.settings == given


def test_after_a_slider_is_dragged_back_and_forth_the_last_value_wins(drive):
    app = drive("moons", points=2000)
    app.slide("sigma", *np.tile([0.05, 0.95], 15), 0.5)
    assert app.result["settings"]["sigma"] == 1
    assert app.editor("sigma").box.text() == "1"


def test_only_the_settings_that_apply_are_shown(drive):
    app = drive("moons")
    assert {"sigma", "C"} <= visible_settings(app) and not {
        "power",
        "lambda",
        "solver",
    } & visible_settings(app)
    app.choose("kernel", "polynomial").press(app.window.panel.more)
    assert {"power", "solver"} <= visible_settings(app) and "sigma" not in visible_settings(app)


def test_a_bad_value_is_refused_beside_its_box_and_changes_nothing(drive):
    app = drive("moons").type("sigma", "-2")
    assert "sigma must be" in app.editor("sigma").problem.text()
    assert not app.window.document.modified
    assert app.type("sigma", "0.25").result["settings"]["sigma"] == 0.25
    assert not app.editor("sigma").problem.isVisible()


def test_too_large_an_alpha_is_explained_and_a_button_fixes_it(drive):
    app = drive()
    x = app.scene.table.columns[0].values
    X = np.c_[np.ones_like(x), x]
    limit = 2 / np.linalg.eigvalsh(X.T @ X / len(x)).max()
    assert f"{limit:.3g}" in app.editor("alpha").note.text()
    assert app.type("alpha", "3").result["status"] == "diverged"
    assert f"{limit:.3g}" in app.canvas.figure.notice.text
    for _ in range(app.window.playback.count - 1):
        app.press(app.window.timeline.back)
        assert np.isfinite([card.box for card in app.window.cards]).all()
    assert app.press(app.canvas.remedy).result["status"] == "converged"
    assert app.canvas.figure.notice is None


def test_a_notice_does_not_repeat_its_button_and_can_still_be_dismissed(drive):
    app = drive().type("alpha", "3")
    card = app.canvas
    assert card.remedy.text() == "Use α = 0.2" and card.banner.text.endswith("limit of 0.795.")
    assert "α\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}3" in card.banner.text
    QTest.mouseClick(card.viewport(), LEFT, pos=card.banner.close_button.center().toPoint())
    assert app.rest().canvas.figure.notice is None


def test_commas_in_the_listed_parameters_only_separate_them(drive):
    x, theta = np.linspace(-1, 1, 9), [20_000, 30_000, -40_000, 50_000, 60_000]
    points = np.c_[x, np.polyval(theta[::-1], x), 0 * x]
    app = drive(drawn_scene(points, model="linear", optimizer="normal", degree=4))
    listed = dict(app.window.panel.readings.shown)["θ"]
    assert listed == "20000,  30000,  −40000,  50000,  60000"


def test_the_auto_button_chooses_by_cross_validation(drive):
    app = drive("curve")
    app.press(app.editor("degree").auto)
    chosen = app.result["settings"]["degree"]
    assert chosen >= 3 and app.editor("degree").box.text() == str(chosen)
    assert app.press(app.editor("degree").auto).scene.settings.given["degree"] == chosen


def test_unticking_a_term_drops_it(drive):
    app = drive("curve", degree=3)
    ticks = app.press(app.window.panel.more).editor("drop").list
    ticks.setCurrentRow(1)
    QTest.keyClick(ticks, Qt.Key.Key_Space)
    assert app.result["terms"] == ["x1", "x1^3"]


def test_a_typed_kernel_is_fitted_and_a_mistake_is_pointed_at(drive):
    app = drive("moons")
    built_in = app.result["dual"]
    app.choose("kernel", "\0").type("kernel", "exp(-dist^2/")
    assert app.editor("kernel").problem.isVisible()
    assert app.type("kernel", "exp(-dist^2/2)").result["dual"] == pytest.approx(built_in, rel=1e-5)


def test_generated_data_follows_its_size(drive):
    app = drive("moons")
    assert app.press(app.window.panel.data).type("points", "37").result["rows"] == 37


def test_a_click_on_the_surface_starts_the_run_there(drive):
    app = drive()
    app.click(0.5, 1.5, card=app.window.cards[1])
    assert app.result["settings"]["start"] == pytest.approx([0.5, 1.5], abs=0.05)
    assert app.window.playback.at_end


@pytest.mark.parametrize("model", MODELS)
def test_every_plot_of_a_model_can_be_chosen_from_a_title(drive, model):
    few = {"points": 30, "folds": 2, "trees": 5} if model == "forest" else {"points": 30}
    app = drive(model=model) if model == "function" else drive("moons", model=model, **few)
    card = app.window.cards[2]
    for plot in PLOTS.values():
        if plot.suits(MODELS[model]) and plot.name != "timing":
            menu = card.chooser.menu()
            menu.popup(card.pos())
            menu, entry = next(
                (part, each)
                for part in (menu, *reversed(menu.findChildren(QMenu)))
                for each in part.actions()
                if each.data() == plot.name
            )
            if not menu.isVisible():
                menu.popup(card.pos())
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(entry).center())
            card.chooser.menu().close()
            assert app.rest().window.cards[2].drawn.plot is plot
            figure = card.figure
            assert figure.marks or figure.panels or figure.notes or figure.notice


def test_every_control_has_a_name_for_screen_readers_and_the_window_fits_720p(drive):
    app = drive("irises", model="logistic", degree=2, **{"lambda": 1.0})
    app.press(app.window.panel.more).press(app.window.panel.data)
    for widget in app.window.findChildren(QWidget):
        if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            words = isinstance(widget, QAbstractButton) and any(map(str.isalpha, widget.text()))
            assert words or widget.accessibleName() or widget.parent().accessibleName(), widget
    app.window.appearance.toggle_projector()
    assert app.rest().window.size().toTuple() == (1280, 720)


def test_an_optimiser_outlasts_a_change_of_model_where_it_applies(drive):
    app = drive("line", optimizer="gd").choose("model", "kmeans").choose("model", "linear")
    assert app.result["settings"]["optimizer"] == "gd"
    app.choose("optimizer", "normal").choose("model", "function")
    assert app.result["settings"]["optimizer"] == "bfgs"


def test_a_decimal_comma_is_taken_and_undo_works_from_the_box(drive):
    app = drive("moons").type("sigma", "0,25")
    assert app.result["settings"]["sigma"] == 0.25
    QTest.keyClick(app.editor("sigma").box, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert app.result["settings"]["sigma"] == 1


def test_without_the_canvas_the_centre_plot_explains_a_failure(drive):
    app = drive(model="function").type("cost", "log(t1) + t2")
    assert "not finite" in app.canvas.figure.notice.text or app.canvas.remedy.isVisible()
    assert not any(card.figure.notice for card in app.window.cards[1:])


def test_the_panel_says_what_was_interpreted_in_a_file(drive, tmp_path):
    (path := tmp_path / "answers.csv").write_text("x,ok\n1,no\n2,No\n3,yes\n4,yes\n")
    app = drive(str(path))
    notes = app.window.panel.notes
    assert notes.isVisible() and "'No'" in notes.text()
    link = app.window.panel.to_notes
    assert link.text() == "1 note on the data ›" and not link.visibleRegion().isEmpty()
    assert not app.press(link).window.panel.notes.visibleRegion().isEmpty()
    app.window.files.generate("moons")
    assert not app.rest().window.panel.notes.isVisible() and not link.isVisible()


def test_compare_moves_from_the_side_to_the_centre_only_when_enlarged(drive):
    app = drive("curve")
    card = app.window.cards[2]
    card.show_plot("compare")
    card.show_plot("canvas")
    assert app.rest().window.cards[1].drawn.plot.name == "compare" and card.isVisible()
    menu = app.window.cards[1].chooser.menu()
    menu.popup(card.pos())
    enlarge = next(each for each in menu.actions() if each.text() == "Enlarge")
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(enlarge).center())
    assert app.rest().window.cards[0].drawn.plot.name == "compare"
