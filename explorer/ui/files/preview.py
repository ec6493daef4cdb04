"""The dialog that shows how a file was read, and lets the user change the options, x and y."""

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
    """It emits `reread` when an option changes, then waits for `show_result` or `show_error`."""

    reread = Signal(ReadOptions)

    def __init__(self, result: ReadResult, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Open {result.table.name}")
        self._chosen_options = ReadOptions()  # only what the user has chosen
        self._result, self._choice = result, usual_choice(result.table)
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
        self.show_result(result)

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

    def show_result(self, result: ReadResult) -> None:
        """Shows a newly read table. The choice of x and y is kept if its columns are the same."""
        table = result.table
        same = table.names == self._choice.table.names
        choice = replace(self._choice, table=table) if same else usual_choice(table)
        self._result = result
        self._cells.show_columns(table.columns, min(len(table), ROWS_SHOWN))
        for column in range(min(len(table.columns), COLUMNS_MEASURED)):
            self.view.resizeColumnToContents(column)
            self.view.setColumnWidth(column, min(self.view.columnWidth(column) + 12, 320))
        self._fill_menu("sheet", {name: name for name in result.sheets})
        self._fill_menu("header", {"Names of the columns": True, "A point": False})
        self._fill_menu("decimal", {"Point: 1,234.5": "point", "Comma: 1.234,5": "comma"})
        self.y_box.clear()
        self.y_box.addItems(["Nothing: find clusters", *table.names])
        self.y_box.setCurrentIndex(0 if choice.y is None else choice.y + 1)
        self._enable_columns(True)
        self._list_features(choice)

    def show_error(self, message: str) -> None:
        """Shows why reading failed, and clears the rows, which no longer match the options."""
        self._cells.show_columns((), 0)
        self.summary.clear()
        self._enable_columns(False)
        self._show_problem(message)

    def _enable_columns(self, enabled: bool) -> None:
        self.x_list.setEnabled(enabled)
        self.y_box.setEnabled(enabled)

    @property
    def choice(self) -> ColumnChoice:
        return self._choice

    def _y(self) -> int | None:
        return self.y_box.currentIndex() - 1 if self.y_box.currentIndex() else None

    def _fill_menu(self, option: str, values: dict[str, Any]) -> None:
        """Fills an option's menu. An ambiguous option is left blank, so the user must choose."""
        box, value = self.options[option], getattr(self._result.options, option)
        box.clear()
        for title, each in values.items():
            box.addItem(title, each)
        ambiguous = any(ambiguity.option == option for ambiguity in self._result.ambiguities)
        box.setCurrentIndex(-1 if ambiguous else box.findData(value))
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
        # The header and decimal mark chosen for one sheet may be wrong for another.
        kept = ReadOptions() if option == "sheet" else self._chosen_options
        self._chosen_options = replace(kept, **{option: box.currentData()})
        self.open_button.setEnabled(False)
        self._enable_columns(False)
        self.reread.emit(self._chosen_options)

    def _y_chosen(self) -> None:
        self._list_features(self._choice.with_y(self._y()))

    def _x_chosen(self, item: QListWidgetItem) -> None:
        x = set(self._choice.x) ^ {self.x_list.row(item)}
        self._choice = replace(self._choice, x=tuple(sorted(x)))
        self._check()

    def _check(self) -> None:
        choice, result = self._choice, self._result
        table, gaps = choice.table, int(np.count_nonzero(choice.gaps()))
        lines = [f"{counted(len(table) - gaps, 'point')}, {counted(len(choice.x), 'feature')}."]
        if gaps:
            lines.append(f"{counted(gaps, 'row')} left out: a chosen column has no value there.")
        notes = choice.notes()
        if len(notes) > NOTES_SHOWN:
            notes[NOTES_SHOWN - 1 :] = [f"There are {len(notes) - NOTES_SHOWN + 1:,} more notes."]
        self.summary.setText("\n".join([" ".join(lines), *notes]))
        self._show_problem(
            result.ambiguities[0].question if result.ambiguities else choice.problem()
        )

    def _show_problem(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.open_button.setEnabled(not problem)
