"""A box that predicts for inputs that the user types."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QFormLayout,
    QFrame,
    QLineEdit,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from explorer.arrays import Vector
from explorer.data.dataset import Dataset
from explorer.data.encoders import Categories
from explorer.errors import DataError
from explorer.models.fit import Fit
from explorer.notation import pretty
from explorer.ui.widgets import Combo, plain_label

# The most fields to show. Any further features stay at their typical values.
MOST_FIELDS = 50
FIELDS_IN_VIEW = 4
# In pixels. A longer name is shortened, to leave room for its field.
WIDEST_NAME = 150
# A space, so that the label keeps its height.
NO_ANSWER = " "


class Predictor(QWidget):
    """A field for each column. An empty one stands for the typical value that it shows."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._fit: Fit | None = None
        self._at = -1
        self._data: Dataset | None = None
        self._means: Vector = np.empty(0)
        self._names: tuple[str, ...] = ()
        self.fields: list[QLineEdit] = []
        self.menus: dict[int, Combo] = {}  # a category's field is inside a menu of its values
        self.answer = plain_label(name="reading")
        self.answer.setAccessibleName("Prediction")
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._scroll = QScrollArea()
        self._scroll.setWidgetResizable(True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in plain_label("PREDICT", "heading"), self._scroll, self.answer:
            layout.addWidget(widget)
        self.hide()

    def show_fit(self, fit: Fit | None, at: int, drawn: bool) -> None:
        """Predicts with this fit. With None, the fields and their text stay and the answer goes."""
        self._fit, self._at = fit, at
        if fit and fit.data is not self._data:
            self._take(fit.data, drawn)
        self._predict()

    def _take(self, data: Dataset, drawn: bool) -> None:
        self._data = data
        names = data.encoding.columns[:MOST_FIELDS]
        if drawn and names == ("x1",):
            names = ("x",)
        spans = list(islice(data.encoding.spans(), len(names)))
        values = {
            at: each.values for at, (each, _) in enumerate(spans) if isinstance(each, Categories)
        }
        if names != self._names or list(values) != list(self.menus):
            self._make_fields(names, values)
        for index, menu in self.menus.items():
            with QSignalBlocker(self.fields[index]):
                typed = menu.currentText()
                menu.clear()
                menu.addItems(values[index])
                menu.setCurrentIndex(-1)
                menu.setEditText(typed)
        self.setVisible(bool(names))
        if names:
            self._means = np.full(len(data), 1 / len(data)) @ data.X
            for field, (encoder, span) in zip(self.fields, spans, strict=True):
                field.setPlaceholderText(encoder.placeholder(self._means[span]))

    def _make_fields(self, names: tuple[str, ...], categories: Iterable[int]) -> None:
        page = QWidget()
        form = QFormLayout(page)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(4)
        self._names, self.fields = names, [QLineEdit() for _ in names]
        self.menus = {index: Combo(names[index]) for index in categories}
        for index, menu in self.menus.items():
            menu.setLineEdit(self.fields[index])
            menu.setInsertPolicy(Combo.InsertPolicy.NoInsert)
            menu.setSizePolicy(self.fields[index].sizePolicy())
            menu.setSizeAdjustPolicy(Combo.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for index, (name, field) in enumerate(zip(names, self.fields, strict=True)):
            short = self.fontMetrics().elidedText(
                pretty(name), Qt.TextElideMode.ElideRight, WIDEST_NAME
            )
            form.addRow(plain_label(short, wrap=False), self.menus.get(index, field))
            field.setAccessibleName(name)
            field.textChanged.connect(self._predict)
            field.returnPressed.connect(self.setFocus)  # which gives the keys back to the window
        self._scroll.setWidget(page)
        share = min(1, FIELDS_IN_VIEW / max(len(names), 1))
        self._scroll.setFixedHeight(round(page.sizeHint().height() * share))

    def _predict(self) -> None:
        if not (self._fit and self.fields):
            self.answer.setText(NO_ANSWER)
            return
        texts = [field.text().strip() for field in self.fields]
        try:
            x = self._fit.data.encoding.encode_typed(texts, self._means)
            with np.errstate(all="ignore"):  # what is typed may be too large to raise to a power
                self.answer.setText(NO_ANSWER if x is None else self._fit.describe(x, self._at))
        except DataError as error:
            self.answer.setText(str(error))
