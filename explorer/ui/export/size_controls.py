"""The export dialog's controls for a picture's size, text size, resolution and background."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QWidget,
)

from explorer.models.settings import Number
from explorer.render.export.options import (
    DPI,
    LONGEST_SIDE,
    SCREEN_DPI,
    TEXT_POINTS,
    UNITS,
    UNITS_PER_INCH,
    PictureOptions,
    PictureSize,
)
from explorer.ui.widgets import plain_label

AS_SHOWN, OTHER = "As on the screen", "Another size"
PRESETS = {
    "Slide": PictureOptions(PictureSize(320, 180, "mm"), 14, 152.4),  # 1920×1080 pixels
    "Journal column": PictureOptions(PictureSize(85, 70, "mm"), 8),
    "Page width": PictureOptions(PictureSize(170, 75, "mm"), 8),
}


class _NumberBox(QDoubleSpinBox):
    """A box for a positive number, shown with no trailing zeros."""

    def __init__(self, name: str, most: float, suffix: str = "") -> None:
        super().__init__(minimum=0, maximum=most, decimals=3, suffix=suffix)
        self.setAccessibleName(name)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)

    def textFromValue(self, value: float) -> str:
        return f"{value:g}".replace(".", self.locale().decimalPoint())


def _optional_box(setting: Number, suffix: str) -> _NumberBox:
    box = _NumberBox(setting.label.capitalize(), setting.span[1], suffix)
    box.setSpecialValueText("auto")
    box.setToolTip(f"{setting.help} Type 0 for auto.")
    return box


class SizeControls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.presets, self.units = QComboBox(), QComboBox()
        self.presets.addItems([AS_SHOWN, *PRESETS, OTHER])
        self.presets.setAccessibleName("Size")
        self.units.addItems(UNITS)
        self.units.setAccessibleName("Unit")
        self.width_box = _NumberBox("Width", LONGEST_SIDE)
        self.height_box = _NumberBox("Height", LONGEST_SIDE)
        self.text_size, self.dpi = _optional_box(TEXT_POINTS, " pt"), _optional_box(DPI, " dpi")
        self.transparent = QCheckBox("Transparent background")
        self._unit = "px"  # that of the numbers in the boxes
        self._pixels_per_inch: float = SCREEN_DPI
        self._lay_out()
        self.presets.currentIndexChanged.connect(self._take_preset)
        self.units.currentIndexChanged.connect(self._convert)
        for box in self.width_box, self.height_box:
            box.valueChanged.connect(self._take_typed_size)
        for box in self.text_size, self.dpi:
            box.valueChanged.connect(self.changed)
        self.transparent.toggled.connect(self.changed)

    def options(self) -> PictureOptions:
        """What the controls ask for. Raises a `SettingError` if a number is out of range."""
        size = self.width_box.value(), self.height_box.value(), self._unit
        return PictureOptions.parse(
            None if self.presets.currentText() == AS_SHOWN else size,
            self.text_size.value() or None,
            self.dpi.value() or None,
            self.transparent.isChecked() and self.transparent.isEnabled(),
        )

    def choose(self, preset: str, options: PictureOptions) -> None:
        with QSignalBlocker(self):
            self.presets.setCurrentText(preset)
            self._show(options)
        self.changed.emit()

    def show_result(self, pixels: tuple[int, int], pixels_per_inch: float) -> None:
        """Note the picture that the options give, which a change of unit then preserves."""
        self._pixels_per_inch = pixels_per_inch
        if self.presets.currentText() == AS_SHOWN:
            self._show_size(PictureSize(*pixels))

    def _show(self, options: PictureOptions) -> None:
        if options.size:
            self._show_size(options.size)
        self.text_size.setValue(options.text_size or 0)
        self.dpi.setValue(options.dpi or 0)
        self.transparent.setChecked(options.transparent)

    def _show_size(self, size: PictureSize) -> None:
        self._unit = size.unit
        with QSignalBlocker(self.units):
            self.units.setCurrentText(size.unit)
        for box, length in (self.width_box, size.width), (self.height_box, size.height):
            with QSignalBlocker(box):
                box.setDecimals({"px": 0, "mm": 1}.get(size.unit, 3))
                box.setValue(length)

    def _take_preset(self) -> None:
        if (title := self.presets.currentText()) != OTHER:
            preset = PRESETS.get(title, PictureOptions())
            self.choose(title, replace(preset, transparent=self.transparent.isChecked()))
        else:
            self.changed.emit()

    def _convert(self) -> None:
        unit = self.units.currentText()
        old, new = (UNITS_PER_INCH.get(each, self._pixels_per_inch) for each in (self._unit, unit))
        width, height = (box.value() * new / old for box in (self.width_box, self.height_box))
        self._show_size(PictureSize(width, height, unit))
        if unit == "px" and self.text_size.value():  # which fixes how many pixels a point has
            with QSignalBlocker(self.dpi):
                self.dpi.setValue(round(new, 1))
        self._take_typed_size()

    def _take_typed_size(self) -> None:
        with QSignalBlocker(self.presets):
            self.presets.setCurrentText(OTHER)
        self.changed.emit()

    def _lay_out(self) -> None:
        sides, grid = QHBoxLayout(), QGridLayout(self)
        for widget, stretch in (self.width_box, 1), (QLabel("×"), 0), (self.height_box, 1):
            sides.addWidget(widget, stretch)
        sides.addWidget(self.units)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.presets, 0, 0, 1, 2)
        grid.addLayout(sides, 1, 0, 1, 2)
        for row, box in enumerate((self.text_size, self.dpi), 2):
            grid.addWidget(plain_label(box.accessibleName()), row, 0)
            grid.addWidget(box, row, 1)
        grid.addWidget(self.transparent, 4, 0, 1, 2)
