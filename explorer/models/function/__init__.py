"""The model that minimises a cost J(θ) typed by the user. It needs no data."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from explorer.arrays import Vector
from explorer.data.dataset import Dataset, Task
from explorer.errors import Remedy, SettingError
from explorer.models.common import ITERATIONS, START
from explorer.models.fit import Fit, record
from explorer.models.function.fit import LISTED, FunctionFit
from explorer.models.function.outcomes import explain, greatest_curvature, is_defined, stopping_rule
from explorer.models.model import Model, Problem
from explorer.models.optimising import (
    ALPHA,
    MOMENTUM,
    OPTIMISERS,
    OPTIMIZER,
    TRACE_DENSITY,
    choose_optimiser,
    optimiser_of,
    starting_point,
    step_cap,
    tuning_of,
)
from explorer.models.scripts.optimisers import optimiser_plan
from explorer.models.scripts.plan import Plan
from explorer.models.settings import Choice, Effect, Settings
from explorer.notation import number
from explorer.numerics.expressions.text import latex
from explorer.numerics.optimise.optimisers import Step
from explorer.numerics.optimise.stopping import follow
from explorer.numerics.optimise.typed_cost import TypedCost, typed_cost
from explorer.numerics.run import Outcome, Run, Trace, together

USUAL_OPTIMISER = "bfgs"
BOWL = "(t1-5)^2 + (t2-5)^2"
# A run whose gradient has reversed this often without a new lowest J is taken to be cycling.
MOST_REVERSALS = 200
# Evaluations allowed beyond one a step. Where J has no minimum, each line search spends hundreds.
SPARE_EVALUATIONS = 5_000

COST = Choice(
    "cost",
    symbol="J",
    label="cost",
    default=BOWL,
    options={
        BOWL: "Round bowl",
        "(t1-5)^2 + 20*(t2-2)^2": "Narrow valley",
        "(1-t1)^2 + 100*(t2-t1^2)^2": "Rosenbrock's banana",
        "(t1^2+t2-11)^2 + (t1+t2^2-7)^2": "Himmelblau's four minima",
    },
    typed=typed_cost,
    bare=True,
    effect=Effect.REPLAY,
    help="The expression to minimise, in t1, t2, …",
)


def solve(problem: Problem) -> Iterator[Fit]:
    """J may have many minima, so a run always begins at `start`."""
    cost = typed_cost(problem.settings[COST])
    name = choose_optimiser(problem.settings, TypedCost, USUAL_OPTIMISER)
    settings = problem.settings.updated({OPTIMIZER.name: name})
    start = _start(cost, settings)
    optimiser, tuning = optimiser_of(settings), tuning_of(settings)
    backtracking = optimiser.backtracking if settings.is_auto(ALPHA) else None
    if optimiser.has_alpha and settings.is_auto(ALPHA):
        curvature, slope = max(greatest_curvature(cost, start), 1), abs(cost(start)[1]).max()
        alpha = float(np.clip(optimiser.auto_alpha(curvature, slope), *ALPHA.limits))
        tuning, settings = replace(tuning, alpha=alpha), settings.updated({ALPHA.name: alpha})

    def run() -> Run[Step]:
        rule = stopping_rule(cost, step_cap(settings), start)
        if ITERATIONS not in settings:
            rule = replace(rule, most_reversals=MOST_REVERSALS, budget=rule.cap + SPARE_EVALUATIONS)
        ending = yield from follow(backtracking or optimiser, cost, start, tuning, rule)
        fixed_rate = optimiser.has_alpha and not backtracking
        return explain(cost, settings, tuning, fixed_rate, start, ending)

    def make(trace: Trace[tuple[Step, ...]], outcome: Outcome) -> FunctionFit:
        steps, history = tuple(trace.numbers), tuple(trace.steps)
        return FunctionFit(
            problem.data, settings, outcome, steps, history, tuning, cost, bool(backtracking)
        )

    yield from record(together([run()]), TRACE_DENSITY if problem.watched else 0, make)


def _start(cost: TypedCost, settings: Settings) -> Vector:
    start = starting_point(settings, len(cost.names))[0]
    if not is_defined(cost, start):
        where = ", ".join(map(number, start[:LISTED]))
        raise SettingError(
            f"J or its slope is not a finite number at θ = ({where}). Give another start.",
            Remedy("Start further on", {START.name: tuple((start + 1).tolist())}),
        )
    return start


def formulas(settings: Settings, data: Dataset) -> list[str]:
    cost = typed_cost(settings[COST])
    symbols = {name: rf"\theta_{{{name[1:]}}}" for name in cost.names}
    name = USUAL_OPTIMISER if settings.is_auto(OPTIMIZER) else settings[OPTIMIZER]
    return [f"J = {latex(cost.tree, symbols)}", OPTIMISERS[name].formula]


def script_plan(fit: FunctionFit, language: str) -> Plan:
    optimiser = optimiser_plan(fit, language, "typed", [fit.cost], [False], convex=False)
    constants = {**optimiser.constants, "start": fit.thetas[0, 0]}
    parts = ["cost typed", *optimiser.parts, "function"]
    return replace(optimiser, parts=parts, constants=constants, cost=fit.cost)


MODEL = Model(
    "function",
    "A cost of your own",
    Task.NO_DATA,
    solve,
    own_settings=(COST, OPTIMIZER, ALPHA, MOMENTUM, ITERATIONS, START),
    fit=FunctionFit,
    formulas=formulas,
    plots=("surface", "surface3d", "cost"),
    scripts={each: partial(script_plan, language=each) for each in ("python", "octave")},
)
