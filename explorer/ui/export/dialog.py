"""The dialog for choosing a picture's plot, format, size and colours, with a preview."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QVBoxLayout,
    QWidget,
)

from explorer.errors import SettingError
from explorer.models.fit import Fit, Progress
from explorer.plots.figure import Ink
from explorer.plots.plot import NoResult
from explorer.plots.switches import CAPTION
from explorer.render.export.film import at_stop
from explorer.render.export.job import Job
from explorer.render.export.offscreen import Snapshot, with_fit, with_study
from explorer.render.export.options import SCREEN_DPI, PictureOptions, Size
from explorer.render.export.picture import PICTURES
from explorer.render.export.sweep import sliders
from explorer.render.theme import DARK, LIGHT
from explorer.ui.export.export_runner import ExportRunner
from explorer.ui.export.size_controls import SizeControls
from explorer.ui.export.sweep_controls import SweepControls
from explorer.ui.widgets import plain_label

THEMES = {"Light": LIGHT, "Dark": DARK}
SIDE_WIDTH = 250
PREVIEW_TIME_BUDGET = 4.0  # as a multiple of the time of a frame on the screen


class Choices(NamedTuple):
    """What one dialog was left on, for the next to start from."""

    format: str
    theme: str
    preset: str
    options: PictureOptions


class ExportPreview(QWidget):
    """Shows an image with a thin border, scaled to fit the widget."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setMinimumSize(560, 440)
        self.setAccessibleName("Preview")

    def show_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def fitted(self, page: QSizeF) -> QRectF:
        room = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        size = page.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        box = QRectF(room.topLeft(), size)
        box.moveCenter(room.center())
        return QRectF(box.toRect())

    def paintEvent(self, _: QPaintEvent) -> None:
        if not self.image.isNull():
            with QPainter(self) as painter:
                box = self.fitted(QSizeF(self.image.size()))
                painter.fillRect(box.adjusted(-1, -1, 1, 1), LIGHT.colour(Ink.FAINT, 0.6))
                if self.image.hasAlphaChannel():
                    painter.fillRect(box, _chequers())
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(box, self.image)


