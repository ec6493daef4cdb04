"""Makes frames from built-in data, and reads the marks of the figures drawn from them."""

import numpy as np

from explorer.data.builtin import load
from explorer.models.fitting import fit_table
from explorer.models.settings import parse_settings
from explorer.plots.catalogue import SETTINGS
from explorer.plots.figure import Points
from explorer.plots.plot import Frame
from explorer.scene.scene import Scene


def frame_of(table, model="svm", **settings):
    table = load(table) if isinstance(table, str) else table
    scene = Scene(table, parse_settings({"model": model, **settings}, SETTINGS))
    return Frame(scene, fit_table(table, scene.fit_settings, watched=True))


def coordinates(mark):
    """One row for each of a mark's points, without the gaps of a line."""
    found = np.column_stack(
        [np.ravel(each) for each in (mark.x, mark.y, mark.z) if each is not None]
    )
    return found[np.isfinite(found).all(axis=1)]


def labelled(figure, label):
    (mark,) = (each for each in figure.marks if each.label == label)
    return coordinates(mark)


def rows_shown(figure):
    """Where the data's points are drawn, in the table's order."""
    marks = [each for each in figure.marks if isinstance(each, Points) and each.rows is not None]
    order = np.argsort(np.concatenate([mark.rows for mark in marks]))
    return np.vstack([coordinates(mark) for mark in marks])[order]
