"""The L1 penalty in the window."""

from dataclasses import replace

from explorer.models.settings import Settings
from explorer.scene.sources import open_source
from tests.ui.panel.test_panel import visible_settings


def test_the_penalty_appears_with_lambda_and_a_click_on_the_path_can_be_undone(drive):
    scene = open_source("curve", Settings({"degree": 7}))
    app = drive(replace(scene, view=replace(scene.view, plots=("canvas", "path", "surface"))))
    assert not {"penalty", "show_penalty"} & visible_settings(app)
    (card,) = (
        each for each in app.window.findChildren(type(app.canvas)) if each.plot.name == "path"
    )
    app.click(1, 0, card=card)
    assert 0.8 < app.result["settings"]["lambda"] < 1.25
    assert {"penalty", "show_penalty"} <= visible_settings(app)
    assert 0 not in app.result["theta"]
    app.choose("penalty", "l1")
    assert 0 in app.result["theta"]
    for _ in range(2):
        app.press(app.window.toolbar.undo)
    assert app.rest().scene.settings == scene.settings
