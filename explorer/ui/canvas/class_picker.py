"""The toolbar's buttons for the class and the kind of the points to be drawn."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QActionGroup, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QToolBar, QToolButton

from explorer.data.dataset import Task
from explorer.data.table import DRAWN_CLASSES
from explorer.plots.canvas.strokes import class_column, task_follows_classes
from explorer.plots.figure import Points
from explorer.render.painter import Painter
from explorer.render.text import elided
from explorer.render.theme import Theme
from explorer.scene import edits
from explorer.ui.canvas.gestures import ToolState
from explorer.ui.document import Document
from explorer.ui.style import Style
from explorer.ui.widgets import action, menu_text, tooltip

# The pixels that a class's name may take. The first at which the toolbar fits is used.
NAME_WIDTHS = (110, 80, 60, 44, 0)
NARROW_BUTTON, WIDEST_BUTTON = 20, 200


class ClassPicker(QObject):
    def __init__(
        self, bar: QToolBar, document: Document, tool_state: ToolState, style: Style
    ) -> None:
        super().__init__(bar)
        self._bar, self._document, self._tool_state, self._style = bar, document, tool_state, style
        self._names: list[str] = []
        self._theme: Theme | None = None
        self._fitted: object = None
        self._narrow = False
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
        drawing = self._document.shows("tools")
        if (
            drawing
            and index is not None
            and (scene.model.task is not Task.NUMBERS or task_follows_classes(scene))
        ):
            column = scene.table.columns[index]
            names = [str(column.label(level)) for level in column.levels[: len(self.choices)]]
        self.test.setVisible(drawing and scene.model.task in (Task.NUMBERS, Task.CLASSES))
        if not self.test.isVisible() and self.test.isChecked():
            self.test.setChecked(False)
            self._toggle_test()
        if self._names != names or self._theme is not theme:
            self._names, self._theme = names, theme
            self._show_classes()
        self.fit()

    def fit(self) -> None:
        """Shorten the names until the toolbar fits. At the last, narrow the buttons too."""
        bar, layout = self._bar, self._bar.layout()
        assert layout
        others = [each.isVisible() for each in bar.actions() if each not in self.choices]
        state = self._names, bar.width(), others, self._style.magnification
        if state == self._fitted:
            return
        self._fitted, self._narrow = state, False
        for width in NAME_WIDTHS:
            self._show_names(width)
            layout.invalidate()
            if bar.sizeHint().width() <= bar.width():
                return
        self._narrow = True
        self._show_names(0)

    def _show_names(self, width: int) -> None:
        for place, choice in enumerate(self.choices):
            choice.setVisible(place < len(self._names))
        for name, choice in zip(self._names, self.choices, strict=False):
            choice.setIconText(f" {menu_text(elided(name, width))}")
            button = self._bar.widgetForAction(choice)
            assert isinstance(button, QToolButton)
            styles = Qt.ToolButtonStyle
            button.setToolButtonStyle(
                styles.ToolButtonTextBesideIcon if width else styles.ToolButtonIconOnly
            )
            button.setMaximumWidth(NARROW_BUTTON if self._narrow else WIDEST_BUTTON)

    def _show_classes(self) -> None:
        names = self._names
        self.add.setVisible(0 < len(names) < len(self.choices))
        for place, (name, choice) in enumerate(zip(names, self.choices, strict=False)):
            choice.setIcon(_icon(place, self._style.theme))
            choice.setToolTip(tooltip(f"Draw points of class {name}  ({(place + 1) % 10})"))
            self._bar.widgetForAction(choice).setAccessibleName(f"Class {name}")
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
