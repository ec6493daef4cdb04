"""Times a 2×3 grid of C and σ on 200 points: following a dragged point, and as a PDF."""

import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QApplication
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.svm import SVC

from explorer.models.settings import Settings
from explorer.plots.compare.compare import PENDING, PLOT
from explorer.render.export.formats import export_scene
from explorer.scene.sources import open_source
from tests.benchmarks.measure import Row, seconds
from tests.benchmarks.window import FRAME, dragged, window

PRICES, SIGMAS = (0.1, 100), (0.2, 0.5, 2)
GRID = {"points": 200, "compare": ("C=0.1,100", "sigma=0.2,0.5,2")}


def drag_a_point():
    """Only frames count in which every panel has the fit of the points on show."""
    last_complete = [None]

    def refitted(drawn, _):
        if all(panel.score != PENDING for panel in drawn.figure.panels):
            last_complete[0] = drawn.frame.scene.table
        return last_complete[0]

    with window("moons", (PLOT.name, "cost", "margins"), **GRID) as app:
        canvas = app.canvas.canvases[0]
        x, y = canvas.slice.place(canvas.slice.data)
        middle = np.hypot(x - x.mean(), y - y.mean()).argmin()
        start = QPointF(*canvas.axes.project(x[middle], y[middle], None)).toPoint()
        what, widget = "drag a point: 2×3 grid of C and σ, m = 200", app.canvas.viewport()
        return dragged(what, app.canvas, widget, start, QPoint(70, 45), 2 * FRAME, refitted)


def scikit_learn_pdf(X, y, path):
    """The same picture: shading, the boundary, the margins, the support vectors and the points."""
    figure = Figure(figsize=(13.33, 7.5))
    grid = figure.subplots(len(PRICES), len(SIGMAS), sharex=True, sharey=True)
    for axes, (C, sigma) in zip(grid.flat, product(PRICES, SIGMAS), strict=True):
        model = SVC(C=C, gamma=0.5 / sigma**2).fit(X, y)
        shown = DecisionBoundaryDisplay.from_estimator(model, X, ax=axes, alpha=0.3)
        axes.contour(shown.xx0, shown.xx1, shown.response, [-1, 0, 1])
        axes.scatter(*model.support_vectors_.T, s=80, facecolors="none", edgecolors="k")
        axes.scatter(*X.T, c=y)
        axes.set_title(f"C = {C}, σ = {sigma}: {model.score(X, y):.1%}")
    figure.savefig(path)


def export_a_pdf():
    """Each export has points of its own, so that no fit is reused."""
    scenes = (open_source("moons", Settings({**GRID, "seed": seed})) for seed in range(1000))
    *features, y = (column.values for column in next(scenes).table.columns)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "grid.pdf"
        ours = seconds(lambda: export_scene(next(scenes), path, PLOT), 4)
        rival = seconds(lambda: scikit_learn_pdf(np.column_stack(features), y, path), 4)
    return Row("export to PDF: 2×3 grid of C and σ, m = 200", ours, rival, 2)


def run(quick):
    application = QApplication.instance() or QApplication([])
    application.setStyle("Fusion")
    yield export_a_pdf()
    yield drag_a_point()
