"""The form for one step: its words, its question, and what it lets a student see and change."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from explorer.models.catalogue import used_by
from explorer.models.settings import Hint
from explorer.notation import FORMULA
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.scene.lessons.authoring import side_plot
from explorer.scene.lessons.lesson import HIGHLIGHTS, PARTS, Step
from explorer.scene.scene import Scene
from explorer.ui.engine.redraw_scheduler import RedrawScheduler
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.lessons.lesson_text import LessonText, typeset_all
from explorer.ui.panel.panel import has_control
from explorer.ui.panel.setting_control import control_title
from explorer.ui.style import Style
from explorer.ui.teaching.fields import Paragraphs, Ticks
from explorer.ui.teaching.question_form import QuestionForm, labelled
from explorer.ui.widgets import Combo, plain_label

EVERYTHING = "\0"  # the key of the entry that offers the whole app
PART_TITLES = {part: part.capitalize() for part in HIGHLIGHTS} | {
    "readings": "Result",
    "tools": "Drawing tools",
    "plot-menu": "Plot menus",
    "add-class": "The + that adds a class",
}


class StepForm(QWidget):
    edited = Signal(str, object)  # the name of the edit, and the step's new fields
    side_plot_chosen = Signal(str)

    def __init__(self, style: Style, scheduler: RedrawScheduler) -> None:
        super().__init__()
        self._step, self._scheduler = Step(), scheduler
        self.typesetter = Worker(self)
        self.words = {
            "text": Paragraphs("Text", r"What to say. LaTeX goes in dollar signs: $\alpha$", 2),
            "hint": Paragraphs("Hint", "A hint, shown if asked for"),
            "takeaway": Paragraphs("Takeaway", "The takeaway, shown afterwards"),
        }
        self.preview, self.bad_formula = LessonText(style), plain_label(name="problem")
        self.question = QuestionForm()
        self.controls, self.parts = Ticks("Controls"), Ticks("Other parts to show")
        self.readings = Ticks("Readings to show", "All")
        self._readings_row = labelled("Readings", self.readings)
        self.highlight, self.side = Combo("Highlight"), Combo("Side plot")
        self.locked = QCheckBox("Lock the points")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (
            *(self.words["text"], self.preview, self.bad_formula, self.question),
            *(self.words["hint"], self.words["takeaway"]),
            labelled("Controls", self.controls),
            labelled("Shows", self.parts),
            self._readings_row,
            labelled("Highlight", self.highlight),
            labelled("Side plot", self.side),
            self.locked,
        ):
            column.addWidget(widget)
        column.addStretch()
        self.preview.hide()
        self.bad_formula.hide()
        for name, box in self.words.items():
            box.edited.connect(partial(self._send, name))
        self.question.edited.connect(self.edited)
        self.controls.edited.connect(self._choose_controls)
        self.parts.edited.connect(self._choose_parts)
        self.readings.edited.connect(partial(self._send, "readings"))
        self.highlight.activated.connect(
            lambda: self._send("highlight", self.highlight.currentData())
        )
        self.side.activated.connect(lambda: self.side_plot_chosen.emit(self.side.currentData()))
        self.locked.clicked.connect(lambda: self._send("locked", self.locked.isChecked()))
        self.typesetter.reported.connect(self._show_preview)

    def show_step(self, scene: Scene, another: bool) -> None:
        """Show the scene's present step. `another` says that it is not the one shown before."""
        assert scene.lesson
        before, step = self._step, scene.lesson.steps[scene.work.at]
        self._step = step
        for name, box in self.words.items():
            box.show_text(getattr(step, name))
        if step.text != before.text:
            self.typesetter.submit(partial(typeset_all, [step.text]), step.text)
        self.question.show_step(step, another)
        self.show_controls(scene)
        titles = {part: PART_TITLES[part] for part in PARTS}
        self.parts.show_options(titles, [part for part in PARTS if step.shows(part)])
        self.parts.setEnabled(step.controls is not None)
        self.side.clear()
        self.side.addItem("None", "")
        for plot in PLOTS.values():
            if plot.suits(scene.model) and plot.name != scene.plots[0]:
                self.side.addItem(plot.title, plot.name)
        self.side.setCurrentIndex(self.side.findData(side_plot(scene.lesson, scene.work.at)))
        self.locked.setChecked(step.locked)

    def show_controls(self, scene: Scene) -> None:
        """Offer the settings that the panel has for this scene, and any others that are ticked."""
        controls, hints = self._step.controls, self._scheduler.hints
        of_plots = [each for name in scene.plots[:2] for each in PLOTS[name].settings]
        offered = [
            each
            for each in (*used_by(scene.model), *of_plots)
            if has_control(each, scene.settings, hints.get(each.name, Hint()))
        ]
        offered += [SETTINGS[name] for name in controls or ()]
        titles = {EVERYTHING: "The whole app"} | {
            each.name: control_title(each) for each in offered
        }
        folded = [each.name for each in offered if each.more]
        self.controls.show_options(titles, (EVERYTHING,) if controls is None else controls, folded)
        del titles[EVERYTHING]
        self._show_highlights({name: titles[name] for name in titles if self._step.allows(name)})
        self._show_readings()

    def _show_highlights(self, controls: dict[str, str]) -> None:
        chosen = self._step.highlight
        options = {"": "Nothing", **controls, **PART_TITLES}
        options.setdefault(chosen, chosen)
        if list(options) != [self.highlight.itemData(row) for row in range(self.highlight.count())]:
            self.highlight.clear()
            for name, title in options.items():
                self.highlight.addItem(title, name)
        self.highlight.setCurrentIndex(self.highlight.findData(chosen))

    def _show_readings(self) -> None:
        """A step may name a reading by a part of its label, which is then listed as well."""
        step = self._step
        labels = [reading[0] for reading in self._scheduler.description.readings]
        self.readings.show_options(
            {each: each for each in (*labels, *step.readings)}, step.readings
        )
        self._readings_row.setVisible(step.controls is not None and step.shows("readings"))

    def _send(self, name: str, value: Any) -> None:
        self.edited.emit(name, {name: tuple(value) if isinstance(value, list) else value})

    def _choose_parts(self, parts: tuple[str, ...]) -> None:
        """A part that is unticked loses its highlight and readings, which would keep it on show."""
        step = self._step
        highlight = "" if step.highlight in set(PARTS) - set(parts) else step.highlight
        readings = step.readings if "readings" in parts else ()
        self.edited.emit(
            "show", {"show": tuple(parts), "highlight": highlight, "readings": readings}
        )

    def _choose_controls(self, names: tuple[str, ...]) -> None:
        """Ticking the whole app unticks the settings, and ticking a setting unticks it."""
        everything = EVERYTHING in names and self._step.controls is not None
        chosen = tuple(name for name in names if name != EVERYTHING)
        self._send("controls", None if everything else chosen)

    def _show_preview(self, report: Report) -> None:
        if report.finished:
            self.preview.show_text(report.ticket, report.value)
            failed = self.preview.not_typeset
            self.preview.setVisible(bool(FORMULA.search(report.ticket)))
            self.bad_formula.setText(f"This cannot be typeset: {failed[0]:.60}" if failed else "")
            self.bad_formula.setVisible(bool(failed))
