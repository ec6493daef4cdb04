"""Logistic regression: h = g(θᵀx) is the probability of the positive class.

With more than two classes, each has its own θ, fitted against the rest.
"""

from collections.abc import Iterator

from explorer.data.dataset import Dataset, Task
from explorer.models.common import CHOOSE_BY, CLASS_WEIGHT
from explorer.models.fit import Fit, Progress
from explorer.models.model import Model, Problem
from explorer.models.regression.fit import RegressionFit
from explorer.models.regression.script import SCRIPTS
from explorer.models.regression.setup import LOSS
from explorer.models.regression.shared import FOLDED, IN_VIEW, PRESETS, penalty_and_step, polynomial
from explorer.models.regression.solve import solve_regression
from explorer.models.regression.sweep import LOGISTIC_SWEEP
from explorer.models.settings import Settings
from explorer.numerics.optimise.costs import LogisticCost, RegressionCost, SquaredLogisticCost

USUAL_OPTIMISER = "newton"
COSTS: dict[str, type[RegressionCost]] = {"log": LogisticCost, "squared": SquaredLogisticCost}


def solve(problem: Problem) -> Iterator[Fit | Progress]:
    return solve_regression(problem, COSTS[problem.settings[LOSS]], USUAL_OPTIMISER)


def formulas(settings: Settings, data: Dataset) -> list[str]:
    total = r"\sum_i" if settings[CLASS_WEIGHT] == "none" else r"\sum_i w_i"
    cost = [
        rf"J(\theta) = \textstyle -\frac{{1}}{{m}} {total} [\, y \log h",
        r"\qquad + (1 - y) \log (1 - h) \,]",
    ]
    if settings[LOSS] == "squared":
        cost = [
            r"J(\theta) = \textstyle\frac{1}{2m} " + total + r" (h_\theta(x^{(i)}) - y^{(i)})^2"
        ]
    return [
        rf"h_\theta(x) = g({polynomial(settings, data)})",
        r"g(z) = 1 / (1 + e^{-z})",
        *cost,
        *penalty_and_step(settings, USUAL_OPTIMISER),
    ]


MODEL = Model(
    "logistic",
    "Logistic regression",
    Task.CLASSES,
    solve,
    own_settings=(*IN_VIEW, LOSS, CLASS_WEIGHT, *FOLDED, CHOOSE_BY),
    fit=RegressionFit,
    formulas=formulas,
    plots=("canvas", "surface", "cost"),
    presets=PRESETS,
    scripts=SCRIPTS,
    sweep=LOGISTIC_SWEEP,
    margin_loss=lambda settings: settings[LOSS],
    short_title="Logistic",
)
