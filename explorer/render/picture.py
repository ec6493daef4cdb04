"""A plot as a picture, with no window."""

import os
from dataclasses import replace

from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from explorer.models.fitting import fit_table, last
from explorer.plots.compose import compose
from explorer.plots.plot import Frame, Plot
from explorer.render.theme import LIGHT, Theme
from explorer.render.view import FigureView
from explorer.scene.scene import Scene


def picture(
    plot: Plot,
    scene: Scene,
    size: tuple[int, int] = (712, 740),
    scale: float = 1.0,
    at: int = -1,
    theme: Theme = LIGHT,
    **frame_fields: object,
) -> QImage:
    if not QApplication.instance():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QApplication([])
    view = FigureView()
    view.theme, view.turn = theme, scene.view.turn
    view.resize(*size)
    fit = fit_table(scene.table, scene.fit_settings, watched=True)
    frame = Frame(scene, fit, at, patience=100, **frame_fields)  # type: ignore[arg-type]
    if plot.study and (question := plot.study.ask(frame)) is not None:
        frame = replace(frame, study=last(plot.study.answer(question)))
    for _ in range(3):
        view.show_figure(compose(plot, replace(frame, viewport=view.plot_viewport(scale))))
    image = QImage(round(size[0] * scale), round(size[1] * scale), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        view.paint_onto(painter)
    return image
