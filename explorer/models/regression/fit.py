"""A fitted regression."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.models.common import ITERATIONS, SCALING, START
from explorer.models.fit import Reading
from explorer.models.optimising import ALPHA, Landscape, OptimisedFit, optimisers_for
from explorer.models.regression.setup import (
    DEGREE,
    DROP,
    INTERCEPT,
    LAMBDA,
    PENALTY,
    Formulation,
    Regression,
)
from explorer.models.settings import Hint
from explorer.notation import number, pretty, subscript, superscript
from explorer.numerics.grid import Grid
from explorer.numerics.optimise.costs import LinearCost, RegressionCost
from explorer.numerics.optimise.design import Basis
from explorer.numerics.optimise.optimisers import Optimiser
from explorer.numerics.optimise.optimum import Optimum
from explorer.numerics.optimise.terms import Terms, parse_term, polynomial_terms

# The panel has room for a polynomial of SHORT terms, or else for LISTED components of θ.
SHORT = 2
LISTED = 6
# The most characters of a term's name that the panel has room for.
LONGEST_NAME = 24


@dataclass(frozen=True, eq=False)
class RegressionFit(OptimisedFit):
    """`scores` is θᵀx: h itself for linear regression, and the logit for logistic."""

    regression: Regression
    basis: Basis  # the coordinates of `history`
    optima: tuple[Optimum, ...]  # in `regression.centred`'s coordinates

    @property
    def kind(self) -> type[RegressionCost]:
        return self.regression.kind

    @property
    def optimiser(self) -> Optimiser:
        return self.regression.optimiser

    @property
    def optimisers(self) -> dict[str, str]:
        return optimisers_for(self.kind, l1=self.settings[PENALTY] == "l1")

    @property
    def terms(self) -> Terms:
        return self.basis.terms

    def theta(self, at: int = -1) -> Matrix:
        """In the data's units, with one row for each machine."""
        return self.basis.to_units(self._solver_theta(at))

    def scores(self, X: Matrix, at: int = -1) -> Matrix:
        return self.basis.evaluate(self._solver_theta(at), X)

    def training_scores(self, at: int = -1) -> Matrix:
        return self.formulation.costs[0].X @ self._solver_theta(at).T

    @cached_property
    def best(self) -> "RegressionFit | None":
        """The fit at the minimum, where there is one, wherever the run itself ended."""
        if not all(optimum.exists for optimum in self.optima):
            return None
        answer = tuple(optimum.steps[-1] for optimum in self.optima)
        return replace(self, steps=(0,), history=(answer,), basis=self.regression.centred.basis)

    def field(self, grid: Grid, at: int = -1) -> Array:
        return self.basis.on_grid(self._solver_theta(at), grid)

    def finest_field(self) -> float:
        return 2_000_000 / self.machines

    @property
    def probabilistic(self) -> bool:
        return self.classifies

    def results(self) -> dict[str, object]:
        which = slice(None) if self.machines > 1 else 0
        theta, scaled = self.theta(), self._solver_theta(-1)
        if self.basis is self.regression.centred.basis:
            scaled = self.regression.scaled_basis.from_units(theta)
            if self.basis.centre is not None and self.settings[SCALING] in ("standard", "mean"):
                # The terms average zero, so θ₀ is the mean score. Converting θ would lose digits.
                scaled[:, 0] = self.training_scores().mean(axis=0)
        return {
            "terms": self.terms.names,
            "theta": theta[which],
            "theta_scaled": self.basis.listed(scaled)[which],
            "cost": self.costs[-1, which],
        }

    def quality(self, at: int = -1) -> dict[str, float]:
        if self.data.classes or self.data.test or not self._variance:
            return super().quality(at)
        # R² follows from J, with no pass over the rows.
        step, cost = self.history[at][0], self.formulation.costs[0]
        squared_error = 2 * (step.value - cost.penalty_at(step.theta))
        return {"r2": float(1 - max(squared_error, 0) / self._variance)}

    def readings(self, at: int = -1) -> list[Reading]:
        readings = self._theta_and_cost(at)
        if self.regression.has_l1 and len(self.terms) > SHORT:
            used = np.count_nonzero(self.theta(at)[:, 1:].any(axis=0))
            readings.insert(-1, ("Terms in use", f"{used:,} of {len(self.terms):,}"))
        return readings

    def _theta_and_cost(self, at: int) -> list[Reading]:
        costs, theta = self.costs[at], self.theta(at)
        if self.machines > 1:
            return [("Cost J, by class", _listed(costs))]
        if self.data.encoding.categories and len(self.terms) <= LISTED:
            names = "θ₀", *(_shortened(self.title(term)) for term in self.terms.names)
            return [*zip(names, map(number, theta[0]), strict=True), ("Cost J", number(costs[0]))]
        if len(self.terms) <= SHORT:
            line = "θᵀx" if self.data.classes else "h(x)", self._written_out(theta[0])
        else:
            line = "θ", _listed(theta[0])
        return [line, ("Cost J", number(costs[0]))]

    def curves(self) -> Mapping[str, Vector]:
        return {"J(θ)" if self.machines == 1 else "mean J(θ)": self.costs.mean(axis=1)}

    def notes(self) -> tuple[str, ...]:
        if self.settings[INTERCEPT]:
            return self.data.notes
        encoding = self.data.encoding
        zeros = [f"{each.column} = {each.values[0]}" for each, _ in encoding.categories]
        zeros += [f"{each.column} = 1970-01-01" for each in encoding.dates.values()]
        origin = f"With no intercept, θᵀx is 0 where {', '.join(zeros)} and any numbers are 0."
        return (*self.data.notes, origin) if zeros else self.data.notes

    def hints(self) -> Mapping[str, Hint]:
        n, exclusive = self.terms.features, self.data.encoding.exclusive
        offered = polynomial_terms(n, self.settings[DEGREE], exclusive=exclusive).names
        hints = {
            DROP.name: Hint(options={name: self.title(name) for name in offered}),
            PENALTY.name: Hint(hidden=not self.settings[LAMBDA] and self.settings[PENALTY] == "l2"),
            START.name: self._start_hint(),
        }
        if self.optimiser.has_alpha:
            sharp = self.kind is LinearCost and not self.optimiser.stochastic
            sharp = sharp and not self.regression.has_l1
            limit, claim = self.alpha_limit, "diverges above" if sharp else "safe below"
            note = f"{claim} {number(limit, 3)}" if limit else ""
            hints[ALPHA.name] = Hint(note, limit, self.tuning.alpha)
        return {**super().hints(), **hints}

    def _start_hint(self) -> Hint:
        """With no steps to take, the start is θ itself, and its box is named so."""
        theta = tuple(self.theta(0).ravel().tolist())
        if self.settings[ITERATIONS] != 0:
            return Hint(value=theta)
        listed = self.machines == 1 and len(theta) <= LISTED
        names = ", ".join(f"θ{subscript(j)}" for j in range(len(theta))) if listed else "θ"
        return Hint(value=theta, title=f"Parameters {names}")

    def title(self, term: str) -> str:
        """A term as it is shown: x₁x₂, or x² where there is one feature.

        Among categories a feature's number is hard to work out, so names are used: smoker = yes.
        """
        if self.data.encoding.categories:
            return self._by_columns(term)
        return pretty(term).replace("₁", "") if self.terms.features == 1 else pretty(term)

    def label(self, term: str) -> str:
        """A term as a plot shows it. At degree 1, several features go by their columns' names."""
        if self.terms.features > 1 and self.settings[DEGREE] == 1:
            return pretty(self._by_columns(term))
        return self.title(term)

    def _by_columns(self, term: str) -> str:
        names, powers = self.data.encoding.titles, Counter(parse_term(term))
        return " × ".join(names[j] + (superscript(p) if p > 1 else "") for j, p in powers.items())

    def landscape(self, machine: int = 0) -> Landscape:
        return self._landscapes[machine]

    def start_at(self, theta: Vector, machine: int = 0) -> tuple[float, ...]:
        starts = np.resize(self.settings[START] or 0.0, (self.machines, len(self.terms) + 1))
        starts[machine] = self.regression.scaled.basis.to_units(theta)
        return tuple(starts.ravel().tolist())

    @cached_property
    def _landscapes(self) -> list[Landscape]:
        basis, costs = self.regression.scaled
        paths = basis.convert(self.thetas, self.basis)
        symbols = tuple(f"θ{subscript(j)}" for j in range(not basis.intercept, len(self.terms) + 1))
        landscapes = []
        for index, (cost, optimum) in enumerate(zip(costs, self.optima, strict=True)):
            best = basis.convert(optimum.theta, self.regression.centred.basis)
            path, values = paths[:, index], self.costs[:, index]
            minima = [best] if optimum.exists else []
            scaled = self.settings[SCALING] != "none"
            landscapes.append(Landscape(cost, path, values, best, minima, symbols, scaled))
        return landscapes

    @property
    def formulation(self) -> Formulation:
        """The costs that the run minimised."""
        regression = self.regression
        return regression.centred if self.basis is regression.centred.basis else regression.scaled

    @cached_property
    def _variance(self) -> float:
        """Of y, taken about its first value so that a constant has exactly none."""
        y = self.formulation.costs[0].y
        deviations = y - y[0]
        return float(deviations @ deviations / len(y) - deviations.mean() ** 2)

    def _solver_theta(self, at: int) -> Matrix:
        return np.array([step.theta for step in self.history[at]])

    def _written_out(self, theta: Vector) -> str:
        text = number(theta[0]) if self.basis.intercept else ""
        for weight, term in zip(theta[1:], self.terms.names, strict=True):
            text += f" {'−' if weight < 0 else '+'} {number(abs(weight))} {self.title(term)}"
        return f"−{text[3:]}" if text.startswith(" − ") else text.removeprefix(" + ")

    @property
    def curvature(self) -> float:
        return self.optimiser.curvature(self.regression.scaled.costs[0], self.tuning)


def _shortened(name: str) -> str:
    """Cut in the middle, since the end of `column = value` is what tells two terms apart."""
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _listed(values: Vector) -> str:
    # A comma between thousands would look like one between two values.
    shown = ",  ".join(number(value).replace(",", "") for value in values[:LISTED])
    return f"{shown},  …" if len(values) > LISTED else shown
