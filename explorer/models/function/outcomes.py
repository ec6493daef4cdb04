"""When the run on a typed cost ends, and what to say of how it ended."""

import numpy as np

from explorer.arrays import Vector
from explorer.errors import Remedy
from explorer.models.common import ITERATIONS, START
from explorer.models.optimising import (
    AUTO_ALPHA,
    OPTIMIZER,
    converged,
    optimiser_of,
    out_of_iterations,
    unsettled,
)
from explorer.models.settings import Settings
from explorer.notation import counted, number
from explorer.numerics.optimise.local_minimum import lower_point
from explorer.numerics.optimise.optimisers import Tuning
from explorer.numerics.optimise.stopping import Ending, Reason, StoppingRule, local_error
from explorer.numerics.optimise.typed_cost import TypedCost
from explorer.numerics.run import Outcome, Status

# A J that has fallen by this many times its first size is taken to have no lower bound.
UNBOUNDED = 1e15


def is_defined(cost: TypedCost, theta: Vector) -> bool:
    value, gradient = cost(theta)
    return bool(np.isfinite([value, *gradient]).all())


def stopping_rule(cost: TypedCost, cap: int, start: Vector) -> StoppingRule:
    floor = -UNBOUNDED * (1 + abs(cost(start)[0]))
    return StoppingRule(
        cap,
        lambda step: local_error(cost, step),
        usual=1,
        enough=lambda step, _: step.value < floor,
        costly=True,
    )


def greatest_curvature(cost: TypedCost, theta: Vector) -> float:
    """The greatest curvature at θ, or 0 where the Hessian is not finite."""
    H = cost.hessian(theta)
    return float(abs(np.linalg.eigvalsh(H)).max()) if np.isfinite(H).all() else 0.0


def explain(
    cost: TypedCost,
    settings: Settings,
    tuning: Tuning,
    fixed_rate: bool,
    start: Vector,
    ending: Ending,
) -> Outcome:
    reason, step, steps = ending.reason, ending.step, counted(ending.number, "step")
    optimiser = optimiser_of(settings)
    stationary = reason is Reason.ARRIVED or not step.gradient.any()
    if stationary and (lower := lower_point(cost, step)) is not None:
        message = (
            "The slope is zero here, but this is no minimum: J is lower nearby. "
            "It is a saddle, a peak or an inflection. Try another start."
        )
        remedy = Remedy("Start lower down", {START.name: tuple(lower.tolist())})
        return Outcome(Status.STOPPED, message, remedy)
    if reason is Reason.ARRIVED:
        return converged(ending.number)
    if reason is Reason.ENOUGH or (reason is Reason.BLEW_UP and not fixed_rate):
        message = "From this start J falls without end, or to the edge of its domain: no minimum."
        return Outcome(Status.STOPPED, f"{message} Start elsewhere, or change the cost.")
    if fixed_rate and not optimiser.stability:
        if reason is Reason.BLEW_UP or (ending.oscillates and ITERATIONS not in settings):
            return unsettled(optimiser, tuning, ending)
    elif fixed_rate and (reason is Reason.BLEW_UP or ending.turns > ending.number // 2):
        steepest = greatest_curvature(cost, start if reason is Reason.BLEW_UP else step.theta)
        limit = optimiser.alpha_limit(steepest, tuning) or np.inf
        why = "is too large for this cost"
        if limit <= tuning.alpha:
            why = f"is not below the limit of {number(limit, 3)} that J's curvature sets"
        advice = f"α = {number(tuning.alpha)} {why}. Lower it, or use auto."
        if reason is Reason.BLEW_UP or (limit < tuning.alpha and step.value > cost(start)[0]):
            return Outcome(Status.DIVERGED, f"Descent diverged: {advice}", AUTO_ALPHA)
        if limit <= tuning.alpha or ITERATIONS not in settings:
            return Outcome(Status.STOPPED, f"Descent oscillates: {advice}", AUTO_ALPHA)
    if reason is Reason.OUT_OF_STEPS and ITERATIONS in settings:
        return out_of_iterations(ending.number)
    if reason is Reason.STUCK or not step.gradient.any():
        message = (
            f"After {steps} no step lowers J, but this is not a smooth minimum. It may be a "
            "saddle, a peak, a plateau, a corner or the edge of J's domain. Try another start."
        )
        nudged = step.theta + np.linspace(0.1, 0.2, len(start))
        return Outcome(
            Status.STOPPED, message, Remedy("Nudge θ", {START.name: tuple(nudged.tolist())})
        )
    if fixed_rate and not optimiser.stability:
        message = f"Stopped short of a minimum after {steps} at α = {number(tuning.alpha)}."
        return Outcome(Status.STOPPED, f"{message} α may be too small, or J may have no minimum.")
    message = f"Stopped short of a minimum after {steps}: J is very flat here, or has none."
    if optimiser.exact:
        return Outcome(Status.STOPPED, f"{message} Try another start.")
    remedy = Remedy("Use Newton's method", {OPTIMIZER.name: "newton"})
    return Outcome(Status.STOPPED, f"{message} {remedy.label}.", remedy)
