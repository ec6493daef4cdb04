"""The export dialog's controls for sweeping a slider."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSpinBox, QVBoxLayout, QWidget

from explorer.models.settings import Settings
from explorer.render.export.sweep import MOST_FRAMES, USUAL_FRAMES, Slider, Sweep
from explorer.ui.panel.slider_scale import typed_form
from explorer.ui.widgets import plain_label


class SweepControls(QWidget):
    """A choice between no sweep and each slider, and then the sweep's ends and its frames."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._sliders: Mapping[str, Slider] = {}
        self._settings = Settings()
        self.swept, self.start, self.end = QComboBox(), QLineEdit(), QLineEdit()
        self.count = QSpinBox(minimum=2, maximum=MOST_FRAMES, value=USUAL_FRAMES, suffix=" frames")
        self.count.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.swept.addItem("")
        self._range = QWidget(visible=False)
        self._grid = QGridLayout(self._range)
        self._lay_out()
        self.swept.currentIndexChanged.connect(self._take_slider)
        for signal in self.start.textEdited, self.end.textEdited, self.count.valueChanged:
            signal.connect(self.changed)

    def name_no_sweep(self, title: str) -> None:
        """Say what the format holds when nothing is swept."""
        self.swept.setItemText(0, title)

    def offer(self, sliders: Mapping[str, Slider], settings: Settings) -> None:
        """List these sliders. The chosen one stays chosen if it is among them."""
        listed, chosen = list(self._sliders), self.swept.currentData()
        self._sliders, self._settings = sliders, settings
        if list(sliders) == listed:
            return
        with QSignalBlocker(self.swept):
            while self.swept.count() > 1:
                self.swept.removeItem(1)
            for name, slider in sliders.items():
                self.swept.addItem(f"Sweep {slider.setting.title}", name)
            self.swept.setCurrentIndex(max(self.swept.findData(chosen), 0))
        if self.swept.currentData() != chosen:
            QTimer.singleShot(0, self, self._take_slider)  # once the job that called has moved on

    def sweep(self) -> Sweep | None:
        """What the controls ask for. Raises a `SettingError` if an end is not allowed."""
        if not (slider := self._sliders.get(self.swept.currentData())):
            return None
        return slider.sweep(self.start.text(), self.end.text(), self.count.value())

    def _take_slider(self) -> None:
        if slider := self._sliders.get(self.swept.currentData()):
            for box, value in zip((self.start, self.end), slider.ends(self._settings), strict=True):
                box.setText(slider.dates.text(value) if slider.dates else typed_form(value))
            # Two dates need the whole row, so the number of frames then goes below them.
            self._grid.addWidget(self.count, *((1, 0) if slider.dates else (0, 3)))
        self._range.setVisible(bool(slider))
        self.changed.emit()

    def _lay_out(self) -> None:
        column = QVBoxLayout(self)
        for box, name in (
            (self.swept, "Frames"),
            (self.start, "From"),
            (self.end, "To"),
            (self.count, "Number of frames"),
        ):
            box.setAccessibleName(name)
            box.setToolTip(name)
        for place, widget in enumerate((self.start, plain_label("to"), self.end, self.count)):
            self._grid.addWidget(widget, 0, place)
        for layout in self._grid, column:
            layout.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.swept)
        column.addWidget(self._range)
