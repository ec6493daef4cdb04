"""Times `ml-explorer grade` on a class of sixty, from the command's start to its end."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measure import Row, seconds
from tests.grading.homework import RIGHT, write

STUDENTS, BUDGET = 60, 10.0


def run(quick):
    with TemporaryDirectory() as name:
        folder, files = Path(name), []
        for k in range(STUDENTS):  # each has settings of their own, so no fit can be reused
            steps = [*RIGHT]
            steps[2] = {"settings": {"alpha": 1 + k / 20}}
            steps[4] = {"settings": {"sigma": 0.2 + k / 100, "C": 1 + k}}
            files.append(write(folder / f"{k}.mlscene", steps, f"Student {k}"))
        master, output = write(folder / "master.mlscene"), folder / "marks.csv"
        command = [sys.executable, "-m", "explorer", "grade", master, *files, "-o", output]
        taken = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
        assert output.read_text("utf-8").count("Student") == STUDENTS
        yield Row(f"mark {STUDENTS} files, with two questions and two fits each", taken, BUDGET, 1)
