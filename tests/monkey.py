"""Drives the window at random while its solvers run.

python -m tests.monkey [ACTIONS] [SEED] does so for longer than the tests, and reports the memory.
"""

import gc
import random
import sys
import tempfile
from pathlib import Path
from time import sleep

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
)

from explorer.data.builtin import DATASETS
from explorer.models.catalogue import MODELS
from explorer.models.fitting import fit_table, summarise
from explorer.plots.catalogue import PLOTS
from explorer.render.theme import DARK, LIGHT
from explorer.scene.lessons.course import lesson_names, load_lesson
from explorer.scene.sources import opening
from explorer.ui.engine.playback import INSTANT
from explorer.ui.panel import setting_controls
from explorer.ui.widgets import Slider
from tests.driver import LEFT, MIDDLE, RIGHT, Driver, wait_until

TYPED = "0", "1", "3", "0.001", "1e6", "-2", "auto", "", "1, 2", "x1", "exp(-dist)", "t1^2+t2^4"
KEYS = Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_Return, Qt.Key.Key_Minus, Qt.Key.Key_Home
# Answers that are sums over the rows, and so agree closely even where θ is ill-determined.
OBJECTIVES = "cost", "dual", "eigenvalues"
LONGEST_WAIT = 3  # seconds, after which a long run is cancelled as a user would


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
            if count % 20 == 0:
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
                for key in set(OBJECTIVES) & set(fresh):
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
        elif getattr(editor, "menus", None) and self.random.random() < 0.5:
            menu = self.random.choice(list(editor.menus.values()))
            QTest.keyClick(menu, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        elif sliders := editor.findChildren(Slider):
            slider = self.random.choice(sliders)
            self.app.drag(slider, [self.place(slider) for _ in range(4)])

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
        for done in range(0, actions, 1000):
            monkey.run(min(1000, actions - done))
            free_memory()
            print(
                f"{min(done + 1000, actions):>7,} actions {monkey.compared:>5} answers compared "
                f"{len(errors):>3} exceptions {resident_megabytes():>6.0f} MB",
                flush=True,
            )
        monkey.app.close()
    sys.exit(bool(errors))
