"""Lays out the three plots, and the lessons or the table that can replace the side plots."""

from collections.abc import Sequence

from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from explorer.ui.canvas.card import Card
from explorer.ui.widgets import RoundedFrame

GAP = 10
RIM = 4  # between a plot and its card's rounded edge
NARROWEST_SIDE = 300


class PlotsArea(QWidget):
    def __init__(self, cards: Sequence[Card]) -> None:
        super().__init__()
        self.lessons, self.table = RoundedFrame(RIM), RoundedFrame(12)
        self.editor = RoundedFrame(10)
        self.centre, *sides = cards
        self._sides = {card: RoundedFrame(RIM, card) for card in sides}
        self._drawer: RoundedFrame | None = None
        self._whole = self._wide = False
        self._count = len(cards)
        side = self._side = QWidget()
        side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        side.setMinimumWidth(NARROWEST_SIDE)
        column, self._row = QVBoxLayout(side), QHBoxLayout(self)
        for layout in column, self._row:
            layout.setSpacing(GAP)
            layout.setContentsMargins(0, 0, 0, 0)
        for drawer in self.lessons, self.table, self.editor:
            column.addWidget(drawer, 13)
        for mount in self._sides.values():
            column.addWidget(mount, 10)
        self._row.addWidget(RoundedFrame(RIM, self.centre), 6)
        self._row.addWidget(side)
        self.open_drawer(None)

    def open_drawer(self, drawer: RoundedFrame | None, whole: bool = False) -> None:
        """Show the lessons or the table in place of the lower side plot, or of both if `whole`."""
        self._drawer, self._whole = drawer, whole
        self._arrange()

    def widen(self, wide: bool) -> None:
        """A wide centre plot takes the place of the side plots, but not that of a drawer."""
        if wide != self._wide:
            self._wide = wide
            self._arrange()

    def limit(self, count: int) -> None:
        """Show only the first `count` plots."""
        if count != self._count:
            self._count = count
            self._arrange()

    def _arrange(self) -> None:
        drawer, whole = self._drawer, self._whole or self._wide
        self._side.setHidden((self._wide or self._count == 1) and not drawer)
        usual = 5 if self._count == 2 else 3
        self._row.setStretch(1, {self.table: 5, self.editor: 4}.get(drawer, 3) if drawer else usual)
        hiding = whole or self._count < 2, whole or bool(drawer) or self._count < 3
        shown: dict[QWidget, bool] = {
            each: each is drawer for each in (self.lessons, self.table, self.editor)
        }
        for (card, mount), hidden in zip(self._sides.items(), hiding, strict=True):
            shown[mount] = shown[card] = not hidden
        # Hide first. If both were shown for a moment, the window would grow to hold them.
        for widget in sorted(shown, key=shown.__getitem__):
            widget.setVisible(shown[widget])
        for card in self._sides:
            card.outdated.emit(card)
