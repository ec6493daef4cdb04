"""What linear and logistic regression offer alike: settings, presets and formulas."""

from explorer.data.dataset import Dataset
from explorer.errors import Remedy
from explorer.models.common import FOLDS, ITERATIONS, SCALING, START
from explorer.models.optimising import ALPHA, BATCH, MOMENTUM, OPTIMISERS, OPTIMIZER
from explorer.models.regression.setup import DEGREE, DROP, INTERCEPT, LAMBDA, PENALTY, has_l1
from explorer.models.settings import Settings

# The settings that the panel always shows, and those that it shows on request.
IN_VIEW = (OPTIMIZER, ALPHA, MOMENTUM, BATCH, LAMBDA, PENALTY, DEGREE)
FOLDED = (SCALING, INTERCEPT, ITERATIONS, START, DROP, FOLDS)

PRESETS = (
    Remedy(
        "Textbook",
        {SCALING.name: "none", OPTIMIZER.name: "gd", START.name: None, ITERATIONS.name: None},
    ),
    Remedy("Fit by hand", {ITERATIONS.name: 0}),
)


def usual_for(settings: Settings, usual_optimiser: str) -> str:
    """The optimiser that `auto` means. Under L1, only Newton's method is exact."""
    return "newton" if settings[PENALTY] == "l1" else usual_optimiser


def polynomial(settings: Settings, data: Dataset) -> str:
    """θᵀx in LaTeX, written out where that is short."""
    n, degree = len(data.features), settings[DEGREE]
    if settings[DROP] or settings.is_auto(DEGREE):
        return r"\theta^T x"
    first = r"\theta_0 + " if settings[INTERCEPT] else ""
    if n <= 1:
        last = {1: "", 2: r" + \theta_2 x^2"}.get(
            degree, rf" + \dots + \theta_{{{degree}}} x^{{{degree}}}"
        )
        return first + r"\theta_1 x" + last
    return first + r"\theta_1 x_1 + \theta_2 x_2" if (n, degree) == (2, 1) else r"\theta^T x"


def penalty_and_step(settings: Settings, usual_optimiser: str) -> list[str]:
    """The formulas shown under the cost: the penalty, if any, and the optimiser's step."""
    auto = settings.is_auto(OPTIMIZER)
    optimiser = OPTIMISERS[usual_for(settings, usual_optimiser) if auto else settings[OPTIMIZER]]
    step = optimiser.formula
    if has_l1(settings):
        penalty = r"\qquad + \textstyle\frac{\lambda}{m} \sum_{j \geq 1} |\theta_j|"
        return [penalty, optimiser.proximal.formula] if optimiser.proximal else [penalty]
    if not settings[LAMBDA]:
        return [step]
    penalty = r"\qquad + \textstyle\frac{\lambda}{2m} \sum_{j \geq 1} \theta_j^2"
    return [penalty, step.replace("X^T X", r"X^T X + \lambda L")]
