"""How classes and scores correspond. Two classes share one score, and more have one each."""

import numpy as np

from explorer.arrays import Indices, Matrix
from explorer.data.dataset import Dataset


def one_vs_rest(data: Dataset) -> Matrix:
    """Shape (scores, m): for each binary classifier, +1 for its own class and −1 for the rest."""
    assert data.y is not None
    positive = np.arange(len(data.classes)) if len(data.classes) > 2 else np.array([1])
    return 2.0 * (data.y == positive[:, None]) - 1


def winning_class(scores: Matrix) -> Indices:
    """For each row of scores, the index of the class that they predict."""
    return (scores[:, 0] > 0).astype(int) if scores.shape[1] == 1 else scores.argmax(axis=1)
