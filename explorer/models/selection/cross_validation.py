"""Seeded k-fold cross-validation. It sees only the training rows."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.errors import DataError
from explorer.models.catalogue import MODEL
from explorer.models.common import CHOOSE_BY, FOLDS, SEED
from explorer.models.fit import pausing
from explorer.models.regression.sweep import LINEAR, LOGISTIC
from explorer.models.selection.measures import Measure, error_of, least
from explorer.models.selection.sweep import Hyperparameter, Scores, Sweep
from explorer.models.settings import Setting, Settings
from explorer.models.svm.sweep import SVM

SWEEPS = {"linear": LINEAR, "logistic": LOGISTIC, "svm": SVM}


def essential(settings: Settings) -> Settings:
    """Only what the optimum and the folds depend on, and not how the optimum is reached."""
    sweep = SWEEPS[settings[MODEL]]
    bearing: list[Setting[Any]] = [MODEL, FOLDS, SEED, *sweep.tunable, *sweep.fixed]
    return settings.only(s for s in bearing if s.when(settings) and settings[s] != s.default)


@dataclass(frozen=True)
class Trial:
    """A model on some rows. Equal trials have equal errors, so one can key a cache."""

    data: Dataset
    settings: Settings  # the `essential` ones

    @property
    def sweep(self) -> Sweep:
        return SWEEPS[self.settings[MODEL]]

    @property
    def measures(self) -> tuple[Measure, ...]:
        """What `auto` chooses by: the first decides, and the next settles its ties."""
        by_error = self.settings[CHOOSE_BY] == "error"
        return (error_of(self.data),) if by_error else self.sweep.measures

    def updated(self, changes: Mapping[str, object]) -> "Trial":
        return Trial(self.data, essential(self.settings.updated(changes)))

    def without(self, *varied: Setting[Any]) -> "Trial":
        return self.updated(dict.fromkeys(setting.name for setting in varied))

    def folds(self) -> list[tuple[Indices, Indices]]:
        """For each fold, the rows to train on, in a random order, and the rows to score.

        Each class is dealt evenly among the folds. With few rows, each is a fold of its own.
        """
        m, y = len(self.data), self.data.y
        assert y is not None
        if m < 2:
            raise DataError("Cross-validation needs at least two points. Add more.")
        count = min(self.settings[FOLDS], m)
        strata = y if self.data.classes else np.zeros(m, int)
        lots = np.random.default_rng([self.settings[SEED], 2]).random((m, 2))
        order = np.lexsort((lots[:, 0], strata))
        # Sorted within a class, so that one more point moves only a few others to a new fold.
        fold = np.empty(m, int)
        fold[order] = np.sort(strata[order] * count + np.arange(m) % count) % count
        rows = lots[:, 1].argsort()
        return [(rows[fold[rows] != k], np.flatnonzero(fold == k)) for k in range(count)]

    def measured(
        self,
        train: Indices,
        test: Indices,
        values: Sequence[float],
        measures: Sequence[Measure],
        training: bool = True,
    ) -> Generator[None, None, Matrix]:
        """Fit to `train` at each value of the last dial, and pause wherever it may be cancelled.

        The result has a column for each value. Its first row is the first measure on `train`, and
        the other rows are each measure on `test`. Without `training`, the first row is NaN.
        """
        data, unseen = self.data.take(train), self.data.take(test)
        assert data.y is not None and unseen.y is not None
        if data.classes:
            # A tiny class may have no row here. It then gets no machine, and is never predicted.
            present, y = np.unique(data.y, return_inverse=True)
            codes = np.where(np.isin(unseen.y, present), np.searchsorted(present, unseen.y), -1)
            data = replace(data, y=y, classes=tuple(present.tolist()))
            unseen = replace(data, X=unseen.X, y=codes)
            if len(present) == 1:
                yield
                certain = np.full((len(unseen), 1), -np.inf)  # scores that name the only class
                column = [
                    0 if training else np.nan,
                    *(measure.of(unseen, certain) for measure in measures),
                ]
                return np.outer(column, np.ones(len(values)))
        found: list[list[float]] = []
        path = self.sweep.path(data, unseen.X, self.settings, values)
        while len(found) < len(values):
            with np.errstate(all="ignore"):
                if isinstance(scores := next(path), Scores):
                    held_out = (measure.of(unseen, scores.unseen) for measure in measures)
                    own = measures[0].of(data, scores.training) if training else np.nan
                    found.append([own, *held_out])
            yield
        return np.array(found).T

    @property
    def present(self) -> list[float]:
        """The last dial's value, as a path of one."""
        return [self.settings[self.sweep.hyperparameters[-1].setting]]


