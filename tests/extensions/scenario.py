"""A model, a kernel and an optimiser from outside the package, each registered in one line.

Registering lasts as long as the process, so test_extensions.py runs this file in one of its own.
"""

import json
import subprocess
import sys

import numpy as np
import pytest
from sklearn.gaussian_process.kernels import RationalQuadratic as TheirKernel
from sklearn.neighbors import NearestCentroid
from sklearn.svm import SVC

from explorer.cli import main
from explorer.models.catalogue import register_kernel, register_model, register_optimiser
from explorer.models.fitting import fit_table
from explorer.models.settings import Settings
from explorer.models.summary import summarise
from explorer.plots.catalogue import PLOTS
from explorer.scene.formats import scene_file
from explorer.scene.sources import open_source
from tests.extensions.nearest_centroid import MODEL
from tests.extensions.rational_quadratic import RationalQuadratic
from tests.extensions.rmsprop import RMSPROP

register_model(MODEL)
register_kernel("rational", RationalQuadratic)
register_optimiser("rmsprop", RMSPROP)

# For each piece: the data, the settings that choose it, and a setting to change.
PIECES = {
    "model": ("moons", {"model": "centroid"}, ("norm", 4)),
    "kernel": ("moons", {"kernel": "rational"}, ("mixture", 0.1)),
    "optimiser": ("line", {"optimizer": "rmsprop", "iterations": 30}, ("alpha", 0.05)),
}
every_piece = pytest.mark.parametrize(("source", "given", "change"), PIECES.values(), ids=PIECES)


def flags(settings):
    return [f"--{name}={value}" for name, value in settings.items()]


def fitted(source, **settings):
    scene = open_source(source, Settings(settings))
    return fit_table(scene.table, scene.fit_settings)


def test_each_gives_an_independent_answer():
    fit = fitted("moons", model="centroid")
    X, y = fit.data.X, fit.data.y
    assert (fit.predict(X) == NearestCentroid().fit(X, y).predict(X)).all()
    theirs = SVC(kernel=TheirKernel(1, 0.3), tol=1e-9).fit(X, y).decision_function(X)
    ours = fitted("moons", kernel="rational", mixture=0.3).scores(X)[:, 0]
    assert ours == pytest.approx(theirs, abs=1e-5)
    first = summarise(fitted("line", optimizer="rmsprop", alpha=0.05, iterations=1, scaling="none"))
    assert first["theta"] == pytest.approx([0.05 * 10**0.5] * 2)  # α·g/√(0.1 g²)


@every_piece
def test_the_window_the_scene_file_and_the_command_line_agree(
    drive,
    tmp_path,
    capsys,
    source,
    given,
    change,
):
    app, (name, value) = drive(source, **given), change
    app.press(app.window.toolbar.pin).type(name, str(value)).press(app.window.toolbar.pin)
    assert app.result["settings"][name] == value
    assert len({pin.label for pin in app.scene.pins}) == 2
    scene_file.save(app.scene, path := tmp_path / "saved.mlscene")
    for words in [str(path)], [source, *flags(given | {name: value})]:
        assert main(["fit", *words]) == 0
        printed = json.loads(capsys.readouterr().out)
        for key in printed.keys() & {"settings", "accuracy", "dual", "theta"}:
            expected = app.result[key]
            assert printed[key] == (expected if key == "settings" else pytest.approx(expected))


@every_piece
def test_every_plot_that_suits_it_is_drawn(drive, source, given, change):
    app = drive(source, **given)
    card = app.window.cards[1]
    for plot in PLOTS.values():
        if plot.suits(app.scene.model) and plot.name not in ("canvas", "timing"):
            card.show_plot(plot.name)
            app.rest()
            marked = any(part.marks for part in card.figure.parts)
            assert marked or card.figure.notes or card.figure.notice, plot.name
    assert app.marks("boundary") or app.marks("this step")


def test_auto_respects_the_new_settings():
    chosen = fitted("moons", model="centroid", norm="auto")
    assert 1 <= summarise(chosen)["settings"]["norm"] <= 6 and 0 < chosen.cv_error < 0.5
    errors = {fitted("spirals", kernel="rational", mixture=a, C="auto").cv_error for a in (1e-4, 9)}
    assert len(errors) == 2
    chosen = fitted("spirals", kernel="rational", mixture="auto")
    assert summarise(chosen)["settings"]["mixture"] in (0.03, 0.3, 3, 30)


def test_the_optimiser_runs_in_the_race(drive):
    app = drive("line", optimizer="gd", racers=("gd", "rmsprop"))
    app.window.cards[0].show_plot("race")
    figure = app.rest().window.cards[0].figure
    assert "RMSProp" in str([figure.notes, *(mark.label for mark in figure.marks)])


def test_the_kernels_script_runs_and_the_others_are_refused(tmp_path, capsys):
    script = tmp_path / "fit.py"
    for source, given, _ in PIECES["model"], PIECES["optimiser"]:
        assert main(["export", source, *flags(given), "-o", str(script)]) == 2
        assert "script" in capsys.readouterr().err and not script.exists()
    assert main(["export", "moons", "--kernel=rational", "--mixture=0.1", "-o", str(script)]) == 0
    printed = subprocess.run([sys.executable, script], capture_output=True, text=True).stdout
    dual = summarise(fitted("moons", kernel="rational", mixture=0.1))["dual"]
    [line] = [line for line in printed.splitlines() if line.startswith("dual")]
    assert np.isclose(float(line.split()[-1]), dual, rtol=1e-4)
