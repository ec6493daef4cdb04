"""A fitted SVM.

A "machine" is one binary classifier. Two classes need one machine. With more, each class has a
machine that separates it from the rest.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.models.fit import Fit, Reading
from explorer.models.kernel_settings import kernel_hints
from explorer.models.kernel_sum import KernelSum
from explorer.models.settings import Hint
from explorer.notation import number
from explorer.numerics.grid import Grid
from explorer.numerics.kernels.gram import Computed, Factored, factored
from explorer.numerics.kernels.kernel import Kernel, Linear
from explorer.numerics.scaling import Scaling
from explorer.numerics.svm.dual import Dual, DualStep, dual_objective, primal_objective, slack

MachineSteps = tuple[DualStep, ...]  # one for each machine


@dataclass(frozen=True, eq=False)
class Setup:
    """What the machines are trained on."""

    kernel: Kernel
    C: float
    scaling: Scaling  # the scaling that the user chose for the kernel's inputs
    # The scaling that the solver uses. Under the linear kernel it also centres the points, which
    # changes only b and avoids rounding errors for points far from the origin.
    frame: Scaling
    X: Matrix  # the training rows, scaled by `frame`
    Y: Matrix  # (machines, m), of −1.0 and +1.0

    @cached_property
    def factored(self) -> Factored | None:
        return factored(self.kernel, self.X)

    def duals(self) -> list[Dual]:
        """Each machine's dual, with an empty cache: one from another run could alter rounding."""
        gram = self.factored or Computed(self.kernel, self.X)
        return [Dual(gram, y, self.C) for y in self.Y]


@dataclass(frozen=True, eq=False)
class SvmFit(Fit):
    """Arrays over the training rows have shape (m, machines), like the scores."""

    setup: Setup
    trace: tuple[MachineSteps, ...]  # one for each recorded step

    iterative = True
    sharpness = 0.9  # the shading is already strong at the margin, where g = ±1

    @property
    def machines(self) -> int:
        return len(self.setup.Y)

    def alpha(self, at: int = -1) -> Matrix:
        return np.abs(self.weights(at))

    def weights(self, at: int = -1) -> Matrix:
        """αᵢyᵢ"""
        return np.array([step.beta for step in self.trace[at]]).T

    def margins(self, at: int = -1) -> Matrix:
        """yᵢ·g(xᵢ)"""
        return self.setup.Y.T * self.training_scores(at)

    def slack(self, at: int = -1) -> Matrix:
        return np.array(list(map(slack, self.trace[at], self.setup.Y))).T

    def pairs(self, at: int = -1) -> list[tuple[int, int] | None]:
        """For each machine, the two training rows that this step moved, if it moved just two."""
        return [step.pair for step in self.trace[at]]

    def similarity(self, x: Vector) -> KernelSum:
        """K(x, ·), for x in the data's units."""
        kernel, scaling = self.setup.kernel, self.setup.scaling
        return KernelSum(kernel, scaling, scaling(x[None]), np.ones((1, 1)), np.zeros(1))

    def shares(self, x: Vector, at: int = -1) -> Matrix:
        """αᵢyᵢK(xᵢ, x): each row's part in g(x)."""
        return self.weights(at) * self.similarity(x)(self.data.X)

    def g(self, at: int = -1) -> KernelSum:
        setup, weights = self.setup, self.weights(at)
        support = weights.any(axis=1)
        b = np.array([step.b for step in self.trace[at]])
        return KernelSum(setup.kernel, setup.frame, setup.X[support], weights[support], b)

    def scores(self, X: Matrix, at: int = -1) -> Matrix:
        return self.g(at)(X)

    def field(self, grid: Grid, at: int = -1) -> Array:
        return self.g(at).field(grid)

    def finest_field(self) -> float:
        return self.g().finest_field()

    def training_scores(self, at: int = -1) -> Matrix:
        return np.array([step.sums + step.b for step in self.trace[at]]).T

    def describe(self, x: Vector, at: int = -1) -> str:
        scores = self.scores(x[None], at)
        return f"{self.data.classes[self.decide(scores)[0]]}, g(x) = {number(scores.max(), 3)}"

    def curves(self) -> Mapping[str, Vector]:
        """The dual and primal objectives, each summed over the machines."""
        return self._curves

    @cached_property
    def _curves(self) -> dict[str, Vector]:
        Y, C = self.setup.Y, self.setup.C
        duals = [sum(map(dual_objective, steps)) for steps in self.trace]
        primals = [sum(map(primal_objective, steps, Y, [C] * len(Y))) for steps in self.trace]
        return {"dual objective": np.array(duals), "primal objective": np.array(primals)}

    def hints(self) -> Mapping[str, Hint]:
        return {**kernel_hints(self.settings), "C": Hint(value=self.setup.C)}

    def readings(self, at: int = -1) -> list[Reading]:
        steps = self.trace[at]
        support = np.count_nonzero(self.weights(at).any(axis=1))
        readings = [("Support vectors", f"{support:,} of {len(self.data):,}")]
        dual = number(sum(map(dual_objective, steps)), 5)
        if len(steps) > 1:
            return [*readings, ("Dual objectives, summed", dual)]
        linear = isinstance(self.setup.kernel, Linear)
        return [
            *readings,
            ("Dual objective", dual),
            ("b", number(round(self._biases(at)[0], 8))),
            (
                "Margin width" if linear else "Margin in feature space",
                number(self._margin(steps[0])),
            ),
        ]

    def results(self) -> dict[str, object]:
        steps = self.trace[-1]
        results: dict[str, Sequence[object]] = {
            "dual": [dual_objective(step) for step in steps],
            "b": self._biases(-1),
            "support_vectors": [np.count_nonzero(step.beta) for step in steps],
        }
        if isinstance(self.setup.kernel, Linear):
            results["w"] = [self._w(step) for step in steps]
            results["margin"] = [self._margin(step) for step in steps]
        return {key: each if len(steps) > 1 else each[0] for key, each in results.items()}

    def _margin(self, step: DualStep) -> float:
        """2/‖w‖: in the data's units under the linear kernel, and otherwise in feature space."""
        squared_norm = self._squared_norm(step)
        # Where the best w is 0, what is left of ‖w‖² is rounding.
        if squared_norm <= 1e-9 * np.abs(step.beta).sum():
            return np.inf
        if isinstance(self.setup.kernel, Linear):
            return float(2 / np.hypot.reduce(self._w(step), initial=0))
        return float(2 / np.sqrt(squared_norm))

    def _squared_norm(self, step: DualStep) -> float:
        """‖w‖², from an explicit w if there is one, since βᵀKβ loses digits under a huge C."""
        if factored := self.setup.factored:
            return float(np.sum((step.beta @ factored.G) ** 2))
        return float(step.beta @ step.sums)

    def _w(self, step: DualStep) -> Vector:
        return step.beta @ self.setup.X / self.setup.frame.spread

    def _biases(self, at: int) -> list[float]:
        """Under the linear kernel, the b of g(x) = w·x + b in the data's units."""
        if not isinstance(self.setup.kernel, Linear):
            return [step.b for step in self.trace[at]]
        return [float(step.b - self._w(step) @ self.setup.frame.shift) for step in self.trace[at]]
