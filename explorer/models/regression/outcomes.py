"""How a regression's run ended, in words, and what to try."""

import numpy as np

from explorer.errors import Remedy
from explorer.models.common import ITERATIONS, SCALING, START
from explorer.models.optimising import (
    ALPHA,
    AUTO_ALPHA,
    FROM_ZERO,
    OPTIMIZER,
    condition_number,
    converged,
    optimiser_of,
    out_of_iterations,
    unsettled,
    use_alpha,
)
from explorer.models.regression.setup import LAMBDA, PENALTY, Regression
from explorer.notation import counted, number
from explorer.numerics.optimise.costs import LinearCost
from explorer.numerics.optimise.optimisers import Tuning, gentle_alpha
from explorer.numerics.optimise.optimum import Optimum, OptimumKind
from explorer.numerics.optimise.outliers import far_outlier
from explorer.numerics.optimise.stopping import Ending, Reason
from explorer.numerics.run import Outcome, Status

# Above this condition number, J is a narrow valley in which descent is slow.
NARROW = 100
# At a safe α, descent needs about 30 steps for each unit of the condition number. Above this one,
# its steps run out first.
TOO_NARROW = 1_500
# J has stalled, rather than nearly converged, if it is this many times the least known.
STALLED = 1.01

SOME_LAMBDA = Remedy("Use λ = 1", {LAMBDA.name: 1.0})
STANDARDISE = Remedy("Standardise", {SCALING.name: "standard", ALPHA.name: None})


def outcome_of_optimum(
    regression: Regression, machine: int, optimum: Optimum, steps: int | None = None
) -> Outcome:
    """The outcome of a run that reached the minimum, or that had none to reach."""
    data = regression.data
    if optimum.kind is OptimumKind.UNIQUE:
        return converged(len(optimum.steps) - 1 if steps is None else steps)
    if optimum.kind is OptimumKind.SINGULAR:
        return Outcome(Status.CONVERGED, _singular(regression), notable=True, technical=True)
    if optimum.kind is OptimumKind.ELUSIVE:
        return _lost_in_rounding(regression)
    who = f"class {data.classes[machine]} from the rest" if len(data.classes) > 2 else "the classes"
    but = "" if optimum.kind is OptimumKind.SEPARABLE else ", but for points that lie on it"
    message = (
        f"A boundary separates {who}{but}, so θ grows without bound and J has no minimum. "
        "Any λ above 0 gives it one."
    )
    return Outcome(Status.STOPPED, message, SOME_LAMBDA)


def _lost_in_rounding(regression: Regression) -> Outcome:
    data = regression.data
    if outlier := far_outlier(data.X):
        lower = ", or lower the degree" if regression.terms.degree > 1 else ""
        return Outcome(
            Status.STOPPED,
            f"The point with {data.features[outlier[1]]} = {number(data.X[outlier])} is so far "
            f"from the others that the minimum is lost in rounding. Correct or remove it{lower}.",
        )
    why = "The terms are so nearly dependent that the minimum is lost in rounding."
    remedy = Remedy("Standardise, with λ = 1", {**STANDARDISE.changes, **SOME_LAMBDA.changes})
    if regression.has_l1:
        if regression.settings[SCALING] == "standard":
            return Outcome(Status.STOPPED, f"{why} Raise λ, or lower the degree.")
        remedy = STANDARDISE
    return Outcome(Status.STOPPED, f"{why} {remedy.label}, or lower the degree.", remedy)


def _singular(regression: Regression) -> str:
    m, parameters = len(regression.data), regression.centred.costs[0].X.width
    settings = regression.settings
    if regression.has_l1:
        return (
            "Some terms are combinations of others, and the L1 penalty does not choose between "
            "them, so many θ fit equally well. All of them make the same predictions here."
        )
    direct = regression.kind is LinearCost and optimiser_of(settings).exact
    shortest = direct or START not in settings
    which = "This is the θ of least norm." if shortest else "This one depends on the start."
    if m == 1:
        return f"With one point XᵀX is singular, and many lines fit. {which} Add another point."
    if m < parameters:
        cause = f"{counted(m, 'point')} cannot fix {parameters:,} parameters"
    else:
        cause = "some term is constant or, to rounding, a combination of the others"
    return f"XᵀX is singular: {cause}, so many θ fit equally well. {which}"


def explain(
    regression: Regression, machine: int, optimum: Optimum, tuning: Tuning, ending: Ending
) -> Outcome:
    settings, reason = regression.settings, ending.reason
    if settings[ITERATIONS] == 0 and reason is not Reason.ARRIVED:
        return out_of_iterations(0)
    optimiser = optimiser_of(settings)
    if reason is Reason.BLEW_UP and optimiser.has_alpha and not optimiser.stability:
        return unsettled(optimiser, tuning, ending)
    chosen_alpha = optimiser.has_alpha and not settings.is_auto(ALPHA)
    unfinished = reason not in (Reason.ARRIVED, Reason.ENOUGH)
    if chosen_alpha and unfinished and (outcome := _overshot(regression, tuning, ending)):
        return outcome
    cut_short = reason is Reason.OUT_OF_STEPS and ITERATIONS in settings
    above = ending.step.value > STALLED * optimum.value + 1e-6
    if not regression.kind.convex and above and not cut_short and reason is not Reason.ENOUGH:
        return _stalled(regression, optimum, ending)
    if reason is Reason.ARRIVED or not optimum.exists:
        return outcome_of_optimum(regression, machine, optimum, ending.number)
    if cut_short:
        return out_of_iterations(ending.number)
    if optimiser.stochastic and not above:
        return _hovering(optimum, ending)
    return _too_slow(regression, machine, optimum, tuning, ending)