@dataclass(frozen=True, eq=False)
class Survey:
    """Means over the folds done so far, with an axis for each dial. NaN is not begun."""

    trial: Trial
    hyperparameters: tuple[Hyperparameter, ...]
    values: tuple[Sequence[float], ...]
    training: Array  # of the measure that decides
    held_out: Array  # one such array for each of the trial's measures
    share: float  # of the work that is done

    @property
    def validation(self) -> Array:
        """The cross-validated values of the measure that decides."""
        return self.held_out[0]

    @property
    def best(self) -> tuple[int, ...]:
        place = least(self.held_out, self.trial.measures, self.trial.data)
        return tuple(int(index) for index in np.unravel_index(place, self.validation.shape))

    def settings_at(self, place: Sequence[int]) -> dict[str, float]:
        each = zip(self.hyperparameters, self.values, place, strict=True)
        return {
            hyperparameter.setting.name: values[index] for hyperparameter, values, index in each
        }


def survey(
    trial: Trial,
    hyperparameters: tuple[Hyperparameter, ...] = (),
    values: tuple[Sequence[float], ...] = (),
    training: bool = True,
) -> Iterator[Survey]:
    """Every combination of the dials' values, by default their candidates. Dials keep the sweep's
    order. It yields now and then while it lasts, and last of all the whole.

    Most rows of a fold are training rows, so it saves time to leave out `training`.
    """
    folds = trial.folds()
    values = values or tuple(
        hyperparameter.candidates(trial.data, trial.settings) for hyperparameter in hyperparameters
    )
    along = bool(hyperparameters) and hyperparameters[-1] is trial.sweep.hyperparameters[-1]
    names = [
        hyperparameter.setting.name
        for hyperparameter in hyperparameters[: len(hyperparameters) - along]
    ]
    rows = [dict(zip(names, row, strict=True)) for row in product(*values[: len(names)])]
    path = values[-1] if along else trial.present
    measures = trial.measures
    totals, done = np.zeros((1 + len(measures), len(rows), len(path))), np.zeros((len(rows), 1))

    def work() -> Iterator[None]:
        for index, row in enumerate(rows):
            one = trial.updated(row | {trial.sweep.hyperparameters[-1].setting.name: path[0]})
            for train, test in folds:
                totals[:, index] += yield from one.measured(
                    np.sort(train), test, path, measures, training
                )
                done[index] += 1

    for _ in paced(work()):
        means = (totals / np.where(done, done, np.nan)).reshape(len(totals), *map(len, values))
        yield Survey(trial, hyperparameters, values, means[0], means[1:], done.mean() / len(folds))


@dataclass(frozen=True, eq=False)
class LearningCurve:
    trial: Trial
    sizes: Vector  # how many rows the fits were trained on
    training: Vector  # NaN is not done yet
    validation: Vector


def learning_curve(trial: Trial, most_sizes: int = 14) -> Iterator[LearningCurve]:
    """Fits to the first few of each fold's training rows, each scored on the whole of its fold."""
    folds = trial.folds()
    most = min(len(train) for train, _ in folds)
    sizes = np.unique(np.geomspace(min(3, most), most, most_sizes).round().astype(int))
    errors, measures = np.full((2, len(sizes)), np.nan), [error_of(trial.data)]

    def work() -> Iterator[None]:
        for index, size in enumerate(sizes):
            total = np.zeros((2, 1))
            for train, test in folds:
                total += yield from trial.measured(train[:size], test, trial.present, measures)
            errors[:, [index]] = total / len(folds)

    for _ in paced(work()):
        yield LearningCurve(trial, sizes, *errors.copy())


def paced(work: Iterator[object]) -> Iterator[None]:
    """Do the work, with a pause every few hundredths of a second and one at its end."""
    yield from pausing((None for _ in work), lambda _: None)
    yield
