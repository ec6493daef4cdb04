"""The Python API: `fit`, which returns a `Result`, and `show`, which opens the window."""

import warnings
from collections.abc import Callable, Iterable
from copy import copy, deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.arrays import Array, Matrix
from explorer.data.array_likes import (
    as_column,
    check_aligned,
    column_names,
    dataset_of,
    features_of,
    table_of,
)
from explorer.data.dataset import NO_DATA, Task
from explorer.data.table import Column, Table
from explorer.errors import DataError, SettingError
from explorer.models.catalogue import (
    MODEL,
    MODEL_SETTINGS,
    choose_model,
    idle_notes,
    models_of,
    task_of,
)
from explorer.models.common import NOISE, POINTS, SKIP, TASK, X_COLUMNS, Y_COLUMN
from explorer.models.fit import Fit
from explorer.models.fitting import finish, problem_from_data, selection_of
from explorer.models.settings import Settings, parse_settings
from explorer.models.summary import deferred_summary
from explorer.models.unlisted import owner, readable

if TYPE_CHECKING:
    from explorer.render.export.notebook import Picture

# A larger X is not copied for `Result.plot`, since that would slow down every fit.
MOST_COPIED = 200_000  # values


class Result:
    """A fitted model. Shapes follow scikit-learn's."""

    def __init__(
        self,
        fitted: Fit,
        source: Callable[[], tuple[Table | None, Settings]],
        boolean: bool = False,
        given: tuple[str, ...] = (),
    ) -> None:
        self._fit = fitted
        self._source = source  # gives a table and settings that have this fit
        self._labels = np.array(fitted.data.classes, bool if boolean else None)
        self._given = given  # the column names of X, if it was a data frame
        self._summary = deferred_summary(fitted)  # now, before the caller can change its arrays

    def summary(self) -> dict[str, Any]:
        """The result that `ml-explorer fit` prints, as a dictionary."""
        return deepcopy(self._summary())

    def predict(self, X: Any) -> Array:
        """A value, class label or cluster for each row; for kernel PCA, the row's components."""
        predicted = self._fit.predict(self._matrix(X))
        if self._fit.supervised and self._fit.data.classes:
            return self._labels[predicted]
        return predicted

    def predict_proba(self, X: Any) -> Matrix:
        """Each class's probability: shape (m, classes), in the order of the result's `classes`."""
        if not self._fit.probabilistic:
            raise SettingError(
                f"The {readable(self._fit.settings[MODEL])} model gives no probabilities. Use "
                'decision_function, or for classes fit with model="logistic".'
            )
        return self._fit.probabilities(self._matrix(X))

    def decision_function(self, X: Any) -> Array:
        """h, θᵀx or g(x): shape (m,), or (m, classes) with more than two classes."""
        scores = self._fit.scores(self._matrix(X))
        return scores[:, 0] if self._fit.supervised and scores.shape[1] == 1 else scores

    def plot(self, name: str | None = None, **settings: object) -> "Picture":
        """A picture of any plot, by default the canvas. It needs no display.

        The keywords are the settings and the other flags of `ml-explorer export`, such as `title`
        and `size`.
        """
        from explorer.render.export.notebook import picture_of
        from explorer.ui.system import check_drawing

        check_drawing()
        table, fitted_with = self._source()
        return picture_of(table, self._fit, fitted_with, name, _renamed(settings))

    def _repr_html_(self) -> str:
        from explorer.scene.formats.result_table import result_table

        return result_table(self._fit)

    def __repr__(self) -> str:
        return f"<Result: {readable(self._fit.settings[MODEL])}, {self._fit.outcome.status.value}>"

    def _matrix(self, X: Any) -> Matrix:
        return features_of(X, self._fit.data.encoding, self._given)


