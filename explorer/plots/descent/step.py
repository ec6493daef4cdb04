"""The arithmetic of the step that leaves the present θ, in numbers that can be checked by hand."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.models.optimising import OptimisedFit
from explorer.models.regression.fit import RegressionFit
from explorer.models.settings import Hint, Switch
from explorer.notation import number, subscript
from explorer.numerics.optimise.costs import Cost, LinearCost, RegressionCost, sigmoid
from explorer.numerics.optimise.least_squares import least_squares
from explorer.plots.descent.cost_slice import machine_of, machine_words
from explorer.plots.figure import Figure, Prompt, Tabulation
from explorer.plots.plot import Frame, Plot, needs

# A number below this share of its column's largest is rounding, and is written as 0.
ROUNDING = 1e-14

SHOW_UPDATE = Switch(
    "show_update",
    label="show the update",
    default=True,
    more=True,
    help="Turn this off to see only the numbers that a step starts from, and work it out by hand.",
)


class Page:
    """The `Worksheet` on which an optimiser explains a step. It keeps as much as will fit."""

    def __init__(self, frame: Frame) -> None:
        self.fit, self.machine = fit, machine = machine_of(frame)
        self.landscape, index = fit.landscape(machine), frame.index
        taken = fit.steps[index]
        self.title = f"From step {taken:,} to {taken + 1:,}"
        self.notes: list[str | Tabulation] = []
        self.cost: Cost = self.landscape.cost
        self.tuning, self.step = fit.tuning, fit.history[index][machine]
        self.theta, self.best = self.landscape.path[index], self.landscape.centre
        recorded = fit.steps[index + 1 : index + 2] == (taken + 1,)
        self.following = self.landscape.path[index + 1] if recorded else None
        self.following_rate = fit.history[index + 1 if recorded else index][machine].rate
        self.roomy, self._guided = frame.viewport.roomy, frame.guide is not None
        self._update = frame.settings[SHOW_UPDATE]
        self._rows, self._columns, self._digits = (6, 5, 6) if self.roomy else (3, 3, 4)
        self._terms = [symbol.replace("θ", "x") for symbol in self.landscape.symbols]

    def number(self, value: float) -> str:
        return number(value, self._digits)

    def say(self, text: str) -> None:
        self.notes.append(text)

    def aside(self, text: str) -> None:
        if not self._guided:
            self.say(text)

    def table(self, title: str, columns: Mapping[str, Vector], answer: bool = True) -> None:
        self._tabulate(title, list(self.landscape.symbols), columns, answer)

    def matrix(self, title: str, matrix: Matrix, by_term: bool = False) -> None:
        names = self._terms if by_term else list(self.landscape.symbols)
        self._tabulate(title, names, self._first_columns(names, matrix))

    def predictions(self, batch: Indices | None = None) -> None:
        cost = self.cost
        if not isinstance(cost, RegressionCost):
            return
        most = self._rows + 2
        rows = np.arange(min(len(cost.y), most)) if batch is None else batch[:most]
        X, y, linear = cost.X[rows].whole(), cost.y[rows], isinstance(cost, LinearCost)
        h, y = (X @ self.theta, y) if linear else (sigmoid(X @ self.theta), (y + 1) / 2)
        columns = self._first_columns(self._terms, X) | {"h": h, "y": y, "h − y": h - y}
        if cost.weights is not None:
            columns["w"] = cost.weights[rows]
        over = f"m = {len(cost.y):,} rows" if batch is None else f"a batch of {len(batch):,}"
        formula = f"h = {'Xθ' if linear else 'g(Xθ)'}"
        title = f"{formula if self._update else 'Predictions and residuals'}, over {over}"
        self._tabulate(title, [f"{row + 1:,}" for row in self.fit.data.rows[rows]], columns)

    def conditioning(self) -> tuple[int, float]:
        return _rank(self.fit), self.landscape.condition

    def _tabulate(
        self, title: str, names: list[str], columns: Mapping[str, Vector], answer: bool = False
    ) -> None:
        count = len(next(iter(columns.values())))
        shown = count if count <= self._rows + 1 else self._rows
        cells = np.array([each[:shown] for each in columns.values()])
        cells[abs(cells) < ROUNDING * abs(cells).max(axis=1, keepdims=True)] = 0
        rows = [[names[i], *map(self.number, cells[:, i])] for i in range(shown)]
        strong = [(i, len(columns)) for i in range(shown) if answer]
        rows += [["⋮"]] if shown < count else []
        self.notes.append(Tabulation(rows, ["", *columns], title, strong=strong))

    def _first_columns(self, names: list[str], matrix: Matrix) -> dict[str, Vector]:
        kept = dict(zip(names[: self._columns], matrix.T, strict=False))
        if len(names) > self._columns:
            kept[f"{names[self._columns - 1]} …"] = kept.pop(names[self._columns - 1])
        return kept


def draw(frame: Frame) -> Figure:
    page = Page(frame)
    if frame.settings[SHOW_UPDATE] or not isinstance(page.cost, RegressionCost):
        page.fit.optimiser.explain(page)
    else:
        page.fit.optimiser.explain_inputs(page)
    if isinstance(page.fit, RegressionFit) and not page.fit.data.encoding.numeric:
        page.say(_legend(page.fit, 5 if page.roomy else 2))
    scaled = "X and θ are scaled." if page.landscape.scaled else ""
    if remarks := f"{machine_words(page.fit, page.machine)} {scaled}".strip():
        page.say(remarks)
    if scaled and page.roomy:
        page.say(Prompt("Textbook gives the plain numbers."))
    return Figure(title=page.title, notes=page.notes)


def _legend(fit: RegressionFit, most: int) -> str:
    """What the first columns of X are, where they are not simply the table's numbers."""
    encoding = fit.data.encoding
    said = []
    for j, term in enumerate(fit.terms.products[:most], 1):
        if len(term) == 1:
            kind = "the indicator of " if encoding.indicators[term[0]] else ""
            unit = " in days since 1970" if term[0] in encoding.dates else ""
            said.append(f"x{subscript(j)} is {kind}{encoding.titles[term[0]]}{unit}")
    return "; ".join(said) + ("; …" if len(fit.terms) > len(said) else ".")


@lru_cache(maxsize=1)
def _rank(fit: RegressionFit) -> int:
    """The rank of X, from the centred columns, which lose the fewest digits."""
    centred = fit.regression.centred.costs[0]
    return least_squares(*LinearCost(centred.X, centred.y, 0 * centred.penalty).stacked)[1]


def hints(frame: Frame) -> dict[str, Hint]:
    return {SHOW_UPDATE.name: Hint(hidden=not isinstance(frame.result, RegressionFit))}


PLOT = Plot(
    "step",
    "Step inspector",
    "One step's arithmetic, with real numbers to check by hand.",
    draw,
    suits=needs(OptimisedFit),
    settings=(SHOW_UPDATE,),
    hints=hints,
    inspects_step=True,
)
