"""Pictures as arrays, to compare exports with the screen."""

from dataclasses import replace

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage
from scipy.ndimage import uniform_filter

from explorer.models.settings import parse_settings
from explorer.plots.catalogue import SETTINGS
from explorer.plots.compose import compose
from explorer.plots.switches import for_export, unused_labels
from explorer.plots.words import captioned
from explorer.render.view import FigureView
from explorer.scene.sources import open_source


def scene_from(source, **given):
    return open_source(source and str(source), parse_settings(given, SETTINGS))


def pixels(picture, size=None):
    """A path, a QImage or a Pillow image as an array of shape (rows, columns, 3)."""
    if isinstance(picture, QImage):
        picture = picture.convertToFormat(QImage.Format.Format_RGBX8888)
        picture = Image.frombytes("RGBX", picture.size().toTuple(), bytes(picture.constBits()))
    elif not isinstance(picture, Image.Image):
        picture = Image.open(picture)
    picture = picture.convert("RGB")
    return np.asarray(picture.resize(size, Image.Resampling.BOX) if size else picture, float)


def on_screen(qtbot, snapshot):
    """The pixels of the snapshot in a widget, drawn as the window would, with an export's words."""
    view = FigureView()
    qtbot.addWidget(view)
    view.theme = snapshot.theme
    view.resize(snapshot.page.toSize())
    for _ in range(3):
        frame = replace(snapshot.frame, viewport=view.plot_viewport(1.0), time_budget=100)
        figure = captioned(compose(snapshot.plot, frame), frame, snapshot.plot.follows_step)
        view.show_figure(for_export(figure, unused_labels([figure])))
    return pixels(view.grab().toImage(), snapshot.page.toSize().toTuple())


def worst_difference(a, b):
    """The largest mean difference over any patch the size of a marker, out of 255.

    Renderers may smooth edges in their own ways, but none may lose a point or a label.
    """
    assert a.shape == b.shape
    return np.abs(uniform_filter(a - b, (13, 13, 1))).max()
