"""What the window has imported by the time that its first picture is made."""

import os
import subprocess
import sys

# Each takes tens or hundreds of milliseconds to import, or is of no use to the opening screen.
LATE = (
    *("clevercsv", "dateutil", "matplotlib", "numba", "openpyxl", "pandas", "PIL"),
    *("scipy", "sklearn", "ziamath"),
    "explorer.grading",
    "explorer.render.export.formats",
    "explorer.ui.export.exporter",
    "explorer.ui.files.importing",
    "explorer.ui.lessons",
    "explorer.ui.table",
    "explorer.ui.teaching",
)
PROGRAM = """if True:
    import os, sys
    from explorer.cli import main
    from explorer.render.view import FigureView

    def show_figure(self, figure):
        if any(mark.label == "this step" for mark in figure.marks):
            print(*sys.modules, flush=True)
            os._exit(0)

    FigureView.show_figure = show_figure
    main([])
"""


def test_heavy_and_rarely_used_modules_are_not_imported_before_the_first_picture(tmp_path):
    environment = {**os.environ, "XDG_DATA_HOME": str(tmp_path), "QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], env=environment, capture_output=True, timeout=120
    )
    imported = done.stdout.decode().split()
    assert "explorer.ui.window" in imported, done.stderr
    assert [name for name in LATE if name in imported] == []
