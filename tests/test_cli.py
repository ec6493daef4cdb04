import importlib.metadata
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from explorer.cli import main
from tests.platforms import needs_symlinks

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
        (["fit", "line", "--model", "linear", "--sigma", "2"], 2, "does not use sigma"),
        (["fit", "moons", "--C", "lots"], 2, "C must be"),
        (["fit", "moons", "--sigma", "nan"], 2, "sigma must be"),
        (["fit", "line", "--degree", "16"], 2, "degree must be"),
        (["fit", "irises", "--noise", "1"], 2, "generated"),
        (["fit", "line", "--log-cost", "on"], 2, "--log-cost is for plots"),
        (["fit", "moons", "--header", "no"], 2, "for data files"),
        (["fit", "irises", "--model", "function"], 2, "takes no data"),
        (["export", "line", "-o", "a.csv", "--plot", "cost"], 2, "for pictures"),
        (["export", "line", "-o", "a.png", "--log-cost", "on"], 2, "no effect on this canvas"),
        (["export", "irises", "-o", "a.png", "--machine", "rose"], 2, "setosa"),
        (["export", "irises", "-o", "a.png", "--slice", "1,2"], 2, "takes 4 values"),
        (["fit", "--colour", "red"], 2, "--colour"),
        (["export", "moons"], 2, "--output"),
        (["export", "moons", "-o", "a.png", "--size", "big"], 2, "1600x1200"),
    ],
)
def test_an_error_is_a_line_that_names_its_cause(run, words, status, cause):
    found, result, error = run(*words)
    assert (found, result) == (status, None)
    assert cause in error and len(error.splitlines()) <= 2


@pytest.mark.parametrize(
    ("words", "idle", "advice"),
    [
        (["line"], ["--alpha", "0.1"], "set optimizer to gd or momentum or sgd"),
        (["line", "--optimizer", "gd"], ["--batch", "4"], "set optimizer to sgd"),
        (["moons"], ["--power", "3"], "set kernel to polynomial"),
        (["moons", "--kernel", "exp(-dist)"], ["--sigma", "auto"], "set kernel to gaussian"),
    ],
)
def test_a_models_flag_that_has_no_effect_is_noted_and_changes_nothing(run, words, idle, advice):
    status, result, note = run("fit", *words, *idle)
    assert (status, result) == run("fit", *words)[:2] and advice in note


def test_flags_override_a_scene_file(run, tmp_path):
    scene = tmp_path / "moons.mlscene"
    assert run("export", "moons", "--sigma", 0.5, "--C", 4, "-o", scene)[0] == 0
    settings = run("fit", scene, "--C", 9)[1]["settings"]
    assert (settings["sigma"], settings["C"], settings["scaling"]) == (0.5, 9, "none")


@pytest.mark.parametrize(
    "words",
    [
        ["houses"],
        ["line", "--holdout", 0.25],
        ["moons", "--holdout", 0.25],
        ["penguins", "--holdout", 0.2],
        ["penguins", "--y", "bill_length_mm", "--x", "body_mass_g,bill_depth_mm"],
        ["irises", "--model", "kmeans", "--x", "3,1"],
        ["messages"],
    ],
    ids=str,
)
def test_exported_points_read_back_to_the_same_fit_with_no_flags(run, tmp_path, words):
    expected = run("fit", *words)[1]
    expected["settings"]["holdout"] = 0
    once, twice = tmp_path / "once.csv", tmp_path / "twice.csv"
    assert run("export", *words, "-o", once)[0] == run("export", once, "-o", twice)[0] == 0
    assert run("fit", once)[1] == run("fit", twice)[1] == expected


def test_a_small_share_still_holds_out_a_row(run, line):
    assert run("fit", line, "--holdout", 0.01)[1]["test_rows"] == 1


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "explorer", "list"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_version_is_the_installed_one(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"ml-explorer {importlib.metadata.version('ml-explorer')}\n"


def test_redirected_errors_keep_their_greek():
    command = [sys.executable, "-m", "explorer", "fit", "line", "--optimizer", "gd", "--alpha", "9"]
    assert "α".encode() in subprocess.run(command, capture_output=True, check=False).stderr


def test_help_is_shown_on_a_terminal_with_no_greek(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    with pytest.raises(SystemExit, match="0"):
        main(["fit", "--help"])
    assert b"--lambda" in sys.stdout.buffer.getvalue()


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


@pytest.mark.parametrize(
    "name",
    [
        "line.csv",
        "gone/../line.csv",
        pytest.param("soft.png", marks=needs_symlinks),
        "hard.mlscene",
    ],
)
@pytest.mark.parametrize("source", ["line.csv", "line.mlscene"])
def test_an_export_never_replaces_the_data_file(run, line, monkeypatch, source, name):
    monkeypatch.chdir(line.parent)
    content = line.read_bytes()
    if name == "soft.png":
        Path(name).symlink_to(line)
    os.link(line, "hard.mlscene")
    assert run("export", line, "-o", "line.mlscene")[0] == 0
    status, _, error = run("export", source, "-o", name)
    assert status == 1 and "Choose another name" in error and line.read_bytes() == content


def test_a_scene_can_be_saved_over_itself(run, tmp_path):
    scene = tmp_path / "a.mlscene"
    run("export", "line", "-o", scene)
    assert run("export", scene, "--degree", 2, "-o", scene)[0] == 0
    assert run("fit", scene)[1]["settings"]["degree"] == 2


def test_the_window_asks_about_a_file_that_needs_a_decision(run, tmp_path, monkeypatch):
    told, path = {}, tmp_path / "dates.csv"
    path.write_text("day,y\n02/01/2024,1\n03/01/2024,2\n")
    monkeypatch.setattr("explorer.cli.launch", lambda scene, **keywords: told.update(keywords))
    run(path, "--degree", 2, "--missing", "-9,-99")
    pending = told["pending"]
    assert (pending.path, pending.reading.missing) == (path, ("-9", "-99"))
    assert pending.settings.given == {"degree": 2}


def test_the_window_is_told_the_data_files_path(run, line, monkeypatch):
    told = {}
    monkeypatch.setattr("explorer.cli.launch", lambda scene, **keywords: told.update(keywords))
    run(line)
    assert told["path"] == line
