"""What the models that minimise a J(θ) share: the optimiser's settings, and the fit's form."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.errors import Remedy, SettingError
from explorer.models.common import ITERATIONS, SEED, START
from explorer.models.fit import Fit
from explorer.models.settings import Choice, Count, Effect, Hint, Number, Settings
from explorer.notation import counted, number
from explorer.numerics.optimise.costs import Surface
from explorer.numerics.optimise.optimisers import OPTIMISERS, Optimiser, Step, Tuning
from explorer.numerics.run import Outcome, Status

# Every step up to twice this many is kept for the timeline, and fewer after that.
TRACE_DENSITY = 200
# The automatic α, as a share of 1/λmax. The whole would solve one scaled feature in a single step.
GENTLE = 0.5


def _uses(name: str) -> Callable[[Settings], bool]:
    return lambda given: not given.is_auto(OPTIMIZER) and name in OPTIMISERS[given[OPTIMIZER]].uses


OPTIMIZER = Choice(
    "optimizer",
    label="optimiser",
    default="auto",
    auto=True,
    options={name: optimiser.title for name, optimiser in OPTIMISERS.items()},
    effect=Effect.REPLAY,
    outdated_by=("model",),
    lasting=tuple(
        name for name, each in OPTIMISERS.items() if each.needs is OPTIMISERS["gd"].needs
    ),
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
    help="How long each step down the gradient is. Auto never diverges.",
)
MOMENTUM = Number(
    "momentum",
    symbol="β",
    label="momentum",
    default=0.9,
    span=(0, 0.99),
    bounds=(0, 0.9999),
    when=_uses("momentum"),
    effect=Effect.REPLAY,
    affects_optimum=False,
    help="The share of the last step that carries over into the next.",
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
CARRY_ON = Remedy("Run to the end", {ITERATIONS.name: None})


def optimisers_for(kind: type) -> dict[str, str]:
    """The names and titles of those that apply to this kind of cost."""
    return {name: each.title for name, each in OPTIMISERS.items() if issubclass(kind, each.needs)}


def choose_optimiser(settings: Settings, kind: type, usual: str) -> str:
    name = usual if settings.is_auto(OPTIMIZER) else settings[OPTIMIZER]
    if not issubclass(kind, OPTIMISERS[name].needs):
        raise SettingError(
            f"The optimizer {name} does not apply to this model. "
            f"Use one of {', '.join(optimisers_for(kind))}.",
            Remedy(f"Use {OPTIMISERS[usual].title}", {OPTIMIZER.name: None}),
        )
    return name


def starting_point(settings: Settings, width: int, machines: int = 1) -> Matrix:
    """`start`, one row a machine. A single θ serves for all."""
    given = np.array(settings[START] or np.zeros(width), float)
    if len(given) not in (width, width * machines):
        raise SettingError(
            f"start has {counted(len(given), 'number')}, but θ has {width:,}. Give one for each.",
            FROM_ZERO,
        )
    return np.resize(given, (machines, width))


def tuning_of(settings: Settings, alpha: float) -> Tuning:
    momentum = settings[MOMENTUM] if MOMENTUM.when(settings) else 0.0
    return Tuning(alpha, momentum, settings[BATCH], settings[SEED])


def step_cap(settings: Settings) -> int:
    return settings[ITERATIONS] if ITERATIONS in settings else OPTIMISERS[settings[OPTIMIZER]].cap


def gentle_alpha(steepest: float) -> float:
    return float(f"{GENTLE / steepest:.2g}")


def alpha_limit(steepest: float, tuning: Tuning) -> float:
    """The α above which descent on a bowl this steep moves away from the minimum."""
    return 2 * (1 + tuning.momentum) / steepest


def use_alpha(alpha: float) -> Remedy:
    return Remedy(f"Use α = {number(alpha)}", {ALPHA.name: alpha})


def converged(steps: int) -> Outcome:
    return Outcome(Status.CONVERGED, f"Converged in {counted(steps, 'step')}.")


def out_of_iterations(steps: int) -> Outcome:
    if not steps:
        message = "θ is set by hand, as iterations is 0."
        return Outcome(Status.STOPPED, message, Remedy("Minimise from here", CARRY_ON.changes))
    message = f"Stopped short of the minimum after the {counted(steps, 'step')} allowed."
    return Outcome(Status.STOPPED, f"{message} Raise iterations, or leave it empty.", CARRY_ON)


def condition_number(H: Matrix) -> float:
    """How many times steeper the bowl is one way than another. Infinite if some way is level."""
    if not np.isfinite(H).all():
        return np.inf
    curvatures = np.linalg.eigvalsh(H)
    level = curvatures[0] <= np.finfo(float).eps * curvatures[-1]
    return np.inf if level else float(curvatures[-1] / curvatures[0])


@dataclass(frozen=True, eq=False)
class Landscape:
    """One J(θ) and the way taken across it, in the coordinates that descent works in."""

    cost: Surface
    path: Matrix  # θ at each recorded step
    values: Vector  # J there
    centre: Vector  # the minimum that the run makes for or, failing that, the lowest place known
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
    """A machine is one θ: there is one a class where there are more than two, and else just one."""

    history: tuple[tuple[Step, ...], ...]  # by recorded step, then by machine
    tuning: Tuning

    iterative: ClassVar[bool] = True

    @property
    @abstractmethod
    def kind(self) -> type:
        """The class of the cost."""

    @property
    @abstractmethod
    def alpha_limit(self) -> float | None:
        """The α above which descent overshoots, where that is known."""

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
        return {
            OPTIMIZER.name: Hint(value=self.settings[OPTIMIZER], options=optimisers_for(self.kind))
        }


def add_optimiser(name: str, optimiser: Optimiser) -> None:
    raise NotImplementedError