def _overshot(regression: Regression, tuning: Tuning, ending: Ending) -> Outcome | None:
    """The outcome if α is above its known limit and the run shows it, or else None."""
    optimiser, cost = optimiser_of(regression.settings), regression.scaled.costs[0]
    stochastic = optimiser.stochastic and tuning.batch < len(cost.y)
    steepest = optimiser.curvature(cost, tuning)
    limit = optimiser.alpha_limit(steepest, tuning)
    if not limit or (tuning.alpha < limit and ending.reason is not Reason.BLEW_UP):
        return None
    sharp = isinstance(cost, LinearCost) and not stochastic and not regression.has_l1
    advice, remedy = _better_rate(regression, steepest)
    facts = (
        f"α = {number(tuning.alpha)} is above this problem's {'' if sharp else 'safe '}limit of "
        f"{number(limit, 3)}. {advice}"
    )
    if sharp or ending.reason is Reason.BLEW_UP:
        return Outcome(Status.DIVERGED, f"Descent diverged: {facts}", remedy)
    if ending.oscillates:
        return Outcome(Status.STOPPED, f"Descent oscillates: {facts}", remedy)
    return None


def _better_rate(regression: Regression, steepest: float) -> tuple[str, Remedy]:
    """What to do about an unsuitable α: use another, unless the features need scaling."""
    cost = regression.scaled.costs[0]
    condition = condition_number(cost.hessian(np.zeros(cost.X.width)))
    if regression.settings[SCALING] != "standard" and condition > TOO_NARROW:
        return "A safe α would barely move θ, so standardise the features.", STANDARDISE
    remedy = use_alpha(gentle_alpha(steepest))
    return f"{remedy.label}.", remedy


def _stalled(regression: Regression, optimum: Optimum, ending: Ending) -> Outcome:
    remedy = FROM_ZERO if START in regression.settings else Remedy("Use log loss", {"loss": "log"})
    message = (
        f"The run stalled at J = {number(ending.step.value)}, though J can be as low as "
        f"{number(optimum.value)}. The squared loss is not convex: it levels off where h is sure "
        "and wrong. Start elsewhere, or use the log loss."
    )
    return Outcome(Status.STOPPED, message, remedy)


def _hovering(optimum: Optimum, ending: Ending) -> Outcome:
    excess = max(ending.step.value / optimum.value - 1, 0) if optimum.value > 0 else 0
    message = (
        f"Stochastic descent hovers about the minimum and never settles: J is within "
        f"{max(excess, 1e-4):.2%} of its least. Gradient descent gets θ exactly."
    )
    return Outcome(Status.STOPPED, message, Remedy("Use gradient descent", {OPTIMIZER.name: "gd"}))


def _too_slow(
    regression: Regression, machine: int, optimum: Optimum, tuning: Tuning, ending: Ending
) -> Outcome:
    settings, (basis, costs) = regression.settings, regression.scaled
    cost, best = costs[machine], basis.convert(optimum.theta, regression.centred.basis)
    opening = f"Stopped short of the minimum after {counted(ending.number, 'step')}"
    optimiser, condition = optimiser_of(settings), condition_number(cost.hessian(best))
    if optimiser.stability and not settings.is_auto(ALPHA):
        steepest = optimiser.curvature(cost, tuning)
        if tuning.alpha < gentle_alpha(steepest) / 10:
            advice, remedy = _better_rate(regression, steepest)
            return Outcome(Status.STOPPED, f"{opening}: α is small. {advice}", remedy)
        if optimiser.stochastic and ending.oscillates:
            message = f"{opening}: at a constant α the noise never dies down. Let α decay."
            return Outcome(Status.STOPPED, message, AUTO_ALPHA)
    elif optimiser.has_alpha and not optimiser.stability and condition <= TOO_NARROW:
        if ending.oscillates:
            return unsettled(optimiser, tuning, ending)
        if not settings.is_auto(ALPHA):
            message = f"{opening} at α = {number(tuning.alpha)}. Try another α, or use auto."
            return Outcome(Status.STOPPED, message, AUTO_ALPHA)
    if condition > NARROW:
        size = number(float(f"{condition:.2g}")) if np.isfinite(condition) else "above 10¹⁵"
        opening += f": J is a long narrow valley (condition number {size})"
        if settings[SCALING] != "standard":
            return Outcome(
                Status.STOPPED, f"{opening}. Scaling the features rounds it out.", STANDARDISE
            )
    direct = regression.kind is LinearCost and settings[PENALTY] != "l1"
    exact = "the normal equation" if direct else "Newton's method"
    remedy = Remedy(f"Use {exact}", {OPTIMIZER.name: None if cost.convex else "newton"})
    return Outcome(Status.STOPPED, f"{opening}. {remedy.label}, or add some λ.", remedy)
