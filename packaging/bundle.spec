# PyInstaller's recipe for dist/ml-explorer/. Build it with: python packaging/run.py --bundle

import re
import runpy
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

HERE = Path(SPECPATH)
ROOT = HERE.parent
ICON = ROOT / "resources" / "icons" / "ml-explorer.svg"
TITLE, VERSION = "ML Explorer", version("ml-explorer")

# Libraries import these if they happen to be installed, as they are for the tests.
UNUSED = ["matplotlib", "pandas", "polars", "openpyxl", "pytest", "hypothesis", "mypy", "tkinter"]
UNUSED += ["IPython", "rich", "pygments", "setuptools", "fontTools", "readline", "yaml"]
# Parts of the libraries that the app never loads.
UNUSED += ["PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest", "PySide6.QtUiTools"]
UNUSED += ["PIL._avif", "PIL._imagingft", "PIL._imagingcms", "PIL._imagingtk"]
UNUSED += ["ssl", "_ssl", "sqlite3", "curses", "scipy.io._fast_matrix_market._fmm_core"]
UNUSED_FILES = re.compile(
    r"""
    # Qt's GTK theme would load the desktop's own modules into the bundle's copy of GTK.
    /libqgtk3
    # The app is in English, and draws without OpenGL.
    | /translations/ | /opengl32sw | /(egldevice|xcbgl)integrations/ | /wayland-graphics-integration
    # Platforms and input devices of embedded systems, and network services.
    | /(lib)?q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc|direct2d) | /plugins/(generic|tls|network)
    | virtualkeyboard
    # Windows has these itself. Copies from the building computer, or from Wine, would hide its own.
    | ^/(icu\w+|ucrtbase|api-ms-win-.*|mscms|bcryptprimitives)\.dll$
    # Qt itself reads and writes PNG, and the icons are SVG.
    | /imageformats/(?!(lib)?qsvg)
    # Examples, and data for tests and documentation.
    | ^/sklearn/datasets/ | ^/pyqtgraph/(examples|icons/peegee)/ | /tests/ | \.(pyi|pyx|pxd|tp|lib)$
    """,
    re.VERBOSE,
)


def is_used(entry):
    return not UNUSED_FILES.search("/" + Path(entry[0]).as_posix())


def file_name(path):
    """A Mac's framework is a folder, so all of its files go by the name of its library."""
    frameworks = [folder.stem for folder in Path(path).parents if folder.suffix == ".framework"]
    name = frameworks[0] if frameworks else Path(path).name
    return name.lower()  # Windows libraries name each other in any case


def orphans_of(binaries):
    """The names of the shared libraries that only unused binaries link to."""
    links = {
        file_name(name): {file_name(library) for library, _ in get_imports(source)}
        for name, source, _ in binaries
    }

    def reached_from(names):
        linked = set().union(*(links.get(name, ()) for name in names))
        return names if linked <= names else reached_from(names | linked)

    suspects = reached_from({file_name(each[0]) for each in binaries if not is_used(each)})
    return suspects - reached_from(links.keys() - suspects)


def icon_picture():
    """The icon as a PNG, which PyInstaller converts to the system's own format."""
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    image.save(path := str(Path(workpath, "icon.png")))
    return path


data = [(ROOT / "resources", "explorer/resources"), *copy_metadata("ml-explorer")]
for package in "ziamath", "ziafont", "latex2mathml", "chardet":
    data += collect_data_files(package)

analysis = Analysis(
    [HERE / "launch.py"],
    pathex=[ROOT],
    datas=data,
    hiddenimports=[*collect_submodules("chardet"), "ziamath.fonts", "ziafont.fonts"],
    excludes=UNUSED,
)
orphans = orphans_of(analysis.binaries)
binaries, datas = (
    [each for each in entries if is_used(each) and file_name(each[0]) not in orphans]
    for entries in (analysis.binaries, analysis.datas)
)

# Whether each program has a console. On Windows, one program cannot be both with and without.
consoles = {
    "win32": {TITLE: False, "ml-explorer": True},
    "darwin": {"ml-explorer": False},
}.get(sys.platform, {"ml-explorer": True})
modules, icon = PYZ(analysis.pure), None if sys.platform == "linux" else icon_picture()
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in consoles.items()
]
collected = COLLECT(*programs, binaries, datas, name="ml-explorer")
folder = Path(collected.name)

contents = *analysis.pure, *analysis.scripts, *binaries, *datas
write_notices = runpy.run_path(str(HERE / "notices.py"))["write_notices"]
licences = folder / "licences"
unknown = write_notices([source for _, source, kind in contents if kind != "SYMLINK"], licences)

if sys.platform == "linux":
    # These hold much debugging information. Stripping the others would gain little.
    for pattern in "libpython*", "python3*/lib-dynload/*", "llvmlite/binding/libllvmlite.so":
        for library in (folder / "_internal").glob(pattern):
            subprocess.run(["strip", "--strip-unneeded", library], check=True)
    shutil.copytree(HERE / "desktop", folder / "desktop")
    shutil.copy(ICON, folder / "desktop")
elif sys.platform == "win32":
    shutil.make_archive(f"{folder}-{VERSION}-windows", "zip", folder.parent, folder.name)
else:
    scenes = {
        "CFBundleTypeName": f"{TITLE} scene",
        "CFBundleTypeExtensions": ["mlscene"],
        "CFBundleTypeRole": "Editor",
    }
    BUNDLE(
        collected,
        # The app is made from the list of collected files, not from their folder.
        Tree(str(licences), prefix=licences.name),
        name=f"{TITLE}.app",
        icon=icon,
        version=VERSION,
        bundle_identifier="ml-explorer",  # the default is the name, but a space is not allowed
        info_plist={"CFBundleDocumentTypes": [scenes]},
    )

if unknown:
    print(
        f"No licence notice was found for {', '.join(unknown)}. "
        f"Add theirs to {licences} before you hand the bundle out.",
        file=sys.stderr,
    )
