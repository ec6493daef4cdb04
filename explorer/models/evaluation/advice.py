"""What the panel shows of a classifier beside its accuracy, and beside its threshold."""

import math
from collections.abc import Container
from typing import Any, NamedTuple

import numpy as np

from explorer.arrays import Array
from explorer.data.dataset import Dataset
from explorer.errors import Remedy
from explorer.models.common import CLASS_WEIGHT
from explorer.models.evaluation.decision import POSITIVE, THRESHOLD
from explorer.models.evaluation.metrics import Assessment
from explorer.models.fit import Fit, Reading
from explorer.models.settings import Hint, Setting
from explorer.notation import percent
from explorer.numerics.run import Status

# A fit is clearly better than guessing the commonest class if it is more accurate by CLEAR_GAIN, or
# if it avoids CLEAR_SHARE of the mistakes that guessing makes.
CLEAR_GAIN, CLEAR_SHARE = 0.05, 0.3
# Classes are imbalanced where the largest has at least this many times the rows of the smallest.
IMBALANCE = 2
# A class is rare at this ratio, but not beside so few rows that the user may still be drawing.
RARITY, FEWEST_COMMON = 4, 50
BALANCE = Remedy("Balance the classes", {CLASS_WEIGHT.name: "balanced"})


class Caution(NamedTuple):
    text: str
    remedy: Remedy | None = None


def accuracy_caution(fit: Fit, declared: Container[Setting[Any]]) -> Caution | None:
    """Says so if the finished fit is about as accurate as always guessing the commonest class.

    It offers class weights where they would help and are among the model's `declared` settings.
    """
    unfinished = fit.outcome.status in (Status.RUNNING, Status.DIVERGED)
    if not fit.classifies or unfinished or _is_weighted(fit, declared):
        return None
    training = fit.assessments()[0]
    sizes = training.confusion.sum(axis=1)
    guessing = sizes.max() / sizes.sum()
    if training.accuracy > guessing + min(CLEAR_GAIN, CLEAR_SHARE * (1 - guessing)):
        return None
    text = f"Always guessing {fit.data.classes[sizes.argmax()]!s:.40} scores {percent(guessing)}."
    return Caution(text, BALANCE if _imbalanced(sizes) and CLASS_WEIGHT in declared else None)


def class_readings(fit: Fit, at: int, declared: Container[Setting[Any]]) -> list[Reading]:
    """The scores that accuracy hides, where the classes are weighted or imbalanced."""
    if not fit.classifies:
        return []
    training = fit.assessments(at)[0]
    readings = []
    if _is_weighted(fit, declared):
        readings.append(("Balanced accuracy", percent(training.balanced_accuracy)))
    sizes = training.confusion.sum(axis=1)
    if training.classes == 2 and _imbalanced(sizes):
        # The commoner class's recall is near 100% even when every rare case is missed.
        shown = training.positive if POSITIVE in fit.settings else int(sizes.argmin())
        label = f"Recall of {fit.data.classes[shown]!s:.16}"
        readings.append((label, percent(training.recall[shown])))
    return readings


def _is_weighted(fit: Fit, declared: Container[Setting[Any]]) -> bool:
    return CLASS_WEIGHT in declared and fit.settings[CLASS_WEIGHT] != "none"


def _imbalanced(sizes: Array) -> bool:
    return bool(sizes.max() >= IMBALANCE * sizes.min())


def _has_rare_class(fit: Fit) -> bool:
    sizes = fit.assessments()[0].confusion.sum(axis=1)
    return bool(sizes.max() >= max(RARITY * sizes.min(), FEWEST_COMMON))


def decision_hints(data: Dataset, fit: Fit | None, at: int = -1) -> dict[str, Hint]:
    """The threshold and the positive class are offered only where there are two classes."""
    if len(data.classes) != 2:
        return {THRESHOLD.name: Hint(hidden=True)}
    names = {str(label): str(label) for label in data.classes}
    hints = {POSITIVE.name: Hint(options=names, value=str(data.classes[1]))}
    if fit and fit.classifies:
        asked = THRESHOLD in fit.settings or POSITIVE in fit.settings
        note = rates_text(fit.assessments(at)[0]) if asked else ""
        hints[THRESHOLD.name] = Hint(
            note,
            value=fit.decision.threshold,
            span=threshold_span(fit),
            first=_has_rare_class(fit),
        )
    return hints


def rates_text(part: Assessment) -> str:
    """The positive class's precision, recall and F1."""
    rates = {"Precision": part.precision, "recall": part.recall, "F1": part.f1}
    return ", ".join(f"{name} {percent(each[part.positive])}" for name, each in rates.items())


def score_name(fit: Fit) -> str:
    """What the threshold is compared with."""
    if fit.probabilistic:
        return f"P({fit.data.classes[fit.decision.positive]!s:.24})"
    return "g(x)" if fit.decision.positive else "−g(x)"


def threshold_span(fit: Fit) -> tuple[float, float]:
    """Round limits for the threshold that hold every training row's final score."""
    if fit.probabilistic:
        return 0.0, 1.0
    reach = float(np.abs(fit.assessments()[0].scored.scores).max())
    if not 1 < reach < THRESHOLD.limits[1]:
        return -1.0, 1.0
    unit = 10 ** math.floor(math.log10(reach)) / 2
    end = math.ceil(reach / unit) * unit
    return -end, end
