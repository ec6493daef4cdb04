import importlib.util
import json
import os
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.platforms import linux_only

ROOT = Path(__file__).parent.parent
uses_apt = linux_only("only Linux needs system packages")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """packaging/run.py in a pretend clone, with every command recorded and none carried out."""
    for name in "packaging/run.py", "explorer/ui/system.py", "pyproject.toml":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    spec = importlib.util.spec_from_file_location("run", tmp_path / "packaging/run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.commands, module.failing = [], "nothing"

    def record(command):
        module.commands.append(" ".join(map(str, command)))
        return module.failing not in module.commands[-1]

    module.succeeds, module.has_pip = record, lambda: True
    monkeypatch.setattr(os, "execv", lambda _, command: record(command))
    monkeypatch.setattr(subprocess, "call", lambda command: record(command) and 0)
    monkeypatch.chdir(tmp_path)
    return module


def commands(run, *arguments):
    run.commands.clear()
    try:
        run.main(list(arguments))
    except SystemExit as end:  # on Windows it exits with the program's status
        if end.code:
            raise
    return "\n".join(run.commands)


def test_it_installs_once_and_again_when_the_requirements_change(run):
    assert "pip install" in commands(run, "list")
    assert commands(run, "list") == f"{run.PYTHON} -P -m explorer list"
    assert "--editable .[test]" in commands(run, "--test", "-k", "svm")
    assert "pip" not in commands(run, "--test") + commands(run)
    with (run.ROOT / "pyproject.toml").open("a") as project:
        project.write("\n")
    assert "pip install" in commands(run)


def test_a_failed_install_is_tried_again(run):
    run.failing = "pip install"
    with pytest.raises(SystemExit, match="pip failed"):
        commands(run)
    run.failing = "nothing"
    assert "pip install" in commands(run)


@uses_apt
@pytest.mark.parametrize("allowed", [True, False])
def test_missing_libraries_are_installed_or_named(run, monkeypatch, capsys, allowed):
    with (run.ROOT / "explorer/ui/system.py").open("a") as system:
        system.write("FOR_X11['libabsent.so.0'] = 'libabsent0'\n")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(shutil, "which", lambda name: name)
    run.failing = "nothing" if allowed else "sudo"
    done = commands(run)
    install = "sudo apt-get -qq install --yes --no-install-recommends libabsent0\n"
    assert (install in done) == allowed
    assert ("sudo apt-get install libabsent0" in capsys.readouterr().err) != allowed
    assert done.endswith("-m explorer")


@uses_apt
def test_with_qts_libraries_present_nothing_asks_for_a_password(run, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(shutil, "which", lambda name: name)
    with (run.ROOT / "explorer/ui/system.py").open("a") as system:
        system.write("FOR_X11.clear()\n")
    assert "sudo" not in commands(run)


def test_the_wheel_names_every_package_and_resource():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    folders = {path.parent.relative_to(ROOT).parts for path in ROOT.glob("explorer/**/*.py")}
    assert {*map(".".join, folders), "explorer.resources"} == set(listed["packages"])
    patterns = ["*.py", "__pycache__/*", *listed["package-data"]["explorer.resources"]]
    covered = {path for pattern in patterns for path in (ROOT / "resources").glob(pattern)}
    assert {path for path in (ROOT / "resources").rglob("*") if path.is_file()} <= covered


def test_the_notices_are_complete_with_no_help_from_the_system(tmp_path, monkeypatch):
    """As on Windows, with a Python from conda, and one library that no package owns."""
    python, folder = tmp_path / "python", tmp_path / "licences"
    record = {
        "name": "zlib",
        "version": "1",
        "files": ["z.dll"],
        "extracted_package_dir": str(tmp_path),
    }
    for path, text in {
        python / "conda-meta/zlib.json": json.dumps(record),
        python / "LICENSE.txt": "Python's terms",
        tmp_path / "info/licenses/LICENSE": "zlib's terms",
    }.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    sources = [importlib.util.find_spec(name).origin for name in ("PySide6", "latex2mathml")]
    sources += [python / "z.dll", tmp_path / "stray.dll", tmp_path / "VCOMP140.DLL"]
    write_notices = runpy.run_path(str(ROOT / "packaging/notices.py"))["write_notices"]
    monkeypatch.setattr(sys, "base_prefix", str(python))
    monkeypatch.setenv("PATH", "")

    assert write_notices(sources, folder) == ["stray.dll"]
    for name, words in {
        "common/LGPL-3": "GNU LESSER GENERAL PUBLIC LICENSE",
        "common/GPL-3": "GNU GENERAL PUBLIC LICENSE",
        "latex2mathml/LICENSE": "MIT License",
        "zlib/LICENSE": "zlib's terms",
        "README.txt": "PySide6_Essentials 6.",
    }.items():
        assert words in (folder / name).read_text("utf-8")


@linux_only("the menu entry is for Linux desktops")
def test_the_desktop_entry_is_installed_and_removed(tmp_path):
    program, share = tmp_path / "my apps" / "ml-explorer", tmp_path / "share"
    program.parent.mkdir()
    program.touch(0o755)
    install, env = ROOT / "packaging/desktop/install.sh", os.environ | {"XDG_DATA_HOME": str(share)}
    subprocess.run([install, program], env=env, check=True)
    assert f'Exec="{program}" %f' in (share / "applications/ml-explorer.desktop").read_text()
    assert len(list(share.rglob("ml-explorer.*"))) == 3
    subprocess.run([install, "--remove"], env=env, check=True)
    assert not list(share.rglob("ml-explorer.*"))
