"""Edits a card's title, axis labels and notes in place, and offers its figure's switches."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu

from explorer.plots.figure import MathText
from explorer.plots.switches import CAPTION
from explorer.render.arrows import nearest_in
from explorer.render.axes import Axes
from explorer.scene.annotations import (
    LABELS,
    MOST_NOTES,
    Annotations,
    Note,
    annotations_for,
    with_edited,
)
from explorer.ui.canvas.card import Card
from explorer.ui.canvas.in_place_editor import InPlaceEditor, takes_escape
from explorer.ui.canvas.pointer import DRAG_THRESHOLD
from explorer.ui.document import Document

TITLE, X_LABEL, Y_LABEL = LABELS
NAMES = {TITLE: "title", X_LABEL: "x label", Y_LABEL: "y label"}
EDITOR_WIDTH, EDITOR_HEIGHT = 300.0, 28.0
TIP_REACH = 7.0  # how near to an arrow's head the pointer can drag it, in pixels


class Annotating(QObject):
    """Create it after the card's `Pointer`, so that it sees each event first."""

    said = Signal(str)

    def __init__(self, card: Card, document: Document) -> None:
        super().__init__(card)
        self._card, self._document = card, document
        self.editor = InPlaceEditor(card)
        self.editor.entered.connect(self._take_text)
        self._entered: Callable[[str], None] | None = None
        self._placing = False  # the next press places a note
        self._move_to: Callable[[QPointF], None] | None = None
        self._pressed_at: QPointF | None = None  # until the press has become a drag
        self._clicked: Callable[[], None] | None = None
        self._labels_menu, self._show_menu = QMenu("Title and notes", card), QMenu("Show", card)
        card.menu_opening.connect(self._fill_menu)
        card.installEventFilter(self)
        card.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._placing and takes_escape(event):
            return True
        if self._placing and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self._stop_placing()
            return True
        if not isinstance(event, QMouseEvent) or watched is self._card:
            return False
        place = event.position() / self._card.magnification
        if event.type() == QEvent.Type.MouseMove:
            return self._move(place, dragging=bool(event.buttons()))
        if event.type() == QEvent.Type.MouseButtonRelease:
            return self._release()
        return self._press(place, event.button())

    # What is on the card

    @property
    def _annotations(self) -> Annotations:
        card = self._card
        plot = card.drawn.plot if card.drawn else card.plot
        return annotations_for(self._document.scene.annotations, plot.name, card.figure.own_labels)

    @property
    def _axes(self) -> Axes:
        """The axes that hold the notes: with panels, those of the first."""
        return self._card.main_axes[0]

    @property
    def _takes_notes(self) -> bool:
        figure = self._card.figure
        return bool(figure.x) and not figure.z and len(self._annotations.notes) < MOST_NOTES

    def _label_boxes(self) -> dict[str, QRectF]:
        card = self._card
        axes = card.panels.whole if card.panels.placed else card.axes
        return dict(zip((X_LABEL, Y_LABEL), axes.label_boxes, strict=False))

    def _label_at(self, place: QPointF) -> str | None:
        return next((key for key, box in self._label_boxes().items() if box.contains(place)), None)

    def _note_at(self, place: QPointF) -> tuple[int, str] | None:
        """The index of the note at this place, and which of its places the pointer would move."""
        arrows = self._axes.arrows[: len(self._annotations.notes)]
        for index, arrow in reversed(list(enumerate(arrows))):
            if arrow and arrow.box.contains(place):
                return index, "at"
            if arrow and (arrow.head - place).manhattanLength() < TIP_REACH:
                return index, "tip"
        return None

    # The menu and the keys

    def _fill_menu(self, menu: QMenu) -> None:
        figure, words, settings = (
            self._card.figure,
            self._annotations,
            self._document.scene.settings,
        )
        labels, shown = self._labels_menu, self._show_menu
        for submenu in labels, shown:
            submenu.clear()
            menu.addMenu(submenu)
        for key in LABELS if figure.x else [TITLE]:
            shortcut = "\tF2" if key == TITLE else ""
            labels.addAction(f"Edit the {NAMES[key]}{shortcut}", partial(self._edit_label, key))
        if self._takes_notes:
            labels.addAction("Add a note with an arrow\tA", self._start_placing)
        if not words.empty:
            labels.addSeparator()
            plain = Annotations(words.plot, words.axes)
            labels.addAction(
                "Restore the usual labels, and remove the notes",
                partial(self._store, plain, "restore the labels"),
            )
        for switch in *figure.switches, CAPTION:
            title = "Caption, in exports" if switch is CAPTION else switch.label.capitalize()
            change = {switch.name: False if settings[switch] else None}
            action = shown.addAction(title, partial(self._document.set, change))
            action.setCheckable(True)
            action.setChecked(settings[switch])

    def edit_title(self) -> None:
        self._edit_label(TITLE)

    def add_note(self) -> None:
        """Write a note at the pointer or, if that is off the axes, wherever the next click is."""
        pointer = self._card.pointer
        if not self._takes_notes:
            self.said.emit(f"Notes go on plots with 2-D axes, up to {MOST_NOTES} on each.")
        elif pointer is not None and self._axes.area.contains(pointer):
            self._write_note(pointer)
        else:
            self._start_placing()

    @property
    def attention(self) -> tuple[bool, ...]:
        """The keys go to the card for which this is greatest: the one pointed at, or in focus."""
        card = self._card
        return card.on_show, card.has_pointer, card.underMouse(), card.hasFocus()

    # The mouse

    def _press(self, place: QPointF, button: Qt.MouseButton) -> bool:
        card, primary = self._card, button == Qt.MouseButton.LeftButton
        if not self.editor.isHidden():  # a click elsewhere ends the edit, and does nothing more
            self.editor.finish(keep=True)
        elif self._placing:
            self._stop_placing()
            if primary and self._axes.area.contains(place):
                self._write_note(place)
        elif card.banner and card.banner.box.united(card.banner.close_button).contains(place):
            return False
        elif primary and (key := self._label_at(place)):
            self._edit_label(key)
        elif (found := self._note_at(place)) and primary:
            self._start_drag(*found, place)
        elif found and button == Qt.MouseButton.RightButton:
            self._change_note(found[0], "remove a note", text="")
        else:
            return False
        return True

    def _start_drag(self, index: int, part: str, start: QPointF) -> None:
        arrow = self._axes.arrows[index]
        assert arrow
        held = arrow.tip if part == "tip" else arrow.box.center()

        def move_to(place: QPointF) -> None:
            inside = nearest_in(self._axes.area.adjusted(1, 1, -1, -1), held + place - start)
            self._change_note(index, "move a note", **{part: self._axes.value_at(inside)})

        self._card.setFocus()
        self._document.begin_gesture()
        self._move_to, self._pressed_at = move_to, start
        self._clicked = partial(self._edit_note, index, arrow.box)

    def _move(self, place: QPointF, dragging: bool) -> bool:
        if self._move_to:
            start = self._pressed_at
            if start is None or (place - start).manhattanLength() > DRAG_THRESHOLD:
                self._pressed_at = None
                self._move_to(place)
            return True
        if dragging:
            return False
        if self._placing:
            shape = Qt.CursorShape.CrossCursor
        elif self._label_at(place):
            shape = Qt.CursorShape.IBeamCursor
        elif self._note_at(place):
            shape = Qt.CursorShape.SizeAllCursor
        else:
            return False
        self._card.forget_pointer()
        self._card.viewport().setCursor(shape)
        return True

    def _release(self) -> bool:
        if not self._move_to:
            return False
        self._move_to = None
        self._document.end_gesture()
        if self._pressed_at is not None and self._clicked:
            self._clicked()
        return True

    def _start_placing(self) -> None:
        self._placing = True
        self._card.setFocus()
        self._card.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.said.emit("Click where the arrow should point.")

    def _stop_placing(self) -> None:
        self._placing = False
        self._card.viewport().unsetCursor()

    # Edits

    def _edit_label(self, key: str) -> None:
        card, words = self._card, self._annotations
        axis = card.figure.x if key == X_LABEL else card.figure.y
        text = MathText.of(card.figure.title if key == TITLE else axis.label if axis else "")
        box = card.title_box if key == TITLE else self._label_boxes().get(key, card.page)

        def entered(new: str) -> None:
            changes: dict[str, Any] = {key: new}
            if new != text:
                self._store(replace(words, **changes), f"change the {NAMES[key]}")

        self._open_editor(NAMES[key].capitalize(), text, box.center(), entered)

    def _write_note(self, place: QPointF) -> None:
        words, tip = self._annotations, self._axes.value_at(place)

        def entered(text: str) -> None:
            if text and tip:
                self._store(replace(words, notes=(*words.notes, Note(text, tip))), "add a note")

        self._open_editor("Note", "", place - QPointF(0, EDITOR_HEIGHT), entered)

    def _edit_note(self, index: int, box: QRectF) -> None:
        def entered(text: str) -> None:
            self._change_note(index, "edit a note" if text else "remove a note", text=text)

        for note in self._annotations.notes[index : index + 1]:
            self._open_editor("Note", note.text, box.center(), entered)

    def _change_note(self, index: int, name: str, **changes: Any) -> None:
        """A note with no text is removed."""
        words = self._annotations
        notes = (replace(n, **changes) if i == index else n for i, n in enumerate(words.notes))
        self._store(replace(words, notes=tuple(note for note in notes if note.text)), name)

    def _store(self, words: Annotations, name: str) -> None:
        scene = self._document.scene
        if words != annotations_for(scene.annotations, words.plot, words.axes or ("", "")):
            annotations = with_edited(scene.annotations, words)
            self._document.edit(replace(scene, annotations=annotations), name)

    def _open_editor(
        self, name: str, text: str, middle: QPointF, entered: Callable[[str], None]
    ) -> None:
        card, editor = self._card, self.editor
        editor.finish(keep=True)
        box = QRectF(0, 0, min(EDITOR_WIDTH, card.page.width() - 8), EDITOR_HEIGHT)
        x, y = box.width() / 2 + 4, box.height() / 2 + 4
        box.moveCenter(nearest_in(card.page.adjusted(x, y, -x, -y), middle))
        self._entered = entered
        editor.setGeometry(card.transform().mapRect(box).toRect())
        editor.setAccessibleName(name)
        editor.setPlaceholderText(f"{name}, with any LaTeX between $ and $")
        editor.setText(text)
        editor.selectAll()
        editor.show()
        editor.setFocus()

    def _take_text(self, text: str) -> None:
        if self._entered:
            self._entered(text)
