"""Seeded k-fold cross-validation. It sees only the training rows."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.errors import DataError
from explorer.models.catalogue import MODEL, MODELS
from explorer.models.classes import row_weights
from explorer.models.common import CHOOSE_BY, FOLDS, SEED
from explorer.models.fit import Fit, pausing
from explorer.models.model import Model, Problem
from explorer.models.selection.measures import Measure, error_of, least
from explorer.models.selection.sweep import Scores, candidates_of
from explorer.models.settings import Setting, Settings


def essential(settings: Settings) -> Settings:
    """Only what the optimum and the folds depend on, and not how the optimum is reached.

    A value at its default is left out, unless leaving it out would let the data decide it.
    """
    declared: list[Setting[Any]] = [MODEL, SEED, *MODELS[settings[MODEL]].settings]
    return settings.only(
        each
        for each in declared
        if each in settings
        and each.affects_optimum
        and each.when(settings)
        and (each.by_data or settings[each] != each.default)
    )


@dataclass(frozen=True)
class Trial:
    """A model on some rows. Equal trials have equal errors, so one can key a cache."""

    data: Dataset
    settings: Settings  # the `essential` ones

    @property
    def model(self) -> Model:
        return MODELS[self.settings[MODEL]].for_data(self.data)

    @property
    def hyperparameters(self) -> tuple[Setting[Any], ...]:
        return self.model.hyperparameters_for(self.settings)

    @property
    def measures(self) -> tuple[Measure, ...]:
        """What `auto` chooses by: the first decides, and the next breaks its ties."""
        if self.model.sweep and self.settings[CHOOSE_BY] != "error":
            return self.model.sweep.measures
        return (error_of(self.data),)

    @cached_property
    def weights(self) -> Vector | None:
        """How much each row counts when it is scored: as much as in a fit to all the rows.

        A fold's own class sizes would not do, since it may have no row of a rare class.
        """
        return row_weights(self.data, self.settings)

    def title_of(self, measure: Measure) -> str:
        return measure.name if self.weights is None else f"balanced {measure.name}"

    def updated(self, changes: Mapping[str, object]) -> "Trial":
        return Trial(self.data, essential(self.settings.updated(changes)))

    def without(self, *varied: Setting[Any]) -> "Trial":
        return self.updated(dict.fromkeys(setting.name for setting in varied))

    def folds(self) -> list[tuple[Indices, Indices]]:
        """For each fold, the rows to train on, in a random order, and the rows to score.

        Each class is spread evenly over the folds. With few rows, each is a fold of its own.
        """
        m, y = len(self.data), self.data.y
        assert y is not None
        if m < 2:
            raise DataError("Cross-validation needs at least two points. Add more.")
        count = min(self.settings[FOLDS], m)
        strata = y if self.data.classes else np.zeros(m, int)
        draws = np.random.default_rng([self.settings[SEED], 2]).random((m, 2))
        order = np.lexsort((draws[:, 0], strata))
        # Sorted within a class, so that one more point moves only a few others to a new fold.
        fold = np.empty(m, int)
        fold[order] = np.sort(strata[order] * count + np.arange(m) % count) % count
        rows = draws[:, 1].argsort()
        return [(rows[fold[rows] != k], np.flatnonzero(fold == k)) for k in range(count)]

    def measured(
        self,
        train: Indices,
        test: Indices,
        measures: Sequence[Measure],
        values: Sequence[float] = (),
        training: bool = True,
    ) -> Generator[None, None, Matrix]:
        """Fit to `train` and measure the fit, pausing wherever it may be cancelled.

        The result has a column for each of `values`, which are of the setting that the model's
        sweep runs along, or else one column. Its first row is the first measure on `train`, and the
        other rows are each measure on `test`. Without `training`, the first row is NaN.
        """
        count, weights = len(values) or 1, None if self.weights is None else self.weights[test]
        data, unseen = self.data.fold(train, test)
        if data.classes:
            data, unseen = _without_absent_classes(data, unseen)
        if len(data.classes) == 1:
            yield
            certain = np.full((len(unseen), 1), -np.inf)  # scores that predict the only class
            held_out = [measure.of(unseen, certain, weights) for measure in measures]
            return np.outer([0 if training else np.nan, *held_out], np.ones(count))
        found: list[list[float]] = []
        own_weights = row_weights(data, self.settings)
        path = self._scores(data, unseen.X, values)
        while len(found) < count:
            with np.errstate(all="ignore"):
                if isinstance(scores := next(path), Scores):
                    held_out = [measure.of(unseen, scores.unseen, weights) for measure in measures]
                    own = measures[0].of(data, scores.training, own_weights) if training else np.nan
                    found.append([own, *held_out])
            yield
        return np.array(found).T

    def _scores(
        self, data: Dataset, unseen: Matrix, values: Sequence[float]
    ) -> Iterator[Scores | None]:
        """The scores at each value: from the sweep where it applies, and otherwise by refitting."""
        if not (sweep := self.model.sweep):
            yield from self._refitted(data, unseen, self.settings)
            return
        values, name = values or [self.settings[sweep.along]], sweep.along.name
        covered = [value for value in values if sweep.covers(self.settings, value)]
        path = sweep.path(data, unseen, self.settings.updated({name: values[0]}), covered)
        for value in values:
            if value in covered:
                while (scores := next(path)) is None:
                    yield None
                yield scores
            else:
                yield from self._refitted(data, unseen, self.settings.updated({name: value}))

    def _refitted(
        self, data: Dataset, unseen: Matrix, settings: Settings
    ) -> Iterator[Scores | None]:
        for news in self.model.solve(Problem(data, settings)):
            fit = news
            yield None
        assert isinstance(fit, Fit)
        yield Scores(fit.training_scores(), fit.scores(unseen))


def _without_absent_classes(training: Dataset, unseen: Dataset) -> tuple[Dataset, Dataset]:
    """A tiny class may have no training row in a fold. It then gets no score, and its y is −1."""
    assert training.y is not None and unseen.y is not None
    present, y = np.unique(training.y, return_inverse=True)
    codes = np.where(np.isin(unseen.y, present), np.searchsorted(present, unseen.y), -1)
    classes = tuple(training.classes[code] for code in present)
    return replace(training, y=y, classes=classes), replace(unseen, y=codes, classes=classes)


@dataclass(frozen=True, eq=False)
class Survey:
    """Means over the folds done so far, with an axis for each hyperparameter. NaN until begun."""

    trial: Trial
    hyperparameters: tuple[Setting[Any], ...]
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
        return {setting.name: values[index] for setting, values, index in each}


def survey(
    trial: Trial,
    hyperparameters: tuple[Setting[Any], ...] = (),
    values: tuple[Sequence[float], ...] = (),
    training: bool = True,
) -> Iterator[Survey]:
    """Cross-validate every combination of the values, which are by default the candidates.

    The hyperparameters must be in the model's order. It yields partial results now and then, and
    the whole result last.

    Most rows of a fold are training rows, so it saves time to leave out `training`.
    """
    folds = trial.folds()
    values = values or tuple(
        candidates_of(each, trial.data, trial.settings) for each in hyperparameters
    )
    sweep = trial.model.sweep
    swept = sweep and sweep.along in hyperparameters
    names = [each.name for each in (hyperparameters[:-1] if swept else hyperparameters)]
    rows = [dict(zip(names, row, strict=True)) for row in product(*values[: len(names)])]
    path, measures = values[-1] if swept else (), trial.measures
    totals = np.zeros((1 + len(measures), len(rows), len(path) or 1))
    done = np.zeros((len(rows), 1))

    def work() -> Iterator[None]:
        for index, row in enumerate(rows):
            one = trial.updated(row)
            for train, test in folds:
                totals[:, index] += yield from one.measured(
                    np.sort(train), test, measures, path, training
                )
                done[index] += 1

    for _ in paced(work()):
        means = (totals / np.where(done, done, np.nan)).reshape(len(totals), *map(len, values))
        yield Survey(trial, hyperparameters, values, means[0], means[1:], done.mean() / len(folds))


@dataclass(frozen=True, eq=False)
class LearningCurve:
    trial: Trial
    sizes: Vector  # how many rows the fits were trained on
    training: Vector  # NaN where it is not computed yet
    validation: Vector


def learning_curve(trial: Trial, most_sizes: int = 14) -> Iterator[LearningCurve]:
    """Fit to the first n of each fold's training rows for growing n, and score the whole fold."""
    folds = trial.folds()
    most = min(len(train) for train, _ in folds)
    sizes = np.unique(np.geomspace(min(3, most), most, most_sizes).round().astype(int))
    errors, measures = np.full((2, len(sizes)), np.nan), [error_of(trial.data)]

    def work() -> Iterator[None]:
        for index, size in enumerate(sizes):
            total = np.zeros((2, 1))
            for train, test in folds:
                total += yield from trial.measured(train[:size], test, measures)
            errors[:, [index]] = total / len(folds)

    for _ in paced(work()):
        yield LearningCurve(trial, sizes, *errors.copy())


def paced(work: Iterator[object]) -> Iterator[None]:
    """Run `work`, yielding every few hundredths of a second and once more at its end."""
    yield from pausing((None for _ in work), lambda _: None)
    yield
