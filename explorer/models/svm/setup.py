"""The settings C and ε, and the training problem that the settings define."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.models.classes import one_vs_rest, row_weights
from explorer.models.common import ITERATIONS, SCALING
from explorer.models.kernels.settings import check_kernel, check_rows, kernel_of, trial_gram
from explorer.models.selection.sweep import log_range
from explorer.models.settings import AUTO, Number, Settings
from explorer.numerics.kernels.gram import Doubled, Factored, Gram, computed, factored
from explorer.numerics.kernels.kernel import Kernel, Linear
from explorer.numerics.scaling import Scaling, fit_scaling
from explorer.numerics.svm.dual import Dual
from explorer.numerics.svm.hard_margin import unreachable_C
from explorer.numerics.svm.schedule import FIXED, QUICK, Schedule

# Up to about this many points SMO beats the interior point even where the rank is low.
SMO_IS_QUICKER = 700
# C, for a kernel whose K(x, x) is 1: from a very soft margin to an almost hard one.
SOFTEST, HARDEST = 0.03, 1000


def _prices(data: Dataset, settings: Settings) -> list[float]:
    """A kernel ten times as large needs a tenth of the C. A Gaussian's size is 1 at any σ."""
    # A setting that is still on auto has its default value here.
    decided = {name: value for name, value in settings.given.items() if value != AUTO}
    setup = set_up(data, Settings(decided))
    size = float(np.median(np.abs(trial_gram(setup.kernel, setup.X).diagonal()))) or 1.0
    return log_range(PRICE, SOFTEST * setup.unit / size, HARDEST * setup.unit / size)


PRICE: Number = Number(
    "C",
    symbol="C",
    label="price of slack",
    default=1.0,
    span=(0.01, 10_000),
    bounds=(1e-9, 1e12),
    log=True,
    infinite=True,
    auto=True,
    candidates=_prices,
    help="What each unit of slack costs. A large C bends the fit to the points. inf allows none.",
)


def _half_widths(data: Dataset, settings: Settings) -> list[float]:
    """From a tube that holds most points down to one that holds few."""
    assert data.y is not None
    spread = float(data.y.std()) if settings[SCALING] == "none" else 1.0
    return log_range(EPSILON, spread / 100, spread)[::-1]


EPSILON: Number = Number(
    "epsilon",
    symbol="ε",
    label="tube half-width",
    default=0.1,
    span=(0.001, 10),
    bounds=(0, 1e12),
    log=True,
    auto=True,
    candidates=_half_widths,
    help="Errors up to ε cost nothing. It is in standard deviations of y, unless scaling is none.",
)


@dataclass(frozen=True, eq=False)
class Setup:
    """What the machines are trained on.

    The dual has one weight for each constraint. A classifier has one constraint for each row. A
    regression has two in a row: h ≥ y − ε, and then h ≤ y + ε.
    """

    kernel: Kernel
    C: float
    schedule: Schedule
    scaling: Scaling  # the scaling that the user chose for the kernel's inputs
    # The scaling that the solver uses. Under the linear kernel it also centres the points, which
    # changes only b and avoids rounding errors for points far from the origin.
    frame: Scaling
    X: Matrix  # the training rows, scaled by `frame`
    Y: Matrix  # (machines, constraints): the side of its target that g must lie on, −1.0 or +1.0
    targets: Matrix  # (machines, constraints)
    weights: Vector  # each constraint's slack costs C times this
    # The solver's tolerances are absolute, so a regression's y is always brought to a size of
    # about 1. `output` undoes that for g, and α, ξ and ε are in multiples of `unit`.
    output: Scaling
    unit: float = 1.0

    @property
    def copies(self) -> int:
        """How many constraints each row has."""
        return self.Y.shape[1] // len(self.X)

    @property
    def hard(self) -> bool:
        return math.isinf(self.C)

    @cached_property
    def factored(self) -> Factored | None:
        return factored(self.kernel, self.X)

    @property
    def independent_machines(self) -> bool:
        """Whether each machine's answer is the same in whatever order the machines take turns.

        They share a cache of kernel values, and what it holds affects rounding, which decides
        between equal optima. Showing each pair of SMO changes that order, so it needs this.
        """
        return len(self.Y) == 1 or bool(self.factored) or len(self.X) <= self.schedule.whole

    @cached_property
    def bounds(self) -> Vector:
        """The most that each α may be, in the solver's units."""
        if self.hard:
            return np.full(len(self.weights), unreachable_C(self.kernel.diagonal(self.X)))
        return self.C / self.unit * self.weights

    def gram(self) -> Gram:
        """The Gram matrix of the rows. Its cache is new, as a used one could alter rounding."""
        return self.factored or computed(self.kernel, self.X)

    def duals(self, gram: Gram | None = None) -> list[Dual]:
        """Each machine's dual."""
        gram = gram or self.gram()
        gram = Doubled(gram) if self.copies == 2 else gram
        pairs = zip(self.Y, self.targets, strict=True)
        return [Dual(gram, y, self.bounds, target, self.schedule) for y, target in pairs]

    def constraints_of(self, rows: Indices) -> Indices:
        return np.add.outer(self.copies * rows, range(self.copies)).ravel()

    def by_row(self, values: Array) -> Array:
        """Sum an array over the constraints, along its first axis, to one over the rows."""
        return values if self.copies == 1 else values[::2] + values[1::2]

    def by_constraint(self, values: Array) -> Array:
        """Repeat an array over the rows, along its first axis, for each of their constraints."""
        return values if self.copies == 1 else values.repeat(2, axis=0)


def is_hard(settings: Settings) -> bool:
    return settings[PRICE] == math.inf


def set_up(data: Dataset, settings: Settings) -> Setup:
    check_rows(len(data))
    kernel = kernel_of(settings)
    frame = scaling = fit_scaling(data.X, settings[SCALING], data.encoding.indicators)
    if isinstance(kernel, Linear):
        frame = Scaling(data.X.mean(axis=0), scaling.spread)
    X = frame(data.X)
    check_kernel(kernel, X)
    schedule = QUICK if kernel.mercer and settings[ITERATIONS] is None else FIXED
    inputs = kernel, settings[PRICE], schedule, scaling, frame, X
    if data.classes:
        Y, unchanged = one_vs_rest(data), Scaling(np.zeros(1), np.ones(1))
        weights = row_weights(data, settings)
        return Setup(*inputs, Y, Y, np.ones(len(X)) if weights is None else weights, unchanged)

    assert data.y is not None
    output, unit = fit_scaling(data.y[:, None], "standard"), 1.0
    if settings[SCALING] == "none":
        unit = 2.0 ** round(math.log2(output.spread[0]))  # so that dividing by it is exact
        output = Scaling(output.shift, np.array([unit]))
    Y = np.tile([1.0, -1.0], (1, len(X)))
    targets = output(data.y[:, None]).repeat(2) - Y * settings[EPSILON] / unit
    return Setup(*inputs, Y, targets, np.ones(Y.size), output, unit)
