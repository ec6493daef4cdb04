import importlib.util
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="for Linux")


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
    monkeypatch.chdir(tmp_path)
    return module


def commands(run, *arguments):
    run.commands.clear()
    run.main(list(arguments))
    return "\n".join(run.commands)


@on_linux
def test_it_installs_once_and_again_when_the_requirements_change(run):
    assert "pip install" in commands(run, "list")
    assert commands(run, "list") == f"{run.PYTHON} -P -m explorer list"
    assert "--editable .[test]" in commands(run, "--test", "-k", "svm")
    assert "pip" not in commands(run, "--test") + commands(run)
    with (run.ROOT / "pyproject.toml").open("a") as project:
        project.write("\n")
    assert "pip install" in commands(run)


@on_linux
def test_a_failed_install_is_tried_again(run):
    run.failing = "pip install"
    with pytest.raises(SystemExit, match="pip failed"):
        commands(run)
    run.failing = "nothing"
    assert "pip install" in commands(run)


@on_linux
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


@on_linux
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


@on_linux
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
