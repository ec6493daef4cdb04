"""How classes and scores correspond. Two classes share one score, and more have one each."""

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.models.common import CLASS_WEIGHT
from explorer.models.settings import Settings


def one_vs_rest(data: Dataset) -> Matrix:
    """Shape (scores, m): for each binary classifier, +1 for its own class and −1 for the rest."""
    assert data.y is not None
    positive = np.arange(len(data.classes)) if len(data.classes) > 2 else np.array([1])
    return 2.0 * (data.y == positive[:, None]) - 1


def winning_class(scores: Matrix) -> Indices:
    """For each row of scores, the index of the class that they predict."""
    return (scores[:, 0] > 0).astype(int) if scores.shape[1] == 1 else scores.argmax(axis=1)


def row_weights(data: Dataset, settings: Settings) -> Vector | None:
    """Shape (m,): how much each row counts under `class_weight`, or None if all count once.

    A row's weight comes from its own class, and is the same in every one-vs-rest classifier. That
    equals fitting each of them in scikit-learn with `compute_sample_weight("balanced", y)`.
    """
    if not data.classes or settings[CLASS_WEIGHT] == "none":
        return None
    assert data.y is not None
    return balanced_weights(data.y)


def balanced_weights(y: Vector) -> Vector:
    """For each row, m / (classes present × rows of its class). The weights sum to m."""
    codes = y.astype(np.intp, copy=False)
    counts = np.bincount(codes)
    return len(y) / (np.count_nonzero(counts) * counts[codes])
