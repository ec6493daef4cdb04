"""The toolbar's buttons for the class and the kind of the points to be drawn."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QActionGroup, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QToolBar, QToolButton

from explorer.data.dataset import Task
from explorer.data.table import DRAWN_CLASSES
from explorer.plots.canvas.strokes import class_column
from explorer.plots.figure import Points
from explorer.render.painter import Painter
from explorer.render.text import elided
from explorer.render.theme import Theme
from explorer.scene import edits
from explorer.ui.canvas.gestures import ToolState
from explorer.ui.document import Document
from explorer.ui.style import Style
from explorer.ui.widgets import action, menu_text, tooltip

ROOM_FOR_NAMES = 195  # pixels, shared among the classes


class ClassPicker(QObject):
    def __init__(
        self, bar: QToolBar, document: Document, tool_state: ToolState, style: Style
    ) -> None:
        super().__init__(bar)
        self._bar, self._document, self._tool_state, self._style = bar, document, tool_state, style
        self._shown: object = None
        group = QActionGroup(self)
        self.choices = [
            group.addAction(action(bar, "", partial(self._choose, place), str((place + 1) % 10)))
            for place in range(len(DRAWN_CLASSES))
        ]
        self.add = action(bar, "+", self._add, "N", "Add a class")
        self.test = action(
            bar, "Test", self._toggle_test, "T", "Draw test points, which are not fitted"
        )
        for each in *self.choices, self.test:
            each.setCheckable(True)
        bar.widgetForAction(self.add).setAccessibleName("Add a class")
        document.changed.connect(self.refresh)
        style.changed.connect(self.refresh)

    def refresh(self) -> None:
        scene, theme = self._document.scene, self._style.theme
        index, names = class_column(scene), []
        if index is not None and scene.model.task is not Task.NUMBERS:
            column = scene.table.columns[index]
            names = [str(column.label(level)) for level in column.levels[: len(self.choices)]]
        self.test.setVisible(scene.model.task in (Task.NUMBERS, Task.CLASSES))
        if not self.test.isVisible() and self.test.isChecked():
            self.test.setChecked(False)
            self._toggle_test()
        if self._shown == (names, theme):
            return
        self._shown = names, theme
        self.add.setVisible(0 < len(names) < len(self.choices))
        for place, choice in enumerate(self.choices):
            choice.setVisible(place < len(names))
            if place < len(names):
                short = elided(names[place], ROOM_FOR_NAMES / len(names)) if len(names) <= 5 else ""
                choice.setIconText(f" {menu_text(short)}")
                choice.setIcon(_icon(place, theme))
                choice.setToolTip(
                    tooltip(f"Draw points of class {names[place]}  ({(place + 1) % 10})")
                )
                button = self._bar.widgetForAction(choice)
                assert isinstance(button, QToolButton)
                button.setAccessibleName(f"Class {names[place]}")
                styles = Qt.ToolButtonStyle
                button.setToolButtonStyle(
                    styles.ToolButtonTextBesideIcon if short else styles.ToolButtonIconOnly
                )
        chosen = self._tool_state.point_kind.colour
        self._choose(chosen if chosen < len(names) else 0)

    def _choose(self, place: int) -> None:
        self._tool_state.point_kind = replace(self._tool_state.point_kind, colour=place)
        self.choices[place].setChecked(True)

    def _toggle_test(self) -> None:
        self._tool_state.point_kind = replace(
            self._tool_state.point_kind, test=self.test.isChecked()
        )

    def _add(self) -> None:
        index = class_column(self._document.scene)
        assert index is not None
        scene = edits.add_class(self._document.scene, index)
        self._document.edit(scene, "add a class")
        self._choose(len(scene.table.columns[index].levels) - 1)


def _icon(colour: int, theme: Theme) -> QIcon:
    pixmap, middle = QPixmap(64, 64), np.array([32.0])
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marks = Painter(painter, theme, pixmap.rect().toRectF(), live=False)
        marks.markers(Points(middle, middle, colour=colour, width=0.1), middle, middle, 44)
    return QIcon(pixmap)
