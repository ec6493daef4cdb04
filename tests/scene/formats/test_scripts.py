import contextlib
import io
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from explorer.data.readers.formats import read_text
from explorer.models.fitting import fit_table
from explorer.models.optimising import OPTIMISERS
from explorer.models.settings import parse_settings
from explorer.models.summary import summarise
from explorer.numerics.kernels.kernel import KERNELS
from explorer.numerics.scaling import SCALINGS
from explorer.plots.catalogue import SETTINGS
from explorer.scene.formats.scripts import OCTAVE, PYTHON
from explorer.scene.sources import open_source, scene_of

YEARS = "year,y\n" + "".join(f"{2000 + i},{np.sin(i / 2):.3f}\n" for i in range(21))
SECONDS = "t,y\n" + "".join(f"{1_700_000_000 + i},{np.sin(i / 7):.3f}\n" for i in range(40))
PLACES = "a,b,y\n" + "".join(f"{9**8 + i % 5},{7**9 + i // 5},{np.sin(i):.3f}\n" for i in range(25))
OUTLIER = "x,y\n1,0\n2,0\n3,1\n4,0\n5,1\n6,0\n7,1\n8,1\n99999999,"
APART = "a,b,y\n" + "".join(f"{i},{i * i % 7},{int(i > 5)}\n" for i in range(12))
FAR = "x,y\n" + "".join(f"{10**9 + i},{2.5 * i + i % 3}\n" for i in range(12))
TWINS = "a,b,c,y\n" + "".join(f"{i / 2},{i / 2},0.1,{2.5 * i + i % 3}\n" for i in range(12))
HOSTILE = (
    '"""); import os #","<b>a</b>\n%}\nexit(3) \'\'\'""""""\\",=1+1 $title\n'
    '1,2,"""); import os #"\n2,1,"a\nexit(3)"\n3,3,"""); import os #"\n'
    '2,4,"a\nexit(3)"\n0,1,"a\nexit(3)"\n'
)
HIMMELBLAU = "(t1^2+t2-11)^2 + (t1+t2^2-7)^2"
EVERY_OPERATION = "abs(t1-9) + max(t2, -7)^2 + min(t1, 9)^2 + 1.1^t2^2 - tanh(t1)/sqrt(2+cos(t2))"
LINE_SEARCHES = ("cg", "bfgs", "lbfgs")
LOGISTIC = {"model": "logistic", "lambda": 1}

