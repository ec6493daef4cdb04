"""Times reading a million rows of three columns, against numpy.loadtxt, and a mixed table."""

import tempfile
import threading
import tracemalloc
from pathlib import Path
from time import perf_counter, sleep

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

import explorer
from explorer.data.readers.formats import read_table
from explorer.models.fitting import fit_table
from explorer.scene.sources import open_source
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
        yield from _mixed(other, m)


def _mixed(path, m):
    rng = np.random.default_rng(0)
    columns = {
        "day": np.datetime64("2015-01-01") + rng.integers(0, 3000, m),
        "shop": rng.choice(["north", "south", "east", "west", "centre"], m),
        "member": rng.choice(["yes", "no"], m),
        "price": rng.normal(50, 10, m).round(2),
        "sales": rng.normal(500, 100, m).round(3),
    }
    pd.DataFrame(columns).to_csv(path, index=False)

    def ours():
        scene = open_source(str(path))
        fit_table(scene.table, scene.fit_settings)

    def read():
        frame = pd.read_csv(path, parse_dates=["day"])
        return frame.drop(columns="sales"), frame["sales"]

    def rival(X, y):
        X = X.assign(day=(X["day"] - pd.Timestamp(0)).dt.days)
        LinearRegression().fit(pd.get_dummies(X, drop_first=True), y)

    X, y = read()
    times = seconds(lambda: explorer.fit(X, y), 1), seconds(lambda: rival(X, y), 1)
    yield Row(f"fit a frame of {m:,} mixed rows, against get_dummies", *times, 2)
    what = f"read and fit {m:,} mixed rows"
    with_pandas = seconds(lambda: rival(*read()), 3)
    yield Row(f"{what}, against 3 × pandas", seconds(ours, 3), 3 * with_pandas, 1)
    tracemalloc.start()
    ours()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Row(f"{what}: memory allocated", peak / 1e6, 1000, 1, "MB")


def _longest_stall(job):
    thread, longest = threading.Thread(target=job), 0
    thread.start()
    while thread.is_alive():
        start = perf_counter()
        sleep(0.001)
        longest = max(longest, perf_counter() - start)
    return longest
