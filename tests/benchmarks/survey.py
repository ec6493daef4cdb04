"""python -m tests.benchmarks.survey [CASE ...]: every model, plot, tool and file as m grows.

It prints milliseconds, and compares with no other library. It shows what is slow, and what grows
faster than its job. A dash means that the job was refused, or that it was too slow at a smaller m.
"""

import os
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from io import StringIO
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

import explorer
from explorer.cli import main
from explorer.errors import ExplorerError
from explorer.models.fitting import fit_table
from explorer.models.settings import Settings
from explorer.models.summary import summarise
from explorer.plots.canvas import strokes
from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import compose
from explorer.plots.plot import Frame
from explorer.render.export.formats import export_scene
from explorer.render.view import FigureView
from explorer.scene.edits import remove_rows
from explorer.scene.formats import scene_file
from explorer.scene.sources import open_source
from tests.mixed import insurance

SIZES = 20, 200, 2000, 20_000
SLOW = 2000  # milliseconds, after which a job is not tried at a larger m
STUDY_SECONDS = 5  # after which a study is abandoned
EXPORTS = ".png", ".svg", ".pdf", ".html", ".csv", ".py", ".mlscene"

# The data, the settings and the largest m. "mixed" is a file with a date and two categories.
CASES = {
    "linear": ("curve", {"model": "linear"}, 1_000_000),
    "lasso": ("curve", {"degree": 8, "penalty": "l1", "lambda": 0.5}, 1_000_000),
    "mixed": ("mixed", {"model": "linear"}, 1_000_000),
    "logistic": ("moons", {"model": "logistic", "class_weight": "balanced"}, 1_000_000),
    "svm": ("moons", {"model": "svm"}, 100_000),
    "svr": ("curve", {"model": "svr"}, 50_000),
    "mixed-svr": ("mixed", {"model": "svr"}, 50_000),
    "kmeans": ("blobs", {"model": "kmeans"}, 1_000_000),
    "kernel-pca": ("circles", {"model": "kernel-pca"}, 100_000),
    **{name: ("moons", {"model": name}, 100_000) for name in ("knn", "tree", "forest", "network")},
    "naive-bayes": ("moons", {"model": "naive-bayes"}, 1_000_000),
}


class Times(dict):
    """The milliseconds that each job took, by its name and then by m."""

    m = 0

    def of(self, name, job):
        row = self.setdefault(name, {})
        if max(row.values(), default=0) < SLOW:
            with suppress(ExplorerError):
                start = perf_counter()
                result = job()
                row[self.m] = 1000 * (perf_counter() - start)
                return result
        return None


def finish_study(study, question):
    start = perf_counter()
    for _ in study.answer(question):
        if perf_counter() - start > STUDY_SECONDS:
            break


def in_the_window(times, scene, fit, view):
    """The work that the window's threads do."""
    frame = Frame(scene, fit, viewport=view.plot_viewport())
    for name, plot in PLOTS.items():
        if not plot.suits(scene.model) or name == "timing":
            continue
        with suppress(ExplorerError):
            if plot.study and (question := plot.study.ask(frame)) is not None:
                times.of(f"study {name}", partial(finish_study, plot.study, question))
            elif figure := times.of(f"draw {name}", partial(compose, plot, frame)):
                view.show_figure(figure)
                times.of(f"paint {name}", view.grab)
    canvas, place = PLOTS["canvas"].slice(frame), np.ones(1)
    kind = strokes.PointKind()
    times.of("add a point", lambda: strokes.add(scene, frame, canvas, place, place, kind))
    times.of("move a point", lambda: strokes.move(scene, canvas, 0, 1, 1))
    times.of("erase", lambda: remove_rows(scene, strokes.rows_near(fit.data, canvas, 1, 1, 16)))


def by_command(times, scene, folder):
    for suffix in EXPORTS:
        export = partial(export_scene, scene, folder / f"out{suffix}", PLOTS["canvas"])
        times.of(f"fit and export {suffix}", export)
    if max(times["fit and export .mlscene"]) == times.m:
        times.of("read .mlscene", lambda: scene_file.load(folder / "out.mlscene"))
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            times.of("ml-explorer fit", lambda: main(["fit", str(folder / "out.mlscene")]))


def from_python(times, X, y, settings):
    if result := times.of("explorer.fit", lambda: explorer.fit(X, y, **settings)):
        times.of("predict", lambda: result.predict(X))
        times.of("plot as SVG", lambda: result.plot()._repr_svg_())


def survey(times, case, m, view, folder):
    (source, settings, _), times.m = CASES[case], m
    if source == "mixed":
        rows = insurance(m, seed=3)
        rows.charges += np.random.default_rng(3).normal(0, 60, m)
        rows.to_csv(path := folder / "mixed.csv", index=False)
        scene = times.of("read .csv", lambda: open_source(str(path), Settings(settings)))
    else:
        scene = open_source(source, Settings({**settings, "points": m, "seed": 3}))
    if fit := times.of("fit", lambda: fit_table(scene.table, scene.fit_settings)):
        times.of("summary", lambda: summarise(fit))
        in_the_window(times, scene, fit, view)
        by_command(times, scene, folder)
        if source == "mixed":
            from_python(times, rows.drop(columns="charges"), rows.charges, settings)
        else:
            from_python(times, fit.data.X, fit.data.y, settings)


def run(cases):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _application, view = QApplication([]), FigureView()
    view.resize(700, 730)
    view.arrange()
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            survey(Times(), case, 30, view, Path(scratch))  # loads the libraries
            times, sizes = Times(), (*SIZES, CASES[case][2])
            with threadpool_limits(1):
                for m in sizes:
                    survey(times, case, m, view, Path(scratch))
            print(f"\n{case:<26}" + "".join(f"{m:>12,}" for m in sizes))
            for name, row in times.items():
                cells = (f"{row[m]:,.1f}" if m in row else "–" for m in sizes)
                print(f"{name:<26}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


if __name__ == "__main__":
    run(sys.argv[1:] or CASES)
