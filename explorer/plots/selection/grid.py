"""Cross-validated error over two settings at once: C against σ, or λ against the degree."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from explorer.arrays import Matrix
from explorer.errors import ExplorerError, Remedy
from explorer.models.kernels.settings import KERNEL
from explorer.models.model import Model
from explorer.models.selection.cross_validation import Survey, Trial, survey
from explorer.models.selection.measures import MISCLASSIFIED, Measure
from explorer.models.settings import Setting, Settings
from explorer.plots.figure import Figure, Image, Ink, Line, Mark, Text
from explorer.plots.marks import quantised, ramp
from explorer.plots.plot import Drag, Frame, Plot, Study
from explorer.plots.selection.error_marks import (
    WORKING,
    baseline,
    candidate_axes,
    described,
    nearest,
    settings_at,
    trial_of,
    value_text,
    verdict,
)

# A cell has room for its error from this width and height, in pixels.
LABELLED_CELL = 44, 20
# Errors are compared as if this much larger, so that one wrong point is not far worse than none.
LENIENCE = 0.03


def ask(frame: Frame) -> Trial | None:
    trial = trial_of(frame)
    return trial.without(*_pair(trial)) if trial and len(trial.hyperparameters) > 1 else None


def _pair(trial: Trial) -> tuple[Setting[Any], ...]:
    return trial.hyperparameters[0], trial.hyperparameters[-1]


def answer(trial: Trial) -> Iterator[Survey]:
    return survey(trial, _pair(trial), training=False)


def _shown(frame: Frame) -> Survey | None:
    """The study's result, unless it is still that of other hyperparameters."""
    trial, found = ask(frame), frame.study
    return found if trial and found and found.hyperparameters == _pair(trial) else None


def _too_few(model: Model, settings: Settings) -> ExplorerError:
    left = [each.title for each in model.hyperparameters_for(settings)]
    if not (left and KERNEL in model.settings):
        return ExplorerError("With these settings, the model has no two hyperparameters to vary.")
    return ExplorerError(
        f"This kernel has no σ to set against {left[0]}. "
        f"The validation plot shows {left[0]} alone.",
        Remedy("Use the Gaussian", {KERNEL.name: None}),
    )


def draw(frame: Frame) -> Figure:
    settings = frame.fit.settings
    if not ask(frame):
        raise _too_few(frame.scene.model, settings)
    if not (found := _shown(frame)):
        return Figure(notes=[WORKING])
    across, up = candidate_axes(found)
    errors = found.validation[np.ix_(across.places.argsort(), up.places.argsort())].T
    rows, columns = errors.shape
    box = -0.5, columns - 0.5, -0.5, rows - 0.5
    marks: list[Mark] = [
        Image(quantised(_merit(errors, found)), ramp(Ink.ACCENT, 0.62), box, smooth=False)
    ]
    width, height = (side - 100 for side in frame.viewport.page)
    x, y = across.place(settings[across.setting]), up.place(settings[up.setting])
    if width / columns >= LABELLED_CELL[0] and height / rows >= LABELLED_CELL[1]:
        marks += [
            Text(column, row, _brief(error, found.trial.measures[0]))
            for (row, column), error in np.ndenumerate(errors)
            if np.isfinite(error)
        ]
        x, y = round(x), round(y)  # so that its outline crosses no digits
    if found.share == 1:
        column, row = across.places[found.best[0]], up.places[found.best[1]]
        marks.append(_outline(column, row, 0.5, Ink.TEXT, "best"))
    marks.append(_outline(x, y, 0.43, Ink.RUN, "now"))
    return Figure(
        marks,
        across.axis((min(box[0], x - 0.5), max(box[1], x + 0.5)), width + 20),
        up.axis((min(box[2], y - 0.5), max(box[3], y + 0.5)), 2 * height),
        title=f"Cross-validated {found.trial.title_of(found.trial.measures[0])}",
        # The verdict names the loss that settles ties, which a lesson has not taught.
        notes=[] if frame.guide and found.share == 1 else [verdict(found)],
        readout=described(found, nearest(found, *frame.focus.at)) if frame.focus.at else "",
    )


def _merit(errors: Matrix, found: Survey) -> Matrix:
    """The strength of each cell's colour, which is 1 for the least error.

    It falls with the ratio to the least error, and with the rank, which tells poor cells apart.
    """
    measure = found.trial.measures[0]
    scale = 1 if measure is MISCLASSIFIED else baseline(found.trial.data)
    lenient = errors + LENIENCE * scale
    known = np.sort(lenient[~np.isnan(lenient)])
    rank = np.searchsorted(known, lenient) / max(len(known), 1)
    return 0.05 + 0.6 * (known.min(initial=np.inf) / lenient) ** 2 + 0.35 * (1 - rank)


def _brief(error: float, measure: Measure) -> str:
    if measure is MISCLASSIFIED or 0.01 <= error < 1e4:
        return value_text(error, measure)
    return f"{error:.0e}".replace("e+0", "e")


def _outline(x: float, y: float, reach: float, colour: Ink, label: str) -> Line:
    across, up = reach * np.array([[0, 1, 1, -1, -1, 0], [1, 1, -1, -1, 1, 1]])
    return Line(x + across, y + up, colour=colour, width=2.2, label=label)


def pick(frame: Frame, x: float, y: float) -> Drag | None:
    found = _shown(frame)
    return partial(settings_at, found) if found else None


PLOT = Plot(
    "grid",
    "Grid search",
    "Cross-validated error for C against σ, or λ against the degree. Click to set both.",
    draw,
    suits=lambda model: len(model.hyperparameters) > 1,
    pick=pick,
    study=Study(ask, answer, keeps_old_result=True),
    follows_focus=True,
    follows_step=False,
    cross_validates=True,
)
