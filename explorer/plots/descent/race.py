"""Optimisers, scalings or learning rates, raced from one start."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, SettingError
from explorer.models.common import ITERATIONS, SCALING
from explorer.models.fitting import solve
from explorer.models.model import Problem
from explorer.models.optimising import ALPHA, OPTIMIZER, PLAIN_DESCENT, USUAL_RACERS, OptimisedFit
from explorer.models.regression.fit import RegressionFit
from explorer.models.settings import Choice, Hint, Names, Numbers, Settings
from explorer.notation import number
from explorer.numerics.run import Status
from explorer.plots.descent.cost_slice import (
    CostSlice,
    cost_grid,
    extent,
    machine_of,
    slice_of,
)
from explorer.plots.descent.surface import step_dots
from explorer.plots.figure import Axis, Figure, Line, Mark, Points, Tabulation
from explorer.plots.marks import around
from explorer.plots.plot import Frame, Plot, Study, Viewport, needs

# The learning rates raced, as shares of the limit: from very slow to divergent.
SHARES_OF_LIMIT = (0.02, 0.1, 0.4, 0.9, 1.1)
# Where α has no known limit, these multiples of the α in use are raced.
MULTIPLES = (0.1, 0.3, 1, 3, 10)
MOST_RATES = 10  # the palette's colours
# The curves show this many powers of ten of J's fall.
DECADES = 10
WIDEST = 1.4  # the most that the paths' range is wider than it is tall

RACE_BY = Choice(
    "race_by",
    label="race",
    default="optimizer",
    options={"optimizer": "Optimisers", "scaling": "Scalings", "alpha": "Learning rates"},
    help="What differs between the runs of the race.",
)
RACE_AGAINST = Choice(
    "race_against",
    label="against",
    default="steps",
    options={"steps": "Steps", "evaluations": "Cost evaluations", "time": "Time"},
    help="What the race's horizontal axis counts.",
)
RACERS = Names(
    "racers",
    label="racers",
    default=USUAL_RACERS,
    help="The optimisers to race.",
)
RACE_ALPHAS = Numbers(
    "race_alphas",
    label="rates to race",
    default=(),
    more=True,
    help="The values of α to race. By default some on each side of the limit.",
)
RACE_SHOWS = Choice(
    "race_shows",
    label="race shows",
    default="cost",
    options={"cost": "The fall of J", "paths": "The paths"},
    more=True,
    help="What the race shows first, and alone where there is no room for both.",
)


class Race(NamedTuple):
    data: Dataset
    entrants: tuple[tuple[str, Settings], ...]


class Result(NamedTuple):
    title: str
    fit: OptimisedFit


def ask(frame: Frame) -> Hashable | None:
    if not isinstance(frame.result, OptimisedFit):
        return None
    fit, given = frame.result, frame.settings
    # An automatic α is chosen afresh for each entrant, and a θ set by hand becomes the start.
    shared = fit.settings.updated(
        {ALPHA.name: given[ALPHA], ITERATIONS.name: fit.settings[ITERATIONS] or None}
    )
    try:
        entrants = _entrants(frame, shared)
    except ExplorerError:
        return None  # `draw` gives the reason
    return Race(fit.data, tuple((title, shared.updated(each)) for title, each in entrants.items()))


def _entrants(frame: Frame, shared: Settings) -> Mapping[str, Mapping[str, object]]:
    """Each run's title, and the settings in which it differs."""
    fit, given = machine_of(frame)[0], frame.settings
    if given[RACE_BY] == "optimizer":
        if unknown := [name for name in given[RACERS] if name not in OPTIMIZER.options]:
            raise SettingError(f"There is no optimiser called {unknown[0]!r:.60} to race.")
        ticked = [name for name in fit.optimisers if name in given[RACERS]]
        if not ticked:
            raise ExplorerError("Tick the optimisers to race.")
        return {fit.optimisers[name]: {OPTIMIZER.name: name} for name in ticked}
    descent = {OPTIMIZER.name: shared[OPTIMIZER] if fit.optimiser.has_alpha else PLAIN_DESCENT}
    if given[RACE_BY] == "scaling":
        if not isinstance(fit, RegressionFit):
            raise ExplorerError("This model has no features to scale. Race something else.")
        each = SCALING.options.items()
        return {title: {**descent, SCALING.name: name, ALPHA.name: None} for name, title in each}
    rates = [ALPHA.parse(rate) for rate in given[RACE_ALPHAS][:MOST_RATES]]
    if not rates:
        base = fit.alpha_limit or fit.tuning.alpha
        factors = SHARES_OF_LIMIT if fit.alpha_limit else MULTIPLES
        rates = [float(f"{factor * base:.2g}") for factor in factors]
    return {f"α = {rate:g}": {**descent, ALPHA.name: rate} for rate in rates}


def answer(race: Race) -> Iterator[tuple[Result, ...]]:
    """The runs take turns, so that a slow one keeps no other waiting."""
    runs = {title: solve(Problem(race.data, each, watched=True)) for title, each in race.entrants}
    results: dict[str, Result | None] = dict.fromkeys(runs)
    while runs:
        for title, run in list(runs.items()):
            fit = next(run, None)
            if fit is None:
                del runs[title]
            elif isinstance(fit, OptimisedFit):
                results[title] = Result(title, fit)
            yield tuple(filter(None, results.values()))


