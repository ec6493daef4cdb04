"""The part of a script that repeats an optimiser's steps."""

import math
from collections.abc import Sequence
from contextlib import closing
from itertools import islice
from typing import Any

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.models.common import ITERATIONS
from explorer.models.optimising import OPTIMIZER, OptimisedFit
from explorer.models.regression.fit import RegressionFit
from explorer.models.scripts.plan import Listing, Plan
from explorer.numerics.optimise.costs import Cost
from explorer.numerics.optimise.optimisers import OPTIMISERS, batches
from explorer.numerics.optimise.scipy_steps import scipy_iterates
from explorer.numerics.run import Status

LIBRARY_METHODS = {"cg": "CG", "bfgs": "BFGS", "lbfgs": "L-BFGS-B"}
# The app's Newton steps to a sure minimum take short cuts. So many plain ones arrive there too.
NEWTON_STEPS = 30
# The most row numbers to list for stochastic descent: a few megabytes.
LONGEST_ORDER = 1_000_000
# The most step lengths to list, and the most parameters for a script's dense inverse Hessian.
LONGEST_REPLAY = 100
WIDEST_REPLAY = 500
# A run has been repeated if θ is the same to this relative error.
REPEATED = 1e-8


def optimiser_plan(fit: OptimisedFit, loss: str, with_numpy: bool) -> Plan:
    """Without numpy and scipy, the script holds what they chose: the shuffles or step lengths."""
    name, tuning = fit.settings[OPTIMIZER], fit.tuning
    convex = isinstance(fit, RegressionFit) and fit.kind.convex
    if name == "normal" and fit.settings[ITERATIONS] != 0:
        return Plan([], ["optimiser normal"], {})
    steps = _steps(fit)
    if not any(steps):
        return Plan([], ["optimiser none"], {})
    constants: dict[str, Any] = {"steps": steps if fit.machines > 1 else steps[0]}
    if method := LIBRARY_METHODS.get(name):
        if not with_numpy:
            return _without_scipy(fit, steps, convex)
        tolerances = '"gtol": 0, "ftol": 0' if name == "lbfgs" else '"gtol": 0'
        words = {"method": method, "tolerances": tolerances}
        return Plan(["scipy"], ["optimiser library"], constants, words)
    if name == "newton":
        part = "optimiser newton" if convex else "optimiser newton, not convex"
        return Plan([], [f"hessian {loss}", part], constants)
    constants |= {each: getattr(tuning, each) for each in OPTIMISERS[name].uses}
    if "batch" in constants:
        return _stochastic(fit, constants, with_numpy)
    if tuning.backtracks:
        return Plan([], ["optimiser backtracking"], constants | {"momentum": tuning.momentum})
    return Plan([], [f"optimiser {name}"], constants)


def _steps(fit: OptimisedFit) -> list[int]:
    """How many each machine is to take."""
    taken = [step.number for step in fit.history[-1]]
    if isinstance(fit, RegressionFit) and fit.kind.convex and fit.settings[OPTIMIZER] == "newton":
        finished = fit.outcome.status is Status.CONVERGED or ITERATIONS not in fit.settings
        for machine, optimum in enumerate(fit.optima):
            if finished and optimum.exists:
                taken[machine] = max(taken[machine], NEWTON_STEPS)
    return taken


def _stochastic(fit: OptimisedFit, constants: dict[str, Any], with_numpy: bool) -> Plan:
    m, tuning = len(fit.data), fit.tuning
    size = min(tuning.batch, m)
    constants = constants | {"batch": size, "decay": 1 / tuning.halved_after}
    if with_numpy:
        return Plan([], ["optimiser sgd"], constants | {"seed": tuning.seed})
    if fit.steps[-1] * size > LONGEST_ORDER:
        remark = "The app's shuffles are too many to list, so this answer is only near its own."
        parts = ["own shuffle", "optimiser sgd"]
        return Plan([], parts, constants | {"seed": tuning.seed}, remark=remark)
    passes = math.ceil(fit.steps[-1] / (m // size))
    order = np.array(list(islice(batches(m, size, tuning.seed), passes * (m // size))))
    listing = Listing("order", order.reshape(passes, -1) + 1)
    return Plan([], ["given shuffle", "optimiser sgd"], constants, listing=listing)


def _without_scipy(fit: OptimisedFit, steps: list[int], convex: bool) -> Plan:
    name = fit.settings[OPTIMIZER]
    if (lengths := _step_lengths(fit, steps)) is not None:
        direction = [f"direction {name}"] if name == "cg" else [f"direction {name}", "bfgs update"]
        return Plan([], [*direction, "optimiser given lengths"], {"lengths": lengths})
    same = convex and fit.outcome.status is Status.CONVERGED
    remark = "" if same else "Octave's fminunc takes other steps, and may end elsewhere."
    return Plan([], ["optimiser fminunc"], {}, {"method": LIBRARY_METHODS[name]}, remark)


def _step_lengths(fit: OptimisedFit, steps: list[int]) -> Matrix | None:
    """One row a machine, padded with zeros, or None if lengths alone would not repeat the run.

    A fit may not have kept every step, so they are taken again.
    """
    name, starts = fit.settings[OPTIMIZER], fit.thetas[0]
    if max(steps) > LONGEST_REPLAY or starts.shape[1] > WIDEST_REPLAY:
        return None
    costs: Sequence[Cost] = (
        fit.regression.scaled.costs if isinstance(fit, RegressionFit) else [fit.landscape().cost]
    )
    lengths = np.zeros((fit.machines, max(steps)))
    for row, cost, start, count in zip(lengths, costs, starts, steps, strict=True):
        with closing(scipy_iterates(LIBRARY_METHODS[name], cost, start)) as run:
            path = [theta for theta, _, _ in islice(run, count + 1)]
        if len(path) <= count:  # scipy gave up, and the app started it afresh
            return None
        row[:count] = np.linalg.norm(np.diff(path, axis=0), axis=1)
        if name == "cg" and not np.allclose(_cg_end(cost, start, row[:count]), path[-1], REPEATED):
            return None
    return lengths


def _cg_end(cost: Cost, theta: Vector, lengths: Vector) -> Vector:
    """Where the script's conjugate gradient ends. With no line search, rounding errors can grow."""
    gradient = cost(theta)[1]
    direction = -gradient
    with np.errstate(all="ignore"):
        for length in lengths:
            theta = theta + length * direction / np.linalg.norm(direction)
            last, gradient = gradient, cost(theta)[1]
            direction = max(0, gradient @ (gradient - last) / (last @ last)) * direction - gradient
    return theta
