"""The confusion matrix, precision, recall, F1 and AUC, as scikit-learn defines them.

A precision, recall or F1 whose denominator is zero is 0. An AUC is NaN unless there are rows both
in the class and outside it. A row whose y is −1 is of a class that the fit never saw: it has no row
in the confusion matrix, and counts as a negative for every class.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from explorer.arrays import Array, Indices, Mask, Matrix, Vector

# A curve passes through at most about this many of the scores on each side.
CURVE_POINTS = 400


@dataclass(frozen=True, eq=False)
class Ranking:
    """One class's score on its own rows and on all the others, each sorted."""

    positives: Vector
    negatives: Vector

    @cached_property
    def auc(self) -> float:
        """The chance that a random positive outscores a random negative. A tie counts as half."""
        pairs = len(self.positives) * len(self.negatives)
        if not pairs or np.isnan([self.positives[-1], self.negatives[-1]]).any():
            return np.nan
        below = self.negatives.searchsorted(self.positives, "left").sum()
        not_above = self.negatives.searchsorted(self.positives, "right").sum()
        return float((below + not_above) / (2 * pairs))

    @cached_property
    def curve(self) -> tuple[Vector, Indices, Indices]:
        """Falling scores, and how many positives and negatives score at least each of them."""
        sides = self.positives, self.negatives
        samples = [each[:: 1 + len(each) // CURVE_POINTS] for each in sides]
        scores = np.unique(np.concatenate([*samples, *(each[-1:] for each in sides)]))[::-1]
        true, false = (len(each) - each.searchsorted(scores) for each in sides)
        return scores, true, false


@dataclass(frozen=True, eq=False)
class Scored:
    """Some rows' classes, and a classifier's scores of them. No threshold has been applied."""

    y: Indices
    scores: Matrix
    _rankings: dict[int, Ranking] = field(default_factory=dict)

    def ranking(self, code: int) -> Ranking:
        if code not in self._rankings:
            two_classes = self.scores.shape[1] == 1
            own = self.scores[:, 0] * (2 * code - 1) if two_classes else self.scores[:, code]
            inside = self.y == code
            self._rankings[code] = Ranking(np.sort(own[inside]), np.sort(own[~inside]))
        return self._rankings[code]


@dataclass(frozen=True, eq=False)
class Assessment:
    """How well some rows were classified. Each vector has an entry for each class."""

    scored: Scored
    predicted: Indices
    positive: int  # the class that is reported, where there are two

    @property
    def classes(self) -> int:
        return max(self.scored.scores.shape[1], 2)

    @property
    def wrong(self) -> Mask:
        return np.not_equal(self.predicted, self.scored.y)

    @property
    def accuracy(self) -> float:
        return np.count_nonzero(self.predicted == self.scored.y) / len(self.predicted)

    @cached_property
    def _counts(self) -> Array:
        """The confusion matrix, below a first row for the unknown classes."""
        k = self.classes
        cells = (self.scored.y + 1) * k + self.predicted
        return np.bincount(cells, minlength=(k + 1) * k).reshape(k + 1, k)

    @property
    def confusion(self) -> Array:
        """A row for each actual class, and a column for each predicted one."""
        return self._counts[1:]

    @property
    def precision(self) -> Vector:
        return _share(self.confusion.diagonal(), self._counts.sum(axis=0))

    @property
    def recall(self) -> Vector:
        return _share(self.confusion.diagonal(), self.confusion.sum(axis=1))

    @property
    def f1(self) -> Vector:
        predicted_and_actual = self._counts.sum(axis=0) + self.confusion.sum(axis=1)
        return _share(2 * self.confusion.diagonal(), predicted_and_actual)

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that have rows here."""
        return float(self.recall.sum() / max(np.count_nonzero(self.confusion.any(axis=1)), 1))

    def results(self) -> dict[str, object]:
        """The keys of the result: of the positive class, or with more classes, of each."""
        rates = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        if self.classes == 2:
            own = {name: values[self.positive] for name, values in rates.items()}
            auc = self.scored.ranking(self.positive).auc
            return {"confusion": self.confusion, **own, "auc": auc}
        aucs = [self.scored.ranking(code).auc for code in range(self.classes)]
        return {"confusion": self.confusion, **rates, "auc": aucs}


def _share(part: Array, whole: Array) -> Vector:
    return part / np.maximum(whole, 1)
