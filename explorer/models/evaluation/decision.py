"""How a two-class score becomes a class: the positive class and the threshold.

Both apply to a finished fit, so changing them never needs another fit.
"""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.errors import Remedy, SettingError
from explorer.models.settings import Name, Number, Settings
from explorer.numerics.optimise.costs import sigmoid

THRESHOLD = Number(
    "threshold",
    label="threshold",
    default=None,
    span=(0, 1),
    bounds=(-1e12, 1e12),
    affects_optimum=False,
    outdated_by=("model", "y"),
    help="With two classes, predict the positive one above this: 0.5 on a probability, 0 on g(x).",
)
POSITIVE = Name(
    "positive",
    label="positive class",
    default="",
    more=True,
    affects_optimum=False,
    outdated_by=("y",),
    help="The class that the threshold, precision, recall and ROC are about. Usually the second.",
)
DECISION_SETTINGS = THRESHOLD, POSITIVE

# A probability that equals the threshold is not above it, though their log-odds may differ by
# about this much in rounding.
ROUNDING = 1e-13
# Stands for the log-odds of a threshold of 1, which no score exceeds. It fits in a float32.
UNREACHABLE = 1e30


@dataclass(frozen=True)
class Decision:
    """Predicts the positive class where its probability, or its score, is above the threshold.

    A fit's score always rises towards the second class, so the first class's score is its negative.
    """

    positive: int  # 0 or 1
    threshold: float
    probabilistic: bool  # the scores are log-odds, and the threshold is a probability

    @classmethod
    def of(cls, data: Dataset, settings: Settings, probabilistic: bool) -> "Decision":
        """The decision that the settings ask for. They apply only where there are two classes."""
        threshold = 0.5 if probabilistic else 0.0
        if len(data.classes) != 2:
            return cls(1, threshold, probabilistic)
        if THRESHOLD in settings:
            threshold = settings[THRESHOLD]
        if probabilistic and not 0 <= threshold <= 1:
            raise SettingError(
                f"This model's threshold is a probability, so it must be from 0 to 1, not "
                f"{threshold:g}.",
                Remedy("Use 0.5", {THRESHOLD.name: None}),
            )
        return cls(positive_class(data, settings), threshold, probabilistic)

    @property
    def sign(self) -> int:
        """Multiplies the fit's score to give the positive class's."""
        return 1 if self.positive else -1

    @property
    def moved(self) -> bool:
        """Whether the boundary is anywhere but at a score of 0."""
        return self.threshold != (0.5 if self.probabilistic else 0)

    @property
    def cut(self) -> float:
        """The fit's score on the boundary."""
        if not self.moved:
            return 0.0
        if not self.probabilistic:
            return self.sign * self.threshold
        if self.threshold == 1:
            return self.sign * UNREACHABLE
        return self.sign * (float(log_odds(np.array(self.threshold))) + ROUNDING)

    def classes_of(self, scores: Vector) -> Indices:
        return (scores > self.cut if self.positive else scores >= self.cut).astype(int)

    def in_threshold_units(self, own_scores: Array) -> Array:
        """The positive class's own scores, as probabilities if the threshold is one."""
        return sigmoid(own_scores) if self.probabilistic else own_scores


def without_decision(settings: Settings) -> Settings:
    """The settings that a solver is given: all but the threshold and the positive class."""
    return settings.updated({each.name: None for each in DECISION_SETTINGS})


def positive_class(data: Dataset, settings: Settings) -> int:
    """The index of the class that `positive` names, where there are two. Otherwise 1."""
    if len(data.classes) != 2 or not (name := settings[POSITIVE]):
        return 1
    names = [str(label) for label in data.classes]
    if name not in names:
        raise SettingError(
            f"There is no class called {name!r:.60}. Set positive to {names[0]:.60} or "
            f"{names[1]:.60}.",
            Remedy("Use the second class", {POSITIVE.name: None}),
        )
    return names.index(name)


def unused_decision_notes(data: Dataset, settings: Settings) -> list[str]:
    """A note for each of these settings that is given where there are more than two classes."""
    given = [each for each in DECISION_SETTINGS if each in settings and len(data.classes) > 2]
    return [f"{each.name} has no effect with more than two classes." for each in given]


def log_odds(p: Array) -> Array:
    """log(p / (1 − p)), kept finite at 0 and 1."""
    tiny = np.finfo(float).tiny
    return np.log(np.maximum(p, tiny)) - np.log(np.maximum(1 - p, tiny))


def class_probabilities(scores: Matrix) -> Matrix:
    """From log-odds to shape (m, classes). One-vs-rest probabilities are scaled to sum to 1."""
    both = np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores
    log_h = -np.logaddexp(0, -both)
    h = np.exp(log_h - log_h.max(axis=1, keepdims=True))
    return h / h.sum(axis=1, keepdims=True)