class ExportDialog(QDialog):
    """After the dialog is accepted, `picture` and `suffix` give the user's choices."""

    def __init__(
        self, snapshots: Sequence[Snapshot], runner: ExportRunner, parent: QWidget | None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export a picture")
        self._snapshots, self._runner = list(snapshots), runner
        self.preview, self.note = ExportPreview(), plain_label(name="note")
        self.status = plain_label(name="note")
        self.plots = _combo_box([snapshot.plot.title for snapshot in snapshots])
        self.formats = _combo_box([kind.title for kind in PICTURES.values()])
        self.sizes, self.themes = SizeControls(), _combo_box([*THEMES])
        self.sweeps = SweepControls()
        self.themes.setCurrentText("Dark" if snapshots[0].theme is DARK else "Light")
        self.caption = QCheckBox("Caption with the settings")
        self.caption.setChecked(snapshots[0].frame.settings[CAPTION])
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        self.save = self.buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.save.setDefault(True)
        self._lay_out()
        for box in self.plots, self.formats, self.themes:
            box.currentIndexChanged.connect(self._refresh)
        self.sizes.changed.connect(self._refresh)
        self.sweeps.changed.connect(self._refresh)
        self.caption.toggled.connect(self._refresh)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        runner.advanced.connect(self._advance)
        runner.ended.connect(self._end)
        self.finished.connect(runner.cancel)
        self._refresh()

    @property
    def choices(self) -> Choices:
        kind, theme = self.formats.currentText(), self.themes.currentText()
        return Choices(kind, theme, self.sizes.presets.currentText(), self.sizes.options())

    def choose(self, choices: Choices) -> None:
        self.formats.setCurrentText(choices.format)
        self.themes.setCurrentText(choices.theme)
        self.sizes.choose(choices.preset, choices.options)

    @property
    def suffix(self) -> str:
        return list(PICTURES)[self.formats.currentIndex()]

    @property
    def changes(self) -> dict[str, object]:
        """The scene's settings that can be changed here."""
        return {CAPTION.name: None if self.caption.isChecked() else False}

    def picture(self) -> tuple[Snapshot, Size]:
        """What to encode. Raises a `SettingError` if the size or the sweep is impossible."""
        snapshot = self._snapshots[self.plots.currentIndex()]
        scene = snapshot.frame.scene.with_settings(self.changes)
        snapshot = replace(snapshot, frame=replace(snapshot.frame, scene=scene))
        sweep = self.sweeps.sweep() if PICTURES[self.suffix].sweeps else None
        snapshot = replace(snapshot, theme=THEMES[self.themes.currentText()], sweep=sweep)
        return PICTURES[self.suffix].sized(snapshot, self.sizes.options(), _rounded(snapshot.page))

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._refresh()

    def _lay_out(self) -> None:
        panel = QWidget()
        panel.setFixedWidth(SIDE_WIDTH)
        column = QVBoxLayout(panel)
        column.setContentsMargins(0, 0, 0, 0)
        for title, box, *below in (
            ("Plot", self.plots, self.caption),
            ("Format", self.formats, self.note, self.sweeps),
            ("Size", self.sizes),
            ("Colours", self.themes),
        ):
            box.setAccessibleName(title)
            for widget in plain_label(title.upper(), "heading"), box, *below:
                column.addWidget(widget)
            column.addSpacing(10)
        column.addStretch()
        column.addWidget(self.status)
        column.addWidget(self.buttons)
        row = QHBoxLayout(self)
        row.setContentsMargins(18, 18, 18, 18)
        row.setSpacing(18)
        row.addWidget(self.preview, 1)
        row.addWidget(panel)

    def _refresh(self) -> None:
        index, kind = self.plots.currentIndex(), PICTURES[self.suffix]
        self.sizes.transparent.setEnabled(not kind.opaque)
        self.sizes.transparent.setVisible(not kind.opaque)
        self.sweeps.setVisible(kind.sweeps)
        self.sweeps.name_no_sweep("Play the run" if kind.moves else "One page")
        try:
            snapshot, pixels = self.picture()
        except SettingError as error:
            self._runner.cancel()
            self.status.setText(str(error))
            self.save.setEnabled(False)
            return
        self.save.setEnabled(True)
        inches = snapshot.inches[0] if snapshot.inches else snapshot.page.width() / SCREEN_DPI
        self.sizes.show_result(pixels, pixels[0] / inches)
        result = snapshot.frame.result
        has_run = isinstance(result, Fit) or result is NoResult.PENDING
        still = kind.moves and not (snapshot.sweep or (snapshot.plot.follows_step and has_run))
        self.note.setText("Nothing moves in this plot: one frame." if still else kind.note)
        room = self.preview.fitted(snapshot.page).size() * self.devicePixelRatioF()
        self._runner.start(self._draw_preview(index, snapshot, _rounded(room)))

    def _draw_preview(self, index: int, snapshot: Snapshot, size: Size) -> Job:
        snapshot = yield from with_fit(snapshot)
        snapshot = yield from with_study(snapshot)
        yield partial(self._keep_frame, index, snapshot)
        yield partial(
            self.sweeps.offer, sliders(snapshot.plot, snapshot.frame), snapshot.frame.settings
        )
        if sweep := snapshot.sweep:
            snapshot = yield from at_stop(snapshot, sweep.stops[len(sweep.stops) // 2])
        offscreen = self._runner.offscreen
        yield from offscreen.set_up(snapshot, size[0] / snapshot.page.width(), PREVIEW_TIME_BUDGET)
        yield partial(self.preview.show_image, offscreen.image(size))

    def _keep_frame(self, index: int, snapshot: Snapshot) -> None:
        """Keep the finished fit and study, so that the next preview need not compute them again."""
        self._snapshots[index] = replace(self._snapshots[index], frame=snapshot.frame)

    def _advance(self, progress: Progress) -> None:
        self.status.setText(f"{progress.message}…")

    def _end(self, error: Exception | None) -> None:
        self.status.setText(f"There is no preview. {error}" if error else "")


def _chequers() -> QBrush:
    """The usual pattern for showing where a picture is transparent."""
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    tile.fill(LIGHT.colour(Ink.PAPER))
    for corner in 0, 1:
        tile.setPixelColor(corner, corner, LIGHT.colour(Ink.GRID))
    return QBrush(tile.scaled(16, 16))


def _combo_box(titles: Sequence[str]) -> QComboBox:
    box = QComboBox()
    box.addItems(titles)
    return box


def _rounded(size: QSizeF) -> Size:
    return max(round(size.width()), 1), max(round(size.height()), 1)
