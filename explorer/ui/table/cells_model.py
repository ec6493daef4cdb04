"""A Qt model and view for a table's columns. Only the visible cells are ever formatted."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import QHeaderView, QTableView

from explorer.data.dates import date_text
from explorer.data.table import Column
from explorer.notation import pretty

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class CellsModel(QAbstractTableModel):
    """A read-only model of some columns."""

    digits = 12

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: tuple[Column, ...] = ()
        self.rows = 0

    def show_columns(self, columns: tuple[Column, ...], rows: int) -> None:
        self.beginResetModel()
        self.columns, self.rows = columns, rows
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.columns):
            return str(section + 1) if role == Role.DisplayRole else None
        column = self.columns[section]
        if role == Role.TextAlignmentRole:
            return LEFT if column.labels else RIGHT
        return pretty(column.name) if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        column = self.columns[index.column()]
        if role == Role.DisplayRole:
            # The file's own text shows a typo, or a date that could be read in two ways.
            doubtful = column.error and (column.dates or math.isnan(column.values[index.row()]))
            written = column.written_texts(np.array([index.row()]))[0] if doubtful else ""
            return written or cell_text(column, index.row(), self.digits)
        if role == Role.TextAlignmentRole:
            return LEFT if column.labels else RIGHT
        return None


def cell_text(column: Column, row: int, digits: int | None = None) -> str:
    """A cell's text: exact, or rounded to `digits` significant digits but not past the units."""
    value = float(column.values[row])
    if math.isnan(value):
        return ""
    if column.dates:
        return date_text(value) if digits else column.plain_texts(np.array([row]))[0]
    if column.labels or digits is None or not 1e-4 <= abs(value) < 1e15:
        exact = column.label(value)
        return f"{exact:.{digits}g}" if digits and isinstance(exact, float) else str(exact)
    return f"{value:.{max(digits, len(str(int(abs(value)))))}g}"


def cells_view(model: CellsModel, name: str) -> QTableView:
    """A view whose rows have one height, so that none need be measured."""
    view = QTableView()
    view.setModel(model)
    view.setAccessibleName(name)
    view.setWordWrap(False)
    view.setAlternatingRowColors(True)
    view.setCornerButtonEnabled(False)
    view.setTabKeyNavigation(False)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    rows, columns = view.verticalHeader(), view.horizontalHeader()
    rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    rows.setDefaultSectionSize(view.fontMetrics().height() + 10)
    rows.setDefaultAlignment(RIGHT)
    # To paint itself, a header asks whether whole columns are selected, which visits every row.
    columns.setSelectionModel(QItemSelectionModel(model, view))
    columns.setSectionsClickable(False)
    for header in rows, columns:
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(20)
    return view
