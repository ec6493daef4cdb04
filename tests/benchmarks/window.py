"""Times the real window on the display in DISPLAY (or Xvfb's), at 1400×860.

The rows at 2× are timed in a second process, and need a screen of 2800×1720.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter, process_time
from unittest.mock import patch

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.svm import SVC

from explorer.models.settings import Settings
from explorer.scene.sources import open_source
from explorer.ui import process
from explorer.ui.application import SIZE
from explorer.ui.engine.playback import INSTANT
from tests.benchmarks.measure import Row, seconds
from tests.driver import LEFT, RIGHT, Driver, wait_until

FRAME = 1 / 60
MOUSE_MS = 8  # an ordinary mouse reports 125 times a second
MOVING = 1.5  # seconds for which each drag or run is timed
MANY = 20_000  # points, with which the goal is 30 frames a second

# Each model of our own: its data set and settings, and the slider to drag.
MODELS = {
    "descent": ("line", {"optimizer": "gd"}, None),
    "ridge": ("curve", {"degree": 6, "lambda": 0.1}, "lambda"),
    "logistic": ("moons", {"degree": 3, "lambda": 1.0}, "lambda"),
    "Gaussian SVM": ("moons", {}, "sigma"),
    "SVR": ("curve", {"model": "svr"}, "epsilon"),
    "k-means": ("moons", {"model": "kmeans"}, None),
    "kernel PCA": ("moons", {"model": "kernel-pca"}, "sigma"),
}
PLAYED = "descent", "logistic", "Gaussian SVM", "SVR", "k-means"


class Paints(QObject):
    """Records when each paint of a card reached the screen, and what it showed."""

    def __init__(self, card):
        super().__init__(card)
        self.card, self.seen = card, []
        self.painted = False
        card.viewport().installEventFilter(self)
        card.window().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and not watched.isWindow():
            self.painted = True
        elif event.type() == QEvent.Type.UpdateRequest and watched.isWindow():
            watched.event(event)  # which paints and flushes
            if self.painted:
                self.seen.append((perf_counter(), self.card.drawn, self.card.turn))
            self.painted = False
            return True
        return False

    def gaps(self, news):
        """The times between the paints at which the value of `news` changed."""
        times, before = [], None
        for time, drawn, turn in self.seen:
            if before != (before := news(drawn, turn)):
                times.append(time)
        return np.diff(times[1:])


@contextmanager
def window(source, plots=(), rest=True, **settings):
    scene = open_source(source, Settings(settings)).with_view(plots=plots)
    with tempfile.TemporaryDirectory() as folder:
        app = Driver(scene, Path(folder), size=SIZE)
        try:
            with patch.object(process, "WARM_UP_MS", 0 if rest else process.WARM_UP_MS):
                setup = process.ProcessSetup(app.window)
            if rest:  # which includes the loading of the compiled solvers
                app.rest()
                wait_until(lambda: setup._warmer.idle)
            yield app.rest() if rest else app
        finally:
            app.close()


def pause(duration, every=None, milliseconds=MOUSE_MS):
    loop, timer = QEventLoop(), QTimer(interval=milliseconds, timerType=Qt.TimerType.PreciseTimer)
    if every:
        timer.timeout.connect(every)
        timer.start()
    QTimer.singleShot(round(duration * 1000), loop.quit)
    loop.exec()
    timer.stop()


def scikit_learn_picture(X, y, sigma):
    figure = Figure(figsize=(7, 7))
    canvas, axes = FigureCanvasAgg(figure), figure.add_subplot()

    def draw():
        axes.clear()
        model = SVC(gamma=0.5 / sigma**2).fit(X, y)
        DecisionBoundaryDisplay.from_estimator(model, X, ax=axes)
        axes.scatter(*X.T, c=y)
        canvas.draw()

    return seconds(draw, 1.0)


def click_to_boundary(m, goal):
    random, times = np.random.default_rng(m), []
    with window("moons", points=m, noise=0.35, sigma=0.6, seed=7) as app:
        paints = Paints(app.canvas)

        def finished():
            for time, drawn, _ in paints.seen:
                if drawn.frame.result is app.window.present_fit and not drawn.figure.rough:
                    return time
            return None

        while len(times) < 11:
            place = app.pixel(*random.uniform(-1.8, 1.8, 2))
            if app.canvas.axes.row_at(place) is None:
                paints.seen.clear()
                start = perf_counter()
                QTest.mouseClick(app.canvas.viewport(), (LEFT, RIGHT)[len(times) % 2], pos=place)
                wait_until(finished)
                times.append(finished() - start)
                app.rest()
                pause(0.35)  # in which the draft is written
        *features, y = (column.values for column in app.scene.table.columns)
    rival = scikit_learn_picture(np.column_stack(features), y, 0.6)
    return Row(f"click to finished Gaussian boundary, m = {m:,}", np.median(times), rival, goal)


def timed(what, card, act, milliseconds, news, budget):
    """A row for the frames that a card shows while `act` is called again and again.

    It has the 95th percentile of the gaps between frames, or their mean if the goal is a rate.
    """
    paints, began = Paints(card), process_time()
    pause(MOVING, act, milliseconds)
    used, gaps = process_time() - began, paints.gaps(news)
    if not len(gaps):
        gaps = np.array([MOVING])
    what = f"{card.devicePixelRatioF():g}× {what}"
    what += f" ({1 / gaps.mean():.0f}/s, CPU {1000 * used / (len(gaps) + 2):.0f} ms)"
    if budget is None:
        return Row(what, gaps.mean(), 2 * FRAME, 1)
    return Row(what, np.percentile(gaps, 95), budget, 1)


def dragged(
    what, card, widget, start, reach, budget, news=lambda drawn, _: drawn.frame.result, swings=1
):
    """Move the mouse to and fro. By default, only a frame that shows a new fit counts."""
    QTest.mousePress(widget, LEFT, pos=start)
    began = perf_counter()

    def move():
        swing = abs(((perf_counter() - began) * 2 * swings / MOVING + 0.5) % 2 - 1) * 2 - 1
        QTest.mouseMove(widget, start + reach * swing)

    row = timed(what, card, move, MOUSE_MS, news, budget)
    QTest.mouseRelease(widget, LEFT, pos=start)
    return row


def drag_a_point(app, what, budget):
    canvas = app.canvas
    x, y = canvas.drawn.slice.place(canvas.drawn.slice.data)
    middle = np.hypot(x - x.mean(), y - y.mean()).argmin()
    start = app.pixel(x[middle], y[middle])
    return dragged(
        f"drag a point: {what}", canvas, canvas.viewport(), start, QPoint(150, 90), budget
    )


def drag_a_slider(app, name, what, budget):
    """A slider's values are rounded, so it must move quickly to give a new one at each report."""
    bar = app.editor(name).bar
    start = QPoint(8 + (bar.width() - 16) * bar.value() // bar.maximum(), bar.height() // 2)
    return dragged(f"drag {name}: {what}", app.canvas, bar, start, QPoint(-65, 0), budget, swings=3)


def play(app, what, budget):
    """Ask for a new step every 4 ms, which is faster than the timeline ever does."""
    playback = app.window.playback
    playback.set_speed(1.0)  # at which a solver records every step
    app.window.solver.restart()
    wait_until(lambda: not app.window.solver.busy)
    playback.seek(0)
    app.rest()

    def step():
        playback.seek((playback.index + 1) % playback.count)

    card = app.window.cards[0]
    row = timed(f"play: {what}", card, step, 4, lambda drawn, _: drawn.frame.at, budget)
    playback.set_speed(INSTANT)
    playback.seek(playback.count - 1)
    return row


def every_model(m, names=tuple(MODELS)):
    budget = FRAME if m < MANY else None
    for name in names:
        (source, settings, slider), what = MODELS[name], f"{name}, m = {m:,}"
        with window(source, points=m, **settings) as app:
            yield drag_a_point(app, what, budget)
            if name in PLAYED:
                yield play(app.rest(), what, budget)
            if slider:
                yield drag_a_slider(app.rest(), slider, what, budget)


def without_points():
    with window(None, model="function") as app:
        yield play(app, "descent on a typed function", FRAME)


def the_bowl(m):
    with window("line", ("surface3d", "canvas", "cost"), points=m, optimizer="gd") as app:
        yield play(app, f"descent in the bowl, m = {m:,}", FRAME)
        bowl = app.rest().window.cards[0]
        way = bowl.viewport(), bowl.rect().center(), QPoint(200, 30)
        yield dragged(f"turn the bowl, m = {m:,}", bowl, *way, FRAME, lambda _, turn: turn)


def lift_and_gram(kernel):
    with window("circles", ("canvas", "lift", "gram"), points=500, kernel=kernel) as app:
        return drag_a_point(app, f"{kernel}, lift, gram", 2 * FRAME)


def longest_stall(what, source, act, **settings):
    with window(source, rest=False, **settings) as app:
        wait_until(lambda: app.canvas.drawn)
        pause(0.3)
        beats, timer = [perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: beats.append(perf_counter()))
        timer.start()
        act(app.rest())
        pause(2)
        timer.stop()
    return Row(f"longest stall: {what}", np.diff(beats).max(), 3 * FRAME, 1)


def edit_about(app):
    app.click(0.3, 2.4).stroke((0.3, 2.4), (1, 1)).press(app.window.toolbar.undo)
    app.press(app.window.toolbar.tools["Erase"]).stroke((0.3, 2), (1, 1))
    app.wheel(app.pixel(0, 1), 3).rest().press(app.window.toolbar.table)


FIRST_PAINT = """
import os
from PySide6.QtCore import QTimer
def leave():
    QTimer.singleShot(0, lambda: os._exit(0))
"""
BARE = """
import pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        leave()
application, plot = pg.mkQApp(), Plot()
plot.plot([1, 3, 2])
plot.resize(1400, 860)
plot.show()
application.exec()
"""
OURS = """
from explorer.cli import main
from explorer.render.view import FigureView
def drawForeground(self, *arguments, paint=FigureView.drawForeground):
    paint(self, *arguments)
    if any(mark.label == "this step" for mark in self.figure.marks):
        leave()
FigureView.drawForeground = drawForeground
main([])
"""


def start_up():
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "XDG_DATA_HOME": folder, "PYTHONDONTWRITEBYTECODE": ""}

        def starting(script):
            command = [sys.executable, "-c", FIRST_PAINT + script]
            return seconds(lambda: subprocess.run(command, env=environment, check=True), 3)

        return Row(
            "start to first picture, against a bare window", starting(OURS), starting(BARE), 1 / 1.3
        )


