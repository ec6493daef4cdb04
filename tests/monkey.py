"""Drives the window at random while its solvers run.

python -m tests.monkey [ACTIONS] [SEED] does so for longer than the tests, and reports the memory.
"""

import gc
import random
import sys
import tempfile
import traceback
from pathlib import Path
from time import sleep

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMessageBox,
)
from shiboken6 import isValid

from explorer.data.builtin import DATASETS
from explorer.models.catalogue import MODELS
from explorer.models.fitting import fit_table
from explorer.models.summary import summarise
from explorer.plots.catalogue import PLOTS
from explorer.render.theme import DARK, LIGHT
from explorer.scene.comparison import side_by_side
from explorer.scene.lessons.course import lesson_names, load_lesson
from explorer.scene.sources import opening
from explorer.ui.engine.playback import INSTANT
from explorer.ui.panel import setting_controls
from explorer.ui.widgets import Slider
from tests.driver import LEFT, MIDDLE, RIGHT, Driver, wait_until
from tests.mixed import insurance

TYPED = "0", "1", "3", "0.001", "1e6", "-2", "auto", "", "1, 2", "x1", "exp(-dist)", "t1^2+t2^4"
WORDS = "Rent", "", "$\\theta_1$ and $x^2$", "$\\frac{$", "<b>a & b</b>", "5$ or 6$", "long " * 30
KEYS = Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_Return, Qt.Key.Key_Minus, Qt.Key.Key_Home
# Answers that are sums over the rows, and so agree closely even where θ is ill-determined.
OBJECTIVES = "cost", "dual", "eigenvalues"
# A model that scikit-learn fits is never warm-started, so all its results agree.
SCORES = "accuracy", "confusion", "auc", "r2", "importances"
VARIANTS = (
    {"penalty": "l1", "lambda": 1},
    {"intercept": False},
    {"class_weight": "balanced"},
    {"threshold": 0.3},
    {"C": "inf"},
    {"kernel": "linear"},
    {"epsilon": 0.5},
    {"optimizer": "adam"},
    {"neighbours": "auto"},
    {"votes": "distance"},
    {"depth": "auto"},
)
COMPARISONS = (
    None,
    "model",
    "model=logistic,svm,knn,tree",
    "model=linear,svr,knn",
    "pins",
    "C;sigma",
)
CHECK_EVERY, REPORT_EVERY = 20, 200  # actions
LONGEST_WAIT = 3  # seconds, after which a long run is cancelled as a user would


def visible(parent, *kinds):
    return [each for kind in kinds for each in parent.findChildren(kind) if each.isVisible()]


