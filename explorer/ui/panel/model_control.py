"""The menu of models, under the headings of their groups."""

from itertools import groupby
from typing import Any

from PySide6.QtGui import QStandardItemModel

from explorer.models.catalogue import MODELS
from explorer.models.model import Model
from explorer.models.settings import Hint
from explorer.ui.panel.setting_control import SettingControl
from explorer.ui.widgets import Combo


class ModelControl(SettingControl):
    """An unlisted model stays in the menu once it has been shown, so that the user can go back."""

    def build(self) -> None:
        self.combo = Combo(self.title)
        self.combo.activated.connect(self._choose)
        self.rows.addWidget(self.combo)
        self._models: dict[str, Model] = {}

    def display(self, value: Any, hint: Hint, auto: bool) -> None:
        models = {**self._models, **MODELS, value: MODELS[value]}
        if models != self._models:
            self._models = models
            self._fill()
        self.combo.setCurrentIndex(self.combo.findData(str(value)))

    def _fill(self) -> None:
        self.combo.clear()
        in_order = sorted(self._models.values(), key=lambda model: model.group)
        for group, models in groupby(in_order, lambda model: model.group):
            if group:
                self._add_heading(group)
            for model in models:
                self.combo.addItem(model.title, str(model.name))

    def _add_heading(self, title: str) -> None:
        self.combo.addItem(title.upper())
        items, font = self.combo.model(), self.combo.font()
        assert isinstance(items, QStandardItemModel)
        font.setBold(True)
        font.setPixelSize(round(self.combo.fontInfo().pixelSize() * 0.8))
        heading = items.item(self.combo.count() - 1)
        heading.setFont(font)
        heading.setEnabled(False)

    def _choose(self) -> None:
        self._shown = None
        self.commit(self.combo.currentData())