def idle():
    with window("moons"):
        pause(1.5)
        before = process_time()
        pause(3)
        used = process_time() - before
    return Row("processor time in 3 s of idling, against 1% of it", used, 0.03, 1)


def start_qt():
    (QApplication.instance() or QApplication([])).setStyle("Fusion")


def at_double_density(quick):
    """Qt's scale is fixed when it starts, so these rows come from this file run as a program."""
    command = [sys.executable, "-m", __name__, *(["--quick"] if quick else [])]
    environment = {**os.environ, "QT_SCALE_FACTOR": "2"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as child:
        while child.stdout.peek(1):
            yield pickle.load(child.stdout)
    assert child.returncode == 0, "The rows at 2× could not be timed."


def dense_rows(quick):
    start_qt()
    room = QApplication.primaryScreen().size()
    if room.width() < SIZE[0] or room.height() < SIZE[1]:
        print("At 2× the window is larger than the screen, which flatters it.", file=sys.stderr)
    yield from every_model(2000)
    yield from without_points()
    if not quick:
        yield from every_model(200, ["Gaussian SVM"])
        yield from every_model(MANY)


def run(quick):
    yield start_up()
    start_qt()
    for m, goal in (100, 5), (2000, 10), (10_000, 30):
        yield click_to_boundary(m, goal)
    yield from every_model(2000)
    yield from at_double_density(quick)
    yield from the_bowl(2000)
    for kernel in ("gaussian",) if quick else ("gaussian", "polynomial", "exp(-dist)"):
        yield lift_and_gram(kernel)
    yield longest_stall("SVM, m = 20,000", "moons", edit_about, points=20_000)
    if not quick:
        yield longest_stall("SVM, m = 100,000", "moons", edit_about, points=100_000)
        yield longest_stall("regression, m = 1,000,000", "line", edit_about, points=1_000_000)
    yield idle()


if __name__ == "__main__":
    for row in dense_rows("--quick" in sys.argv):
        pickle.dump(row, sys.stdout.buffer)
        sys.stdout.flush()