class Monkey:
    def __init__(self, seed, folder):
        self.random, self.folder = random.Random(seed), folder
        self.app = Driver(opening(), folder, instant=False)
        self.window = self.app.window
        self.compared = 0
        self.weights = {
            self.click: 12,
            self.stroke: 6,
            self.wheel: 2,
            self.key: 2,
            self.control: 16,
            self.button: 8,
            self.undo: 5,
            self.model: 3,
            self.plot: 5,
            self.load: 3,
            self.scrub: 2,
            self.mixed_table: 1.5,
            self.variant: 3,
            self.compare: 1.5,
            self.pins: 2,
            self.annotate: 3,
            self.lesson: 3,
            self.teach: 1,
            self.restyle: 0.3,
            self.save: 0.5,
            self.export: 0.4,
        }

    def run(self, actions):
        for count in range(1, actions + 1):
            self.random.choices(list(self.weights), list(self.weights.values()))[0]()
            sleep(self.random.choice([0, 0, 0.002, 0.015]))
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.answer_dialogs()
            if count % CHECK_EVERY == 0:
                self.check_at_rest()
                gc.collect(1)

    def check_at_rest(self):
        window = self.window
        try:
            wait_until(lambda: window.solver.idle and not window.solver.busy, LONGEST_WAIT)
        except AssertionError:
            window.solver.cancel()
        window.playback.seek(window.playback.count - 1)
        wait_until(lambda: window.solver.idle and window.files.idle)
        shown = [card for card in window.cards if not card.isHidden()]
        wait_until(
            lambda: all(card.drawn and card.drawn.frame.scene is self.app.scene for card in shown)
        )
        fit, scene = window.present_fit, self.app.scene
        if fit and fit.outcome.status == "converged":
            ours, fresh = summarise(fit), summarise(fit_table(scene.table, scene.fit_settings))
            assert ours["rows"] == fresh["rows"]
            if fresh["status"] == "converged":
                self.compared += 1
                assert ours.get("features") == fresh.get("features")
                keys = OBJECTIVES + SCORES if scene.model.late_imports else OBJECTIVES
                for key in [key for key in keys if fresh.get(key) is not None]:
                    np.testing.assert_allclose(
                        ours[key], fresh[key], rtol=1e-4, atol=1e-7, err_msg=str(scene.settings)
                    )

    def answer_dialogs(self):
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible() and isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / "exported"))
                dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
                dialog.accept()
            elif dialog.isVisible() and isinstance(dialog, QMessageBox):
                QTest.mouseClick(self.random.choice(dialog.buttons()), LEFT)
            elif dialog.isVisible() and isinstance(dialog, QInputDialog):
                dialog.setTextValue(self.random.choice(WORDS))
                dialog.accept()
            elif dialog.isVisible() and dialog.isModal():
                dialog.accept()

    def place(self, widget):
        return QPoint(self.random.randrange(widget.width()), self.random.randrange(widget.height()))

    def card(self):
        return self.random.choice(
            [self.app.canvas, *(c for c in self.window.cards if c.isVisible())]
        )

    def click(self):
        viewport = self.card().viewport()
        QTest.mouseClick(
            viewport, self.random.choice([LEFT, LEFT, RIGHT]), pos=self.place(viewport)
        )

    def stroke(self):
        viewport = self.card().viewport()
        path = [self.place(viewport) for _ in range(4)]
        self.app.drag(viewport, path, self.random.choice([LEFT, LEFT, RIGHT, MIDDLE]))

    def wheel(self):
        card = self.card()
        self.app.wheel(self.place(card), self.random.randint(-5, 5), card)

    def key(self):
        QTest.keyClick(self.card(), self.random.choice(KEYS))

    def control(self):
        editors = [each for each in self.window.panel.controls.values() if each.isVisible()]
        if not editors:  # a lesson's step may show none
            return
        editor = self.random.choice(editors)
        if hasattr(editor, "box") and editor.box.isVisible() and self.random.random() < 0.25:
            editor.box.selectAll()
            # A million points are allowed, and would make for a slow test.
            text = self.random.choice(TYPED[:3] if editor.setting.name == "points" else TYPED)
            QTest.keyClicks(editor.box, text)
            QTest.keyClick(editor.box, Qt.Key.Key_Return)
        elif isinstance(editor, setting_controls.ChoiceControl):
            QTest.keyClick(editor.combo, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        elif isinstance(editor, setting_controls.NamesControl):
            editor.list.setCurrentRow(self.random.randrange(editor.list.count()))
            QTest.keyClick(editor.list, Qt.Key.Key_Space)
        elif parts := visible(editor, QComboBox, Slider):
            self.operate(self.random.choice(parts))

    def operate(self, widget):
        if isinstance(widget, Slider):
            try:
                self.app.drag(widget, [self.place(widget) for _ in range(4)])
            except RuntimeError:
                if isValid(widget):  # a fit that arrives during the drag may replace the slider
                    raise
        elif isinstance(widget, QComboBox):
            QTest.keyClick(widget, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            QTest.keyClicks(widget, self.random.choice(TYPED[:4] + WORDS))
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif not (hasattr(widget, "menu") and widget.menu()):
            QTest.mouseClick(widget, LEFT)

    def operate_within(self, parent):
        if parts := visible(parent, QAbstractButton, QComboBox, QLineEdit):
            self.operate(self.random.choice(parts))

    def choose_from(self, menu):
        """Trigger an entry of the menu or of one of its submenus."""
        menu.aboutToShow.emit()
        entries = [each for each in menu.actions() if each.text() and each.isEnabled()]
        if entries and (entry := self.random.choice(entries)).menu():
            self.choose_from(entry.menu())
        elif entries:
            entry.trigger()

    def button(self):
        window = self.window
        parts = window.toolbar, window.panel, window.timeline, *window.cards
        buttons = [
            button
            for part in parts
            for button in part.findChildren(QAbstractButton)
            if button.isVisible() and not (hasattr(button, "menu") and button.menu())
            if not (
                hasattr(button, "defaultAction") and (own := button.defaultAction()) and own.menu()
            )
        ]
        if buttons:
            QTest.mouseClick(self.random.choice(buttons), LEFT)

    def undo(self):
        for _ in range(self.random.randint(1, 3)):
            self.random.choice(
                [self.window.toolbar.undo] * 2 + [self.window.toolbar.redo]
            ).trigger()

    def model(self):
        self.window.document.set(
            {
                "model": self.random.choice(
                    [
                        name
                        for name, model in MODELS.items()
                        for _ in range(3 if model.supervised else 1)
                    ]
                )
            }
        )

    def plot(self):
        names = [name for name, plot in PLOTS.items() if plot.suits(self.app.scene.model)]
        self.card().show_plot(self.random.choice(["canvas", self.random.choice(names)]))

    def load(self):
        files, choice = self.window.files, self.random.random()
        if choice < 0.55:
            files.generate(self.random.choice(list(DATASETS)))
        elif choice < 0.8:
            files.open_scene(load_lesson(self.random.choice(lesson_names())), "open a lesson")
        elif choice < 0.9:
            files.new()
        elif saved := sorted(self.folder.glob("*.mlscene")) + sorted(self.folder.glob("*.csv")):
            files.open_path(self.random.choice(saved))

    def mixed_table(self):
        """Open a file with numbers, categories, a date, an identifier and perhaps gaps."""
        frame = insurance(self.random.choice([5, 30, 120]), self.random.randrange(1000))
        frame["id"] = range(1, len(frame) + 1)
        frame["insured"] = frame.charges > frame.charges.median()
        frame.loc[1, "region"] = self.random.choice(["north", "abroad", None])
        frame = frame[self.random.sample(list(frame), self.random.randint(2, frame.shape[1]))]
        frame.to_csv(self.folder / "mixed.csv", index=False)
        self.window.files.open_path(self.folder / "mixed.csv")

    def variant(self):
        """Change a setting that random steps along the controls would seldom reach."""
        used = {each.name for each in self.app.scene.model.settings}
        if changes := [each for each in VARIANTS if set(each) <= used]:
            self.window.document.set(self.random.choice(changes))

    def compare(self):
        document = self.window.document
        if document.shows("plot-menu") and PLOTS["compare"].suits(document.scene.model):
            document.switch(side_by_side(document.scene), "compare")
            document.set({"compare": self.random.choice(COMPARISONS)})

    def pins(self):
        toolbar = self.window.toolbar
        if toolbar.pins.menuAction().isVisible() and self.random.random() < 0.6:
            self.choose_from(toolbar.pins)
        else:
            toolbar.pin.trigger()

    def annotate(self):
        """Use a card's menu, and write any title, label or note that it then asks for."""
        card = self.card()
        menu = card.chooser.menu()
        menu.aboutToShow.emit()
        submenus = [each.menu() for each in menu.actions() if each.menu()]
        self.choose_from(self.random.choice(submenus[:2]))
        if not visible(card, QLineEdit):
            QTest.mouseClick(card.viewport(), LEFT, pos=self.place(card.viewport()))
        for box in visible(card, QLineEdit):
            self.operate(box)

    def lesson(self):
        for _ in range(3):
            self.operate_within(self.window.arrangement.page_frame)

    def teach(self):
        window, choice = self.window, self.random.random()
        if window.presenting:
            keys = Qt.Key.Key_PageDown, Qt.Key.Key_PageUp, Qt.Key.Key_Escape
            QTest.keyClick(window, self.random.choice(keys))
        elif choice < 0.4:
            window.add_step()
        elif choice < 0.5:
            window.present()
        else:
            for _ in range(3):
                self.operate_within(window.teaching.editor)
                self.answer_dialogs()

    def scrub(self):
        bar = self.window.timeline.bar
        self.app.drag(bar, [self.place(bar) for _ in range(3)])
        self.window.playback.set_speed(self.random.choice([1.0, 4.0, INSTANT]))

    def restyle(self):
        self.window.appearance.force(self.random.choice([LIGHT, DARK]))
        if self.random.random() < 0.3:
            self.window.appearance.toggle_projector()
        self.window.resize(self.random.randint(1100, 1500), self.random.randint(640, 900))

    def save(self):
        self.window.files.save_to(self.folder / "saved.mlscene")

    def export(self):
        window, suffix = self.window, self.random.choice([".csv", ".py", ".m", "picture", "copy"])
        {"picture": window.export_picture, "copy": window.copy_picture}.get(
            suffix, lambda: window.export_text(suffix)
        )()


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


if __name__ == "__main__":
    from explorer.ui.process import ProcessSetup, free_memory

    actions, seed = (int(word) for word in [*sys.argv[1:], *["20000", "0"][len(sys.argv) - 1 :]])
    application, errors = QApplication([]), []
    with tempfile.TemporaryDirectory() as scratch:
        monkey = Monkey(seed, Path(scratch))
        ProcessSetup(monkey.window)
        sys.excepthook = lambda *error: (errors.append(error), sys.__excepthook__(*error))
        for done in range(0, actions, REPORT_EVERY):
            for _ in range(REPORT_EVERY // CHECK_EVERY):
                try:
                    monkey.run(CHECK_EVERY)
                except Exception as error:
                    errors.append(error)
                    traceback.print_exc()
            free_memory()
            print(
                f"{done + REPORT_EVERY:>7,} actions {monkey.compared:>5} answers compared "
                f"{len(errors):>3} exceptions {resident_megabytes():>6.0f} MB",
                flush=True,
            )
        monkey.app.close()
    sys.exit(bool(errors))
