"""Sets ML Explorer up in .venv, if that is not done yet, and runs it.

python packaging/run.py [ARGS]           ml-explorer ARGS
python packaging/run.py --test [ARGS]    pytest ARGS
python packaging/run.py --bundle         a folder in dist/ that needs no Python

This file uses only the standard library, and only syntax that an older Python can parse, so that
it can tell the user of an older Python to upgrade.
"""

import hashlib
import os
import runpy
import shutil
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

OLDEST = 3, 11
ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Records what is installed: the fingerprint on the first line, then one part (app, test, …) a line.
STAMP = VENV / "installed.txt"
# For each flag, the optional dependencies that it needs and the arguments that Python is run with.
TASKS = {
    "--test": ("test", ["-m", "pytest", "-n", "2", "--dist", "loadfile"]),
    "--bundle": ("bundle", ["-m", "PyInstaller", "--noconfirm", "packaging/bundle.spec"]),
}


def main(arguments):
    if sys.version_info < OLDEST:
        wanted, found = (".".join(map(str, each[:2])) for each in (OLDEST, sys.version_info))
        sys.exit(f"ML Explorer needs Python {wanted} or newer, and this is {found}.")
    part, command = "app", ["-P", "-m", "explorer"]
    if arguments and arguments[0] in TASKS:
        part, command = TASKS[arguments.pop(0)]
        os.chdir(ROOT)
    done = installed_parts()
    set_up_system()
    if part not in done:
        install(done | {"app", part})
    command = [str(PYTHON), *command, *arguments]
    if os.name == "nt":  # on Windows, exec would return to the prompt before the program ends
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def fingerprint():
    """A hash that changes when the requirements change or the clone is moved."""
    return hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()


def installed_parts():
    lines = STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else []
    return set(lines[1:]) if lines[:1] == [fingerprint()] else set()


def set_up_system():
    """Install missing system packages. If that fails, name them and go on: `fit` needs none."""
    system = runpy.run_path(str(ROOT / "explorer" / "ui" / "system.py"))
    libraries = {**system["FOR_DRAWING"], **system["FOR_X11"]}
    absent = system["missing"](libraries)
    if absent and not apt_install(list(absent.values()), "Qt's system libraries"):
        say(system["advice"](absent))


def apt_install(packages, what):
    if not shutil.which("apt-get") or (os.geteuid() and not shutil.which("sudo")):
        return False
    say(f"Installing {what}: {' '.join(packages)}")
    apt = ["sudo", "apt-get", "-qq"] if os.geteuid() else ["apt-get", "-qq"]
    command = [*apt, "install", "--yes", "--no-install-recommends", *packages]
    if os.geteuid() and not succeeds(["sudo", "true"]):
        return False
    # A new machine has no lists of packages, and an old one has stale lists.
    succeeds([*apt, "update"])
    return succeeds(command)


def install(parts):
    if not PYTHON.exists():
        say(f"Making a virtual environment in {VENV}")
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    if not (has_pip() or get_pip()):
        sys.exit("This Python has no pip. On Debian and Ubuntu: sudo apt-get install python3-venv")
    extras = ",".join(sorted(parts - {"app"}))
    say("Installing ML Explorer and its libraries. That takes a minute or two, once.")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pip.append("--prefer-binary")  # an older wheel is better than a build that needs a compiler
    if not succeeds([*pip, "--editable", f".[{extras}]" if extras else "."]):
        sys.exit("pip failed, for the reason above. Run this again once that is put right.")
    succeeds([PYTHON, "-m", "compileall", "-q", "explorer"])  # as pip does for the libraries
    succeeds([PYTHON, "-m", "explorer.models.warm_up"])  # so that no fit waits for the compiler
    STAMP.write_text("\n".join([fingerprint(), *sorted(parts)]))


def has_pip():
    return not subprocess.run([PYTHON, "-c", "import pip"], capture_output=True).returncode


def get_pip():
    """Install pip in the environment. Debian's Python may lack ensurepip, so try its pip too."""
    if not find_spec("ensurepip"):
        borrowed = [sys.executable, "-m", "pip", "--python", PYTHON, "install", "--quiet", "pip"]
        if find_spec("pip") and succeeds(borrowed):
            return True
        if not apt_install([f"python3.{sys.version_info.minor}-venv"], "Python's installer"):
            return False
    return not subprocess.run([PYTHON, "-m", "ensurepip"], stdout=subprocess.DEVNULL).returncode


def succeeds(command):
    """Run a command. Its output goes to standard error, to keep standard output for the app."""
    return not subprocess.run(command, stdout=sys.stderr, cwd=ROOT).returncode


def say(message):
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"ML Explorer could not be set up: {error}")
