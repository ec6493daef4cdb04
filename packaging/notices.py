"""Collects the licence notices of everything in the bundle, from the files that went into it."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOTICE = re.compile(r"licen[cs]e|copying|notice|copyright|\bOFL\b", re.IGNORECASE)
CODE = ".py", ".pyc", ".pyi"
# Debian's notices refer to the full texts here, and Qt's LGPL is among them.
COMMON_TEXTS = Path("/usr/share/common-licenses")
PREAMBLE = """\
ML Explorer is under the MIT licence, in LICENSE. This bundle also holds the software below, each
under its own terms, whose notices are in the folder of its name. Texts that they refer to are in
common/.

Qt, PySide6 and Shiboken6 are used under the GNU LGPL, version 3. They are unchanged, and are
separate files in _internal/, which you may replace. Their source is at https://code.qt.io.
With Qt come ICU and the other works listed at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

Text is set in Inter and STIX Two Math (SIL Open Font License 1.1) and DejaVu Sans (Bitstream Vera
licence). Each font file holds its own notice, and the Open Font License is in
_internal/explorer/resources/fonts/OFL.txt. The data sets are credited in
_internal/explorer/resources/datasets/README.md.
"""


def write_notices(sources, folder):
    """Write the notices into `folder`. `sources` are the paths of the files that were bundled."""
    sources = {Path(source).resolve() for source in sources}
    found = [_python(), *_distributions(sources), *_system_packages(sources)]
    for name, _, texts in found:
        (folder / name).mkdir(parents=True, exist_ok=True)
        for title, text in texts.items():
            shutil.copyfile(text, folder / name / title)
    if COMMON_TEXTS.is_dir():
        shutil.copytree(COMMON_TEXTS, folder / "common")
    shutil.copyfile(ROOT / "LICENSE", folder / "LICENSE")
    lines = sorted((f"{name} {about}" for name, about, _ in found), key=str.lower)
    (folder / "README.txt").write_text("\n".join([PREAMBLE, *lines, ""]), "utf-8")


def _python():
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    text = next(text for place in places for text in place.glob("LICENSE*.txt"))
    return "Python", f"{sys.version.split()[0]} (PSF-2.0)", {text.name: text}


def _distributions(sources):
    for each in distributions():
        files = {file: file.locate().resolve() for file in each.files or ()}
        if each.name == "ml-explorer" or sources.isdisjoint(files.values()):
            continue
        texts = {
            "-".join(part for part in file.parts[1:] if part != "licenses"): path
            for file, path in files.items()
            if (NOTICE.search(str(file)) or file.name == "METADATA") and path.suffix not in CODE
        }
        terms = each.metadata.get("License-Expression") or each.metadata.get("License") or ""
        # Some packages put the licence's whole text in the field for its name.
        yield (
            each.name,
            f"{each.version} ({terms})" if 0 < len(terms) < 100 else each.version,
            texts,
        )


def _system_packages(sources):
    libraries = [path for path in sources if path.parts[1:3] == ("usr", "lib")]
    if not (libraries and shutil.which("dpkg-query")):
        return
    # The package lists may have /lib for /usr/lib.
    patterns = [f"*/{path.relative_to('/usr')}" for path in libraries]
    listing = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    for name in set(re.findall(r"^([a-z0-9.+-]+):", listing.stdout, re.MULTILINE)):
        yield name, "(system library)", {"copyright": Path("/usr/share/doc", name, "copyright")}
