"""Fast cross-validation for a regression: one design matrix serves every λ."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from explorer.arrays import Matrix
from explorer.data.dataset import Dataset
from explorer.errors import Remedy, SettingError
from explorer.models.common import SCALING
from explorer.models.regression.setup import (
    DROP,
    LAMBDA,
    LOSS,
    MOST_TERMS_PRUNED,
    choose_terms,
    penalties,
    targets,
    too_large,
)
from explorer.models.selection.measures import LOG_LOSS, MISCLASSIFIED, SQUARED_ERROR
from explorer.models.selection.sweep import Scores, Sweep
from explorer.models.settings import Settings
from explorer.numerics.optimise.costs import LinearCost, LogisticCost
from explorer.numerics.optimise.design import centred_design, scaling_of
from explorer.numerics.optimise.optimum import linear_optimum, logistic_optimum

# How many earlier solutions the start for the next λ is extrapolated from.
EXTRAPOLATED_FROM = 4


def droppable(data: Dataset, settings: Settings) -> Sequence[str]:
    names = choose_terms(data, settings).names
    if len(names) > MOST_TERMS_PRUNED:
        raise SettingError(
            f"There are {len(names):,} terms, and drop auto can choose among {MOST_TERMS_PRUNED} "
            "at most. Lower the degree, or use lambda auto.",
            Remedy("Choose λ instead", {DROP.name: None, LAMBDA.name: "auto"}),
        )
    return names


def _ridge_path(
    data: Dataset, unseen: Matrix, settings: Settings, values: Sequence[float]
) -> Iterator[Scores | None]:
    """Least squares shares XᵀX along the path, and Newton's method gets a warm start."""
    basis, design = centred_design(data.X, choose_terms(data, settings), move=False)
    spread, others = scaling_of(basis, design, settings[SCALING]).spread, basis.design(unseen)
    ys = targets(data)
    found: list[Matrix] = []
    try:
        for value in values:
            penalty, thetas = penalties(value, spread), np.zeros((len(ys), design.width))
            if data.classes and found:
                thetas = _extrapolated(values[: len(found)], found, value)
            for theta, y in zip(thetas, ys, strict=True):
                if data.classes:
                    best = yield from logistic_optimum(LogisticCost(design, y, penalty), theta)
                else:
                    best = linear_optimum(LinearCost(design, y, penalty))
                theta[:] = best.theta
            found.append(thetas)
            yield Scores(design @ thetas.T, others @ thetas.T)
    except OverflowError:
        raise too_large("A value of x or y") from None


def _extrapolated(values: Sequence[float], thetas: list[Matrix], value: float) -> Matrix:
    """θ is smooth in log λ, so the polynomial through the last few solutions predicts the next."""
    nodes, at = [math.log(each) for each in values[-EXTRAPOLATED_FROM:]], math.log(value)
    weights = [
        math.prod((at - other) / (node - other) for other in nodes if other != node)
        for node in nodes
    ]
    return np.einsum("i,ijk->jk", weights, thetas[-EXTRAPOLATED_FROM:])


def _has_one_minimum(settings: Settings, strength: float) -> bool:
    """With no penalty, or a loss that is not convex, the model itself must pick among minima."""
    return strength > 0 and settings[LOSS] == "log"


LINEAR_SWEEP = Sweep(LAMBDA, _ridge_path, (SQUARED_ERROR,), _has_one_minimum, (DROP, droppable))
LOGISTIC_SWEEP = replace(LINEAR_SWEEP, measures=(LOG_LOSS, MISCLASSIFIED))
