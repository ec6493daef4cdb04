"""A fitted SVM: what a classifier and a regression share, and the classifier's own fit.

A "machine" is one solution of the dual. A regression or two classes need one machine. With more
classes, each has a machine that separates it from the rest.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Array, Mask, Matrix, Vector
from explorer.models.common import CLASS_WEIGHT
from explorer.models.fit import Fit, Reading
from explorer.models.kernels.kernel_sum import KernelSum
from explorer.models.kernels.settings import kernel_hints
from explorer.models.settings import Hint
from explorer.models.svm.setup import PRICE, Setup
from explorer.notation import number
from explorer.numerics.grid import Grid
from explorer.numerics.kernels.kernel import Linear
from explorer.numerics.svm.dual import DualStep, dual_objective, slack

MachineSteps = tuple[DualStep, ...]  # one for each machine

# The panel lists this many components of w at most. The result has them all.
MOST_LISTED = 3
# Values that are shown are rounded to this many decimals, below which a solver leaves only noise.
DECIMALS = 8


@dataclass(frozen=True, eq=False)
class DualFit(Fit):
    """Arrays over the training rows have shape (m, machines), like the scores."""

    setup: Setup
    trace: tuple[MachineSteps, ...]  # one for each recorded step
    # In a drag, the fit to merged points that this one was made from. It gives g.
    merged: "DualFit | None" = None

    iterative = True

    @property
    def machines(self) -> int:
        return len(self.setup.Y)

    @property
    def linear(self) -> bool:
        return isinstance(self.setup.kernel, Linear)

    def alpha(self, at: int = -1) -> Matrix:
        return np.abs(self.weights(at))

    def weights(self, at: int = -1) -> Matrix:
        """αᵢyᵢ for a classifier, and αᵢ − αᵢ* for a regression."""
        return self.setup.unit * self._betas(at)

    def _betas(self, at: int) -> Matrix:
        return self.setup.by_row(np.array([step.beta for step in self.trace[at]]).T)

    def bounds(self) -> Vector:
        """Each row's own C."""
        return self.setup.C * self.setup.weights[:: self.setup.copies]

    def at_bound(self, at: int = -1) -> Mask:
        return self.alpha(at) == self.bounds()[:, None]

    def slack(self, at: int = -1) -> Matrix:
        setup = self.setup
        slacks = np.array(list(map(slack, self.trace[at], setup.Y, setup.targets)))
        return setup.unit * setup.by_row(slacks.T)

    def pairs(self, at: int = -1) -> list[tuple[int, int] | None]:
        """For each machine, the two training rows that this step moved, if it moved just two."""
        pairs, copies = (step.pair for step in self.trace[at]), self.setup.copies
        return [pair and (pair[0] // copies, pair[1] // copies) for pair in pairs]

    @cached_property
    def moves_pairs(self) -> bool:
        return any(step.pair for steps in self.trace for step in steps)

    def similarity(self, x: Vector) -> KernelSum:
        """K(x, ·), for x in the data's units."""
        kernel, scaling = self.setup.kernel, self.setup.scaling
        return KernelSum(kernel, scaling, scaling(x[None]), np.ones((1, 1)), np.zeros(1))

    def shares(self, x: Vector, at: int = -1) -> Matrix:
        """αᵢyᵢK(xᵢ, x): each row's part in g(x)."""
        return self.in_data_units(at)[0] * self.similarity(x)(self.data.X)

    def in_data_units(self, at: int = -1) -> tuple[Matrix, Vector]:
        """The weights and b of g(x) = Σ weightᵢ K(xᵢ, x) + b, in y's units for a regression."""
        output, b = self.setup.output, np.array([step.b for step in self.trace[at]])
        return output.spread * self._betas(at), output.undo(b)

    def g(self, at: int = -1) -> KernelSum:
        if self.merged:
            return self.merged.g()
        setup, (weights, b) = self.setup, self.in_data_units(at)
        support = weights.any(axis=1)
        return KernelSum(setup.kernel, setup.frame, setup.X[support], weights[support], b)

    def w(self, at: int = -1) -> Matrix:
        """Under the linear kernel, each machine's w of g(x) = w·x + b, in the data's units."""
        return self.in_data_units(at)[0].T @ self.setup.X / self.setup.frame.spread

    def b(self, at: int = -1) -> Vector:
        """Each machine's b. Under the linear kernel, it goes with `w`."""
        b = self.in_data_units(at)[1]
        return b - self.w(at) @ self.setup.frame.shift if self.linear else b

    def scores(self, X: Matrix, at: int = -1) -> Matrix:
        return self.g(at)(X)

    def field(self, grid: Grid, at: int = -1) -> Array:
        return self.g(at).field(grid)

    def finest_field(self) -> float:
        return self.g().finest_field()

    def training_scores(self, at: int = -1) -> Matrix:
        g = np.array([step.sums + step.b for step in self.trace[at]]).T
        return self.setup.output.undo(g[:: self.setup.copies])

    def curves(self) -> Mapping[str, Vector]:
        """The dual and primal objectives, each summed over the machines."""
        return self._curves

    @cached_property
    def _curves(self) -> dict[str, Vector]:
        steps = range(len(self.trace))
        return {
            "dual objective": np.array([sum(self._duals(at)) for at in steps]),
            "primal objective": np.array([sum(self._primal_terms(at)) for at in steps]),
        }

    def _duals(self, at: int) -> list[float]:
        objectives = map(dual_objective, self.trace[at], self.setup.targets)
        return [self.setup.unit**2 * each for each in objectives]

    def _primal_terms(self, at: int) -> tuple[float, float]:
        """½‖w‖² and C·Σξ, each summed over the machines. A hard margin has no second term."""
        setup, steps = self.setup, self.trace[at]
        size = sum(map(self._squared_norm, steps)) / 2
        slacks = () if setup.hard else map(slack, steps, setup.Y, setup.targets)
        price = sum(float(setup.bounds @ each) for each in slacks)
        return setup.unit**2 * size, setup.unit**2 * price

    def _squared_norm(self, step: DualStep) -> float:
        """‖w‖², from an explicit w if there is one, since βᵀKβ loses digits under a huge C."""
        if factored := self.setup.factored:
            return float(np.sum((self.setup.by_row(step.beta) @ factored.G) ** 2))
        return float(step.beta @ step.sums)

    def hints(self) -> Mapping[str, Hint]:
        note = "No slack is allowed." if self.setup.hard else ""
        return {**kernel_hints(self.settings), PRICE.name: Hint(note, value=self.setup.C)}

    def readings(self, at: int = -1) -> list[Reading]:
        support = np.count_nonzero(self.weights(at).any(axis=1))
        readings = [("Support vectors", f"{support:,} of {len(self.data):,}")]
        dual = number(sum(self._duals(at)), 5)
        if self.machines > 1:
            return [*readings, ("Dual objectives, summed", dual)]
        readings.append(("Dual objective", dual))
        if self.linear:
            readings += self._primal_readings(at)
        return [*readings, ("b", number(round(self.b(at)[0], DECIMALS)))]

    def _primal_readings(self, at: int) -> list[Reading]:
        size, price = self._primal_terms(at)
        rescaled = (self.setup.scaling.spread != 1).any()
        readings = [("½‖w‖², scaled" if rescaled else "½‖w‖²", number(size, 5))]
        if not self.setup.hard:
            noise = 10.0**-DECIMALS * self.setup.C * self.setup.unit
            title = "C·Σξ" if (self.setup.weights == 1).all() else "C·Σcξ"
            readings.append((title, number(price if price > noise else 0, 5)))
        w, spread = self.w(at)[0], self.setup.frame.spread
        w = np.where(np.abs(w * spread) > 10.0**-DECIMALS * np.abs(w * spread).max(), w, 0)
        listed = [number(each, 3) for each in w[:MOST_LISTED]]
        listed += ["…"] if len(w) > MOST_LISTED else []
        return [*readings, ("w", f"({', '.join(listed)})" if len(w) > 1 else number(w[0]))]

    def results(self) -> dict[str, object]:
        return {key: each if self.machines > 1 else each[0] for key, each in self._each().items()}

    def _each(self) -> dict[str, Sequence[object]]:
        """The result's keys, with a value for each machine."""
        return {
            "dual": self._duals(-1),
            "b": self.b().tolist(),
            "support_vectors": np.count_nonzero(self.weights(), axis=0).tolist(),
            **({"w": list(self.w())} if self.linear else {}),
        }


@dataclass(frozen=True, eq=False)
class SvmFit(DualFit):
    sharpness = 0.9  # the shading is already strong at the margin, where g = ±1
    row_titles = "α", "ξ", "y·g(x)"

    def margins(self, at: int = -1) -> Matrix:
        """yᵢ·g(xᵢ)"""
        return self.setup.Y.T * self.training_scores(at)

    def own(self, values: Matrix) -> Vector:
        """From a value for each row in each machine, the one in the machine of the row's class."""
        return values[np.arange(len(values)), self.data.y if self.machines > 1 else 0]

    def widths(self, at: int = -1) -> list[float]:
        """2/‖w‖: in the data's units under the linear kernel, and otherwise in feature space."""
        widths = []
        for k, step in enumerate(self.trace[at]):
            squared_norm = self._squared_norm(step)
            # Where the best w is 0, what is left of ‖w‖² is rounding.
            if squared_norm <= 1e-9 * np.abs(step.beta).sum():
                widths.append(np.inf)
            elif self.linear:
                widths.append(float(2 / np.hypot.reduce(self.w(at)[k], initial=0)))
            else:
                widths.append(float(2 / np.sqrt(squared_norm)))
        return widths

    def describe(self, x: Vector, at: int = -1) -> str:
        scores = self.scores(x[None], at)
        return f"{self.data.classes[self.decide(scores)[0]]}, g(x) = {number(scores.max(), 3)}"

    def row_values(self, at: int = -1) -> Matrix:
        values = self.alpha(at), self.slack(at).round(DECIMALS), self.margins(at).round(DECIMALS)
        return np.column_stack([self.own(each) for each in values])

    def hints(self) -> Mapping[str, Hint]:
        if not self.setup.hard:
            return super().hints()
        return {**super().hints(), CLASS_WEIGHT.name: Hint(hidden=True)}

    def readings(self, at: int = -1) -> list[Reading]:
        if self.machines > 1:
            return super().readings(at)
        title = "Margin width" if self.linear else "Margin in feature space"
        return [*super().readings(at), (title, number(self.widths(at)[0]))]

    def _each(self) -> dict[str, Sequence[object]]:
        return super()._each() | ({"margin": self.widths()} if self.linear else {})
