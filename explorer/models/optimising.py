"""The table of optimisers, their settings, and the class of fit that they produce."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.errors import Remedy, SettingError
from explorer.models.common import ITERATIONS, SEED, START
from explorer.models.fit import Fit
from explorer.models.settings import AUTO, Choice, Count, Effect, Hint, Number, Setting, Settings
from explorer.notation import counted, number
from explorer.numerics.optimise.costs import Surface
from explorer.numerics.optimise.methods import line_search, newton, proximal, proximal_newton
from explorer.numerics.optimise.optimisers import Optimiser, Step, Tuning
from explorer.numerics.optimise.stopping import Ending, Reason
from explorer.numerics.run import Outcome, Status

# Every step up to twice this many is kept for the timeline, and fewer after that.
TRACE_DENSITY = 200

OPTIMISERS: dict[str, Optimiser] = {}
_titles: dict[str, str] = {}
_for_any_cost: list[str] = []


def add_optimiser(name: str, optimiser: Optimiser) -> None:
    if name in OPTIMISERS or name == AUTO or optimiser.title in _titles.values():
        raise ValueError(f"The optimiser's name {name!r} or its title is taken. Choose another.")
    OPTIMISERS[name], _titles[name] = optimiser, optimiser.title
    if optimiser.applies_to(object):
        _for_any_cost.append(name)


add_optimiser("gd", proximal.GRADIENT_DESCENT)
add_optimiser("momentum", proximal.MOMENTUM_DESCENT)
add_optimiser("sgd", proximal.STOCHASTIC_DESCENT)
add_optimiser("adam", proximal.ADAM)
add_optimiser("normal", newton.NORMAL_EQUATION)
add_optimiser("cg", line_search.CONJUGATE_GRADIENT)
add_optimiser("bfgs", line_search.BFGS)
add_optimiser("lbfgs", line_search.LBFGS)
add_optimiser("newton", proximal_newton.NEWTON)

# Learning rates and scalings are compared under this one, if the optimiser in use has no α.
PLAIN_DESCENT = "gd"
USUAL_RACERS = ("gd", "momentum", "cg", "bfgs", "newton")


def optimiser_of(settings: Settings) -> Optimiser:
    """The optimiser that the settings name. It must not be `auto`."""
    return OPTIMISERS[settings[OPTIMIZER]]


def _uses(name: str) -> Callable[[Settings], bool]:
    return lambda given: not given.is_auto(OPTIMIZER) and name in optimiser_of(given).uses


OPTIMIZER = Choice(
    "optimizer",
    label="optimiser",
    default="auto",
    auto=True,
    options=_titles,
    effect=Effect.REPLAY,
    outdated_by=("model",),
    lasting=_for_any_cost,  # the list itself, as it may grow
    bare=True,
    affects_optimum=False,
    help="How J is minimised. Auto is the normal equation, Newton's method or BFGS, by the model.",
)
ALPHA = Number(
    "alpha",
    symbol="α",
    label="learning rate",
    default="auto",
    auto=True,
    span=(1e-4, 10),
    bounds=(1e-300, 1e9),
    log=True,
    when=_uses("alpha"),
    effect=Effect.REPLAY,
    affects_optimum=False,
    help="How long each step is. Auto suits it to the cost and the optimiser.",
)
MOMENTUM = Number(
    "momentum",
    symbol="β",
    label="momentum",
    default=Tuning.momentum,
    span=(0, 0.99),
    bounds=(0, 0.9999),
    when=_uses("momentum"),
    effect=Effect.REPLAY,
    affects_optimum=False,
    help="The share of the last step that carries over into the next. For Adam, β₁.",
)
BATCH = Count(
    "batch",
    label="batch size",
    default=1,
    span=(1, 256),
    bounds=(1, 10_000_000),
    log=True,
    when=_uses("batch"),
    effect=Effect.REPLAY,
    affects_optimum=False,
    help="How many rows each step of stochastic descent looks at.",
)
FROM_ZERO = Remedy("Start from zero", {START.name: None})
AUTO_ALPHA = Remedy("Use auto α", {ALPHA.name: None})
CARRY_ON = Remedy("Run to the end", {ITERATIONS.name: None})


def optimisers_for(kind: type, l1: bool = False) -> dict[str, str]:
    """The names and titles of the optimisers that apply to this kind of cost and penalty."""
    return {
        name: each.title
        for name, each in OPTIMISERS.items()
        if each.applies_to(kind) and (each.proximal or not l1)
    }


def choose_optimiser(settings: Settings, kind: type, usual: str, l1: bool = False) -> str:
    name = usual if settings.is_auto(OPTIMIZER) else settings[OPTIMIZER]
    applies = OPTIMISERS[name].applies_to(kind)
    if not applies or (l1 and not OPTIMISERS[name].proximal):
        what = "the L1 penalty, which has no slope at θⱼ = 0" if applies else "this model"
        raise SettingError(
            f"The optimizer {name} does not apply to {what}. "
            f"Use one of {', '.join(optimisers_for(kind, l1))}.",
            Remedy(f"Use {OPTIMISERS[usual].title}", {OPTIMIZER.name: None}),
        )
    return name


def starting_point(settings: Settings, width: int, machines: int = 1) -> Matrix:
    """`start`, with one row for each θ to be fitted. A single given θ is used for all."""
    given = np.array(settings[START] or np.zeros(width), float)
    if len(given) not in (width, width * machines):
        raise SettingError(
            f"start has {counted(len(given), 'number')}, but θ has {width:,}. Give one for each.",
            FROM_ZERO,
        )
    return np.resize(given, (machines, width))


def tuning_of(settings: Settings) -> Tuning:
    """The hyperparameters that the optimiser uses. An automatic α is for the caller to fill in."""
    tuned: tuple[Setting[Any], ...] = ALPHA, MOMENTUM, BATCH
    used = [each for each in tuned if each.when(settings) and not settings.is_auto(each)]
    return Tuning(**{each.name: settings[each] for each in used}, seed=settings[SEED])


def step_cap(settings: Settings) -> int:
    return settings[ITERATIONS] if ITERATIONS in settings else optimiser_of(settings).cap


def use_alpha(alpha: float) -> Remedy:
    return Remedy(f"Use α = {number(alpha)}", {ALPHA.name: alpha})


def unsettled(optimiser: Optimiser, tuning: Tuning, ending: Ending) -> Outcome:
    """The outcome of a run that blew up or kept overshooting, where α has no known limit."""
    remedy = use_alpha(max(float(f"{tuning.alpha / 10:.2g}"), ALPHA.limits[0]))
    at = f"at α = {number(tuning.alpha)}"
    if ending.reason is Reason.BLEW_UP:
        message = f"{optimiser.title} diverged {at}: J became huge or undefined."
        return Outcome(Status.DIVERGED, f"{message} {remedy.label}.", remedy)
    message = f"{optimiser.title} has not settled after {counted(ending.number, 'step')} {at}"
    return Outcome(Status.STOPPED, f"{message}: it keeps overshooting. {remedy.label}.", remedy)


def converged(steps: int) -> Outcome:
    return Outcome(Status.CONVERGED, f"Converged in {counted(steps, 'step')}.")


def out_of_iterations(steps: int) -> Outcome:
    if not steps:
        message = "θ is set by hand, as iterations is 0."
        return Outcome(Status.STOPPED, message, Remedy("Minimise from here", CARRY_ON.changes))
    message = f"Stopped short of the minimum after the {counted(steps, 'step')} allowed."
    return Outcome(Status.STOPPED, f"{message} Raise iterations, or leave it empty.", CARRY_ON)


def condition_number(H: Matrix) -> float:
    """The ratio of H's greatest eigenvalue to its least. Infinite if H is singular."""
    if not np.isfinite(H).all():
        return np.inf
    curvatures = np.linalg.eigvalsh(H)
    level = curvatures[0] <= np.finfo(float).eps * curvatures[-1]
    return np.inf if level else float(curvatures[-1] / curvatures[0])


