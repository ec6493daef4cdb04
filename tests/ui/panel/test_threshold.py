import numpy as np
import pytest
from PySide6.QtCore import Qt

from explorer.data.builtin import load
from explorer.models.fitting import fit_table
from explorer.models.settings import Settings
from explorer.models.summary import summarise
from explorer.plots.figure import Ink
from explorer.render.theme import DARK, LIGHT
from explorer.scene.scene import Scene, View
from explorer.ui.engine import solver
from explorer.ui.engine.studies import Studies


def scene_of(source, model, plots=("canvas", "roc", "predicted")):
    return Scene(load(source), Settings({"model": model}), View(plots=plots))


@pytest.mark.parametrize(
    ("model", "plots"),
    [
        ("logistic", ("canvas", "race", "validation")),
        ("svm", ("canvas", "scores", "learning")),
        ("svm", ("canvas", "compare", "grid")),
    ],
)
def test_sliding_the_threshold_moves_the_boundary_and_restarts_nothing(
    drive, monkeypatch, model, plots
):
    app = drive(scene_of("overlap", model, plots))
    app.window.solver.fits.scrub(0.5)
    before, step = app.rest().marks("boundary")[0], app.window.playback.index
    started = []
    monkeypatch.setattr(solver, "_fits", lambda *job: started.append(job) or iter(()))
    monkeypatch.setattr(Studies, "_answers", lambda *job: started.append(job) or iter(()))
    app.slide("threshold", 0.4, 0.3, 0.25).rest()
    assert not started and app.window.playback.index == step
    assert not np.array_equal(app.marks("boundary")[0].x, before.x, equal_nan=True)
    fresh = summarise(fit_table(app.scene.table, app.scene.fit_settings))
    assert app.result["confusion"] == fresh["confusion"]
    app.window.document.history.undo()
    assert np.array_equal(app.rest().marks("boundary")[0].x, before.x, equal_nan=True)


def test_the_threshold_is_dragged_in_both_panels_of_the_roc_plot(drive):
    app = drive(scene_of("patients", "logistic", ("roc", "canvas", "predicted")))
    card = app.window.cards[0]
    app.stroke((0.5, 0.5), (0.1, 0.5), card=card)
    assert app.result["settings"]["threshold"] == pytest.approx(0.1, abs=0.01)
    area = card.beside_axes.area
    app.drag(card.viewport(), [area.center().toPoint(), area.topRight().toPoint()])
    assert app.result["confusion"] == [[0, 380], [0, 20]]


def test_a_threshold_that_is_no_probability_is_explained_and_can_be_corrected(drive):
    app = drive(scene_of("overlap", "logistic"))
    app.type("threshold", "3")
    assert "from 0 to 1" in app.canvas.figure.notice.text
    assert app.type("threshold", "0.3").result["settings"]["threshold"] == 0.3


def test_there_is_no_threshold_for_three_classes(drive):
    controls = drive(scene_of("blobs", "logistic")).window.panel.controls
    assert "threshold" not in controls or not controls["threshold"].isVisible()


def test_the_panel_offers_weights_where_guessing_does_as_well(drive):
    app = drive(scene_of("patients", "svm"))
    caution = app.window.panel.caution
    assert caution.isVisible() and app.result["recall"] == 0
    assert app.press(caution.button).result["recall"] > 0.7
    assert not caution.isVisible()


def test_the_tables_mark_on_a_wrong_prediction_follows_the_theme(drive):
    app = drive(scene_of("overlap", "svm"))
    model = app.press(app.window.toolbar.table).window.table.view.model()
    cells = (model.index(row, 3) for row in range(model.rowCount()))
    wrong = next(cell for cell in cells if cell.data().startswith("✗"))
    for theme in DARK, LIGHT:
        app.window.appearance.force(theme)
        assert wrong.data(Qt.ItemDataRole.ForegroundRole).color() == theme.colour(Ink.BAD)
