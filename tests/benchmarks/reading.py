"""Times reading a million rows of three columns, against plain numpy.loadtxt."""

import tempfile
import threading
from pathlib import Path
from time import perf_counter, sleep

import numpy as np

from explorer.data.readers.formats import read_table
from tests.benchmarks.measure import Row, seconds

THREE_FRAMES = 0.05


def run(quick):
    m = 200_000 if quick else 1_000_000
    with tempfile.TemporaryDirectory() as folder:
        plain, other = Path(folder, "plain.csv"), Path(folder, "other.csv")
        points = np.random.default_rng(0).normal(size=(m, 3)) * 100
        np.savetxt(plain, points, "%.6f", ",", header="a,b,c", comments="")
        text = plain.read_text()
        read_table(plain)  # so that imports are not timed
        rival = seconds(lambda: np.loadtxt(plain, delimiter=",", skiprows=1), 1)
        forms = {
            "plain": text,
            "with decimal commas": text.replace(",", ";").replace(".", ","),
            "with three decimals": "".join(
                f"{a:.3f},{b:.3f},{c:.3f}\n" for a, b, c in (1 + abs(points)).tolist()
            ),
            "with empty cells": text.replace("77\n", "77\n1,,NA\n"),
            "with classes": "".join(
                f"{a:.6f},{b:.6f},{'yes' if c > 0 else 'no'}\n" for a, b, c in points.tolist()
            ),
        }
        for name, written in forms.items():
            other.write_text(written)
            ours = seconds(lambda: read_table(other))
            yield Row(f"read {m:,} rows {name}, against 8 × loadtxt", ours, 8 * rival, 1)
        stall = _longest_stall(lambda: read_table(plain))
        yield Row("longest wait of another thread while reading", stall, THREE_FRAMES, 1)


def _longest_stall(job):
    thread, longest = threading.Thread(target=job), 0
    thread.start()
    while thread.is_alive():
        start = perf_counter()
        sleep(0.001)
        longest = max(longest, perf_counter() - start)
    return longest
