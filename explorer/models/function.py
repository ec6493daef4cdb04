"""A cost of the user's own: type J(θ), and minimise it. It needs no data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import ClassVar

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.data.dataset import Dataset, Task
from explorer.errors import DataError, Remedy, SettingError
from explorer.models.common import ITERATIONS, START
from explorer.models.fit import Fit, Reading, record
from explorer.models.model import Model, Problem
from explorer.models.optimising import (
    ALPHA,
    MOMENTUM,
    OPTIMIZER,
    TRACE_DENSITY,
    Landscape,
    OptimisedFit,
    alpha_limit,
    choose_optimiser,
    converged,
    gentle_alpha,
    out_of_iterations,
    starting_point,
    step_cap,
    tuning_of,
)
from explorer.models.scripts.optimisers import optimiser_plan
from explorer.models.scripts.plan import Plan
from explorer.models.settings import Choice, Effect, Hint, Settings
from explorer.notation import counted, number, subscript
from explorer.numerics.expressions.text import latex
from explorer.numerics.optimise.local_minimum import lower_point
from explorer.numerics.optimise.optimisers import OPTIMISERS, Step, Tuning, backtracking_descent
from explorer.numerics.optimise.stopping import (
    LOOSE_TOLERANCE,
    Ending,
    Reason,
    StoppingRule,
    follow,
    local_error,
)
from explorer.numerics.optimise.typed_cost import TypedCost, typed_cost
from explorer.numerics.run import Outcome, Run, Status, Trace, together

USUAL_OPTIMISER = "bfgs"
BOWL = "(t1-5)^2 + (t2-5)^2"
# A J that has fallen by this many times its first size is taken to have no floor.
BOTTOMLESS = 1e15
# Descent that has turned back so often without a new lowest J is going round in circles.
MOST_REVERSALS = 200
# Beyond one a step. On a slope with no foot, each line search spends hundreds.
SPARE_EVALUATIONS = 5_000
# Newton's method gets so many steps to find a minimum to mark on the surface.
STEPS_TO_LOOK = 50
LISTED = 6  # components of θ in the panel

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
AUTO_ALPHA = Remedy("Use auto α", {ALPHA.name: None})


@dataclass(frozen=True, eq=False)
class FunctionFit(OptimisedFit):
    cost: TypedCost

    supervised: ClassVar[bool] = False

    @property
    def kind(self) -> type:
        return TypedCost

    def scores(self, X: Matrix, at: int = -1) -> Matrix:
        """J at each row of θ."""
        if X.shape[1] != len(self.cost.names):
            raise DataError(f"The cost takes {counted(len(self.cost.names), 'number')} a row.")
        return self.cost.values(X)[:, None]

    def results(self) -> dict[str, object]:
        step = self.history[-1][0]
        return {"terms": self.cost.names, "theta": step.theta, "cost": step.value}

    def readings(self, at: int = -1) -> list[Reading]:
        step = self.history[at][0]
        components = zip(self._symbols[:LISTED], map(number, step.theta), strict=False)
        slope = float(np.hypot.reduce(step.gradient, initial=0))
        return [*components, ("Cost J", number(step.value)), ("Slope ‖∇J‖", number(slope))]

    def curves(self) -> Mapping[str, Vector]:
        return {"J(θ)": self.costs[:, 0]}

    def hints(self) -> Mapping[str, Hint]:
        limit = self.alpha_limit if ALPHA.when(self.settings) else None
        note = f"overshoots above {number(limit, 3)}" if limit else ""
        if self.tuning.backtracks:
            note = "at first, then halved wherever J rises"
        return {
            **super().hints(),
            START.name: Hint(value=tuple(self.thetas[0, 0].tolist())),
            ALPHA.name: Hint(note, limit, self.tuning.alpha),
        }

    @cached_property
    def alpha_limit(self) -> float | None:
        """At the lowest point of the run. Elsewhere J may be steeper."""
        steepest = _steepest(self.cost, self.thetas[self.costs[:, 0].argmin(), 0])
        return alpha_limit(steepest, self.tuning) if steepest else None

    def landscape(self, machine: int = 0) -> Landscape:
        return self._landscape

    def start_at(self, theta: Vector, machine: int = 0) -> tuple[float, ...]:
        return tuple(theta.tolist())

    @property
    def _symbols(self) -> tuple[str, ...]:
        return tuple(f"θ{subscript(name[1:])}" for name in self.cost.names)

    @cached_property
    def _landscape(self) -> Landscape:
        path, values = self.thetas[:, 0], self.costs[:, 0]
        lowest = path[values.argmin()]
        centre = _minimum_near(self.cost, tuple(lowest.tolist()))
        if centre is None:
            return Landscape(self.cost, path, values, path[0], [], self._symbols)
        # Other minima, if J has them, are often near this one's mirror images.
        minima = [centre]
        for signs in ((-1, 1), (1, -1), (-1, -1)):
            mirrored = (centre * np.resize(signs, len(centre))).round(3)
            other = _minimum_near(self.cost, tuple(mirrored.tolist()))
            if other is not None and not np.isclose(minima, other, 0.01, 0.01).all(axis=1).any():
                minima.append(other)
        return Landscape(self.cost, path, values, centre, minima, self._symbols)


@lru_cache(maxsize=16)
def _minimum_near(cost: TypedCost, place: tuple[float, ...]) -> Vector | None:
    start = np.array(place)
    if not _is_defined(cost, start):
        return None
    rule = _rule(cost, STEPS_TO_LOOK, start)
    *_, step = follow(OPTIMISERS["newton"], cost, start, Tuning(), rule)
    with np.errstate(all="ignore"):
        stationary = rule.error(step) <= LOOSE_TOLERANCE
    return step.theta if stationary and lower_point(cost, step) is None else None


def _is_defined(cost: TypedCost, theta: Vector) -> bool:
    value, gradient = cost(theta)
    return bool(np.isfinite([value, *gradient]).all())


def solve(problem: Problem) -> Iterator[Fit]:
    """J may have many minima, so a run always begins at `start`."""
    cost = typed_cost(problem.settings[COST])
    name = choose_optimiser(problem.settings, TypedCost, USUAL_OPTIMISER)
    settings = problem.settings.updated({OPTIMIZER.name: name})
    start = _start(cost, settings)
    if settings.is_auto(ALPHA):
        alpha = gentle_alpha(max(_steepest(cost, start), 1))
        tuning = replace(tuning_of(settings, alpha), backtracks=True)
    else:
        tuning = tuning_of(settings, settings[ALPHA])
    optimiser = OPTIMISERS[name]
    if ALPHA.when(settings):
        settings = settings.updated({ALPHA.name: tuning.alpha})
        if tuning.backtracks:
            optimiser = replace(optimiser, steps=backtracking_descent)

    def run() -> Run[Step]:
        rule = _rule(cost, step_cap(settings), start)
        if ITERATIONS not in settings:
            rule = replace(rule, most_reversals=MOST_REVERSALS, budget=rule.cap + SPARE_EVALUATIONS)
        ending = yield from follow(optimiser, cost, start, tuning, rule)
        return _explain(cost, settings, tuning, start, ending)

    def make(trace: Trace[tuple[Step, ...]], outcome: Outcome) -> FunctionFit:
        steps, history = tuple(trace.numbers), tuple(trace.steps)
        return FunctionFit(problem.data, settings, outcome, steps, history, tuning, cost)

    yield from record(together([run()]), TRACE_DENSITY if problem.watched else 0, make)


def _start(cost: TypedCost, settings: Settings) -> Vector:
    start = starting_point(settings, len(cost.names))[0]
    if not _is_defined(cost, start):
        where = ", ".join(map(number, start[:LISTED]))
        raise SettingError(
            f"J or its slope is not a finite number at θ = ({where}). Give another start.",
            Remedy("Start further on", {START.name: tuple((start + 1).tolist())}),
        )
    return start


def _rule(cost: TypedCost, cap: int, start: Vector) -> StoppingRule:
    floor = -BOTTOMLESS * (1 + abs(cost(start)[0]))
    return StoppingRule(
        cap,
        lambda step: local_error(cost, step),
        usual=1,
        enough=lambda step, _: step.value < floor,
        costly=True,
    )


def _steepest(cost: TypedCost, theta: Vector) -> float:
    """The greatest curvature at θ, or 0 where there is none to be had."""
    H = cost.hessian(theta)
    return float(abs(np.linalg.eigvalsh(H)).max()) if np.isfinite(H).all() else 0.0


def _explain(
    cost: TypedCost, settings: Settings, tuning: Tuning, start: Vector, ending: Ending
) -> Outcome:
    reason, step, steps = ending.reason, ending.step, counted(ending.number, "step")
    fixed_rate = ALPHA.when(settings) and not tuning.backtracks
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
    if fixed_rate and (reason is Reason.BLEW_UP or ending.turns > ending.number // 2):
        steepest = _steepest(cost, start if reason is Reason.BLEW_UP else step.theta)
        limit = alpha_limit(steepest, tuning) if steepest else np.inf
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
            "saddle, a peak, a plain, a corner or the edge of J's domain. Try another start."
        )
        nudged = step.theta + np.linspace(0.1, 0.2, len(start))
        return Outcome(
            Status.STOPPED, message, Remedy("Nudge θ", {START.name: tuple(nudged.tolist())})
        )
    message = f"Stopped short of a minimum after {steps}: J is very flat here, or has none."
    if settings[OPTIMIZER] == "newton":
        return Outcome(Status.STOPPED, f"{message} Try another start.")
    remedy = Remedy("Use Newton's method", {OPTIMIZER.name: "newton"})
    return Outcome(Status.STOPPED, f"{message} {remedy.label}.", remedy)


def formulas(settings: Settings, data: Dataset) -> list[str]:
    cost = typed_cost(settings[COST])
    symbols = {name: rf"\theta_{{{name[1:]}}}" for name in cost.names}
    name = USUAL_OPTIMISER if settings.is_auto(OPTIMIZER) else settings[OPTIMIZER]
    return [f"J = {latex(cost.tree, symbols)}", OPTIMISERS[name].formula]


def script_plan(fit: FunctionFit, with_numpy: bool = True) -> Plan:
    optimiser = optimiser_plan(fit, "typed", with_numpy)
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
    scripts={"python": script_plan, "octave": partial(script_plan, with_numpy=False)},
)
