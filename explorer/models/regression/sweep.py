"""How cross-validation sweeps a regression: one design matrix serves every λ."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from explorer.arrays import Matrix
from explorer.data.dataset import Dataset
from explorer.errors import DataError, Remedy, SettingError
from explorer.models.common import CHOOSE_BY, SCALING
from explorer.models.fit import Fit
from explorer.models.model import Model, Problem
from explorer.models.regression import linear, logistic
from explorer.models.regression.setup import (
    DEGREE,
    DROP,
    LAMBDA,
    LOSS,
    choose_terms,
    penalties,
    targets,
    too_large,
)
from explorer.models.selection.measures import LOG_LOSS, MISCLASSIFIED, SQUARED_ERROR
from explorer.models.selection.sweep import Hyperparameter, Scores, Sweep, log_range
from explorer.models.settings import Settings
from explorer.numerics.optimise.costs import LinearCost, LogisticCost
from explorer.numerics.optimise.design import centred_design, scaling_of
from explorer.numerics.optimise.optimum import linear_optimum, logistic_optimum
from explorer.numerics.optimise.terms import count_terms
from explorer.numerics.scaling import fit_scaling

# A fit costs the cube of its terms, and a search makes hundreds of fits.
MOST_TERMS_SWEPT = 500
# Dropping terms one by one makes about half the square of this many, in each fold.
MOST_TERMS_PRUNED = 100
# λ is weighed against a term's sum of squares, m times its variance. At the first of these shares
# of the variance it does next to nothing, and at the second of the sum it flattens the fit.
FAINTEST, STRONGEST = 1e-4, 10
# Rows enough to tell a term's variance to within a rung of the ladder.
SAMPLE = 1000
# How many earlier answers guide a start along the path.
GUIDES = 4


def degrees(data: Dataset, settings: Settings) -> list[int]:
    """While the terms are within the limits and, past degree 2, no more than the rows."""
    (m, n), found = data.X.shape, [1]
    most = MOST_TERMS_PRUNED if settings.is_auto(DROP) else MOST_TERMS_SWEPT
    for degree in range(2, DEGREE.span[1] + 1):
        if count_terms(n, degree) > (most if degree == 2 else min(most, m)):
            break
        try:
            choose_terms(data, Settings({DEGREE.name: degree}))
        except DataError:
            break
        found.append(degree)
    return found


def strengths(data: Dataset, settings: Settings) -> list[float]:
    degree = 1 if settings.is_auto(DEGREE) else settings[DEGREE]
    terms = choose_terms(data, Settings({DEGREE.name: degree}))
    T = terms.expand(data.X[:: 1 + len(data) // SAMPLE])
    with np.errstate(all="ignore"):
        variances = fit_scaling(T, settings[SCALING])(T).var(axis=0)
    variances = variances[variances > 0] if (variances > 0).any() else np.ones(1)
    return log_range(LAMBDA, FAINTEST * variances.min(), STRONGEST * len(data) * variances.max())[
        ::-1
    ]


def droppable(data: Dataset, settings: Settings) -> Sequence[str]:
    names = choose_terms(data, settings).names
    if len(names) > MOST_TERMS_PRUNED:
        raise SettingError(
            f"There are {len(names):,} terms, and drop auto can choose among {MOST_TERMS_PRUNED} "
            "at most. Lower the degree, or use lambda auto.",
            Remedy("Choose λ instead", {DROP.name: None, LAMBDA.name: "auto"}),
        )
    return names


def path(
    model: Model, data: Dataset, unseen: Matrix, settings: Settings, values: Sequence[float]
) -> Iterator[Scores | None]:
    """With no penalty or no convexity there may be many minima: the model itself picks one."""
    quick = _ridge_path(data, unseen, settings, [value for value in values if value])
    for value in values:
        if value and settings[LOSS] == "log":
            while (scores := next(quick)) is None:
                yield None
            yield scores
        else:
            for news in model.solve(Problem(data, settings.updated({LAMBDA.name: value}))):
                fit = news
                yield None
            assert isinstance(fit, Fit)
            yield Scores(fit.training_scores(), fit.scores(unseen))


def _ridge_path(
    data: Dataset, unseen: Matrix, settings: Settings, values: Sequence[float]
) -> Iterator[Scores | None]:
    """Least squares shares XᵀX along the path, and Newton's method starts where the path leads."""
    basis, design = centred_design(data.X, choose_terms(data, settings), move=False)
    spread, others = scaling_of(basis, design, settings[SCALING]).spread, basis.design(unseen)
    machines = targets(data)
    found: list[Matrix] = []
    try:
        for value in values:
            penalty, thetas = penalties(value, spread), np.zeros((len(machines), design.width))
            if data.classes and found:
                thetas = _extrapolated(values[: len(found)], found, value)
            for theta, y in zip(thetas, machines, strict=True):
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
    """θ is smooth in log λ, so Lagrange's polynomial through the last few is near the next."""
    nodes, at = [math.log(each) for each in values[-GUIDES:]], math.log(value)
    weights = [
        math.prod((at - other) / (node - other) for other in nodes if other != node)
        for node in nodes
    ]
    return np.einsum("i,ijk->jk", weights, thetas[-GUIDES:])


LINEAR = Sweep(
    (
        Hyperparameter(DEGREE, degrees),
        Hyperparameter(LAMBDA, lambda *given: [*strengths(*given), 0.0]),
    ),
    partial(path, linear.MODEL),
    (SQUARED_ERROR,),
    fixed=(SCALING,),
    prunes=(DROP, droppable),
)
# λ = 0 is no candidate here, since it may leave no optimum.
LOGISTIC = Sweep(
    (Hyperparameter(DEGREE, degrees), Hyperparameter(LAMBDA, strengths)),
    partial(path, logistic.MODEL),
    (LOG_LOSS, MISCLASSIFIED),
    fixed=(SCALING, LOSS, CHOOSE_BY),
    prunes=(DROP, droppable),
)