def fit(X: Any = None, y: Any = None, **settings: object) -> Result:
    """Fit a model to array-likes. The keywords are the settings, with `lambda_` for λ.

    `model` is a model's name, or a scikit-learn estimator. `sliders` then gives the ends of those
    of its parameters that may be varied, as in `{"max_depth": (1, 12)}`.
    """
    given = parse_settings(_with_estimator(_renamed(settings), X), MODEL_SETTINGS)
    for columns in X_COLUMNS, SKIP:
        if columns in given and not column_names(X):
            raise SettingError(f"{columns.name} is for files and data frames, not for arrays.")
    for setting in Y_COLUMN, POINTS, NOISE:
        if setting in given:
            raise SettingError(f"{setting.name} is for files and built-in data, not for arrays.")
    check_aligned(X, y)
    X, target = _snapshot(X), as_column(_snapshot(y))
    usual_task = task_of(target)
    model = choose_model(models_of(Task.NO_DATA if X is None else usual_task), given)
    model = model.for_task(Task(given[TASK]) if TASK in given else usual_task)
    in_force = given.updated({MODEL.name: model.name})
    _warn_of_idle(given, in_force)
    if model.task is Task.NO_DATA:
        if X is not None or y is not None:
            raise DataError("y needs an X." if X is None else "The function model takes no data.")
        data = NO_DATA
    elif X is None or (target is None and model.task is not Task.UNLABELLED):
        raise DataError(f"The {model.name} model needs {'X' if X is None else 'y'}.")
    else:
        data = dataset_of(X, target, model.task, selection_of(model, given))
    boolean = bool(data.classes) and np.asarray(y).dtype == bool
    source = partial(_source, X, target, data.encoding.columns, in_force)
    fitted = finish(problem_from_data(data, in_force))
    if owner(model.name) and fitted.outcome.notable:  # the estimator's own warnings
        warnings.warn(fitted.outcome.message, stacklevel=2)
    return Result(fitted, source, boolean, column_names(X))


def show(X: Any = None, y: Any = None, **settings: object) -> None:
    """Open the window on array-likes. It blocks, unless a Qt event loop is already running."""
    from explorer.plots.catalogue import SETTINGS
    from explorer.scene.annotations import LABELS, with_given
    from explorer.scene.sources import open_source, scene_of
    from explorer.ui import launch

    words: dict[str, Any] = {name: settings.pop(name, None) for name in (*LABELS, "notes")}
    given = parse_settings(_with_estimator(_renamed(settings), X), SETTINGS)
    check_aligned(X, y)
    scene = open_source(None, given) if X is None else scene_of(table_of(X, as_column(y)), given)
    _warn_of_idle(given, scene.settings)
    launch(replace(scene, annotations=with_given((), scene.plots[0], **words)))


def grade(
    master: str | Path, files: Iterable[str | Path], time_limit: float | None = None
) -> list[dict[str, str | int]]:
    """Mark students' files against a teacher's lesson. Returns the rows of `ml-explorer grade`."""
    from explorer.grading import marks, pile
    from explorer.plots.catalogue import checked
    from explorer.scene.sources import open_source

    if isinstance(files, str | Path):
        files = [files]
    lesson = pile.master_lesson(checked(open_source(str(master))))
    found = filter(None, pile.mark_pile(lesson, map(Path, files), time_limit))
    return [marks.row_of(each, lesson) for each in found]


def _with_estimator(keywords: dict[str, object], X: Any) -> dict[str, object]:
    """The keywords, with an estimator and its sliders replaced by the name of a model."""
    model, sliders = keywords.get(MODEL.name), keywords.pop("sliders", None)
    if model is None or isinstance(model, str):
        if sliders is not None:
            raise SettingError("sliders is for a scikit-learn estimator. Pass one as model.")
        return keywords
    from explorer.models.estimators.supplied import supplied_model

    supplied = supplied_model(model, sliders, type(X) if column_names(X) else None)
    return keywords | {MODEL.name: supplied.name}


def _snapshot(values: Any) -> Any:
    """A copy, so that a later change to the caller's array does not reach the plots."""
    if isinstance(values, list | tuple):
        return list(map(copy, values))
    return copy(values) if getattr(values, "size", 0) <= MOST_COPIED else values


def _source(
    X: Any, target: Column | None, columns: tuple[str, ...], settings: Settings
) -> tuple[Table | None, Settings]:
    if X is None:
        return None, settings
    return table_of(X, target), settings.updated({X_COLUMNS.name: columns})


def _warn_of_idle(given: Settings, settings: Settings) -> None:
    for note in idle_notes(given, settings):
        warnings.warn(note, stacklevel=3)


def _renamed(keywords: dict[str, object]) -> dict[str, object]:
    return {name.removesuffix("_"): value for name, value in keywords.items()}
