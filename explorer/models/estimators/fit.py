"""The adapter: a scikit-learn estimator's fit, in the form that every model's fit has."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.models.classes import row_weights
from explorer.models.common import SCALING
from explorer.models.estimators.running import (
    Checkpoint,
    collected_warnings,
    in_background,
    reporting_errors,
    shortened,
)
from explorer.models.evaluation.decision import log_odds
from explorer.models.fit import Fit, Progress
from explorer.models.model import Problem
from explorer.models.settings import Settings
from explorer.numerics.grid import Grid, stepped_field
from explorer.numerics.run import Outcome, Status
from explorer.numerics.scaling import Scaling, fit_scaling

Estimator: TypeAlias = Any  # scikit-learn has no type annotations
Maker: TypeAlias = Callable[[Dataset, Settings], Estimator]  # gives a new, unfitted estimator

# Rows are predicted this many at a time, since some estimators need a matrix for each row.
BLOCK = 16_384


@dataclass(frozen=True, eq=False)
class EstimatorFit(Fit):
    """A subclass that learns in stages overrides `trained` and `outputs`."""

    estimator: Estimator
    scaling: Scaling  # of X, as the estimator sees it
    final_scores: Matrix | None = None  # of the training rows, at the last step

    scaled: ClassVar[bool] = True  # whether it uses the `scaling` setting

    def trained(self, checkpoint: Checkpoint, watched: bool) -> Self:
        """Fit the estimator, and return this fit with its steps."""
        self._fit_to(self.data.y)
        return self

    def _fit_to(self, y: Vector | None) -> None:
        weights = row_weights(self.data, self.settings)
        weighted = {} if weights is None else {"sample_weight": weights}
        self.estimator.fit(self.scaling(self.data.X), y, **weighted)

    def outputs(self, Z: Matrix, at: int) -> Matrix:
        """For scaled rows, each class's probability, or one column of h."""
        return outputs_of(self.estimator, Z, self.classifies)

    @property
    def probabilistic(self) -> bool:
        return self.classifies

    def probabilities(self, X: Matrix, at: int = -1) -> Matrix:
        return self._in_blocks(self.outputs, X, at)

    def scores(self, X: Matrix, at: int = -1, checkpoint: Checkpoint = lambda: None) -> Matrix:
        return self._in_blocks(self._scores, X, at, checkpoint)

    def _scores(self, Z: Matrix, at: int) -> Matrix:
        return self.as_scores(self.outputs(Z, at).T).T

    def as_scores(self, outputs: Array) -> Array:
        """From outputs along the first axis to scores. Equal probabilities give exactly 0."""
        if not self.probabilistic:
            return outputs
        if len(outputs) > 2:
            return log_odds(outputs)
        return np.diff(np.log(np.maximum(outputs, np.finfo(float).tiny)), axis=0)

    def _in_blocks(
        self,
        compute: Callable[[Matrix, int], Matrix],
        X: Matrix,
        at: int,
        checkpoint: Checkpoint = lambda: None,
    ) -> Matrix:
        Z = self.scaling(X if len(X) else self.data.X[:1])  # scikit-learn refuses an empty X
        blocks = []
        with reporting_errors(self.estimator), np.errstate(all="ignore"):
            for start in range(0, len(Z), BLOCK):
                checkpoint()
                blocks.append(compute(Z[start : start + BLOCK], at))
        return np.concatenate(blocks)[: len(X)]

    def training_scores(self, at: int = -1) -> Matrix:
        if self.final_scores is not None and at in (-1, len(self.steps) - 1):
            return self.final_scores
        return self.scores(self.data.X, at)

    def field(self, grid: Grid, at: int = -1) -> Array:
        if self.stepped:
            return stepped_field(lambda X: self.scores(X, at), grid)
        return super().field(grid, at)


def outputs_of(estimator: Estimator, Z: Matrix, classifies: bool) -> Matrix:
    found = estimator.predict_proba(Z) if classifies else estimator.predict(Z)
    return np.asarray(found, float).reshape(len(Z), -1)


def solve(
    kind: type[EstimatorFit], make: Maker, problem: Problem, **fields: Any
) -> Iterator[Fit | Progress]:
    """In the window, the import and the fit run on a thread that a newer request can leave."""

    def work(checkpoint: Checkpoint) -> EstimatorFit:
        data, settings = problem.data, problem.settings
        estimator = make(data, settings)
        scaled_by = settings[SCALING] if kind.scaled else "none"
        scaling = fit_scaling(data.X, scaled_by, data.encoding.indicators)
        fit = kind(data, settings, Outcome(Status.CONVERGED), (0,), estimator, scaling, **fields)
        with collected_warnings() as warned, reporting_errors(estimator):
            checkpoint()
            fit = fit.trained(checkpoint, problem.watched)
            scores = fit.scores(data.X, checkpoint=checkpoint)
            if data.test:
                fit.scores(data.test.X)  # so that any error is reported as the fit's
        if np.isnan(scores).any():
            raise ExplorerError(
                f"{type(estimator).__name__} predicts values that are not numbers. Add points that "
                "differ from each other, or use smaller units."
            )
        return replace(fit, final_scores=scores, outcome=_outcome(fit, warned))

    if problem.watched:
        yield (yield from in_background(work, "Fitting with scikit-learn"))
    else:
        yield work(lambda: None)


def _outcome(fit: EstimatorFit, warned: list[Warning]) -> Outcome:
    """The fit's own account of how it ended, or else the estimator's warnings."""
    from sklearn.exceptions import ConvergenceWarning

    if fit.outcome.message or not warned:
        return fit.outcome
    stopped = any(isinstance(each, ConvergenceWarning) for each in warned)
    text = shortened(" ".join(dict.fromkeys(map(str, warned))))
    message = f"{type(fit.estimator).__name__} warns: {text}"
    return Outcome(Status.STOPPED if stopped else Status.CONVERGED, message, notable=True)
