"""The size of a sweep's web page, against its budget."""

from pathlib import Path
from tempfile import TemporaryDirectory

from explorer.cli import main
from tests.benchmarks.measure import Row

BUDGET = 3.0  # MB


def run(quick):
    for points in (200,) if quick else (200, 2000):
        with TemporaryDirectory() as folder:
            path = Path(folder, "sigma.html")
            sweep = ["--points", str(points), "--sweep", "sigma=0.1:3:30"]
            assert main(["export", "moons", *sweep, "-o", str(path)]) == 0
            size = path.stat().st_size / 1e6
        yield Row(f"a web page of 30 values of σ, m = {points:,}", size, BUDGET, 1, "MB")
