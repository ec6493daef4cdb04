"""The support vector machine for classes."""

from functools import partial

from explorer.data.dataset import Dataset, Task
from explorer.models.common import CHOOSE_BY, CLASS_WEIGHT, FOLDS, ITERATIONS, SCALING
from explorer.models.kernels.settings import KERNEL, POWER, SIGMA, kernel_formula, kernel_settings
from explorer.models.model import Model
from explorer.models.settings import Settings
from explorer.models.svm.fit import SvmFit
from explorer.models.svm.script import script_plan
from explorer.models.svm.setup import PRICE, is_hard
from explorer.models.svm.solve import SOLVER, solve
from explorer.models.svm.sweep import SWEEP


def formulas(settings: Settings, data: Dataset) -> list[str]:
    """The primal problem under the linear kernel, where w is at hand. Otherwise g and K."""
    if settings[KERNEL] != "linear":
        return [r"g(x) = \sum_i \alpha_i y_i K(x_i, x) + b", kernel_formula(settings)]
    g, size = r"g(x) = w \cdot x + b", r"\min\ \frac{1}{2} \|w\|^2"
    if is_hard(settings):
        return [g, size, r"y_i\, g(x_i) \geq 1"]
    weight = "c_i " if settings[CLASS_WEIGHT] == "balanced" else ""
    constraints = r"y_i\, g(x_i) \geq 1 - \xi_i, \quad \xi_i \geq 0"
    return [g, rf"{size} + C \sum_i {weight}\xi_i", constraints]


MODEL = Model(
    "svm",
    "Support vector machine",
    Task.CLASSES,
    partial(solve, SvmFit),
    own_settings=(
        kernel_settings,
        PRICE,
        CLASS_WEIGHT,
        SOLVER,
        SCALING,
        ITERATIONS,
        FOLDS,
        CHOOSE_BY,
    ),
    fit=SvmFit,
    formulas=formulas,
    plots=("canvas", "cost", "margins"),
    scripts={"python": script_plan},
    sweep=SWEEP,
    margin_loss=lambda _: "hinge",
    short_title="SVM",
    headlines=(SIGMA, POWER, KERNEL),
    priority=1,
    geometric=True,
)
