"""The Qt model of a scene's points: editable cells, predictions, and a Test check box."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from explorer.arrays import Mask
from explorer.data.dataset import Task
from explorer.data.dates import typed_date
from explorer.data.readers.parsing.cells import typed_number
from explorer.data.table import DRAWN_CLASSES, Column
from explorer.errors import DataError
from explorer.models.fit import Fit
from explorer.scene import edits
from explorer.scene.predictions import misclassified, predictions, row_columns, tested
from explorer.scene.scene import Scene
from explorer.ui.table.cells_model import LEFT, RIGHT, ROOT, CellsModel, Index, Role, cell_text

# Rows are predicted this many at a time, and only once they are scrolled into view.
PAGE = 32
PREDICTED, TEST = "Predicted", "Test"
WRONG = "✗"  # before a predicted class that is not the row's own

Flag = Qt.ItemFlag
SHOWN = Flag.ItemIsEnabled | Flag.ItemIsSelectable
TYPED, TICKED = SHOWN | Flag.ItemIsEditable, SHOWN | Flag.ItemIsUserCheckable


class Page(NamedTuple):
    """What is added to PAGE rows of the table."""

    predicted: list[Column]
    wrong: Mask
    test: Mask
    own: list[Column]


class PointsModel(CellsModel):
    """The table's columns, then Predicted, Test and the fit's own. An edit emits a new scene."""

    edited = Signal(Scene, str)
    refused = Signal(str)
    digits = 4

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._widget = parent
        self.scene: Scene | None = None
        self._fit: Fit | None = None
        self._at = -1
        self._pages: dict[int, Page] = {}
        self.added: tuple[str, ...] = ()  # the titles of the columns after the table's own

    def show_scene(self, scene: Scene, fit: Fit | None, at: int) -> None:
        """Signals only what has changed, so that an open editor and the scroll position stay."""
        before, table = self.scene, scene.table
        columns, width = self._columns_of(scene), len(self.columns)
        same_cells = before is not None and before.table is table and len(columns) == width
        self.scene = scene
        if same_cells and fit is self._fit and at == self._at:
            return
        self._fit, self._at, self._pages = fit, at, {}
        names, added = (
            [each.name for each in columns],
            (PREDICTED, TEST, *scene.model.fit.row_titles),
        )
        if (names, added) != ([each.name for each in self.columns], self.added):
            self.added = added
            self.show_columns(columns, len(table))
            return
        self._resize(columns, len(table))
        if self.rows:
            first = width if same_cells else 0
            last = self.index(self.rows - 1, self.columnCount() - 1)
            self.dataChanged.emit(self.index(0, first), last)

    @staticmethod
    def _columns_of(scene: Scene) -> tuple[Column, ...]:
        """A regression reads a drawing as x and y, and has no use for its classes."""
        columns = scene.table.columns
        if scene.table.drawn and scene.model.task is Task.NUMBERS:
            return replace(columns[0], name="x"), replace(columns[1], name="y")
        return columns

    def _resize(self, columns: tuple[Column, ...], rows: int) -> None:
        if rows > self.rows:
            self.beginInsertRows(ROOT, self.rows, rows - 1)
            self.columns, self.rows = columns, rows
            self.endInsertRows()
        elif rows < self.rows:
            self.beginRemoveRows(ROOT, rows, self.rows - 1)
            self.columns, self.rows = columns, rows
            self.endRemoveRows()
        self.columns = columns

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns) + len(self.added) if self.columns and not parent.isValid() else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        added = section - len(self.columns)
        if orientation == Qt.Orientation.Horizontal and added >= 0:
            if role == Role.TextAlignmentRole:
                return LEFT if self.added[added] == TEST else RIGHT
            return self.added[added] if role == Role.DisplayRole else None
        return super().headerData(section, orientation, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        added = index.column() - len(self.columns)
        return TYPED if added < 0 else TICKED if self.added[added] == TEST else SHOWN

    def data(self, index: Index, role: int = 0) -> Any:
        added = index.column() - len(self.columns)
        if added < 0:
            if role == Role.EditRole:
                return cell_text(self.columns[index.column()], index.row())
            return super().data(index, role)
        if role == Role.TextAlignmentRole:
            return RIGHT
        title = self.added[added]
        page, place = divmod(index.row(), PAGE)
        if role == Role.ForegroundRole and title == PREDICTED and self._page(page).wrong[place]:
            return self._widget.window().palette().brightText()
        if role != (Role.CheckStateRole if title == TEST else Role.DisplayRole):
            return None
        predicted, wrong, test, own = self._page(page)
        if title == TEST:
            return Qt.CheckState.Checked if test[place] else Qt.CheckState.Unchecked
        shown = predicted if title == PREDICTED else [each for each in own if each.name == title]
        text = ", ".join(filter(None, (cell_text(each, place, self.digits) for each in shown)))
        return f"{WRONG} {text}" if title == PREDICTED and wrong[place] else text

    def _page(self, page: int) -> Page:
        assert self.scene
        if page not in self._pages:
            table, fit = self.scene.table, self._fit
            rows = np.arange(page * PAGE, min((page + 1) * PAGE, len(table)))
            predicted = predictions(table, fit, rows, self._at) if fit else []
            own = row_columns(fit, rows, self._at) if fit else []
            wrong = np.zeros(len(rows), bool)
            if fit and fit.classifies:
                wrong = misclassified(table, fit, rows, predicted[0])
            self._pages[page] = Page(predicted, wrong, tested(table, fit, rows), own)
        return self._pages[page]

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        try:
            if role == Role.CheckStateRole:
                self._tick(index.row(), Qt.CheckState(value) == Qt.CheckState.Checked)
            elif value != self.data(index, Role.EditRole):
                self._type(index.row(), index.column(), str(value).strip())
        except DataError as error:
            self.refused.emit(str(error))
            return False
        return True

    def _tick(self, row: int, test: bool) -> None:
        assert self.scene
        name = "Make a test point" if test else "Make a training point"
        self.edited.emit(edits.set_test(self.scene, row, test), name)

    def _type(self, row: int, index: int, text: str) -> None:
        assert self.scene
        scene, labels = self.scene, self.columns[index].labels
        drawn = scene.table.drawn
        if not text:
            if drawn:
                raise DataError("A drawn point has no empty cells. Type a value, or delete it.")
            value = np.nan
        elif labels:
            if drawn and text not in labels and len(labels) >= len(DRAWN_CLASSES):
                raise DataError(f"Up to {len(DRAWN_CLASSES)} classes can be drawn.")
            scene, value = edits.add_label(scene, index, text)
        else:
            value = typed_date(text) if self.columns[index].dates else typed_number(text)
        self.edited.emit(edits.set_cells(scene, row, {index: value}), "Type a value")
