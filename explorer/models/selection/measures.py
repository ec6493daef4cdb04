"""The measures by which cross-validation compares fits. For each of them, less is better.

Each is the mean of a loss for every row. A row whose y is −1 is of a class that the fit never saw.
It is always misclassified, and it adds nothing to any other loss, which would be infinite for every
candidate alike.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.models.classes import one_vs_rest, winning_class

# Values that differ by less than this share, of themselves or of y's spread, are a tie.
TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Measure:
    name: str
    losses: Callable[[Dataset, Matrix], Vector]  # from rows and a fit's scores of them
    precision: float = 0.0  # values that are closer than this are a tie

    def of(self, data: Dataset, scores: Matrix, weights: Vector | None = None) -> float:
        """The mean of weight × loss. It is infinite where a prediction is not a number."""
        losses = self.losses(data, scores)
        total = losses.sum() if weights is None else weights @ losses
        return float(total) / len(data) if total < np.inf else np.inf


def _squared_error(data: Dataset, scores: Matrix) -> Vector:
    return np.square(scores[:, 0] - data.y)


def _misclassified(data: Dataset, scores: Matrix) -> Vector:
    return winning_class(scores) != data.y


def _log_loss(data: Dataset, scores: Matrix) -> Vector:
    """−log P(the right class). Beyond two classes, the h are scaled to sum to 1."""
    assert data.y is not None
    if scores.shape[1] == 1:
        losses = _softplus(np.where(data.y == 1, -scores[:, 0], scores[:, 0]))
    else:
        log_h = -_softplus(-scores)
        log_h -= log_h.max(axis=1, keepdims=True)
        losses = np.log(np.exp(log_h).sum(axis=1)) - log_h[np.arange(len(data)), data.y]
    return np.where(data.y >= 0, losses, 0)


def _hinge_loss(data: Dataset, scores: Matrix) -> Vector:
    """max(0, 1 − y·g) with y = ±1, averaged over the binary classifiers."""
    assert data.y is not None
    losses = np.maximum(1 - one_vs_rest(data).T * scores, 0)
    return np.where(data.y >= 0, losses.sum(axis=1) / scores.shape[1], 0)


def _softplus(t: Array) -> Array:
    """log(1 + eᵗ), without overflow. It is several times quicker than `np.logaddexp`."""
    return np.maximum(t, 0) + np.log1p(np.exp(-np.abs(t)))


SQUARED_ERROR = Measure("mean squared error", _squared_error)
MISCLASSIFIED = Measure("share misclassified", _misclassified)
LOG_LOSS = Measure("log loss", _log_loss)
# A sweep solves each SVM only until its g is right to about this precision.
HINGE_LOSS = Measure("hinge loss", _hinge_loss, precision=1e-3)


def error_of(data: Dataset) -> Measure:
    """The measure that is reported as the error, since it means the same for every model."""
    return MISCLASSIFIED if data.classes else SQUARED_ERROR


def least(values: Array, measures: Sequence[Measure], data: Dataset) -> int:
    """The flat index of the best candidate. `values` has a row for each measure.

    Each measure breaks the ties that those before it leave, and then the lowest index wins.
    NaN is ignored.
    """
    left = np.full(values.shape[1:], True)
    for measure, row in zip(measures, values, strict=True):
        left = tied(np.where(left, row, np.nan), measure, data)
    return int(np.argmax(left))


def tied(values: Array, measure: Measure, data: Dataset) -> Array:
    """Which of the values tie for the least."""
    assert data.y is not None
    slack = measure.precision + (TIE * np.ptp(data.y)) ** 2
    return values <= np.fmin.reduce(values, axis=None) * (1 + TIE) + slack
