"""The dialog that shows how a file was understood, and lets the user say otherwise."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from explorer.data.column_choice import ColumnChoice, usual_choice
from explorer.data.readers.options import ReadOptions, ReadResult
from explorer.notation import counted
from explorer.ui.table.cells_model import CellsModel, cells_view
from explorer.ui.widgets import plain_label

# Enough rows to recognise a file by, and enough columns to fill the dialog.
ROWS_SHOWN = 100
COLUMNS_MEASURED = 12
NOTES_SHOWN = 6
CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class Preview(QDialog):
    """After `reread`, it waits for `show_understood` or `show_error`."""

    reread = Signal(ReadOptions)

    def __init__(self, understood: ReadResult, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Open {understood.table.name}")
        self._reading = ReadOptions()  # only what the user has chosen
        self._understood, self._choice = understood, usual_choice(understood.table)
        self.options = {"sheet": QComboBox(), "header": QComboBox(), "decimal": QComboBox()}
        self.y_box, self.x_list = QComboBox(), QListWidget()
        self._cells = CellsModel(self)
        self.view = cells_view(self._cells, "The first rows")
        self.summary, self.problem = plain_label(name="note"), plain_label(name="problem")
        kinds = QDialogButtonBox.StandardButton
        self._buttons = QDialogButtonBox(kinds.Open | kinds.Cancel)
        self.open_button = self._buttons.button(kinds.Open)
        self._form = QFormLayout()
        self._arrange()
        for box in self.options.values():
            box.setPlaceholderText("Choose…")
            box.activated.connect(self._option_chosen)
        self.y_box.activated.connect(self._y_chosen)
        self.x_list.itemChanged.connect(self._x_chosen)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.show_understood(understood)

    def _arrange(self) -> None:
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        self._form.setContentsMargins(0, 0, 0, 0)
        titles = "Sheet", "First row", "Decimal mark", "Predict (y)", "From (x)"
        fields = (*self.options.values(), self.y_box, self.x_list)
        for title, field in zip(titles, fields, strict=True):
            field.setAccessibleName(title)
            self._form.addRow(title, field)
        side = QWidget()
        side.setLayout(self._form)
        side.setFixedWidth(self.fontMetrics().averageCharWidth() * 32)
        top = QHBoxLayout()
        top.setSpacing(16)
        top.addWidget(side)
        top.addWidget(self.view, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 16, 16, 16)
        layout.setSpacing(10)
        layout.addLayout(top, 1)
        for widget in self.summary, self.problem, self._buttons:
            layout.addWidget(widget)
        self.resize(880, 560)

    def show_understood(self, understood: ReadResult) -> None:
        """The chosen columns are kept if the columns are the same."""
        table = understood.table
        same = table.names == self._choice.table.names
        choice = replace(self._choice, table=table) if same else usual_choice(table)
        self._understood = understood
        self._cells.show_columns(table.columns, min(len(table), ROWS_SHOWN))
        for column in range(min(len(table.columns), COLUMNS_MEASURED)):
            self.view.resizeColumnToContents(column)
            self.view.setColumnWidth(column, min(self.view.columnWidth(column) + 12, 320))
        self._offer("sheet", {name: name for name in understood.sheets})
        self._offer("header", {"Names of the columns": True, "A point": False})
        self._offer("decimal", {"Point: 1,234.5": "point", "Comma: 1.234,5": "comma"})
        self.y_box.clear()
        self.y_box.addItems(["Nothing: find clusters", *table.names])
        self.y_box.setCurrentIndex(0 if choice.y is None else choice.y + 1)
        self._enable_columns(True)
        self._list_features(choice)

    def show_error(self, message: str) -> None:
        """The rows on show no longer answer to the options, so they go."""
        self._cells.show_columns((), 0)
        self.summary.clear()
        self._enable_columns(False)
        self._say(message)

    def _enable_columns(self, enabled: bool) -> None:
        self.x_list.setEnabled(enabled)
        self.y_box.setEnabled(enabled)

    @property
    def choice(self) -> ColumnChoice:
        return self._choice

    def _y(self) -> int | None:
        return self.y_box.currentIndex() - 1 if self.y_box.currentIndex() else None

    def _offer(self, option: str, values: dict[str, Any]) -> None:
        """An option in doubt shows no value, so that the user must give one."""
        box, value = self.options[option], getattr(self._understood.reading, option)
        box.clear()
        for title, each in values.items():
            box.addItem(title, each)
        doubted = any(doubt.option == option for doubt in self._understood.doubts)
        box.setCurrentIndex(-1 if doubted else box.findData(value))
        self._form.setRowVisible(box, value is not None and len(values) > 1)

    def _list_features(self, choice: ColumnChoice) -> None:
        self._choice = choice
        self.x_list.clear()
        chosen = set(choice.x)
        for index, name in enumerate(choice.table.names):
            item = QListWidgetItem(name)
            item.setCheckState(CHECKED if index in chosen else UNCHECKED)
            if index == choice.y:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            self.x_list.addItem(item)
        self._check()

    def _option_chosen(self) -> None:
        option, box = next(each for each in self.options.items() if each[1] is self.sender())
        # What was said of one sheet's header need not hold for another's.
        kept = ReadOptions() if option == "sheet" else self._reading
        self._reading = replace(kept, **{option: box.currentData()})
        self.open_button.setEnabled(False)
        self._enable_columns(False)
        self.reread.emit(self._reading)

    def _y_chosen(self) -> None:
        self._list_features(self._choice.with_y(self._y()))

    def _x_chosen(self, item: QListWidgetItem) -> None:
        x = set(self._choice.x) ^ {self.x_list.row(item)}
        self._choice = replace(self._choice, x=tuple(sorted(x)))
        self._check()

    def _check(self) -> None:
        choice, understood = self._choice, self._understood
        table, gaps = choice.table, int(np.count_nonzero(choice.gaps()))
        lines = [f"{counted(len(table) - gaps, 'point')}, {counted(len(choice.x), 'feature')}."]
        if gaps:
            lines.append(f"{counted(gaps, 'row')} left out: a chosen column has no value there.")
        notes = choice.notes()
        if len(notes) > NOTES_SHOWN:
            notes[NOTES_SHOWN - 1 :] = [f"There are {len(notes) - NOTES_SHOWN + 1:,} more notes."]
        self.summary.setText("\n".join([" ".join(lines), *notes]))
        self._say(understood.doubts[0].question if understood.doubts else choice.problem())

    def _say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.open_button.setEnabled(not problem)
