"""The preview's list of columns: a tick for each feature, and each column's role beside it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from explorer.data.column_choice import ColumnChoice
from explorer.data.roles import role_of
from explorer.data.table import LeftOut
from explorer.ui.table.cells_model import RIGHT, Index

CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
ROLE = Qt.ItemDataRole.AccessibleDescriptionRole
MARGIN = 6
ROLE_OPACITY = 0.65


class ColumnList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setItemDelegate(_RoleDelegate(self))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_choice(self, choice: ColumnChoice) -> None:
        """Updates the items in place, so that the selection and the scroll position stay."""
        columns, chosen = choice.table.columns, set(choice.x)
        self.blockSignals(True)
        if self.count() != len(columns):
            self.clear()
            self.addItems([""] * len(columns))
        for index, column in enumerate(columns):
            item, role = self.item(index), role_of(column).value
            if index == choice.y:
                role = f"y, {role}"
            elif index not in chosen and column.left_out not in (None, LeftOut.UNUSED):
                assert column.left_out
                role = role if column.words else f"left out: {column.left_out.value}"
            item.setText(column.name)
            item.setData(ROLE, role)
            item.setCheckState(CHECKED if index in chosen else UNCHECKED)
            _set_checkable(item, index != choice.y)
        self.blockSignals(False)


def _set_checkable(item: QListWidgetItem, checkable: bool) -> None:
    flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
    item.setFlags(flags | Qt.ItemFlag.ItemIsUserCheckable if checkable else flags)


class _RoleDelegate(QStyledItemDelegate):
    """Draws the role at the right of an item, and shortens the name to leave room for it."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        metrics, view = option.fontMetrics, self.parent()
        assert isinstance(view, QListWidget)
        taken = metrics.horizontalAdvance(index.data(ROLE) or "") + metrics.height() + 4 * MARGIN
        room = view.viewport().width() - taken
        option.text = metrics.elidedText(option.text, Qt.TextElideMode.ElideRight, room)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        palette, selected = option.palette, option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setPen((palette.highlightedText() if selected else palette.text()).color())
        painter.setOpacity(1 if selected else ROLE_OPACITY)
        painter.drawText(option.rect.adjusted(0, 0, -MARGIN, 0), RIGHT, index.data(ROLE))
        painter.restore()
