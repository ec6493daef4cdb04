"""What the window has imported by the time that its first picture is made."""

import os
import subprocess
import sys

# Each takes tens or hundreds of milliseconds to import, or is of no use to the opening screen.
LATE = (
    *("clevercsv", "dateutil", "matplotlib", "numba", "openpyxl", "pandas", "PIL"),
    *("scipy", "sklearn"),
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
    from PySide6.QtCore import QStandardPaths
    from explorer.cli import main
    from explorer.render.view import FigureView

    def show_figure(self, figure):
        print(*sys.modules, flush=True)
        if any(mark.label == "this step" for mark in figure.marks):
            os._exit(0)

    FigureView.show_figure = show_figure
    QStandardPaths.writableLocation = lambda _: sys.argv[1]  # not the user's own drafts
    main([])
"""


def test_heavy_and_rarely_used_modules_are_not_imported_before_the_first_picture(tmp_path):
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    command = [sys.executable, "-c", PROGRAM, tmp_path]
    done = subprocess.run(command, env=environment, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr
    imported = [line.split() for line in done.stdout.decode().splitlines()]
    assert "explorer.ui.window" in imported[0]
    assert [name for name in LATE if name in imported[-1]] == []
    # Typesetting starts after the first figure, which on a slow computer comes before the fit.
    assert "ziamath" not in imported[0]
