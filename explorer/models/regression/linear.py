"""Linear regression: h = θᵀx, fitted by least squares."""

from functools import partial

from explorer.data.dataset import Dataset, Task
from explorer.models.model import Model
from explorer.models.regression.fit import RegressionFit
from explorer.models.regression.script import SCRIPTS
from explorer.models.regression.shared import FOLDED, IN_VIEW, PRESETS, penalty_and_step, polynomial
from explorer.models.regression.solve import solve_regression
from explorer.models.regression.sweep import LINEAR_SWEEP
from explorer.models.settings import Settings
from explorer.numerics.optimise.costs import LinearCost

USUAL_OPTIMISER = "normal"


def formulas(settings: Settings, data: Dataset) -> list[str]:
    return [
        rf"h_\theta(x) = {polynomial(settings, data)}",
        r"J(\theta) = \textstyle\frac{1}{2m} \sum_i (h_\theta(x^{(i)}) - y^{(i)})^2",
        *penalty_and_step(settings, USUAL_OPTIMISER),
    ]


MODEL = Model(
    "linear",
    "Linear regression",
    Task.NUMBERS,
    partial(solve_regression, kind=LinearCost, usual_optimiser=USUAL_OPTIMISER),
    own_settings=(*IN_VIEW, *FOLDED),
    fit=RegressionFit,
    formulas=formulas,
    plots=("canvas", "surface", "cost"),
    presets=PRESETS,
    scripts=SCRIPTS,
    sweep=LINEAR_SWEEP,
    short_title="Linear",
)
