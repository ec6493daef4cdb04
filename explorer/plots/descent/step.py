"""The arithmetic of the step that leaves the present θ, in numbers that can be checked by hand."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import TypeAlias

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.models.optimising import OPTIMIZER, Landscape, OptimisedFit
from explorer.models.regression.fit import RegressionFit
from explorer.models.regression.setup import LAMBDA
from explorer.notation import number, subscript
from explorer.numerics.optimise.costs import LinearCost, RegressionCost, sigmoid
from explorer.numerics.optimise.least_squares import least_squares
from explorer.numerics.optimise.optimisers import OPTIMISERS, batches, newton_direction
from explorer.plots.descent.cost_slice import machine_of, machine_words
from explorer.plots.figure import Figure, Tabulation
from explorer.plots.plot import Frame, Plot, needs

Note: TypeAlias = str | Tabulation
# A number below this share of its column's largest is rounding, and is written as 0.
ROUNDING = 1e-14


class Working:
    """One step of one machine, and how much of it there is room to write out."""

    def __init__(self, frame: Frame) -> None:
        self.fit, self.machine = machine_of(frame)
        self.land: Landscape = self.fit.landscape(self.machine)
        self.index, self.step = frame.index, self.fit.steps[frame.index]
        self.theta = self.land.path[self.index]
        self.rows, self.columns, self.digits = (6, 5, 6) if frame.viewport.roomy else (3, 3, 4)

    def number(self, value: float) -> str:
        return number(value, self.digits)

    def table(
        self, title: str, names: list[str], columns: Mapping[str, Vector], answer: bool = False
    ) -> Tabulation:
        """The first few rows of some columns. With `answer`, the last column is stressed."""
        count = len(next(iter(columns.values())))
        shown = count if count <= self.rows + 1 else self.rows
        cells = np.array([each[:shown] for each in columns.values()])
        cells[abs(cells) < ROUNDING * abs(cells).max(axis=1, keepdims=True)] = 0
        rows = [[names[i], *map(self.number, cells[:, i])] for i in range(shown)]
        strong = [(i, len(columns)) for i in range(shown) if answer]
        rows += [["⋮"]] if shown < count else []
        return Tabulation(rows, ["", *columns], title, strong=strong)

    def by_parameter(
        self, title: str, columns: Mapping[str, Vector], answer: bool = True
    ) -> Tabulation:
        return self.table(title, list(self.land.symbols), columns, answer)

    def first_columns(self, names: list[str], matrix: Matrix) -> dict[str, Vector]:
        kept = dict(zip(names[: self.columns], matrix.T, strict=False))
        if len(names) > self.columns:
            kept[f"{names[self.columns - 1]} …"] = kept.pop(names[self.columns - 1])
        return kept

    @property
    def following(self) -> Vector | None:
        """The next θ, if the run went on and the very next step was recorded."""
        recorded = self.fit.steps[self.index + 1 : self.index + 2] == (self.step + 1,)
        return self.land.path[self.index + 1] if recorded else None


def draw(frame: Frame) -> Figure:
    work = Working(frame)
    fit, name = work.fit, work.fit.settings[OPTIMIZER]
    title = f"From step {work.step:,} to {work.step + 1:,}"
    if name == "normal":
        title, notes = OPTIMISERS[name].title, list(_normal_equation(work))
    else:
        notes = list(WORKINGS.get(name, _line_search)(work))
    scaled = "X and θ are scaled. Textbook gives the plain numbers." if work.land.scaled else ""
    if remarks := f"{machine_words(fit, work.machine)} {scaled}".strip():
        notes.append(remarks)
    return Figure(title=title, notes=notes)


def _term_names(cost: RegressionCost) -> list[str]:
    return [f"x{subscript(j)}" for j in range(cost.X.width)]


def _rows(work: Working, chosen: Indices | None = None) -> Iterator[Note]:
    """X, h and the errors."""
    cost = work.land.cost
    if not isinstance(cost, RegressionCost):
        return
    rows = (np.arange(min(len(cost.y), work.rows + 2)) if chosen is None else chosen)[
        : work.rows + 2
    ]
    X, y, linear = cost.X[rows].whole(), cost.y[rows], isinstance(cost, LinearCost)
    h, y = (X @ work.theta, y) if linear else (sigmoid(X @ work.theta), (y + 1) / 2)
    columns = work.first_columns(_term_names(cost), X) | {"h": h, "y": y, "h − y": h - y}
    over = f"m = {len(cost.y):,} rows" if chosen is None else f"a batch of {len(chosen):,}"
    title = f"h = {'Xθ' if linear else 'g(Xθ)'}, over {over}"
    yield work.table(title, [f"{row + 1:,}" for row in work.fit.data.rows[rows]], columns)


def _descent(work: Working, chosen: Indices | None = None) -> Iterator[Note]:
    cost, theta, alpha = work.land.cost, work.theta, _rate(work)
    facts = f"α = {work.number(alpha)}, J = {work.number(work.land.values[work.index])}."
    if not isinstance(cost, RegressionCost):
        slope = cost(theta)[1]
        columns = {"θ": theta, "∇J": slope, "α∇J": alpha * slope, "new θ": theta - alpha * slope}
        yield from (work.by_parameter("θ := θ − α∇J", columns), facts)
        return
    yield from _rows(work, chosen)
    part = cost if chosen is None else cost.sample(chosen)
    shrink = 1 - alpha * cost.penalty / len(cost.y)
    delta = part(theta)[1] - part.penalty * theta / len(part.y)
    columns, title = {"θ": theta, "δ": delta, "αδ": alpha * delta}, "θ := θ − αδ"
    if cost.penalty.any():
        columns, title = {"θ": theta, "1 − αλ/m": shrink, "δ": delta}, "θ := θ(1 − αλ/m) − αδ"
    yield work.by_parameter(title, columns | {"new θ": theta * shrink - alpha * delta})
    errors = "(h − y)" if cost.convex else "[(h − y)·h(1 − h)]"
    yield f"δ = Xᵀ{errors}/{'m' if chosen is None else len(chosen)}. {facts}"


def _rate(work: Working) -> float:
    """The α of the step about to be taken."""
    tuning, history = work.fit.tuning, work.fit.history
    if tuning.backtracks:
        return history[work.index + (work.following is not None)][work.machine].rate
    return tuning.rate(work.step)


def _stochastic(work: Working) -> Iterator[Note]:
    tuning = work.fit.tuning
    order = batches(len(work.fit.data), tuning.batch, tuning.seed)
    return _descent(work, next(islice(order, work.step, None)))


def _momentum(work: Working) -> Iterator[Note]:
    yield from _rows(work)
    columns, alpha = {"θ": work.theta, "∇J": work.land.cost(work.theta)[1]}, _rate(work)
    if (new := work.following) is not None:
        columns |= {"new v": (work.theta - new) / alpha, "new θ": new}
    yield work.by_parameter("v := βv + ∇J,  θ := θ − αv", columns, new is not None)
    yield f"α = {work.number(alpha)}, β = {work.number(work.fit.tuning.momentum)}."


def _newton(work: Working) -> Iterator[Note]:
    cost, theta = work.land.cost, work.theta
    H, slope = cost.hessian(theta), cost(theta)[1]
    yield work.by_parameter("The Hessian H", work.first_columns(list(work.land.symbols), H), False)
    columns = {"θ": theta, "∇J": slope, "H⁻¹∇J": (full := newton_direction(H, slope)[0])}
    new = theta - full if work.following is None else work.following
    yield work.by_parameter("θ := θ − H⁻¹∇J", columns | {"new θ": new})
    if not np.allclose(new, theta - full, rtol=1e-4, atol=1e-6):
        yield "The step taken differs: it was shortened, or H was estimated."


def _line_search(work: Working) -> Iterator[Note]:
    yield from _rows(work)
    columns = {"θ": work.theta, "∇J": work.land.cost(work.theta)[1]}
    if (new := work.following) is not None:
        columns |= {"move": new - work.theta, "new θ": new}
    title = OPTIMISERS[work.fit.settings[OPTIMIZER]].title
    yield work.by_parameter(title, columns, new is not None)
    yield "The direction comes from ∇J and earlier steps, and the length from a search along it."


def _normal_equation(work: Working) -> Iterator[Note]:
    fit, cost = work.fit, work.land.cost
    assert isinstance(fit, RegressionFit) and isinstance(cost, LinearCost)
    names, (rank, products) = _term_names(cost), _rank_and_products(fit)
    yield work.table("XᵀX", names, work.first_columns(names, cost.X.gram))
    matrix = "XᵀX + λL" if fit.settings[LAMBDA] else "XᵀX"
    if fit.settings[LAMBDA] and work.columns > 3:
        corner = np.diag(cost.penalty[: work.rows + 2])
        yield work.table("λL", names, work.first_columns(names, corner))
    columns = {"λL's diagonal": cost.penalty} if fit.settings[LAMBDA] and work.columns <= 3 else {}
    inverse = f"({matrix})⁻¹" if rank == len(names) or fit.settings[LAMBDA] else "pinv(XᵀX) "
    yield work.by_parameter(f"θ = {inverse}Xᵀy", columns | {"Xᵀy": products, "θ": work.land.centre})
    size = number(work.land.condition, 3) if np.isfinite(work.land.condition) else "above 10¹⁵"
    yield f"XᵀX has rank {rank:,} of {len(names):,}. The condition number of {matrix} is {size}."


@lru_cache(maxsize=1)
def _rank_and_products(fit: RegressionFit) -> tuple[int, Vector]:
    """X's rank, and Xᵀy."""
    centred, scaled = fit.regression.centred.costs[0], fit.regression.scaled.costs[0]
    _, rank = least_squares(*LinearCost(centred.X, centred.y, 0 * centred.penalty).stacked)
    return rank, scaled.X.transposed_times(scaled.y)


# Any other optimiser's step is shown as a move along a line.
WORKINGS = {"gd": _descent, "sgd": _stochastic, "momentum": _momentum, "newton": _newton}

PLOT = Plot(
    "step",
    "Step inspector",
    "One step's arithmetic, with real numbers to check by hand.",
    draw,
    suits=needs(OptimisedFit),
    inspects_step=True,
)