def draw(frame: Frame) -> Figure:
    section = slice_of(frame)
    _entrants(frame, section.fit.settings)  # raises the reason, if there can be no race
    shape = section.fit.thetas.shape[1:]  # a study may be an edit behind the fit
    results = [result for result in frame.study or () if result.fit.thetas.shape[1:] == shape]
    if not results:
        return Figure(notes=["Racing…"])
    panels = [_cost_curves(results, section.machine, frame.settings[RACE_AGAINST])]
    if section.across != section.up:
        first = frame.settings[RACE_SHOWS] == "paths"
        if first or frame.viewport.roomy:
            paths = _paths(results, section, frame.viewport, frame.time_budget)
            panels.insert(0 if first else 1, paths)
    return replace(
        panels[0],
        beside=panels[1] if frame.viewport.roomy and len(panels) > 1 else None,
        beside_share=0.5,
        notes=[
            _results_table(results, section.machine, frame),
            *(section.notes() if frame.viewport.roomy else ()),
        ],
    )


def _spent(fit: OptimisedFit, machine: int, against: str) -> Vector:
    if against == "steps":
        return np.array(fit.steps, float)
    steps = [each[machine] for each in fit.history]
    return np.array([1e3 * s.seconds if against == "time" else s.evaluations for s in steps])


def _cost_curves(results: list[Result], machine: int, against: str) -> Figure:
    """How far J still has to fall. Both axes are logarithmic: runs differ by powers of ten."""
    landscapes = [result.fit.landscape(machine) for result in results]
    excesses = [
        each.values - min(each.cost(each.centre)[0], each.values.min()) for each in landscapes
    ]
    height = max(excess[0] for excess in excesses) or 1.0
    floor = height * 10.0**-DECADES
    spent = [_spent(result.fit, machine, against) for result in results]
    # The start costs nothing, which a logarithmic axis cannot show: it goes at the left edge.
    edge = min(each[1:][each[1:] > 0].min(initial=1) for each in spent) / 2
    marks: list[Mark] = []
    for colour, (excess, x) in enumerate(zip(excesses, spent, strict=True)):
        x, y = np.append(edge, np.maximum(x[1:], edge)), np.maximum(excess, floor)
        end = int(np.argmax(y <= floor)) or len(y) - 1
        marks.append(Line(x[: end + 1], y[: end + 1], colour=colour))
        marks.append(Points(x[[end]], y[[end]], colour=colour, size=9))
    label = {"time": "milliseconds"}.get(against, RACE_AGAINST.options[against].lower())
    ends = [mark.x[-1] for mark in marks if isinstance(mark, Line)]
    furthest = 10 ** around(np.log10([edge, *ends]))[1]
    x_axis = Axis(label, (edge, max(furthest, 10 * edge)), log=True)
    return Figure(marks, x_axis, Axis("J − least J", (floor / 4, height * 30), log=True), grid=True)


def _paths(
    results: list[Result], section: CostSlice, viewport: Viewport, time_budget: float
) -> Figure:
    # At equal scales, a wide strip would leave the paths tiny.
    box = extent(section, viewport._replace(width=min(viewport.width, WIDEST * viewport.height)))
    sampled = cost_grid(section, box, time_budget)
    marks = [*sampled.background[:-1]]
    paths = [np.array(section.place(_path_on(section, result.fit))) for result in results]
    # The longest paths go underneath, where their zigzags hide no other.
    lengths = [np.hypot(*np.diff(path)).sum() for path in paths]
    for colour in np.argsort(lengths)[::-1].tolist():
        x, y = paths[colour]
        marks.append(Line(x, y, colour=colour, width=1.5, opacity=0.85))
        dotted, sizes = step_dots(x, y, box, viewport)
        marks.append(Points(x[dotted], y[dotted], colour=colour, size=sizes))
    return Figure([*marks, sampled.background[-1]], *section.axes(box), rough=sampled.rough)


def _path_on(section: CostSlice, fit: OptimisedFit) -> Matrix:
    """A run's path in the surface's coordinates, whatever its own scaling."""
    if isinstance(fit, RegressionFit) and isinstance(section.fit, RegressionFit):
        return section.fit.regression.scaled.basis.convert(
            fit.thetas[:, section.machine], fit.basis
        )
    return fit.thetas[:, section.machine]


def _results_table(results: list[Result], machine: int, frame: Frame) -> Tabulation:
    header = ["steps", "condition", "evaluations", "ms", "J"]
    if frame.guide or not frame.viewport.roomy:
        spent = "ms" if frame.settings[RACE_AGAINST] == "time" else "evaluations"
        header = ["steps", "condition" if frame.settings[RACE_BY] == "scaling" else spent]
    rows = []
    for title, fit in results:
        last, status = fit.history[-1][machine], fit.outcome.status
        condition = fit.landscape(machine).condition
        cells = {
            "steps": ("" if status is Status.CONVERGED else f"{status}: ") + f"{fit.steps[-1]:,}",
            "condition": number(condition, 3) if np.isfinite(condition) else "∞",
            "evaluations": f"{last.evaluations:,.0f}",
            "ms": f"{1e3 * last.seconds:,.2f}",
            "J": number(last.value),
        }
        rows.append([title, *(cells[name] for name in header)])
    return Tabulation(rows, ["", *header], colours=range(len(rows)))


def hints(frame: Frame) -> dict[str, Hint]:
    by, fit = frame.settings[RACE_BY], frame.result
    options = fit.optimisers if isinstance(fit, OptimisedFit) else {}
    return {
        RACERS.name: Hint(options=options, hidden=by != "optimizer" or not options),
        RACE_ALPHAS.name: Hint(hidden=by != "alpha"),
    }


PLOT = Plot(
    "race",
    "Race",
    "Optimisers, scalings or learning rates from one start: their paths, and how fast J falls.",
    draw,
    suits=needs(OptimisedFit),
    settings=(RACE_BY, RACE_AGAINST, RACERS, RACE_ALPHAS, RACE_SHOWS),
    hints=hints,
    study=Study(ask, answer),
    varies_settings=True,
    follows_step=False,
)
