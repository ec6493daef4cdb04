"""The panel of settings and results. Its controls are made from the settings' declarations."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from explorer.errors import Remedy
from explorer.models.catalogue import MODEL, used_by
from explorer.models.common import DATA_SETTINGS, SCALING
from explorer.models.model import no_formulas
from explorer.models.settings import Hint, Name, Names, Setting, Settings
from explorer.notation import counted
from explorer.plots.catalogue import SETTINGS
from explorer.plots.plot import Plot
from explorer.scene.comparison import COMPARE
from explorer.scene.lessons import goals
from explorer.ui.document import Document
from explorer.ui.engine.fit_schedule import Change
from explorer.ui.panel.caution import CautionBox
from explorer.ui.panel.formulas import Formulas
from explorer.ui.panel.heading import Heading
from explorer.ui.panel.readings import Readings
from explorer.ui.panel.setting_control import SettingControl
from explorer.ui.panel.setting_controls import control_for
from explorer.ui.style import Style
from explorer.ui.widgets import plain_label, styled

WIDTH = 296
MARGIN = 14
LAYOUT_MS = 30  # long enough for Qt to lay out widgets that have just been shown


class SectionToggle(QToolButton):
    """The heading of a section that can be expanded and collapsed."""

    def __init__(self, text: str) -> None:
        super().__init__()
        styled(self, "fold").setText(text)
        self.setCheckable(True)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        icon = QIcon("icons:chevron-right.svg")
        icon.addFile("icons:chevron.svg", state=QIcon.State.On)
        self.setIcon(icon)


class Panel(QFrame):
    def __init__(self, document: Document, style: Style) -> None:
        super().__init__()
        self.setObjectName("card")
        self._document, self._origin = document, document.origin
        self.formulas = Formulas(style)
        self.more, self.data = SectionToggle("More"), SectionToggle("Data")
        self.notes = plain_label(name="note")
        self.controls: dict[str, SettingControl] = {}
        self._step = document.scene.step
        self._followed: object = None
        self._cached_widgets: dict[object, QWidget] = {}
        self._order: list[QWidget] = []
        self._plots: Sequence[Plot] = ()
        self._hints: Mapping[str, Hint] = {}
        self._contents = QWidget()
        self._column = QVBoxLayout(self._contents)
        self._column.setContentsMargins(MARGIN, MARGIN - 2, MARGIN, 6)
        self._column.setSpacing(9)
        self._column.addStretch()
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setWidget(self._contents)
        self.readings, self.caution = Readings(MARGIN), CautionBox(document, MARGIN)
        layout = self._layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 2, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.scroller, 1)
        # The notes are often below the fold, so this stays in sight while there are any.
        self.to_notes = styled(QToolButton(), "fold")
        self.to_notes.setCursor(Qt.CursorShape.PointingHandCursor)
        self.to_notes.hide()
        self.to_notes.clicked.connect(lambda: self.scroller.ensureWidgetVisible(self.notes))
        layout.addWidget(self.to_notes, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addWidget(self.readings)
        layout.addWidget(self.caution)
        for toggle in self.more, self.data:
            toggle.toggled.connect(partial(self._toggled, toggle))
        document.changed.connect(self._follow)

    def show_hints(self, plots: Sequence[Plot], hints: Mapping[str, Hint]) -> None:
        """Show the settings of these open plots, and the hints that go beside the controls."""
        step = self._document.scene.step
        new_step, self._step = step is not self._step, step
        if (plots, hints) == (self._plots, self._hints) and self._origin is self._document.origin:
            return
        opened = [plot for plot in plots if plot not in self._plots] if self._plots else []
        self._plots, self._hints = plots, hints
        self.refresh()
        if self._origin is not self._document.origin:
            self._origin = self._document.origin
            self.scroller.verticalScrollBar().setValue(0)
        elif len(opened) == 1 and not new_step:  # the user opened it, and not a lesson's step
            self.reveal(self._controls(each for each in opened[0].settings if not each.more))

    def show_notes(self, notes: Sequence[str]) -> None:
        """Show the notes that say what was left out of the data, or how it was interpreted."""
        if (text := "\n\n".join(notes)) != self.notes.text():
            self.notes.setText(text)
            self.to_notes.setText(f"{counted(len(notes), 'note')} on the data ›")
            self.refresh()

    def leaveEvent(self, _: QEvent) -> None:
        self.formulas.hold_height(False)

    def _follow(self, change: Change) -> None:
        if change.dragging or change.released:
            self.formulas.hold_height(self.underMouse())
        elif self._followed != self._state:
            self.formulas.hold_height(False)
        if self._followed != self._state:
            self._followed = self._state
            self.refresh()

    @property
    def _state(self) -> object:
        return self._document.scene.settings, self._document.scene.lesson, self._document.guide

    def embed(self, embedded: bool) -> None:
        """On a lesson's page the panel has no card and no scroll bar of its own."""
        if embedded == self.scroller.isHidden():
            return
        self.scroller.setHidden(embedded)
        if embedded:
            self._layout.insertWidget(0, self.scroller.takeWidget())
            self._contents.setAutoFillBackground(False)  # which the scroll area had switched on
        else:
            self.scroller.setWidget(self._contents)
        self._fit_to_page()
        self.readings.embed(embedded)
        self.setObjectName("" if embedded else "card")
        self.style().unpolish(self)
        self.style().polish(self)

    def _fit_to_page(self) -> None:
        """On a lesson's page, the only margin is the room for a control's highlight."""
        if self.scroller.isHidden():
            self._column.setContentsMargins(*(0, 4, 0, 4) if self._order else (0, 0, 0, 0))
        else:
            self._column.setContentsMargins(MARGIN, MARGIN - 2, MARGIN, 6)

    def reveal_data(self) -> None:
        self.data.setChecked(True)
        self.reveal(self._order)

    def _toggled(self, toggle: SectionToggle, is_open: bool) -> None:
        self.refresh()
        if is_open:
            self.reveal(self._order[self._order.index(toggle) :][:5])

    def reveal(self, widgets: Sequence[QWidget]) -> None:
        """Scroll to the last of these widgets, once the layout has made room for it."""
        if widgets:
            scroll = partial(self.scroller.ensureWidgetVisible, widgets[-1], 0, 12)
            QTimer.singleShot(LAYOUT_MS, self, scroll)

    def refresh(self) -> None:
        """Work out which controls apply, and show them in order under their headings."""
        if step := self._document.guide:
            named = [SETTINGS[name] for name in step.controls or ()]
            formulas = (
                step.shows("formulas") and self._document.scene.model.formulas is not no_formulas
            )
            self._arrange([*([self.formulas] if formulas else []), *self._controls(named)])
            return
        model, lesson = self._document.scene.model, self._document.scene.lesson
        order = [self._heading("Model"), *self._controls([MODEL])]
        order += [] if model.formulas is no_formulas else [self.formulas]
        top = len(order)
        ranked = sorted(model.settings, key=lambda each: not self._hint(each).first)
        order += self._section("Settings", ranked, more=False)
        # Scaling is reset with new data, like the settings under More, but is always shown.
        order += self._controls([SCALING] if SCALING in model.settings else [])
        in_use = [*used_by(model), *(each for plot in self._plots for each in plot.settings)]
        wanted = goals.settings_named(lesson, {each.name: each for each in in_use})
        if controls := [each for each in self._controls(wanted) if each not in order]:
            order[top:top] = [self._heading("For this lesson"), *controls]
        for plot in sorted(self._plots, key=lambda plot: len(plot.settings)):
            place = top if COMPARE in plot.settings else len(order)  # it overrides the settings
            order[place:place] = self._section(plot.title, plot.settings, more=False)
        if self.notes.text():
            order += [self._heading("Notes on the data"), self.notes]
        order.append(self.more)
        if self.more.isChecked():
            order += self._controls(each for each in model.settings if each.more)
            order += [self._presets(model.name, model.presets)] if model.presets else []
            for plot in self._plots:
                order += self._section(plot.title, plot.settings, more=True)
        order.append(self.data)
        if self.data.isChecked():
            order += self._controls(each for each in DATA_SETTINGS if each in used_by(model))
        order = list(dict.fromkeys(order))
        # Leave out a heading if all its controls have already appeared under an earlier one.
        empty = [
            first
            for first, second in pairwise(order)
            if _is_heading(first) and (_is_heading(second) or isinstance(second, SectionToggle))
        ]
        self._arrange([widget for widget in order if widget not in empty])

    def _section(self, title: str, settings: Iterable[Setting[Any]], more: bool) -> list[QWidget]:
        controls = self._controls(each for each in settings if each.more == more)
        return [self._heading(title, more), *controls] if controls else []

    def _hint(self, setting: Setting[Any]) -> Hint:
        hint = self._hints.get(setting.name, Hint())
        return replace(hint, note="") if hint.technical and self._document.guide else hint

    def _controls(self, settings: Iterable[Setting[Any]]) -> list[QWidget]:
        """The controls of those settings that apply at present, updated to their current values."""
        values, found = self._document.scene.settings, list[QWidget]()
        for setting in settings:
            hint = self._hint(setting)
            if has_control(setting, values, hint):
                if not (control := self.controls.get(setting.name)):
                    control = self.controls[setting.name] = control_for(setting, self._document)
                    control.setParent(self._contents)
                    control.hide()  # until it has a place in the column
                control.show_value(values, hint)
                found.append(control)
        return found

    def _heading(self, title: str, more: bool = False) -> QWidget:
        if (title, more) not in self._cached_widgets:
            label = self._cached_widgets[title, more] = Heading(title, self.scroller)
            label.setContentsMargins(0, 0 if title == "Model" else 6, 0, 0)
        return self._cached_widgets[title, more]

    def _presets(self, key: str, presets: Sequence[Remedy]) -> QWidget:
        if key not in self._cached_widgets:
            row = QHBoxLayout(self._cached_widgets.setdefault(key, QWidget()))
            row.setContentsMargins(0, 0, 0, 0)
            for preset in presets:
                button = styled(QPushButton(preset.label))
                button.clicked.connect(partial(self._document.set, preset.changes, preset.label))
                row.addWidget(button)
        return self._cached_widgets[key]

    def _arrange(self, order: list[QWidget]) -> None:
        if order == self._order:
            return
        for widget in self._order:
            self._column.removeWidget(widget)
            widget.setVisible(widget in order)
        for place, widget in enumerate(order):
            self._column.insertWidget(place, widget)
            widget.show()
        self._order = order
        self.to_notes.setVisible(self.notes in order)
        self._fit_to_page()


def has_control(setting: Setting[Any], values: Settings, hint: Hint) -> bool:
    """Whether the setting applies at present, and has anything to choose from."""
    nothing_offered = isinstance(setting, Name | Names) and not hint.options
    return setting.when(values) and not (hint.hidden or nothing_offered)


def _is_heading(widget: QWidget) -> bool:
    return isinstance(widget, Heading)
