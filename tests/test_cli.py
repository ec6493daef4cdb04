import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from explorer.cli import main

REFERENCE = os.environ.get("EXPLORER_REFERENCE_DATA")
EXPECTED = json.loads(Path(REFERENCE, "expected.json").read_text()) if REFERENCE else [None]


@pytest.fixture
def run(capsys):
    def command(*words):
        status = main([str(word) for word in words])
        out, error = capsys.readouterr()
        return status, json.loads(out, parse_constant=pytest.fail) if out else None, error

    return command


@pytest.fixture
def line(tmp_path):
    (tmp_path / "line.csv").write_text("1,5\n2,7\n3,9\n4,11\n")
    return tmp_path / "line.csv"


@pytest.mark.parametrize("entry", EXPECTED, ids=lambda entry: entry and entry["file"])
def test_the_reference_answers_hold(run, reference, entry):
    flags = [word for name, value in entry["settings"].items() for word in (f"--{name}", value)]
    status, result, _ = run("fit", reference / entry["file"], *flags)
    assert status == 0
    for key, value in entry["expect"].items():
        np.testing.assert_allclose(result[key], value, rtol=entry["rtol"], err_msg=key)


@pytest.mark.parametrize("scaling", ["standard", "mean", "max", "none"])
def test_theta_is_in_the_datas_own_units(run, line, scaling):
    assert run("fit", line, "--scaling", scaling)[1]["theta"] == pytest.approx([3, 2])


@pytest.mark.parametrize(
    ("words", "model"),
    [
        (["line"], "linear"),
        (["moons"], "svm"),
        (["moons", "--degree", "2"], "logistic"),
        (["penguins", "--y", "body_mass_g"], "linear"),
        (["--cost", "-t1 + t1^2"], "function"),
    ],
)
def test_the_model_is_the_first_that_suits_y_and_the_settings(run, words, model):
    assert run("fit", *words)[1]["settings"]["model"] == model


def test_a_diverged_run_prints_its_result_and_fails(run, line):
    status, result, error = run("fit", line, "--optimizer", "gd", "--alpha", 5, "--start", "-1,2")
    assert (status, result["status"], result["settings"]["start"]) == (1, "diverged", [-1, 2])
    assert "limit" in error


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["fit", "nowhere.csv"], 1, "nowhere.csv"),
        (["fit", "irises", "--y", "colour"], 1, "no column 'colour'"),
        (["fit", "line", "--sigma", "2"], 2, "does not use sigma"),
        (["fit", "moons", "--C", "lots"], 2, "C must be"),
        (["fit", "moons", "--sigma", "nan"], 2, "sigma must be"),
        (["fit", "line", "--degree", "16"], 2, "degree must be"),
        (["fit", "irises", "--noise", "1"], 2, "generated"),
        (["fit", "--colour", "red"], 2, "--colour"),
        (["export", "moons"], 2, "--output"),
        (["export", "moons", "-o", "a.png", "--size", "big"], 2, "1600x1200"),
    ],
)
def test_an_error_is_a_line_that_names_its_cause(run, words, status, cause):
    found, result, error = run(*words)
    assert (found, result) == (status, None)
    assert cause in error and len(error.splitlines()) <= 2


def test_flags_override_a_scene_file(run, tmp_path):
    scene = tmp_path / "moons.mlscene"
    assert run("export", "moons", "--sigma", 0.5, "--C", 4, "-o", scene)[0] == 0
    settings = run("fit", scene, "--C", 9)[1]["settings"]
    assert (settings["sigma"], settings["C"], settings["scaling"]) == (0.5, 9, "none")


def test_every_name_listed_can_be_fitted(run):
    names = run("list")[1]
    assert {"canvas", "surface3d", "lift", "grid", "timing"} <= set(names["plots"])
    for name in names["datasets"]:
        assert run("fit", name)[1]["status"] == "converged", name


def test_fit_does_not_import_qt(line):
    script = (
        "import sys, explorer.cli as c; c.main(sys.argv[1:]); sys.exit('PySide6' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, "fit", line], check=False).returncode == 0
