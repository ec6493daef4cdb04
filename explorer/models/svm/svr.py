"""Support vector regression: the flattest h that keeps the points within ε, or pays C to miss."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.data.dataset import Dataset, Task
from explorer.models.common import FOLDS, ITERATIONS, SCALING
from explorer.models.kernels.settings import KERNEL, POWER, SIGMA, kernel_formula, kernel_settings
from explorer.models.model import Model
from explorer.models.selection.measures import SQUARED_ERROR
from explorer.models.settings import Hint, Settings
from explorer.models.svm.fit import DECIMALS, DualFit
from explorer.models.svm.script import script_plan
from explorer.models.svm.setup import EPSILON, PRICE, is_hard
from explorer.models.svm.solve import SOLVER, solve
from explorer.models.svm.sweep import SWEEP
from explorer.notation import number


@dataclass(frozen=True, eq=False)
class SvrFit(DualFit):
    row_titles = "α − α*", "ξ", "y − h"

    @property
    def y_unit(self) -> float:
        """The size in y's units of a unit of ε or ξ."""
        return float(self.setup.output.spread[0] / self.setup.unit)

    @property
    def tube(self) -> float:
        """ε in y's units."""
        return self.settings[EPSILON] * self.y_unit

    def residuals(self, at: int = -1) -> Vector:
        """y − h"""
        assert self.data.y is not None
        return self.data.y - self.training_scores(at)[:, 0]

    def row_values(self, at: int = -1) -> Matrix:
        xi = self.setup.unit * (self.slack(at) / self.setup.unit).round(DECIMALS)
        return np.c_[self.weights(at), xi, self.residuals(at)]

    def hints(self) -> Mapping[str, Hint]:
        note = "" if self.y_unit == 1 else f"±{number(self.tube, 3)} in y's units"
        return {**super().hints(), EPSILON.name: Hint(note, value=self.settings[EPSILON])}


def formulas(settings: Settings, data: Dataset) -> list[str]:
    """The primal problem under the linear kernel, where w is at hand. Otherwise h and K."""
    if settings[KERNEL] != "linear":
        return [r"h(x) = \sum_i (\alpha_i - \alpha_i^*) K(x_i, x) + b", kernel_formula(settings)]
    h, size = r"h(x) = w \cdot x + b", r"\min\ \frac{1}{2} \|w\|^2"
    within = r"|y_i - h(x_i)| \leq \epsilon"
    if is_hard(settings):
        return [h, size, within]
    return [h, rf"{size} + C \sum_i \xi_i", rf"{within} + \xi_i, \quad \xi_i \geq 0"]


MODEL = Model(
    "svr",
    "Support vector regression",
    Task.NUMBERS,
    partial(solve, SvrFit),
    own_settings=(kernel_settings, PRICE, EPSILON, SOLVER, SCALING, ITERATIONS, FOLDS),
    fit=SvrFit,
    formulas=formulas,
    plots=("canvas", "cost", "margins"),
    scripts={"python": script_plan},
    sweep=replace(SWEEP, measures=(SQUARED_ERROR,)),
    short_title="SVR",
    headlines=(SIGMA, POWER, KERNEL),
    geometric=True,
)
