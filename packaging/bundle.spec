# PyInstaller's recipe for dist/ml-explorer/. Build it with: python packaging/run.py --bundle

import re
import runpy
import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

HERE = Path(SPECPATH)
ROOT = HERE.parent
ICON = ROOT / "resources" / "icons" / "ml-explorer.svg"
# Libraries import these if they happen to be installed, as they are for the tests.
UNUSED = ["matplotlib", "pandas", "openpyxl", "pytest", "hypothesis", "mypy", "tkinter"]
UNUSED += ["IPython", "rich", "pygments", "setuptools", "fontTools", "readline"]
# Qt's GTK theme would load the desktop's own modules into the bundle's copy of GTK.
GTK = re.compile(r"lib(qgtk3|gtk-|gdk|atk|atspi|cairo|pango|epoxy|pixman|thai|datrie)")

data = [(ROOT / "resources", "explorer/resources")]
for package in "ziamath", "ziafont", "latex2mathml", "chardet":
    data += collect_data_files(package)

analysis = Analysis(
    [HERE / "launch.py"],
    pathex=[ROOT],
    datas=data,
    hiddenimports=[*collect_submodules("chardet"), "ziamath.fonts", "ziafont.fonts"],
    excludes=UNUSED,
)
analysis.binaries = [each for each in analysis.binaries if not GTK.match(Path(each[0]).name)]
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="ml-explorer")
folder = Path(COLLECT(program, analysis.binaries, analysis.datas, name="ml-explorer").name)

contents = *analysis.pure, *analysis.scripts, *analysis.binaries, *analysis.datas
write_notices = runpy.run_path(str(HERE / "notices.py"))["write_notices"]
write_notices([source for _, source, kind in contents if kind != "SYMLINK"], folder / "licences")
if sys.platform == "linux":
    shutil.copytree(HERE / "desktop", folder / "desktop")
    shutil.copy(ICON, folder / "desktop")
