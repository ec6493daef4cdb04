"""The dialog that shows how a file was read, and lets the user change the options and roles."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from explorer.data.column_choice import ColumnChoice, doubt_about_y, usual_choice
from explorer.data.dataset import gap_notes
from explorer.data.readers.options import AUTOMATIC, ReadOptions, ReadResult, gap_marks
from explorer.data.roles import Role, in_role, possible_roles, role_of
from explorer.data.table import Table
from explorer.errors import DataError
from explorer.notation import counted
from explorer.ui.files.column_list import ColumnList
from explorer.ui.table.cells_model import CellsModel, cells_view
from explorer.ui.widgets import plain_label, show_message

# Enough rows to recognise a file by, and enough columns to fill the dialog.
ROWS_SHOWN = 100
COLUMNS_MEASURED = 12
NOTES_SHOWN = 6
GAP_TITLE = "Also a gap"
OPTION_TITLES = {
    "sheet": "Sheet",
    "header": "First row",
    "decimal": "Decimal mark",
    "day_first": "Dates",
}


class Preview(QDialog):
    """It emits `reread` when an option changes, then waits for `show_result` or `show_error`."""

    reread = Signal(ReadOptions)

    def __init__(
        self,
        result: ReadResult,
        parent: QWidget | None = None,
        options: ReadOptions = AUTOMATIC,
        named: ColumnChoice | None = None,
    ) -> None:
        """`options` and `named` are what the user has already given, as on the command line."""
        super().__init__(parent)
        self.setWindowTitle(f"Open {result.table.name}")
        self._chosen_options = options  # only what the user has chosen
        self._result, self.choice = result, named or usual_choice(result.table)
        self._y_given = bool(named and named.y != usual_choice(result.table).y)
        self._doubt = ""  # about the default y, until the user chooses one
        self._roles: dict[int, Role] = {}  # those that the user has chosen, by column
        self.options = {option: QComboBox() for option in OPTION_TITLES}
        self.missing = QLineEdit(", ".join(options.missing), placeholderText="such as -999")
        self.y_box, self.x_list, self.role_box = QComboBox(), ColumnList(), QComboBox()
        self._cells = CellsModel(self)
        self.view = cells_view(self._cells, "The first rows")
        self.summary, self.problem = plain_label(name="note"), plain_label(name="problem")
        kinds = QDialogButtonBox.StandardButton
        self._buttons = QDialogButtonBox(kinds.Open | kinds.Cancel, self)
        self.open_button = self._buttons.button(kinds.Open)
        self._arrange()
        self.open_button.setDefault(True)
        self.y_box.setFocus()
        for box in self.y_box, *self.options.values():
            box.setPlaceholderText("Choose…")
        for box in self.options.values():
            box.activated.connect(self._option_chosen)
        self.missing.editingFinished.connect(self._marks_typed)
        self.role_box.activated.connect(self._role_chosen)
        self.x_list.currentRowChanged.connect(self._offer_roles)
        self.y_box.activated.connect(self._y_chosen)
        self.x_list.itemChanged.connect(self._x_chosen)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.show_result(result)

    def _arrange(self) -> None:
        side = QWidget()
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(_titled("Predict (y)", self.y_box))
        column.addWidget(_titled("From (x)", self.x_list), 1)
        column.addWidget(_titled("Read the selected column as", self.role_box))
        side.setFixedWidth(self.fontMetrics().averageCharWidth() * 48)
        top = QHBoxLayout()
        top.setSpacing(16)
        top.addWidget(side)
        right = QVBoxLayout()
        right.addLayout(self._option_row())
        right.addWidget(self.view, 1)
        top.addLayout(right, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 16, 16, 16)
        layout.setSpacing(10)
        layout.addLayout(top, 1)
        for widget in self.summary, self.problem, self._buttons:
            layout.addWidget(widget)
        self.resize(1000, 600)

    def _option_row(self) -> QHBoxLayout:
        row = QHBoxLayout()
        for option, box in self.options.items():
            row.addWidget(_titled(OPTION_TITLES[option], box))
        row.addWidget(_titled(GAP_TITLE, self.missing))
        self.missing.setMaximumWidth(self.fontMetrics().averageCharWidth() * 18)
        row.addStretch()
        return row

    def show_result(self, result: ReadResult) -> None:
        """Shows a newly read table. If it has the same columns, x, y and the roles are kept."""
        same = result.table.names == self.choice.table.names
        self._roles = self._roles if same else {}
        table = _in_roles(result.table, self._roles)
        choice = replace(self.choice, table=table) if same else usual_choice(table)
        self._result, self._y_given = result, self._y_given and same
        self._doubt = "" if self._y_given else doubt_about_y(table)
        if self._doubt:
            choice = choice.with_y(None)
        elif not self._y_given:
            choice = choice.with_y(usual_choice(table).y)
        self._cells.show_columns(table.columns, min(len(table), ROWS_SHOWN))
        for column in range(min(len(table.columns), COLUMNS_MEASURED)):
            self.view.resizeColumnToContents(column)
            self.view.setColumnWidth(column, min(self.view.columnWidth(column) + 12, 320))
        self._fill_menu("sheet", {name: name for name in result.sheets})
        self._fill_menu("header", {"Names of the columns": True, "A point": False})
        self._fill_menu("decimal", {"Point: 1,234.5": "point", "Comma: 1.234,5": "comma"})
        self._fill_menu("day_first", {"Day first: 31/12": True, "Month first: 12/31": False})
        self.y_box.clear()
        self.y_box.addItems(["Nothing: find clusters", *table.names])
        self.y_box.setCurrentIndex(-1 if self._doubt else 0 if choice.y is None else choice.y + 1)
        self._enable_columns(True)
        self._list_features(choice)

    def show_error(self, message: str) -> None:
        """Shows why reading failed, and clears the rows, which no longer match the options."""
        self._cells.show_columns((), 0)
        self.summary.clear()
        self._enable_columns(False)
        self._show_problem(message)

    def _enable_columns(self, enabled: bool) -> None:
        for widget in self.x_list, self.y_box, self.role_box:
            widget.setEnabled(enabled)

    def _fill_menu(self, option: str, values: dict[str, Any]) -> None:
        """Fills an option's menu. An ambiguous option is left blank, so the user must choose."""
        box, value = self.options[option], getattr(self._result.options, option)
        box.clear()
        for title, each in values.items():
            box.addItem(title, each)
        ambiguous = any(ambiguity.option == option for ambiguity in self._result.ambiguities)
        box.setCurrentIndex(-1 if ambiguous else box.findData(value))
        titled = box.parentWidget()
        assert titled
        titled.setVisible(value is not None and len(values) > 1)

    def _list_features(self, choice: ColumnChoice) -> None:
        self.choice = choice
        self.x_list.show_choice(choice)
        if self.x_list.currentRow() < 0:
            self.x_list.setCurrentRow(0)
        self._offer_roles()
        self._check()

    def _option_chosen(self) -> None:
        option, box = next(each for each in self.options.items() if each[1] is self.sender())
        # The header and decimal mark chosen for one sheet may be wrong for another.
        kept = self._chosen_options
        if option == "sheet":
            kept = ReadOptions(missing=kept.missing)
        self._read_again(replace(kept, **{option: box.currentData()}))

    def _marks_typed(self) -> None:
        if (marks := gap_marks([self.missing.text()])) != self._chosen_options.missing:
            self._read_again(replace(self._chosen_options, missing=marks))

    def _read_again(self, options: ReadOptions) -> None:
        self._chosen_options = options
        self.open_button.setEnabled(False)
        self._enable_columns(False)
        self.reread.emit(self._chosen_options)

    def _y_chosen(self) -> None:
        self._y_given, self._doubt = True, ""
        index = self.y_box.currentIndex()  # the first entry is for no y
        self._list_features(self.choice.with_y(index - 1 if index else None))

    def _offer_roles(self) -> None:
        index = self.x_list.currentRow()
        column = self._result.table.columns[index]  # as it was read, so a change can be taken back
        self.role_box.clear()
        for role in possible_roles(column):
            self.role_box.addItem(role.value.capitalize(), role)
        self.role_box.setCurrentText(role_of(self.choice.table.columns[index]).value.capitalize())

    def _role_chosen(self) -> None:
        index = self.x_list.currentRow()
        try:
            column = in_role(self._result.table.columns[index], self.role_box.currentData())
        except DataError as error:
            self._offer_roles()
            show_message(self.problem, str(error))  # the unchanged choice may still be opened
            return
        self._roles[index] = role_of(column)
        self._list_features(self.choice.with_column(index, column))
        self._cells.show_columns(self.choice.table.columns, self._cells.rows)

    def _x_chosen(self, item: QListWidgetItem) -> None:
        x = set(self.choice.x) ^ {self.x_list.row(item)}
        self._list_features(replace(self.choice, x=tuple(sorted(x))))

    def _check(self) -> None:
        choice, result = self.choice, self._result
        table, gaps = choice.table, int(np.count_nonzero(choice.gaps()))
        size = f"{counted(len(table) - gaps, 'point')}, {counted(len(choice.x), 'column')} in x."
        notes = choice.notes()
        if len(notes) > NOTES_SHOWN:
            notes[NOTES_SHOWN - 1 :] = [f"There are {len(notes) - NOTES_SHOWN + 1:,} more notes."]
        self.summary.setText("\n".join([" ".join([size, *gap_notes(gaps)]), *notes]))
        questions = [each.question for each in result.questions]
        problem = questions[0] if questions else self._doubt or choice.problem()
        # A question about dates is asked without the flag that answers it on the command line.
        asked = {str(each): each.question for each in result.ambiguities}
        if any(problem == each.error and "Correct it" in problem for each in table.columns):
            problem += f" If it means that the value is missing, type it under “{GAP_TITLE}”."
        self._show_problem(asked.get(problem, problem))

    def _show_problem(self, problem: str) -> None:
        show_message(self.problem, problem)
        self.open_button.setEnabled(not problem)


def _in_roles(table: Table, roles: dict[int, Role]) -> Table:
    """The table with these columns in these roles, except where a column no longer allows it."""
    columns = list(table.columns)
    for index, role in roles.items():
        if role in possible_roles(columns[index]):
            with suppress(DataError):
                columns[index] = in_role(columns[index], role)
    return replace(table, columns=tuple(columns)) if roles else table


def _titled(title: str, field: QWidget) -> QWidget:
    field.setAccessibleName(title)
    both = QWidget()
    layout = QVBoxLayout(both)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(plain_label(title, wrap=False))
    layout.addWidget(field, 1)
    return both
