"""Times the real window on the display in DISPLAY (or Xvfb's), at 1400×860."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter, process_time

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
from explorer.ui.application import SIZE
from explorer.ui.process import ProcessSetup
from tests.benchmarks.measure import Row, seconds
from tests.driver import LEFT, RIGHT, Driver, wait_until

FRAME = 1 / 60
MOUSE_MS = 8  # an ordinary mouse reports 125 times a second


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
        ProcessSetup(app.window)
        try:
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

        pause(2.5)  # past the loading of the compiled solvers
        while len(times) < 15:
            place = app.pixel(*random.uniform(-1.8, 1.8, 2))
            if app.canvas.axes.row_at(place) is None:
                paints.seen.clear()
                start = perf_counter()
                QTest.mouseClick(app.canvas.viewport(), (LEFT, RIGHT)[len(times) % 2], pos=place)
                wait_until(finished)
                times.append(finished() - start)
                app.rest()
                pause(0.3)
        *features, y = (column.values for column in app.scene.table.columns)
    rival = scikit_learn_picture(np.column_stack(features), y, 0.6)
    return Row(f"click to finished Gaussian boundary, m = {m:,}", np.median(times), rival, goal)


def dragged(app, widget, start, reach, news, card=None):
    """The gaps between frames, while the mouse went to and fro."""
    paints = Paints(card or app.canvas)
    pause(2.5)
    QTest.mousePress(widget, LEFT, pos=start)
    began = perf_counter()

    def move():
        swing = abs((perf_counter() - began + 0.5) % 2 - 1) * 2 - 1
        QTest.mouseMove(widget, start + reach * swing)

    pause(3, move)
    QTest.mouseRelease(widget, LEFT, pos=start)
    return paints.gaps(news)


def frames(what, gaps, budget=FRAME):
    """A row with the 95th percentile of the gaps between frames."""
    return Row(f"{what} ({1 / gaps.mean():.0f} a second)", np.percentile(gaps, 95), budget, 1)


def new_fit(drawn, _):
    return drawn.frame.result


def drag_a_point(what, goal_time, source, plots=(), **settings):
    with window(source, plots, **settings) as app:
        x, y = app.canvas.drawn.slice.place(app.canvas.drawn.slice.data)
        middle = np.hypot(x - x.mean(), y - y.mean()).argmin()
        start = app.pixel(x[middle], y[middle])
        gaps = dragged(app, app.canvas.viewport(), start, QPoint(150, 90), new_fit)
    return frames(f"drag a point: {what}", gaps, goal_time)


def drag_a_slider(name, source, **settings):
    with window(source, **settings) as app:
        bar = app.editor(name).bar
        start = QPoint(8 + (bar.width() - 16) * bar.value() // bar.maximum(), bar.height() // 2)
        gaps = dragged(app, bar, start, QPoint(-65, 0), lambda drawn, _: drawn.frame.result)
    return frames(f"dragging the {name} slider, m = {settings['points']:,}", gaps)


def play(what, source, plots=(), **settings):
    """Ask for a new step every 4 ms, which is faster than the timeline ever does."""
    with window(source, plots, **settings) as app:
        playback, paints = app.window.playback, Paints(app.window.cards[0])
        pause(2.5)
        pause(3, lambda: playback.seek((playback.index + 1) % playback.count), 4)
        gaps = paints.gaps(lambda drawn, _: drawn.frame.at)
    return frames(f"playing: {what}", gaps)


def turn_the_bowl(m):
    with window("line", ("surface3d", "canvas", "cost"), points=m, optimizer="gd") as app:
        bowl = app.window.cards[0]
        middle = bowl.rect().center()
        gaps = dragged(app, bowl.viewport(), middle, QPoint(200, 30), lambda _, turn: turn, bowl)
    return frames(f"turning the bowl, m = {m:,}", gaps)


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
            return seconds(lambda: subprocess.run(command, env=environment, check=True), 5)

        return Row(
            "start to first picture, against a bare window", starting(OURS), starting(BARE), 1 / 1.5
        )


def idle():
    with window("moons"):
        pause(4)
        before = process_time()
        pause(3)
        used = process_time() - before
    return Row("processor time in 3 s of idling, against 1% of it", used, 0.03, 1)


def run(quick):
    yield start_up()
    application = QApplication.instance() or QApplication([])
    application.setStyle("Fusion")
    for m, goal in (100, 3), (2000, 5), (10_000, 10):
        yield click_to_boundary(m, goal)
    for m in (2000,) if quick else (200, 2000):
        yield drag_a_point(f"descent, m = {m:,}", FRAME, "line", points=m, optimizer="gd")
        yield drag_a_point(
            f"logistic, m = {m:,}", FRAME, "moons", points=m, degree=3, **{"lambda": 1.0}
        )
        yield drag_a_point(f"Gaussian SVM, m = {m:,}", FRAME, "moons", points=m)
        yield drag_a_slider("lambda", "curve", points=m, degree=6, **{"lambda": 0.1})
        yield drag_a_slider("sigma", "moons", points=m)
        yield play(f"descent, m = {m:,}", "line", points=m, optimizer="gd")
        yield play(f"SVM, m = {m:,}", "moons", points=m)
    yield play(
        "descent in the bowl, m = 2,000",
        "line",
        ("surface3d", "canvas", "cost"),
        points=2000,
        optimizer="gd",
    )
    yield turn_the_bowl(2000)
    for kernel in (
        ("gaussian",) if quick else ("gaussian", "linear", "polynomial", "sigmoid", "exp(-dist)")
    ):
        plots = "canvas", "lift", "gram"
        yield drag_a_point(
            f"{kernel}, lift and gram, m = 500",
            2 * FRAME,
            "circles",
            plots,
            points=500,
            kernel=kernel,
        )
    yield longest_stall("SVM, m = 20,000", "moons", edit_about, points=20_000)
    if not quick:
        yield longest_stall("SVM, m = 100,000", "moons", edit_about, points=100_000)
        yield longest_stall("regression, m = 1,000,000", "line", edit_about, points=1_000_000)
    yield idle()
