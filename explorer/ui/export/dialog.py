"""The dialog for choosing a picture's plot, format, size and colours, with a preview."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSignalBlocker, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from explorer.models.fit import Fit, Progress
from explorer.plots.figure import Ink
from explorer.plots.plot import NoResult
from explorer.render.export.job import Job
from explorer.render.export.offscreen import LONGEST_SIDE, Size, Snapshot, page_for, with_study
from explorer.render.export.picture import PICTURES
from explorer.render.theme import DARK, LIGHT
from explorer.ui.export.export_runner import ExportRunner
from explorer.ui.export.finished import with_fit
from explorer.ui.widgets import plain_label

AS_SHOWN, OTHER = "As on the screen", "Another size"
# Each size is multiplied by the format's `scale`.
SIZES = {"Wide, for a slide": (960, 540), "4:3, for a page": (800, 600), "Square": (700, 700)}
THEMES = {"Light": LIGHT, "Dark": DARK}
SIDE_WIDTH = 250
PREVIEW_TIME_BUDGET = 4.0  # as a multiple of the time of a frame on the screen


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
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(box, self.image)


class ExportDialog(QDialog):
    """After the dialog is accepted, `snapshot`, `suffix` and `pixels` hold the user's choices."""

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
        self.sizes, self.themes = _combo_box([AS_SHOWN, *SIZES, OTHER]), _combo_box([*THEMES])
        self.themes.setCurrentText("Dark" if snapshots[0].theme is DARK else "Light")
        self.width_box, self.height_box = (
            _side_box("Width in pixels"),
            _side_box("Height in pixels"),
        )
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save = self.buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.save.setDefault(True)
        self._lay_out()
        for box in self.plots, self.formats, self.sizes, self.themes:
            box.currentIndexChanged.connect(self._refresh)
        for side in self.width_box, self.height_box:
            side.valueChanged.connect(self._take_typed_size)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        runner.advanced.connect(self._advance)
        runner.ended.connect(self._end)
        self.finished.connect(runner.cancel)
        self._refresh()

    @property
    def choices(self) -> tuple[int, ...]:
        """The chosen format, size and colours, which `choose` restores in the next dialog."""
        indices = [box.currentIndex() for box in (self.formats, self.sizes, self.themes)]
        return *indices, *self.pixels

    def choose(self, choices: tuple[int, ...]) -> None:
        for box, index in zip((self.formats, self.sizes, self.themes), choices, strict=False):
            box.setCurrentIndex(index)
        if self.sizes.currentText() == OTHER:
            self.width_box.setValue(choices[-2])
            self.height_box.setValue(choices[-1])

    @property
    def suffix(self) -> str:
        return list(PICTURES)[self.formats.currentIndex()]

    @property
    def pixels(self) -> Size:
        return self.width_box.value(), self.height_box.value()

    @property
    def snapshot(self) -> Snapshot:
        snapshot = self._snapshots[self.plots.currentIndex()]
        page = page_for(*self.pixels, like=_rounded(snapshot.page))
        return replace(snapshot, page=page, theme=THEMES[self.themes.currentText()])

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._refresh()

    def _lay_out(self) -> None:
        panel, pixels = QWidget(), QHBoxLayout()
        panel.setFixedWidth(SIDE_WIDTH)
        for widget, stretch in (self.width_box, 1), (QLabel("×"), 0), (self.height_box, 1):
            pixels.addWidget(widget, stretch)
        column = QVBoxLayout(panel)
        column.setContentsMargins(0, 0, 0, 0)
        for title, box in (
            ("Plot", self.plots),
            ("Format", self.formats),
            ("Size", self.sizes),
            ("Colours", self.themes),
        ):
            box.setAccessibleName(title)
            column.addWidget(plain_label(title, "heading"))
            column.addWidget(box)
            if box is self.formats:
                column.addWidget(self.note)
            if box is self.sizes:
                column.addLayout(pixels)
            column.addSpacing(10)
        column.addStretch()
        column.addWidget(self.status)
        column.addWidget(self.buttons)
        row = QHBoxLayout(self)
        row.setContentsMargins(18, 18, 18, 18)
        row.setSpacing(18)
        row.addWidget(self.preview, 1)
        row.addWidget(panel)

    def _take_typed_size(self) -> None:
        with QSignalBlocker(self.sizes):
            self.sizes.setCurrentText(OTHER)
        self._refresh()

    def _refresh(self) -> None:
        index, kind = self.plots.currentIndex(), PICTURES[self.suffix]
        snapshot = self._snapshots[index]
        if (title := self.sizes.currentText()) != OTHER:
            size = SIZES.get(title) or _rounded(snapshot.page)
            for side, length in zip((self.width_box, self.height_box), size, strict=True):
                with QSignalBlocker(side):
                    side.setValue(length * kind.scale)
        result = snapshot.frame.result
        has_run = isinstance(result, Fit) or result is NoResult.PENDING
        still = kind.moves and not (snapshot.plot.follows_step and has_run)
        self.note.setText("Nothing moves in this plot: one frame." if still else kind.note)
        room = self.preview.fitted(self.snapshot.page).size() * self.devicePixelRatioF()
        self._runner.start(self._draw_preview(index, self.snapshot, _rounded(room)))

    def _draw_preview(self, index: int, snapshot: Snapshot, size: Size) -> Job:
        snapshot = yield from with_fit(snapshot)
        snapshot = yield from with_study(snapshot)
        yield partial(self._keep_frame, index, snapshot)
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


def _combo_box(titles: Sequence[str]) -> QComboBox:
    box = QComboBox()
    box.addItems(titles)
    return box


def _side_box(name: str) -> QSpinBox:
    box = QSpinBox(minimum=1, maximum=LONGEST_SIDE)
    box.setAccessibleName(name)
    box.setToolTip(f"{name}, up to {LONGEST_SIDE:,}")
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    return box


def _rounded(size: QSizeF) -> Size:
    return max(round(size.width()), 1), max(round(size.height()), 1)
