"""Tries ML Explorer with a Windows Python under Wine, on Linux.

python packaging/wine.py [ARGS]                   packaging/run.py ARGS, such as --test or --bundle
python packaging/wine.py --exe PROGRAM [ARGS]     a Windows program, such as the bundle's

It needs wine, micromamba and MinGW's binutils, and for the window a display. Everything is kept in
build/wine/, or in the folder that EXPLORER_WINE names. The working tree is copied to clone/ there,
so that the Windows .venv does not replace this one, and that copy is the working directory.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = Path(os.environ.get("EXPLORER_WINE", ROOT / "build" / "wine")).resolve()
PYTHON, CLONE, PREFIX = HOME / "python", HOME / "clone", HOME / "prefix"
SYSTEM = PREFIX / "drive_c" / "windows" / "system32"
LINKER, OBJDUMP = "x86_64-w64-mingw32-ld", "x86_64-w64-mingw32-objdump"
ICU = 78
WINE = os.environ | {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    # Prefer the libraries that add_system_libraries installs, and never wait in the debugger.
    "WINEDLLOVERRIDES": "ucrtbase,mscms=n,b;winedbg.exe=d",
}


def main(arguments):
    if absent := [tool for tool in ("wine", "micromamba", LINKER) if not shutil.which(tool)]:
        sys.exit(
            f"This needs {', '.join(absent)}. Debian has all but micromamba: "
            "sudo apt-get install wine wine64 binutils-mingw-w64-x86-64"
        )
    if not (ready := HOME / "ready").exists():
        set_up()
        ready.touch()
    if arguments[:1] == ["--exe"]:
        return wine(arguments[1:], WINE)
    copy_working_tree()
    libraries = f"Z:{PYTHON};Z:{PYTHON}/Library/bin"
    command = [PYTHON / "python.exe", "packaging/run.py", *arguments]
    return wine(command, WINE | {"WINEPATH": libraries})


def wine(command, environment):
    """Run a Windows program. Its streams are pipes, since under Wine Python may reject a file."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *command], env=environment, cwd=CLONE, **pipes) as program:
        program.stdin.close()
        while output := program.stdout.read1():
            os.write(sys.stdout.fileno(), output)
    return program.returncode


def set_up():
    CLONE.mkdir(parents=True, exist_ok=True)
    create = [
        "micromamba",
        "create",
        "--quiet",
        "--yes",
        "--platform",
        "win-64",
        "--prefix",
        PYTHON,
    ]
    packages = ["--channel", "conda-forge", "python=3.11", f"icu={ICU}"]
    subprocess.run([*create, *packages], env=os.environ | {"CONDA_OVERRIDE_WIN": "10"}, check=True)
    for command in ["wineboot", "--init"], ["winecfg", "-v", "win10"]:
        subprocess.run(["wine", *command], env=WINE, check=True)
    subprocess.run(["wineserver", "--wait"], env=WINE, check=True)
    add_system_libraries()


def add_system_libraries():
    """Supply what Windows 10 has and Wine 8 lacks."""
    icu = [PYTHON / "Library" / "bin" / f"icu{part}{ICU}.dll" for part in ("uc", "dt")]
    for library in PYTHON / "ucrtbase.dll", *icu:  # numpy needs the whole C runtime
        shutil.copy(library, SYSTEM)
    # Qt converts text with Windows' ICU, whose functions have no version in their names.
    listing = subprocess.check_output([OBJDUMP, "--private-headers", icu[0]], text=True)
    names = set(re.findall(rf"\b(ucnv_\w+)_{ICU}$", listing, re.IGNORECASE | re.MULTILINE))
    add_forwarder("icuuc", {name: f"{icu[0].stem}.{name}_{ICU}" for name in names})
    # Wheels that are written in Rust get their random numbers here.
    add_forwarder("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    # Qt asks for the screen's colour profile. The stand-in returns 0, which means there is none.
    profiles = "OpenColorProfileW GetColorProfileFromHandle CloseColorProfile WcsCreateIccProfile"
    add_forwarder("mscms", dict.fromkeys(profiles.split(), "kernel32.IsDebuggerPresent"))


def add_forwarder(name, targets):
    """Make a system library that has no code, and passes each function on to another library."""
    definition = HOME / f"{name}.def"
    exports = [f"{function} = {target}" for function, target in targets.items()]
    definition.write_text("\n".join([f"LIBRARY {name}.dll", "EXPORTS", *exports, ""]))
    library = SYSTEM / f"{name}.dll"
    subprocess.run([LINKER, "--shared", "--entry=0", "--output", library, definition], check=True)


def copy_working_tree():
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listed = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    names = [Path(name) for name in listed if (ROOT / name).is_file()]
    for folder in {name.parts[0] for name in names if len(name.parts) > 1}:
        shutil.rmtree(CLONE / folder, ignore_errors=True)  # so that deleted files go too
    for name in names:
        (CLONE / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, CLONE / name)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
