"""The gallery: a thumbnail of each lesson, with its title and the student's progress."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QHideEvent,
    QImage,
    QKeyEvent,
    QPainter,
    QResizeEvent,
    QShowEvent,
    QTextOption,
)
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from explorer.plots.figure import Ink
from explorer.render.export.job import Job
from explorer.render.theme import TEXT_SIZE, Theme, font
from explorer.scene.scene import Scene
from explorer.ui.export.export_runner import ExportRunner
from explorer.ui.lessons import progress_ring
from explorer.ui.lessons.page import quiet_button
from explorer.ui.lessons.progress import LessonProgress
from explorer.ui.lessons.thumbnails import thumbnail
from explorer.ui.style import Style
from explorer.ui.widgets import plain_label

PICTURE, SHARE_DONE = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
NARROWEST_TILE = 135
PADDING, RADIUS = 5, 6
ASPECT = 0.63  # a thumbnail's height over its width
# The scale at which thumbnails are drawn, times the pixel ratio. It is enough for the widest tile.
SCALE = 0.75
OPENING_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space
COURSE_INDEX = Qt.ItemDataRole.UserRole + 2  # a chapter's heading has none


class Gallery(QWidget):
    chosen = Signal(int, bool)  # the lesson's index, and whether the keyboard chose it

    def __init__(self, progress: LessonProgress, style: Style) -> None:
        super().__init__()
        self._progress, self._style = progress, style
        self._course: Sequence[Scene] = ()
        self.items: list[QListWidgetItem] = []  # one for each lesson
        self._drawn_for: dict[int, tuple[Theme, float]] = {}  # each row's theme and scale
        self.runner = ExportRunner(self)
        self.runner.ended.connect(self._ended)
        self.tiles = _Tiles(style)
        self.tiles.clicked.connect(self._choose)
        self.tiles.opened_by_key.connect(lambda index: self._choose(index, by_key=True))
        self.count = plain_label(name="note", wrap=False)
        self.forget = quiet_button("Reset…", "Forget your work on the course.")
        self.confirmation = QMenu(self)  # so that one stray click loses nothing
        self.confirmation.addAction("Forget all my ticks", progress.forget)
        self.forget.clicked.connect(self._ask_to_forget)
        top = QHBoxLayout()
        top.setSpacing(12)
        top.setContentsMargins(PADDING, 0, PADDING, 0)
        top.addWidget(plain_label("Lessons", "reading"), 1)
        top.addWidget(self.count)
        top.addWidget(self.forget)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 8, 2, 4)
        column.addLayout(top)
        column.addWidget(self.tiles, 1)
        self.setFocusProxy(self.tiles)
        progress.changed.connect(self._follow_progress)
        style.changed.connect(self._draw)

    def show_course(self, course: Sequence[Scene]) -> None:
        self._course, chapter = course, ""
        for index, scene in enumerate(course):
            assert scene.lesson
            if scene.lesson.chapter not in ("", chapter):
                chapter = scene.lesson.chapter
                QListWidgetItem(chapter, self.tiles).setFlags(Qt.ItemFlag.NoItemFlags)
            self.items.append(QListWidgetItem(f"{index + 1}. {scene.lesson.title}", self.tiles))
            self.items[-1].setData(COURSE_INDEX, index)
        self.tiles.setCurrentItem(self.items[0])
        self._show_progress()
        self._draw()

    def showEvent(self, _: QShowEvent) -> None:
        self._show_progress()
        self._draw()

    def hideEvent(self, _: QHideEvent) -> None:
        self.runner.cancel()

    def _choose(self, index: QModelIndex, by_key: bool = False) -> None:
        if (chosen := index.data(COURSE_INDEX)) is not None:
            self.chosen.emit(chosen, by_key)

    def _ask_to_forget(self) -> None:
        self.confirmation.popup(self.forget.mapToGlobal(self.forget.rect().bottomLeft()))

    def _follow_progress(self) -> None:
        if self.isVisible():
            self._show_progress()

    def _show_progress(self) -> None:
        shares = [self._progress.share_done(scene.lesson) for scene in self._course if scene.lesson]
        for row, share in enumerate(shares):
            item = self.items[row]
            state = "done" if share == 1 else "begun" if share else "to do"
            item.setData(SHARE_DONE, share)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{item.text()}, {state}")
        self.count.setText(f"{shares.count(1)} of {len(shares)} done")
        self.forget.setVisible(any(shares))

    def _draw(self) -> None:
        self.tiles.fit_columns()
        appearance = self._style.theme, SCALE * self.devicePixelRatioF()
        rows = [row for row in range(len(self._course)) if self._drawn_for.get(row) != appearance]
        if rows and self.isVisible():
            rows.sort(key=lambda row: not self.tiles.shows(self.items[row]))
            self.runner.start(self._thumbnails(rows, appearance))

    def _thumbnails(self, rows: list[int], appearance: tuple[Theme, float]) -> Job:
        for row in rows:
            picture = yield from thumbnail(self.runner.offscreen, self._course[row], *appearance)
            yield partial(self._set_thumbnail, row, picture, appearance)

    def _set_thumbnail(self, row: int, picture: QImage, appearance: tuple[Theme, float]) -> None:
        self._drawn_for[row] = appearance
        self.items[row].setData(PICTURE, picture)

    def _ended(self, error: Exception | None) -> None:
        if error:
            raise error


def _title_size(style: Style) -> int:
    """The font size of the titles. It grows only a little on a projector, as the tiles do not."""
    return TEXT_SIZE + (1 if style.magnification > 1 else -1)


class _Tiles(QListWidget):
    opened_by_key = Signal(QModelIndex)

    def __init__(self, style: Style) -> None:
        super().__init__()
        self.setAccessibleName("Lessons")
        self.setMouseTracking(True)
        self._style = style
        self.tile_size = self.heading_size = QSize(NARROWEST_TILE, NARROWEST_TILE)
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Tile(self, style))
        self.setStyleSheet("QListWidget { border: none; padding: 0; }")  # it is on a card already
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def shows(self, item: QListWidgetItem) -> bool:
        return self.visualItemRect(item).intersects(self.viewport().rect())

    def fit_columns(self) -> None:
        """Size the tiles to give as many columns as fit, with room for two lines of title."""
        room = self.viewport().width() - 1
        width = room // max(room // NARROWEST_TILE, 1)
        titles = 2.9 * _title_size(self._style)
        self.tile_size = QSize(width, round(ASPECT * (width - 2 * PADDING) + titles + 2 * PADDING))
        self.heading_size = QSize(room, round(titles * 0.8))
        self.scheduleDelayedItemsLayout()
        self.verticalScrollBar().setSingleStep(24)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_columns()
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in OPENING_KEYS and self.currentIndex().isValid():
            self.opened_by_key.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class _Tile(QStyledItemDelegate):
    def __init__(self, tiles: _Tiles, style: Style) -> None:
        super().__init__(tiles)
        self._tiles, self._style = tiles, style

    def sizeHint(self, _: object, index: QModelIndex | QPersistentModelIndex) -> QSize:
        is_heading = index.data(COURSE_INDEX) is None
        return self._tiles.heading_size if is_heading else self._tiles.tile_size

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        theme, tile = self._style.theme, QRectF(option.rect)
        inner = tile.adjusted(PADDING, PADDING, -PADDING, 0)
        if index.data(COURSE_INDEX) is None:
            painter.setPen(theme.colour(Ink.MUTED))
            painter.setFont(font(_title_size(self._style) - 1, bold=True))
            painter.drawText(inner, Qt.AlignmentFlag.AlignVCenter, index.data().upper())
            return
        frame = QRectF(inner.left(), inner.top(), inner.width(), round(ASPECT * inner.width()))
        focused = bool(option.state & QStyle.StateFlag.State_HasFocus)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if focused or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(theme.tint(Ink.ACCENT if focused else Ink.MUTED, 0.13))
            painter.drawRoundedRect(tile, RADIUS + 3, RADIUS + 3)
        self._paint_picture(painter, frame, index.data(PICTURE))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(theme.pen(Ink.ACCENT, 2) if focused else theme.pen(Ink.FAINT, opacity=0.7))
        painter.drawRoundedRect(frame.adjusted(0.5, 0.5, -0.5, -0.5), RADIUS, RADIUS)
        if share := index.data(SHARE_DONE):
            side = 1.2 * progress_ring.SIZE * self._style.magnification
            corner = QRectF(frame.right() - side - 4, frame.top() + 4, side, side)
            progress_ring.paint_ring(painter, corner, share, theme)
        inner.setTop(frame.bottom() + 4)
        painter.setPen(theme.colour(Ink.TEXT))
        painter.setFont(font(_title_size(self._style)))
        painter.drawText(inner.adjusted(1, 0, 0, 0), index.data(), QTextOption())
        painter.restore()

    def _paint_picture(self, painter: QPainter, frame: QRectF, picture: QImage | None) -> None:
        """Fill the rounded frame with the picture as a texture, since a clip would be jagged."""
        painter.setBrush(self._style.theme.colour(Ink.GRID, 0.5))
        if picture:
            ratio = self._tiles.devicePixelRatioF()
            fitted = picture.scaled(
                (frame.size() * ratio).toSize(),
                Qt.AspectRatioMode.KeepAspectRatioByExpanding,
                Qt.TransformationMode.SmoothTransformation,
            )
            fitted.setDevicePixelRatio(ratio)
            painter.setBrush(fitted)
            painter.setBrushOrigin(frame.topLeft())
        painter.drawRoundedRect(frame, RADIUS, RADIUS)
