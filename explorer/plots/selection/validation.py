"""Training and cross-validated error against one setting."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from explorer.errors import ExplorerError
from explorer.models.catalogue import HYPERPARAMETER_TITLES
from explorer.models.common import FOLDS
from explorer.models.selection.cross_validation import Survey, Trial, survey
from explorer.models.settings import Choice, Hint, Setting
from explorer.plots.figure import Figure, Points
from explorer.plots.plot import Drag, Frame, Plot, Study
from explorer.plots.selection.error_marks import (
    WORKING,
    candidate_axes,
    described,
    error_curves,
    height,
    marker,
    nearest,
    settings_at,
    trial_of,
    verdict,
)

VARIED = Choice(
    "validation_of",
    label="error against",
    default=None,
    options=HYPERPARAMETER_TITLES,
    help="The setting that the validation plot varies. By default the degree, or σ, or else C.",
)


def ask(frame: Frame) -> tuple[Trial, Setting[Any]] | None:
    if not (trial := trial_of(frame)) or not trial.hyperparameters:
        return None
    by_name = {each.name: each for each in trial.hyperparameters}
    varied = by_name.get(frame.settings[VARIED], trial.hyperparameters[0])
    return trial.without(varied), varied


def answer(question: tuple[Trial, Setting[Any]]) -> Iterator[Survey]:
    trial, hyperparameter = question
    return survey(trial, (hyperparameter,))


def _shown(frame: Frame) -> Survey | None:
    """The study's result, unless it is still that of another setting."""
    question, found = ask(frame), frame.study
    return found if question and found and found.hyperparameters == question[1:] else None


def draw(frame: Frame) -> Figure:
    settings = frame.fit.settings
    if not ask(frame):
        raise ExplorerError("With these settings, the model has no hyperparameter to vary.")
    if not (found := _shown(frame)):
        return Figure(notes=[WORKING])
    (candidates,) = candidate_axes(found)
    now = candidates.place(settings[candidates.setting])
    marks, y = error_curves(candidates.places, found, found.trial.measures[0], frame.fit, now)
    left, right = min(now, 0) - 0.5, max(now, len(candidates.values) - 1) + 0.5
    marks = [*marker(now, y, now > (left + right) / 2), *marks]
    best = list(found.best) if found.share == 1 else []
    top = height(found.validation[best], y)
    marks.append(Points(candidates.places[best], top, size=17, fill=None, width=1.8, label="best"))
    note = verdict(found)
    if frame.viewport.roomy:
        note += f" {_fold_size(found.trial)}"
    return Figure(
        marks,
        candidates.axis((left, right), frame.viewport.page[0] - 80),
        y,
        notes=[note],
        grid=True,
        readout=described(found, nearest(found, *frame.focus.at)) if frame.focus.at else "",
    )


def _fold_size(trial: Trial) -> str:
    m = len(trial.data)
    folds = min(trial.settings[FOLDS], m)
    about = "about " if m % folds else ""
    return f"Each fold trains on {about}{round(m - m / folds):,} of the {m:,} points."


def hints(frame: Frame) -> dict[str, Hint]:
    if not (question := ask(frame)):
        return {VARIED.name: Hint(hidden=True)}
    trial, varied = question
    options = {each.name: each.title for each in trial.hyperparameters}
    return {VARIED.name: Hint(value=varied.name, options=options, hidden=len(options) < 2)}


def pick(frame: Frame, x: float, y: float) -> Drag | None:
    found = _shown(frame)
    return partial(settings_at, found) if found else None


PLOT = Plot(
    "validation",
    "Validation",
    "Training and cross-validated error against the degree, λ, C or σ. Click to set the value.",
    draw,
    suits=lambda model: bool(model.hyperparameters),
    settings=(VARIED,),
    hints=hints,
    pick=pick,
    study=Study(ask, answer, keeps_old_result=True),
    follows_focus=True,
    follows_step=False,
    cross_validates=True,
)
