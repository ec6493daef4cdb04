"""Training and cross-validated error against the number of training points."""

from functools import lru_cache

import numpy as np

from explorer.data.dataset import Dataset
from explorer.models.catalogue import MODEL
from explorer.models.common import HOLDOUT, NOISE, POINTS, SEED, SKIP, TASK, X_COLUMNS, Y_COLUMN
from explorer.models.fitting import make_problem
from explorer.models.selection.cross_validation import LearningCurve, Trial, learning_curve
from explorer.models.selection.measures import error_of
from explorer.models.settings import Settings
from explorer.notation import counted
from explorer.plots.figure import Axis, Figure
from explorer.plots.plot import Drag, Frame, Plot, Study
from explorer.plots.selection.error_marks import (
    WORKING,
    error_curves,
    marker,
    trial_of,
    value_text,
)
from explorer.scene.changes import generate, is_as_generated

# For generated data, the curve uses this many points. With five folds it reaches m = 1,000.
POOL = 1250


def ask(frame: Frame) -> Trial | None:
    trial, scene = trial_of(frame), frame.scene
    if trial and is_as_generated(scene):
        chosen = scene.settings.only((MODEL, TASK, SKIP, X_COLUMNS, Y_COLUMN, NOISE, SEED))
        return Trial(_pool(scene.table.recipe, chosen), trial.settings)
    return trial


@lru_cache(maxsize=4)
def _pool(recipe: str, settings: Settings) -> Dataset:
    table = generate(recipe, settings.updated({POINTS.name: POOL}))
    return make_problem(table, settings, aside=True).data


def draw(frame: Frame) -> Figure:
    m = len(frame.fit.data)
    curve: LearningCurve | None = frame.study
    if not curve:
        return Figure(notes=[WORKING])
    sizes, data = curve.sizes, curve.trial.data
    marks, y = error_curves(sizes, curve, error_of(data), frame.fit, m)
    low, high = min(sizes[0], m) / 1.2, max(sizes[-1], m) * 1.2
    readout = ""
    if frame.focus.at:
        readout = _described(curve, int(np.abs(np.log(sizes / frame.focus.at[0])).argmin()))
    return Figure(
        [*marker(m, y, m**2 > low * high), *marks],
        Axis("training points, m", (low, high), log=True, whole=True),
        y,
        notes=[WORKING if np.isnan(curve.validation[-1]) else f"With {_described(curve, -1)}."],
        grid=True,
        readout=readout,
    )


def _described(curve: LearningCurve, index: int) -> str:
    size, error = counted(int(curve.sizes[index]), "point"), curve.validation[index]
    text = value_text(error, error_of(curve.trial.data))
    return size if np.isnan(error) else f"{size}: error {text}"


def pick(frame: Frame, x: float, y: float) -> Drag | None:
    if not (frame.study and is_as_generated(frame.scene)):
        return None
    kept, (fewest, most) = 1 - frame.settings[HOLDOUT], POINTS.span
    return lambda m, _: {POINTS.name: round(min(max(m / kept, fewest), most))}


PLOT = Plot(
    "learning",
    "Learning curve",
    "Training and cross-validated error against m. With generated data, click to set the points.",
    draw,
    suits=lambda model: model.supervised,
    pick=pick,
    study=Study(ask, learning_curve, keeps_old_result=True),
    follows_focus=True,
    follows_step=False,
    cross_validates=True,
)
