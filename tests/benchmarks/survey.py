"""python -m tests.benchmarks.survey: every model, plot, tool and file, in milliseconds, as m grows.

It compares with no other library. It shows what is slow, and what grows faster than its job.
"""

import os
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from explorer.data.readers.formats import read_table
from explorer.models.catalogue import MODELS
from explorer.models.fitting import fit_table, summarise
from explorer.models.kernel_settings import KERNEL
from explorer.models.settings import Settings
from explorer.plots.canvas import strokes
from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import compose
from explorer.plots.plot import Frame
from explorer.render.export.formats import export_scene
from explorer.render.view import FigureView
from explorer.scene.edits import remove_rows
from explorer.scene.formats import scene_file
from explorer.scene.sources import open_source

SIZES = 20, 200, 2000, 20_000
SOURCES = {
    "linear": "curve",
    "logistic": "moons",
    "svm": "moons",
    "kmeans": "blobs",
    "kernel-pca": "circles",
}
EXPORTED = "linear", "svm"


def timed(times, name, job):
    start = perf_counter()
    result = job()
    times[name] = 1000 * (perf_counter() - start)
    return result


def survey(model, m, view, folder):
    scene, times = (
        open_source(SOURCES[model], Settings({"model": model, "points": m, "seed": 3})),
        {},
    )
    fit = timed(times, "fit", lambda: fit_table(scene.table, scene.fit_settings))
    timed(times, "summary", lambda: summarise(fit))
    frame = Frame(scene, fit, viewport=view.plot_viewport())
    for name, plot in PLOTS.items():
        if plot.suits(MODELS[model]) and (name == "canvas" or not plot.study):
            view.show_figure(timed(times, f"draw {name}", lambda plot=plot: compose(plot, frame)))
            timed(times, f"paint {name}", view.grab)
    canvas, zero = PLOTS["canvas"].slice(frame), np.zeros(1)
    timed(
        times,
        "add a point",
        lambda: strokes.add(scene, frame, canvas, zero, zero, strokes.PointKind()),
    )
    timed(times, "move a point", lambda: strokes.move(scene, canvas, 0, 0, 0))
    timed(times, "erase", lambda: remove_rows(scene, strokes.rows_near(fit.data, canvas, 0, 0, 16)))
    if model in EXPORTED:
        for suffix in ".png", ".svg", ".pdf", ".csv", ".py", ".mlscene":
            path = folder / f"out{suffix}"
            timed(
                times,
                f"fit and export {suffix}",
                lambda path=path: export_scene(scene, path, PLOTS["canvas"], None),
            )
        timed(times, "read .csv", lambda: read_table(folder / "out.csv"))
        timed(times, "read .mlscene", lambda: scene_file.load(folder / "out.mlscene"))
    return times


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application, view = QApplication([]), FigureView()
    view.resize(700, 730)
    view.arrange()
    with tempfile.TemporaryDirectory() as scratch:
        for model in SOURCES:
            survey(model, 30, view, Path(scratch))  # loads the libraries
            sizes = *SIZES, 100_000 if KERNEL in MODELS[model].settings else 1_000_000
            with threadpool_limits(1):
                columns = [survey(model, m, view, Path(scratch)) for m in sizes]
            print(f"\n{model:<26}" + "".join(f"{m:>12,}" for m in sizes))
            for name in columns[0]:
                print(
                    f"{name:<26}" + "".join(f"{times[name]:>12,.1f}" for times in columns),
                    flush=True,
                )
