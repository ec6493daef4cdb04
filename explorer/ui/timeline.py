"""The bar under the plots: play, pause, step, scrub, restart and speed."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QPushButton, QToolButton

from explorer.ui.engine.playback import INSTANT
from explorer.ui.engine.solver import Solver
from explorer.ui.widgets import Slider, action, plain_label, styled, tool_button, tooltip

SPEEDS = {0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×", INSTANT: "Instant"}
# The slider's length for an abridged run, since the length of the whole run is not yet known.
ABRIDGED_LENGTH = 1000


class Timeline(QFrame):
    def __init__(self, solver: Solver) -> None:
        super().__init__()
        self.setObjectName("card")
        playback, fits = solver.playback, solver.fits
        self._fits = fits
        self.restart = tool_button(
            action(self, "Restart", solver.restart, "R", "Run from the start")
        )
        self.cancel = tool_button(action(self, "Cancel", solver.cancel, "Esc", "Stop the solver"))
        self.back = tool_button(action(self, "‹", partial(fits.step, -1), ",", "Step back"))
        self.forward = tool_button(action(self, "›", partial(fits.step, 1), ".", "Step on"))
        self.back.setAccessibleName("Step back")
        self.forward.setAccessibleName("Step on")
        self.play = styled(QPushButton(), "primary")
        self.play.setToolTip("Play or pause  (Space)")
        self.play.clicked.connect(self.toggle)
        self.bar = Slider("Step")
        self.bar.valueChanged.connect(lambda value: fits.scrub(value / self.bar.maximum()))
        self.step, self.status = plain_label("", "reading", False), plain_label("", "note", False)
        self.step.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speed = styled(QToolButton(), name="Speed")
        self.speed.setToolTip("How fast a run is played")
        self.speed.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.speed.setMenu(QMenu(self.speed))
        self._speeds = QActionGroup(self)
        for speed, title in SPEEDS.items():
            choice = action(self, title, partial(playback.set_speed, speed))
            choice.setCheckable(True)
            self.speed.menu().addAction(self._speeds.addAction(choice))
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 6, 10, 6)
        for widget in self.restart, self.back, self.play, self.forward:
            row.addWidget(widget)
        row.addWidget(self.bar, 1)
        row.addSpacing(8)
        row.addWidget(self.step)
        row.addSpacing(10)
        row.addWidget(self.status)
        row.addWidget(self.cancel)
        row.addWidget(self.speed)
        solver.playback_changed.connect(self.refresh)
        solver.changed.connect(self.refresh)

    def toggle(self) -> None:
        self._fits.toggle()

    def refresh(self) -> None:
        playback, fit, progress = self._fits.playback, self._fits.fit, self._fits.progress
        self.play.setText("Pause" if playback.playing else "Play")
        self.cancel.setVisible(bool(progress))
        steps, index = playback.count - 1, playback.index
        if self._fits.abridged:
            steps, index = (
                ABRIDGED_LENGTH,
                round(ABRIDGED_LENGTH * index / steps) if steps else ABRIDGED_LENGTH,
            )
        with QSignalBlocker(self.bar):
            self.bar.setMaximum(max(steps, 1))
            self.bar.setValue(index)
        self.play.setEnabled(steps > 0)
        self.bar.setEnabled(steps > 0)
        self.speed.setText(SPEEDS[playback.speed])
        self._speeds.actions()[list(SPEEDS).index(playback.speed)].setChecked(True)
        step = status = ""
        if fit and len(fit.steps) == playback.count:
            step = f"step {fit.steps[playback.index]:,} of {fit.steps[-1]:,}"
            status = "playing" if playback.playing else "paused"
            status = fit.outcome.status.value if playback.at_end else status
        if progress:
            share = "" if progress.share is None else f" {progress.share:.0%}"
            status = f"{progress.message}…{share}"
        self.step.setText(step)
        self.status.setText(status)
        self.status.setToolTip(tooltip(fit.outcome.message) if fit and fit.outcome.message else "")
        # Reserve room for the usual texts, so that the slider does not move while it is dragged.
        self.play.setMinimumWidth(self.play.fontMetrics().horizontalAdvance("Pause") + 32)
        self.step.setMinimumWidth(self.step.fontMetrics().horizontalAdvance("step 8,888 of 8,888"))
        self.status.setMinimumWidth(self.status.fontMetrics().horizontalAdvance("converged "))