REGRESSIONS = [
    ("patients", {"model": "logistic", "threshold": 0.05, "holdout": 0.2}),
    ("exam", {"model": "logistic", "threshold": 0.9, "positive": 0}),
    *(("curve", {"degree": 2, "lambda": 0.5, "optimizer": name}) for name in OPTIMISERS),
    *(("line", {"optimizer": "gd", "iterations": 4, "scaling": name}) for name in SCALINGS),
    ("line", {"optimizer": "momentum", "alpha": 0.1, "iterations": 7, "start": "3,-2"}),
    ("line", {"iterations": 0, "start": "3,-2"}),
    ("line", {"drop": "x1"}),
    ("curve", {"degree": 9, "drop": "x1^2", "lambda": "auto", "holdout": 0.3}),
    (YEARS, {"degree": 9}),
    (SECONDS, {"degree": 3}),
    (SECONDS, {"degree": 2, "optimizer": "newton", "start": "1,2,3"}),
    (PLACES, {"degree": 3}),
    *((f"{OUTLIER}{label}\n", {"model": "logistic"}) for label in (0, 1)),
    *((APART, {"model": "logistic", "optimizer": name}) for name in ("newton", "gd", "bfgs")),
    ("irises", {"model": "logistic"}),
    ("moons", {"model": "logistic", "degree": 5}),
    ("line", {"optimizer": "sgd", "batch": 7, "iterations": 30, "seed": 4, "lambda": 2}),
    ("irises", {**LOGISTIC, "optimizer": "sgd", "iterations": 200}),
    *(("irises", {**LOGISTIC, "optimizer": name, "iterations": 13}) for name in LINE_SEARCHES),
    *(
        (None, {"cost": HIMMELBLAU, "optimizer": name, "start": "-1,-0.4"})
        for name in LINE_SEARCHES
    ),
    (None, {"cost": "t1^4", "optimizer": "cg", "start": [1]}),
    ("houses", {"optimizer": "cg", "scaling": "none"}),  # its step lengths alone go astray
    (FAR, {"scaling": "none", "lambda": 3}),
    (TWINS, {}),
    (TWINS, {"scaling": "none"}),
    ("houses", {"degree": 6, "scaling": "none"}),
    (HOSTILE, LOGISTIC),
    ("moons", {**LOGISTIC, "degree": 4, "drop": "x1*x2", "holdout": 0.25}),
    ("moons", {**LOGISTIC, "loss": "squared"}),
    ("moons", {**LOGISTIC, "loss": "squared", "optimizer": "gd", "iterations": 20}),
    ("irises", {**LOGISTIC, "holdout": 0.2}),
    ("irises", {**LOGISTIC, "optimizer": "gd", "iterations": 5, "start": list(range(15))}),
    *(
        (None, {"cost": HIMMELBLAU, "optimizer": name})
        for name in ("gd", "momentum", "adam", "newton")
    ),
    ("line", {"optimizer": "adam", "alpha": 0.3, "momentum": 0.5, "iterations": 9}),
    ("irises", {**LOGISTIC, "optimizer": "adam", "iterations": 12}),
    (None, {"cost": EVERY_OPERATION, "optimizer": "gd", "alpha": 0.1, "iterations": 3}),
    (None, {"cost": "(t1-3)^2 + 1", "start": [8]}),
]
ONLY_PYTHON = [
    ("overlap", {"threshold": -0.8, "positive": "A"}),
    ("moons", {"kernel": "sigmoid", "beta0": 2, "beta1": -1}),
    ("moons", {"iterations": 5, "holdout": 0.2}),
    ("moons", {"iterations": 0}),
    ("penguins", {"kernel": "linear", "iterations": 9}),
    *((None, {"cost": HIMMELBLAU, "optimizer": name, "iterations": 3}) for name in ("cg", "lbfgs")),
    *(("moons", {"kernel": name, "C": 2}) for name in KERNELS if name != "sigmoid"),
    ("moons", {"kernel": "sigmoid", "beta0": 0.01, "beta1": -0.5}),
    ("moons", {"kernel": "0.5*gaussian(0.3) + linear + x1*z1*polynomial(2)", "holdout": 0.2}),
    ("penguins", {"sigma": 2}),
    ("messages", {"kernel": "linear"}),
    ("blobs", {"model": "kmeans", "clusters": 4, "scaling": "mean"}),
    ("blobs", {"model": "kmeans", "start": "0,0,1,1,-1,1", "iterations": 1}),
    ("circles", {"model": "kernel-pca", "kernel": "exp(-dist)", "components": 3}),
    ("irises", {"model": "kernel-pca", "kernel": "linear"}),
]


def fitted(source, given):
    settings = parse_settings(given, SETTINGS)
    is_text = source and "\n" in source
    scene = scene_of(read_text(source), settings) if is_text else open_source(source, settings)
    return fit_table(scene.table, scene.fit_settings)


def check(output, fit, tolerance):
    """Every number that the script printed is the app's own."""
    printed = {}
    for key, numbers in re.findall(r"^(\w+): (.*)$", output, re.MULTILINE):
        printed.setdefault(key, []).extend(map(float, re.findall(r"[^][\s,;]+", numbers)))
    result = summarise(fit)
    if point := printed.pop("first_point", None):
        assert np.abs(point) == pytest.approx(np.abs(fit.training_scores()[0]), abs=1e-4)
    scores = {"cost", "dual", "eigenvalues", "accuracy", "test_accuracy", "r2", "test_r2"}
    assert scores & set(result) <= set(printed)
    if "singular" in result["message"] and result["settings"]["degree"] > 5:
        del printed["theta"]  # it is one of many that fit equally well
    for key, numbers in printed.items():
        assert numbers == pytest.approx(np.ravel(result[key]), rel=tolerance, abs=tolerance), key


def name(value):
    return value[:8] if isinstance(value, str) else "-".join(map(str, (value or {}).values()))[:50]


@pytest.mark.parametrize(("source", "given"), REGRESSIONS + ONLY_PYTHON, ids=name)
def test_the_python_script_prints_the_apps_result(source, given):
    fit = fitted(source, given)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec("".join(PYTHON.script(fit)), {})
    check(output.getvalue(), fit, 2e-3 if fit.settings.given["model"] == "svm" else 1e-5)


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")
@pytest.mark.parametrize(("source", "given"), REGRESSIONS, ids=name)
def test_the_octave_script_prints_the_apps_result(source, given, tmp_path):
    fit = fitted(source, given)
    check(octave_output(fit, tmp_path), fit, 1e-5)


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")
def test_octave_shuffles_for_itself_when_the_order_is_too_long(tmp_path, monkeypatch):
    monkeypatch.setattr("explorer.numerics.optimise.methods.stochastic.LONGEST_ORDER", 10)
    fit = fitted("line", {"optimizer": "sgd", "batch": 3, "iterations": 2000})
    check(octave_output(fit, tmp_path), fit, 0.05)
    assert "too many to list" in (tmp_path / "fit.m").read_text("utf-8")


