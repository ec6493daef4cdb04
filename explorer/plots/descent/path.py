"""The regularisation path: each θ at the minimum, against λ."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explorer.arrays import Array, Vector
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.models.regression.fit import RegressionFit
from explorer.models.regression.path import theta_path
from explorer.models.regression.setup import LAMBDA, PENALTY, Regression, choose_terms, lambda_range
from explorer.models.selection.cross_validation import essential, paced
from explorer.models.settings import Settings
from explorer.notation import number
from explorer.numerics.optimise.costs import LinearCost, RegressionCost
from explorer.plots.descent.cost_slice import machine_of, machine_words
from explorer.plots.figure import Axis, Figure, Ink, Layer, Line, Mark, Points, Rule, Text
from explorer.plots.marks import around
from explorer.plots.plot import Drag, Frame, Plot, Study, needs

# How many values of λ are solved. Least squares is quick enough to show the lasso's corners.
VALUES, VALUES_FOR_LEAST_SQUARES = 60, 200
# The largest terms get a colour and a name: this many where there is room, and else FEW_NAMED.
NAMED, FEW_NAMED = 8, 4
# More lines than this are too crowded to read, and slow to paint.
MOST_LINES = 200


class Question(NamedTuple):
    data: Dataset
    settings: Settings  # with λ = 1, so that moving λ asks nothing new
    kind: type[RegressionCost]


class Path(NamedTuple):
    question: Question
    lambdas: Vector  # all that are to be solved, from the largest down
    thetas: Array  # of the scaled terms, without θ₀. Shape (values solved so far, machines, terms)


def ask(frame: Frame) -> Question | None:
    if not isinstance(fit := frame.result, RegressionFit) or not fit.terms:
        return None
    return Question(fit.data, essential(fit.settings).updated({LAMBDA.name: 1.0}), fit.kind)


def answer(question: Question) -> Iterator[Path]:
    data, settings, kind = question
    regression = Regression(data, settings, kind, choose_terms(data, settings))
    low, high = np.clip(lambda_range(data, settings, regression.terms), 1e-300, LAMBDA.limits[1])
    count = VALUES_FOR_LEAST_SQUARES if kind is LinearCost and regression.has_l1 else VALUES
    lambdas = np.geomspace(high, min(low, high / 10), count)
    spread, found = regression.scaled_basis.scaling.spread, []

    def work() -> Iterator[None]:
        for thetas in theta_path(regression, lambdas.tolist()):
            if thetas is not None:
                found.append(thetas[:, -len(spread) :] * spread)
            yield

    for _ in paced(work()):
        yield Path(question, lambdas, np.array(found))


def draw(frame: Frame) -> Figure:
    fit, machine = machine_of(frame)
    assert isinstance(fit, RegressionFit)
    if not fit.terms:
        raise ExplorerError("λ acts on the terms, and all of them are dropped. Keep a term.")
    path: Path | None = frame.study
    if not path or path.thetas.shape[1:] != (fit.machines, len(fit.terms)):
        return Figure(notes=["Following θ as λ falls…"])
    lambdas, thetas = path.lambdas[: len(path.thetas)], path.thetas[:, machine]
    low, high = float(path.lambdas[-1]), float(path.lambdas[0])
    landscape = fit.landscape(machine)
    present = landscape.path[frame.index, -len(fit.terms) :]
    x = float(np.clip(fit.settings[LAMBDA], low, high))
    limits = around(np.append(thetas, 0), 0.1)

    largest_first = np.argsort(-abs(thetas).max(axis=0), kind="stable")[:MOST_LINES]
    named, others = np.split(largest_first, [NAMED if frame.viewport.roomy else FEW_NAMED])
    marks: list[Mark] = [Rule(y=0, colour=Ink.FAINT, dashed=False)]
    if len(others):
        ys = np.vstack([thetas[:, others], np.full(len(others), np.nan)]).T.ravel()
        xs = np.tile(np.append(lambdas, np.nan), len(others))
        marks.append(Line(xs, ys, colour=Ink.MUTED, width=1, opacity=0.5))
    for colour, j in enumerate(np.sort(named)):
        marks.append(
            Line(lambdas, thetas[:, j], colour=colour, label=fit.label(fit.terms.names[j]))
        )
        if x == fit.settings[LAMBDA]:
            at = np.array([x]), present[[j]]
            marks.append(Points(*at, colour=colour, shape=0, size=8, layer=Layer.FRONT))
    label = f" λ = {number(fit.settings[LAMBDA], 3)} "
    anchor = float(x > (low * high) ** 0.5), -0.3
    marks += [
        Rule(x=x, colour=Ink.MUTED, width=1.2),
        Text(x, limits[0], label, colour=Ink.MUTED, anchor=anchor, backed=True),
    ]
    return Figure(
        marks,
        Axis("λ", (low / 1.3, high * 1.3), log=True),
        Axis("θ (scaled)" if landscape.scaled else "θ", limits),
        notes=[f"{machine_words(fit, machine)} {_summary(fit, present)}".strip()],
        grid=True,
        readout=_readout(path, machine, frame.focus.at[0]) if frame.focus.at else "",
    )


def _summary(fit: RegressionFit, theta: Vector) -> str:
    if fit.settings[PENALTY] != "l1":
        return "L2 shrinks θ, but never to zero."
    return f"L1 zeroes one term after another: {_in_use(theta)}."


def _in_use(theta: Vector) -> str:
    used = np.count_nonzero(theta)
    return f"{used:,} of {len(theta):,} {'is' if used == 1 else 'are'} in use"


def _readout(path: Path, machine: int, x: float) -> str:
    text = f"λ = {number(_rounded(x))}"
    nearest = int(abs(np.log(path.lambdas / x)).argmin())
    if path.question.settings[PENALTY] == "l1" and nearest < len(path.thetas):
        text += f": {_in_use(path.thetas[nearest, machine])}"
    return text


def _rounded(x: float) -> float:
    return min(float(f"{x:.2g}"), LAMBDA.limits[1])


def pick(frame: Frame, *_: float) -> Drag | None:
    return (lambda x, y: {LAMBDA.name: _rounded(x)}) if frame.study else None


PLOT = Plot(
    "path",
    "Path of θ against λ",
    "How each θ shrinks as λ rises, under the L1 or the L2 penalty. Click to set λ.",
    draw,
    suits=needs(RegressionFit),
    pick=pick,
    study=Study(ask, answer, keeps_old_result=True),
    follows_focus=True,
)
