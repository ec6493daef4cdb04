"""What a student can do to a scene, for the lessons' solutions."""

from importlib import import_module

import numpy as np

from explorer.models.fitting import fit_table
from explorer.plots.canvas import strokes
from explorer.plots.catalogue import PLOTS, SETTINGS, checked
from explorer.plots.kernels.gram import sorted_gram
from explorer.plots.kernels.kernel_view import view_of
from explorer.plots.plot import Frame
from explorer.scene import edits, pins
from explorer.scene.changes import change
from explorer.scene.lessons import goals
from explorer.scene.lessons.course import load_lesson
from explorer.scene.lessons.steps import at_step

KEYS = goals.keys_for(SETTINGS, PLOTS)


def fitted(scene, watched=False):
    """Only a watched fit records the steps between its first and its last."""
    return fit_table(scene.table, scene.fit_settings, watched=watched)


def facts(scene):
    return goals.gather(scene, fitted(scene), SETTINGS)


def gram_of(scene):
    return sorted_gram(view_of(fitted(scene)))


def separates(values, y):
    """Whether one threshold on these values tells two classes apart."""
    low, high = sorted((values[y == 0], values[y == 1]), key=np.mean)
    return bool(low.max() < high.min())


def choose(**settings):
    values = {name.rstrip("_"): value for name, value in settings.items()}
    values = {name: SETTINGS[name].parse(value) for name, value in values.items()}
    return lambda scene: change(scene, values, SETTINGS.values())


def click(*places, colour=0):
    def add(scene):
        frame, (x, y) = Frame(scene, fitted(scene)), np.array(places, float).T
        canvas = PLOTS["canvas"].slice(frame)
        return strokes.add(scene, frame, canvas, x, y, strokes.PointKind(colour))

    return add


def open_plot(name):
    return lambda scene: scene.with_view(plots=(name, *scene.plots[1:]))


def pick(row):
    return lambda scene: edits.pick_row(scene, row)


def pin(scene):
    return pins.pinned(scene, fitted(scene))


def add_class(scene):
    return edits.add_class(scene, strokes.class_column(scene))


def solutions(name):
    """The lesson's module in `solutions`, which has SOLUTIONS and may have ANSWERS."""
    return import_module(f"tests.scene.lessons.solutions.test_{name.replace('-', '_')}")


def walk(name):
    """Yields the scene of each step, before and after the student has done what it asks."""
    scene = checked(load_lesson(name))
    for index in range(len(scene.lesson.steps)):
        scene = before = at_step(scene, index)
        for act in solutions(name).SOLUTIONS.get(index + 1, ()):
            scene = act(scene)
        yield before, scene


def worked(name, number):
    """The scene once step `number`, counted from 1, is done. For 0, the lesson as it opens."""
    stages = list(walk(name))
    return stages[number - 1][1] if number else stages[0][0]
