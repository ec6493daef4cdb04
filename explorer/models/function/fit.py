"""A minimised typed cost, and the minima to mark on its surface."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.errors import DataError
from explorer.models.common import START
from explorer.models.fit import Reading
from explorer.models.function.outcomes import greatest_curvature, is_defined, stopping_rule
from explorer.models.optimising import ALPHA, Landscape, OptimisedFit
from explorer.models.settings import Hint
from explorer.notation import counted, number, subscript
from explorer.numerics.optimise.local_minimum import lower_point
from explorer.numerics.optimise.methods.newton import NEWTON
from explorer.numerics.optimise.optimisers import Optimiser, Tuning
from explorer.numerics.optimise.stopping import LOOSE_TOLERANCE, follow
from explorer.numerics.optimise.typed_cost import TypedCost

# Newton's method gets this many steps to find a minimum to mark on the surface.
STEPS_TO_LOOK = 50
LISTED = 6  # components of θ in the panel


@dataclass(frozen=True, eq=False)
class FunctionFit(OptimisedFit):
    cost: TypedCost
    backtracks: bool  # whether the optimiser's backtracking form ran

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
        limit = self.alpha_limit if self.optimiser.has_alpha else None
        note = f"overshoots above {number(limit, 3)}" if limit else ""
        if self.backtracks:
            note = "at first, then halved wherever J rises"
        return {
            **super().hints(),
            START.name: Hint(value=tuple(self.thetas[0, 0].tolist())),
            ALPHA.name: Hint(note, limit, self.tuning.alpha),
        }

    @property
    def optimiser(self) -> Optimiser:
        named = super().optimiser
        return named.backtracking if self.backtracks and named.backtracking else named

    @property
    def curvature(self) -> float:
        """At the lowest point of the run. Elsewhere J may be steeper."""
        return greatest_curvature(self.cost, self.thetas[self.costs[:, 0].argmin(), 0])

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
    if not is_defined(cost, start):
        return None
    rule = stopping_rule(cost, STEPS_TO_LOOK, start)
    *_, step = follow(NEWTON, cost, start, Tuning(), rule)
    with np.errstate(all="ignore"):
        stationary = rule.error(step) <= LOOSE_TOLERANCE
    return step.theta if stationary and lower_point(cost, step) is None else None
