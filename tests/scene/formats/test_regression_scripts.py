"""Scripts repeat a fit with an L1 penalty, with class weights, or through the origin."""

import contextlib
import io
import shutil

import pytest

from explorer.scene.formats.scripts import PYTHON
from tests.scene.formats.test_scripts import FAR, check, fitted, name, octave_output

LASSO = {"penalty": "l1", "lambda": 0.5, "degree": 4}
WEIGHTED = {"model": "logistic", "lambda": 1, "class_weight": "balanced"}
CASES = [
    ("curve", {**LASSO, "degree": 9, "lambda": 0.01}),
    ("curve", {**LASSO, "intercept": "off"}),
    (FAR, {"penalty": "l1", "lambda": 3, "scaling": "none"}),
    *(
        ("curve", {**LASSO, "optimizer": each, "iterations": 25})
        for each in ("gd", "momentum", "adam")
    ),
    ("penguins", {**WEIGHTED, "penalty": "l1", "iterations": 2}),
    ("penguins", {**WEIGHTED, "penalty": "l1", "optimizer": "sgd", "iterations": 40, "batch": 3}),
    ("penguins", {**WEIGHTED, "penalty": "l1", "loss": "squared", "holdout": 0.2}),
    ("penguins", {**WEIGHTED, "intercept": "off"}),
    ("penguins", {**WEIGHTED, "optimizer": "bfgs", "iterations": 6, "intercept": "off"}),
    ("houses", {"intercept": "off", "lambda": 2}),
    ("line", {"intercept": "off", "optimizer": "gd", "iterations": 3, "start": "5,-1"}),
]


@pytest.mark.parametrize(("source", "given"), CASES, ids=name)
def test_the_python_script_prints_the_apps_result(source, given):
    fit = fitted(source, given)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec("".join(PYTHON.script(fit)), {})
    check(output.getvalue(), fit, 1e-5)


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")
@pytest.mark.parametrize(("source", "given"), CASES, ids=name)
def test_the_octave_script_prints_the_apps_result(source, given, tmp_path):
    fit = fitted(source, given)
    check(octave_output(fit, tmp_path), fit, 1e-5)