@dataclass(frozen=True, eq=False)
class Landscape:
    """One J(θ) and the run's path on it, in the coordinates that descent works in."""

    cost: Surface
    path: Matrix  # θ at each recorded step
    values: Vector  # J there
    centre: Vector  # the minimum that the run approaches, or else the lowest point known
    minima: Sequence[Vector]  # all that are known
    symbols: tuple[str, ...]  # θ₀, θ₁, …
    scaled: bool = False  # whether this θ differs from the one in the data's units

    @cached_property
    def hessian(self) -> Matrix:
        return self.cost.hessian(self.centre)

    @cached_property
    def condition(self) -> float:
        return condition_number(self.hessian)


@dataclass(frozen=True, eq=False)
class OptimisedFit(Fit):
    """A fit made by an optimiser.

    A "machine" is one θ with its own cost. With more than two classes there is one for each class,
    which tells that class from the rest. Otherwise there is just one.
    """

    history: tuple[tuple[Step, ...], ...]  # by recorded step, then by machine
    tuning: Tuning

    iterative: ClassVar[bool] = True

    @property
    @abstractmethod
    def kind(self) -> type:
        """The class of the cost."""

    @property
    @abstractmethod
    def curvature(self) -> float:
        """The λmax that limits α, or 0 where there is none."""

    @property
    def optimiser(self) -> Optimiser:
        return optimiser_of(self.settings)

    @property
    def optimisers(self) -> dict[str, str]:
        """The names and titles of all that could minimise its cost."""
        return optimisers_for(self.kind)

    @cached_property
    def alpha_limit(self) -> float | None:
        """The α above which it overshoots, if known. Plain descent's, if it has no α itself."""
        optimiser = self.optimiser if self.optimiser.has_alpha else OPTIMISERS[PLAIN_DESCENT]
        return optimiser.alpha_limit(self.curvature, self.tuning)

    @abstractmethod
    def landscape(self, machine: int = 0) -> Landscape: ...

    @abstractmethod
    def start_at(self, theta: Vector, machine: int = 0) -> tuple[float, ...]:
        """The value of `start` for a point of the landscape."""

    @property
    def machines(self) -> int:
        return len(self.history[0])

    @cached_property
    def thetas(self) -> Matrix:
        """Shape (steps, machines, parameters), in the solver's own coordinates."""
        return np.array([[step.theta for step in steps] for steps in self.history])

    @cached_property
    def costs(self) -> Matrix:
        """Shape (steps, machines)."""
        return np.array([[step.value for step in steps] for steps in self.history])

    def hints(self) -> Mapping[str, Hint]:
        return {OPTIMIZER.name: Hint(value=self.settings[OPTIMIZER], options=self.optimisers)}