def octave_output(fit, tmp_path):
    (tmp_path / "fit.m").write_text("".join(OCTAVE.script(fit)), "utf-8")
    run = subprocess.run(
        ["octave-cli", "--norc", "--no-history", "--no-window-system", "fit.m"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0 and "warning" not in run.stderr, run.stderr
    return run.stdout


def test_a_script_stands_alone_and_keeps_names_in_comments(tmp_path):
    fit = fitted(HOSTILE, LOGISTIC)
    script = "".join(PYTHON.script(fit))
    (tmp_path / "fit.py").write_text(script, "utf-8")
    output = subprocess.check_output([sys.executable, "fit.py"], cwd=tmp_path, text=True)
    check(output, fit, 1e-6)
    assert re.findall(r"^(?:import|from) .*", script, re.MULTILINE) == ["import numpy as np"]
    for dialect in PYTHON, OCTAVE:
        lines = "".join(dialect.script(fit)).splitlines()
        named = [line for line in lines if re.search(r"import os|exit|<b>|=1\+1", line)]
        assert named and all(line.startswith(f"{dialect.comment} ") for line in named)
        assert len(lines) < 130


def drawn(fit, monkeypatch):
    """The axes that the Python script would show."""
    import matplotlib.pyplot as plt

    shown = []
    monkeypatch.setattr(plt, "get_backend", lambda: "one with windows")
    monkeypatch.setattr(plt, "show", lambda: shown.append(plt.gca()))
    exec("".join(PYTHON.script(fit)), {})
    plt.close("all")
    return shown[0]


@pytest.mark.parametrize(
    ("source", "given"),
    [("curve", {"degree": 4}), (YEARS, {"degree": 9}), (OUTLIER + "1", {"model": "logistic"})],
    ids=name,
)
def test_the_python_script_draws_the_points_and_the_apps_curve(source, given, monkeypatch):
    fit = fitted(source, given)
    axes = drawn(fit, monkeypatch)
    x, h = axes.lines[0].get_xydata().T
    assert np.allclose(h, fit.predict(x[:, None]), atol=1e-5)
    assert np.array_equal(axes.collections[0].get_offsets(), np.c_[fit.data.X, fit.data.y])


@pytest.mark.parametrize(
    ("source", "given"),
    [
        ("moons", {**LOGISTIC, "degree": 3}),
        ("moons", {"model": "svm"}),
        ("moons", {"model": "svm", "iterations": 9}),
        ("irises", {"model": "svm"}),
        ("irises", {"model": "kmeans"}),
    ],
    ids=name,
)
def test_the_python_script_draws_the_apps_regions(source, given, monkeypatch):
    fit = fitted(source, given)
    regions = drawn(fit, monkeypatch).collections[0]
    corners = regions.get_coordinates()
    centres = ((corners[1:, 1:] + corners[:-1, :-1]) / 2).reshape(-1, 2)
    X = np.tile(fit.data.X.mean(axis=0), (len(centres), 1))
    X[:, :2] = centres
    assert np.mean(fit.predict(X) == regions.get_array().ravel()) > 0.999


@pytest.mark.parametrize(
    ("source", "given", "label"),
    [
        ("houses", {}, "predicted y"),
        ("messages", {"model": "svm"}, "score"),
        ("circles", {"model": "kernel-pca"}, "component 2"),
        (None, {"cost": HIMMELBLAU}, "J"),
    ],
)
def test_the_python_script_draws_what_suits_its_model(source, given, label, monkeypatch):
    axes = drawn(fitted(source, given), monkeypatch)
    assert axes.get_ylabel() == label and axes.has_data()


def test_the_python_script_prints_without_matplotlib(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    exec("".join(PYTHON.script(fit := fitted("line", {}))), {})
    check(capsys.readouterr().out, fit, 1e-6)


def test_a_run_that_did_not_converge_says_so():
    script = "".join(PYTHON.script(fitted("line", {"optimizer": "gd", "alpha": 50})))
    assert "# In the app: Descent diverged" in script
