"""The table of a scene's points, in which values can be typed."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QPushButton, QVBoxLayout, QWidget

from explorer.models.fit import Fit
from explorer.notation import counted
from explorer.scene import edits
from explorer.scene.scene import Scene
from explorer.ui.table.cells_model import cells_view
from explorer.ui.table.points_model import PREDICTED, TEST, PointsModel
from explorer.ui.table.predictor import Predictor
from explorer.ui.widgets import plain_label, show_message

# With more columns than this, or long texts, Test and Predicted go first, so that they are in view.
COLUMNS_IN_VIEW = 3
COLUMNS_MEASURED = 12
WIDEST_COLUMN = 260
DELETING_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class PointsTable(QWidget):
    edited = Signal(Scene, str)  # the new scene, and the edit's name for Undo

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._model = PointsModel(self)
        self.view = cells_view(self._model, "Points")
        self.view.installEventFilter(self)
        self.add_button, self.delete_button = QPushButton("Add"), QPushButton("Delete")
        self.add_button.setToolTip("Add a row at the end.")
        self.delete_button.setToolTip("Delete the selected rows.")
        self._count, self.problem = plain_label(name="note"), plain_label(name="problem")
        self.problem.hide()
        self.predictor = Predictor()
        buttons = QHBoxLayout()
        buttons.addWidget(self._count, 1)
        buttons.addWidget(self.add_button)
        buttons.addWidget(self.delete_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view, 1)
        layout.addWidget(self.problem)
        layout.addLayout(buttons)
        layout.addWidget(self.predictor)
        self._model.edited.connect(self._pass_on)
        self._model.refused.connect(partial(show_message, self.problem))
        self._model.modelReset.connect(self._size_columns)
        self.view.selectionModel().selectionChanged.connect(self._enable_delete)
        self.add_button.clicked.connect(self._add)
        self.delete_button.clicked.connect(self._delete)

    def show_scene(self, scene: Scene, fit: Fit | None, at: int = -1) -> None:
        """Shows the scene's points and predictions. `fit` is None while it is out of date."""
        if self._model.scene and self._model.scene.table is not scene.table:
            self.problem.hide()
        self._model.show_scene(scene, fit, at)
        self._count.setText(counted(len(scene.table), "row"))
        self.predictor.show_fit(fit, at, scene.table.drawn)
        self._enable_delete()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Makes Delete and Backspace delete rows, even where the window has them as shortcuts."""
        if not (isinstance(event, QKeyEvent) and event.key() in DELETING_KEYS):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._delete()
        event.accept()
        return True

    def _size_columns(self) -> None:
        header, width = self.view.horizontalHeader(), len(self._model.columns)
        metrics = self.view.fontMetrics()
        pad, narrowest = metrics.horizontalAdvance("000"), metrics.horizontalAdvance("-0.00000")
        all_in_view = self._model.columnCount() <= COLUMNS_IN_VIEW + 2
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        for index in range(self._model.columnCount()):
            if header.visualIndex(index) != index:
                header.moveSection(header.visualIndex(index), index)
        for index, column in enumerate(self._model.columns[:COLUMNS_MEASURED]):
            self.view.resizeColumnToContents(index)
            needed = max(header.sectionSize(index), 0 if column.labels else narrowest)
            header.resizeSection(index, min(needed, WIDEST_COLUMN))
            if all_in_view and (needed > WIDEST_COLUMN or not column.labels):
                header.setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(width, metrics.horizontalAdvance(PREDICTED) + pad)
        header.resizeSection(width + 1, metrics.horizontalAdvance(TEST) + pad)
        for index in range(width + 2, self._model.columnCount()):
            header.resizeSection(index, narrowest + pad)
        labelled = [index for index, column in enumerate(self._model.columns) if column.labels]
        has_long_text = any(header.sectionSize(index) > 3 * narrowest for index in labelled)
        if width > COLUMNS_IN_VIEW or (has_long_text and not all_in_view):
            header.moveSection(width + 1, 0)
            header.moveSection(width + 1, 1)

    def _pass_on(self, scene: Scene, name: str) -> None:
        self.problem.hide()
        self.edited.emit(scene, name)

    def _enable_delete(self) -> None:
        self.delete_button.setEnabled(not self.view.selectionModel().selection().isEmpty())

    def _add(self) -> None:
        if scene := self._model.scene:
            self._pass_on(edits.add_rows(scene, 1, {}), "Add a point")
            first = self._model.index(len(scene.table), 0)
            if first.isValid():
                self.view.setCurrentIndex(first)
                self.view.scrollTo(first)
                self.view.edit(first)

    def _delete(self) -> None:
        chosen = np.zeros(self._model.rows, bool)
        selection = self.view.selectionModel().selection()
        for part in map(selection.at, range(selection.count())):
            chosen[part.top() : part.bottom() + 1] = True
        if self._model.scene and len(rows := np.flatnonzero(chosen)):
            self.view.clearSelection()
            name = f"Delete {counted(len(rows), 'point')}"
            self._pass_on(edits.remove_rows(self._model.scene, rows), name)
