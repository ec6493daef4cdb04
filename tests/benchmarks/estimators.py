"""Times the models that scikit-learn fits, from a click to the picture, on 200 points."""

from time import perf_counter, process_time

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.base import clone
from sklearn.inspection import DecisionBoundaryDisplay

from tests.benchmarks.measure import Row
from tests.benchmarks.window import Paints, pause, window
from tests.driver import LEFT, RIGHT, wait_until

GOALS = {"tree": 2, "naive-bayes": 2, "knn": 2, "forest": 1, "network": 1}
CLICKS = 5


def scikit_learn_picture(canvas, fit):
    """The time and the processor time for the same estimator and points, on 100×100 nodes."""
    (axes,), X, y = canvas.figure.axes, fit.scaling(fit.data.X), fit.data.y
    start, used = perf_counter(), process_time()
    axes.clear()
    DecisionBoundaryDisplay.from_estimator(clone(fit.estimator).fit(X, y), X, ax=axes)
    axes.scatter(*X.T, c=y)
    canvas.draw()
    return perf_counter() - start, process_time() - used


def click_to_picture(model, goal):
    """The first picture of the new fit may be coarse. The finished one is not drawn again."""
    random, times = np.random.default_rng(0), []
    canvas = FigureCanvasAgg(Figure(figsize=(7, 7)))
    canvas.figure.add_subplot()
    with window("moons", model=model, points=200, noise=0.35, seed=7) as app:
        paints = Paints(app.canvas)
        pause(2.5)  # past the window's own start-up work
        while len(times) < CLICKS:
            place = app.pixel(*random.uniform(-1.8, 1.8, 2))
            if app.canvas.axes.row_at(place) is None:
                paints.seen.clear()
                start, used = perf_counter(), process_time()
                QTest.mouseClick(app.canvas.viewport(), (LEFT, RIGHT)[len(times) % 2], pos=place)
                wait_until(lambda: app.window.idle)
                fit, used = app.window.present_fit, process_time() - used
                shown = [
                    (time, drawn) for time, drawn, _ in paints.seen if drawn.frame.result is fit
                ]
                finest = max(drawn.frame.time_budget for _, drawn in shown)
                last = next(time for time, drawn in shown if drawn.frame.time_budget == finest)
                ours = shown[0][0] - start, last - start, used
                times.append((*ours, *scikit_learn_picture(canvas, fit)))
                pause(0.2)
    first, finished, used, rival, rival_used = np.median(times, axis=0)
    yield Row(f"click to first picture: {model}, m = 200", first, rival)
    yield Row(f"click to finished picture: {model}, m = 200", finished, rival, goal)
    yield Row(f"processor time, all three plots: {model}, m = 200", used, rival_used)


def run(quick):
    application = QApplication.instance() or QApplication([])
    application.setStyle("Fusion")
    for model, goal in GOALS.items():
        yield from click_to_picture(model, goal)
