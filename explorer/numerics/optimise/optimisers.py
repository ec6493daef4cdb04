"""The `Optimiser` record, and the types that its functions take and return.

The optimisers themselves are in `methods`, and the rules that end a run are in `stopping`.
"""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.numerics.optimise.costs import Cost, RegressionCost

# The usual automatic α, as a share of 1/λmax. With the whole of it, descent on one scaled feature
# would end in a single step, and there would be nothing to watch.
GENTLE = 0.5
SCRIPTS = files("explorer.resources") / "optimisers"


class Step(NamedTuple):
    """One iterate: θ, with J and ∇J there."""

    theta: Vector
    value: float
    gradient: Vector
    rate: float = 0.0  # the α of the step that led here
    evaluations: float = 1.0  # of the cost, so far
    seconds: float = 0.0  # spent in the optimiser, since the start
    number: int = 0  # of steps taken, which differs between classes once one has finished
    state: tuple[Vector, ...] = ()  # what the optimiser remembers, if its `explain` needs it


Steps: TypeAlias = Generator[Step, None, None]


@dataclass(frozen=True)
class Tuning:
    """The hyperparameters of a run. Those that an optimiser does not list keep these defaults."""

    alpha: float = 1.0
    momentum: float = 0.9
    batch: int = 1
    seed: int = 0
    halved_after: float = np.inf  # the number of steps after which a decaying α has halved

    def rate(self, step: int) -> float:
        return self.alpha / (1 + step / self.halved_after)


class Worksheet(Protocol):
    """The step that leaves θ, and the means to write out its arithmetic."""

    title: str
    cost: Cost
    tuning: Tuning
    theta: Vector
    step: Step  # the iterate at θ, as the optimiser yielded it
    following: Vector | None  # the next θ, if the run went on and that step was recorded
    following_rate: float  # the α of that step, or else of the last one
    best: Vector  # the minimum
    roomy: bool  # whether there is room for more tables and columns

    def number(self, value: float) -> str: ...

    def say(self, text: str) -> None: ...

    def aside(self, text: str) -> None:
        """Add an advanced remark, which is left out while a lesson's step limits the window."""

    def table(self, title: str, columns: Mapping[str, Vector], answer: bool = True) -> None:
        """Write one row a parameter. With `answer`, the last column is stressed."""

    def matrix(self, title: str, matrix: Matrix, by_term: bool = False) -> None:
        """Write a corner of a square matrix, labelled θⱼ or, with `by_term`, xⱼ."""

    def predictions(self, batch: Indices | None = None) -> None:
        """Write X, h and the errors for all rows or a batch, if the cost has data."""

    def conditioning(self) -> tuple[int, float]:
        """A regression's rank of X, and the Hessian's condition number at the minimum."""


def explain_any_step(sheet: Worksheet) -> None:
    """Show what is true whatever the optimiser: θ, the gradient there, and the move made."""
    sheet.predictions()
    columns = {"θ": sheet.theta, "∇J": sheet.cost(sheet.theta)[1]}
    if (new := sheet.following) is not None:
        columns |= {"move": new - sheet.theta, "new θ": new}
    sheet.table("θ ← θ + move", columns, answer=new is not None)


class Replay(NamedTuple):
    """A run that a script is to repeat. Each sequence has one item for each θ that was fitted."""

    costs: Sequence[Cost]
    starts: Matrix
    steps: list[int]
    tuning: Tuning
    convex: bool
    converged: bool  # to the minimum of a convex cost, which any other method would find too
    at_minimum: list[bool]  # whether that θ ran on to the minimum of a convex cost
    with_scipy: bool  # whether the script can call numpy and scipy


@dataclass(frozen=True)
class Recipe:
    """Which parts of an optimiser's script file repeat a run, and the values that they need."""

    parts: Sequence[str] = ("minimise",)
    steps: list[int] | None = None  # how many to take, if `minimise` has that argument
    constants: Mapping[str, Any] = field(default_factory=dict)
    imports: Sequence[str] = ()
    words: Mapping[str, str] = field(default_factory=dict)  # the text for each $name
    remark: str = ""
    calls_hessian: bool = False
    listing: tuple[str, Matrix] | None = None  # a part, and the rows of numbers that follow it


def gentle_alpha(curvature: float, slope: float = 0.0) -> float:
    """The usual automatic α, to two digits. It does not depend on the slope."""
    return float(f"{GENTLE / curvature:.2g}")


@dataclass(frozen=True)
class Optimiser:
    """All that the rest of the program knows of an optimiser. Only three fields are needed."""

    title: str
    # Yields the start and then each iterate, for as long as it can improve.
    steps: Callable[[Cost, Vector, Tuning], Steps]
    formula: str  # LaTeX
    _: KW_ONLY
    uses: tuple[Literal["alpha", "momentum", "batch"], ...] = ("alpha",)  # fields of `Tuning`
    cap: int = 50_000  # the most steps, unless the caller sets a number
    exact: bool = False  # it is Newton's method, whose steps are the same under every scaling
    needs: type = object  # the class of cost that it can minimise
    # On a quadratic cost it converges exactly when α·λmax is below this. None if unknown.
    stability: Callable[[Tuning], float] | None = None
    # The automatic α, from λmax and the largest component of the gradient at the start.
    auto_alpha: Callable[[float, float], float] = gentle_alpha
    # A form of it that finds α as it goes, for a cost whose curvature has no known bound.
    backtracking: "Optimiser | None" = None
    # The form of it for an L1 penalty. Without one, it is not offered under that penalty.
    proximal: "Optimiser | None" = None
    explain: Callable[[Worksheet], None] = explain_any_step
    # Writes only what a regression's step starts from, for a student to work it out by hand.
    explain_inputs: Callable[[Worksheet], None] = lambda sheet: sheet.predictions()
    # A file with a part `@@ python minimise`, `@@ octave minimise` or both.
    script: Traversable | None = None
    recipe: Callable[[Replay], Recipe] = lambda run: Recipe(steps=run.steps)

    @property
    def has_alpha(self) -> bool:
        return "alpha" in self.uses

    @property
    def stochastic(self) -> bool:
        return "batch" in self.uses

    def applies_to(self, kind: type) -> bool:
        has_rows = issubclass(kind, RegressionCost)
        return issubclass(kind, self.needs) and (has_rows or not self.stochastic)

    def curvature(self, cost: RegressionCost, tuning: Tuning) -> float:
        """The greatest λmax that one of its steps can meet."""
        return cost.steepest_of_batch(tuning.batch) if self.stochastic else cost.steepest

    def alpha_limit(self, curvature: float, tuning: Tuning) -> float | None:
        """The α above which it moves away from a minimum with this λmax, if that is known."""
        return self.stability(tuning) / curvature if self.stability and curvature else None
