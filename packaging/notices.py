"""Collects the licence notices of everything in the bundle, from the files that went into it.

Texts that the libraries need but do not come with, such as Qt's LGPL, are kept in licences/.
"""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

HERE = Path(__file__).resolve().parent
NOTICE = re.compile(r"licen[cs]e|copying|notice|copyright|\bOFL\b", re.IGNORECASE)
CODE = ".py", ".pyc", ".pyi"
LIBRARY = re.compile(r"\.(dll|pyd|dylib|so[.\d]*)$", re.IGNORECASE)
MICROSOFT_RUNTIME = re.compile(r"(vcruntime|msvcp|vcomp)\d", re.IGNORECASE)
# The notices of Debian's packages refer to the full texts here.
DEBIAN_TEXTS = Path("/usr/share/common-licenses")
PREAMBLE = """\
ML Explorer is under the MIT licence, in LICENSE. This bundle also holds the software below, each
under its own terms, whose notices are in the folder of its name. Texts that they refer to are in
common/. The bundle's own files are in _internal/, or in a Mac app in Contents/Frameworks/.

Qt, PySide6 and Shiboken6 are used under the GNU LGPL, version 3, which is common/LGPL-3 together
with common/GPL-3. They are unchanged, and are separate files, which you may replace. Their source
is at https://code.qt.io. With Qt come ICU, whose notice is in ICU/, and the other works listed at
https://doc.qt.io/qt-6/licenses-used-in-qt.html.

With Python comes OpenSSL, under common/Apache-2.0. On Windows the bundle also holds Microsoft's
redistributable Visual C++ runtime.

Text is set in Inter and STIX Two Math (SIL Open Font License 1.1) and DejaVu Sans (Bitstream Vera
licence). Each font file holds its own notice, and the Open Font License is in
explorer/resources/fonts/OFL.txt. The data sets are credited in
explorer/resources/datasets/README.md.
"""


@dataclass(frozen=True)
class Package:
    name: str
    about: str
    files: set[Path]  # those that were bundled
    texts: dict[str, Path]  # by the names to give them


def write_notices(sources, folder):
    """Write the notices into a new `folder`. `sources` are the paths of the bundled files.

    Returns the names of the packages and shared libraries for which no notice was found.
    """
    sources = {Path(source).resolve() for source in sources}
    debian = [*_debian_packages(sources)]
    packages = [_python(sources), *_distributions(sources), *_conda_packages(sources), *debian]
    shutil.copytree(HERE / "licences", folder)
    if debian:
        shutil.copytree(DEBIAN_TEXTS, folder / "common", dirs_exist_ok=True)
    shutil.copyfile(HERE.parent / "LICENSE", folder / "LICENSE")
    for package in packages:
        (folder / package.name).mkdir(exist_ok=True)
        for title, text in package.texts.items():
            shutil.copyfile(text, folder / package.name / title)
    lines = sorted((f"{each.name} {each.about}" for each in packages), key=str.lower)
    (folder / "README.txt").write_text("\n".join([PREAMBLE, *lines, ""]), "utf-8")
    return _without_notice(sources, packages, folder)


def _without_notice(sources, packages, folder):
    def has_text(package):
        if "LGPL-3" in package.about:  # that text is in common/
            return True
        return any(text.name != "METADATA" for text in (folder / package.name).iterdir())

    others = {path.name for path in sources.difference(*(each.files for each in packages))}
    libraries = [name for name in others if LIBRARY.search(name)]
    return sorted(
        [each.name for each in packages if not has_text(each)]
        + [name for name in libraries if not MICROSOFT_RUNTIME.match(name)]
    )


def _python(sources):
    places = Path(sysconfig.get_path("stdlib")).resolve(), Path(sys.base_prefix).resolve()
    text = next(text for place in places for text in place.glob("LICENSE*.txt"))
    files = {path for path in sources if path.is_relative_to(places[0])}
    if places[1] != Path("/usr"):  # which holds all of the system's libraries too
        files |= {path for path in sources if path.is_relative_to(places[1])}
    return Package("Python", f"{sys.version.split()[0]} (PSF-2.0)", files, {text.name: text})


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
        about = f"{each.version} ({terms})" if 0 < len(terms) < 100 else each.version
        yield Package(each.name, about, sources.intersection(files.values()), texts)


def _conda_packages(sources):
    """In conda, the libraries that Python links to are packages with notices of their own."""
    prefix = Path(sys.base_prefix).resolve()
    for path in prefix.glob("conda-meta/*.json"):
        record = json.loads(path.read_bytes())
        files = sources.intersection(prefix / name for name in record["files"])
        if files and record["name"] != "python":
            notices = Path(record["extracted_package_dir"], "info", "licenses").rglob("*")
            texts = {text.name: text for text in notices if text.is_file()}
            yield Package(record["name"], record["version"], files, texts)


def _debian_packages(sources):
    if not shutil.which("dpkg-query"):
        return
    # The package lists may have /lib for /usr/lib.
    libraries = [path for path in sources if path.parts[1:3] == ("usr", "lib")]
    patterns = [f"*/{path.relative_to('/usr')}" for path in libraries]
    listing = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    files = {}
    for name, path in re.findall(r"^([a-z0-9.+-]+):.*? (/.*)$", listing.stdout, re.MULTILINE):
        files.setdefault(name, set()).add(Path(path).resolve())
    for name, owned in files.items():
        notice = Path("/usr/share/doc", name, "copyright")
        yield Package(name, "(system library)", owned, {"copyright": notice})
