"""Checks whether a row is the total, mean or other summary that its label says it is."""

import math
import re
from collections.abc import Callable, Mapping

import numpy as np

from explorer.arrays import Vector

TOTAL = "total"
LABELS = {
    TOTAL: r"((grand|sub)[ -]?)?(totals?\b.*|totale|totaal|sum|summe|suma|gesamt|somme)",
    "mean": r"mean|average|avg",
    "median": r"median",
    "minimum": r"min|minimum",
    "maximum": r"max|maximum",
    "count": r"count",
    "standard deviation": r"std|sd|stdev",
}
# For each summary, the values that count as right. A standard deviation may divide by m or m − 1.
SUMMARIES: dict[str, Callable[[Vector], list[float]]] = {
    TOTAL: lambda values: [values.sum()],
    "mean": lambda values: [values.mean()],
    "median": lambda values: [float(np.median(values))],
    "minimum": lambda values: [values.min()],
    "maximum": lambda values: [values.max()],
    "count": lambda values: [len(values)],
    "standard deviation": lambda values: [values.std(), values.std(ddof=min(1, len(values) - 1))],
}
# Numbers with more decimal places than this are taken to be exact.
MOST_PLACES = 9


def summary_kind(label: str) -> str | None:
    """The kind of summary that this label names, such as "mean", or None."""
    found = (kind for kind, words in LABELS.items() if re.fullmatch(rf"(?i)({words})[.:]?", label))
    return next(found, None)


def agreeing(kind: str, stated: Mapping[int, float], above: Mapping[int, Vector]) -> set[int]:
    """The columns in which the stated number is this summary of the values above it."""
    return {j for j, number in stated.items() if _agrees(kind, number, above[j])}


def _agrees(kind: str, stated: float, values: Vector) -> bool:
    """Whether it matches up to rounding, as it may have been computed from unrounded cells."""
    values = values[~np.isnan(values)]
    if not len(values):
        return stated == 0
    with np.errstate(all="ignore"):
        step = _step(values)
        slack = min(_step(np.array([stated])), step) / 2
        if step < 1:
            # The rounding errors of m cells sum to at most m half steps, and hardly ever 3√m.
            m = len(values) if kind == TOTAL else 1
            slack += step / 2 * min(m, 3 * math.sqrt(m))
        summaries = SUMMARIES[kind](values)
    return any(math.isclose(stated, each, rel_tol=1e-8, abs_tol=slack) for each in summaries)


def _step(values: Vector) -> float:
    """The smallest decimal place that the values use, such as 0.01."""
    places = (n for n in range(MOST_PLACES) if (values.round(n) == values).all())
    return 10.0 ** -next(places, MOST_PLACES)
