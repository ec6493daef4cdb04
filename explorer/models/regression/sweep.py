"""Fast cross-validation for a regression: one design matrix serves every λ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from explorer.arrays import Matrix
from explorer.data.dataset import Dataset
from explorer.errors import Remedy, SettingError
from explorer.models.regression.path import theta_path
from explorer.models.regression.setup import (
    DROP,
    LAMBDA,
    LOSS,
    MOST_TERMS_PRUNED,
    Regression,
    choose_terms,
)
from explorer.models.selection.measures import LOG_LOSS, MISCLASSIFIED, SQUARED_ERROR
from explorer.models.selection.sweep import Scores, Sweep
from explorer.models.settings import Settings
from explorer.numerics.optimise.costs import LinearCost, LogisticCost


def droppable(data: Dataset, settings: Settings) -> Sequence[str]:
    names = choose_terms(data, settings).names
    if len(names) > MOST_TERMS_PRUNED:
        raise SettingError(
            f"There are {len(names):,} terms, and drop auto can choose among {MOST_TERMS_PRUNED} "
            "at most. Lower the degree, or use lambda auto.",
            Remedy("Choose λ instead", {DROP.name: None, LAMBDA.name: "auto"}),
        )
    return names


def _scores(
    data: Dataset, unseen: Matrix, settings: Settings, values: Sequence[float]
) -> Iterator[Scores | None]:
    kind, penalised = LogisticCost if data.classes else LinearCost, {LAMBDA.name: 1.0}
    regression = Regression(data, settings.updated(penalised), kind, choose_terms(data, settings))
    basis, (cost, *_) = regression.centred
    others = basis.design(unseen)
    for thetas in theta_path(regression, values):
        yield None if thetas is None else Scores(cost.X @ thetas.T, others @ thetas.T)


def _has_one_minimum(settings: Settings, strength: float) -> bool:
    """With no penalty, or a loss that is not convex, the model itself must pick among minima."""
    return strength > 0 and settings[LOSS] == "log"


LINEAR_SWEEP = Sweep(LAMBDA, _scores, (SQUARED_ERROR,), _has_one_minimum, (DROP, droppable))
LOGISTIC_SWEEP = replace(LINEAR_SWEEP, measures=(LOG_LOSS, MISCLASSIFIED))
