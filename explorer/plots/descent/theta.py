"""The plot of θ as bars, which shrink as λ rises. θ₀ is set apart, as it is not penalised."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from explorer.arrays import Array, Matrix
from explorer.data.dataset import Dataset
from explorer.models.catalogue import MODEL
from explorer.models.common import CLASS_WEIGHT, SCALING
from explorer.models.fitting import solve
from explorer.models.model import Problem
from explorer.models.regression.fit import RegressionFit
from explorer.models.regression.setup import DEGREE, DROP, INTERCEPT, LAMBDA, LOSS
from explorer.models.settings import Settings
from explorer.notation import number, subscript
from explorer.plots.descent.cost_slice import machine_of, machine_words
from explorer.plots.figure import Axis, Bars, Figure, Ink, Mark, Rule, Text
from explorer.plots.marks import around
from explorer.plots.plot import Frame, Plot, Study, needs

# The pale bars are those of λ = 0, or of the next of these if θ has no bound there.
REFERENCE_LAMBDAS = (0.0, 0.01)
# Bars that differ by more than this factor go on an axis that is logarithmic away from zero.
UNEVEN = 40
# Pixels that a bar needs to have its value written on it.
LABEL_WIDTH = 48
# Names that are too long for the axis go in a key below it, if there are no more bars than this.
MOST_KEYED = 12
CHARACTER_WIDTH = 6.5  # pixels, on average


class Reference(NamedTuple):
    strength: float
    thetas: Matrix  # one row a machine


def ask(frame: Frame) -> Hashable | None:
    if not isinstance(frame.result, RegressionFit):
        return None
    kept = MODEL, DEGREE, DROP, SCALING, LOSS, INTERCEPT, CLASS_WEIGHT
    return frame.fit.data, frame.fit.settings.only(kept)


def answer(question: tuple[Dataset, Settings]) -> Iterator[Reference | None]:
    data, settings = question
    for strength in REFERENCE_LAMBDAS:
        for fit in solve(Problem(data, settings.updated({LAMBDA.name: strength}))):
            if isinstance(fit, RegressionFit) and fit.best:
                centres = [fit.landscape(index).centre for index in range(fit.machines)]
                yield Reference(strength, fit.basis.listed(np.array(centres)))
                return
            yield None


def draw(frame: Frame) -> Figure:
    fit, index = machine_of(frame)
    assert isinstance(fit, RegressionFit)
    landscape, reference = fit.landscape(index), frame.study
    start, theta, best = fit.basis.listed(
        np.array([*landscape.path[[0, frame.index]], landscape.centre])
    )
    backdrop = best
    if reference and reference.thetas.shape == (fit.machines, len(theta)):
        backdrop = reference.thetas[index]
    else:
        reference = None
    # The axis stays fixed along the run and as λ changes, so that the bars are seen to move.
    seen = np.concatenate([[0], backdrop, best, start, theta])
    typical = abs(best).max() or 1.0
    unit = 10 ** np.floor(np.log10(typical) - 1) if abs(seen).max() > UNEVEN * typical else None

    def height(values: Array) -> Array:
        return values if unit is None else np.arcsinh(values / unit)

    x = np.arange(len(theta)) + 0.0
    x[0] = -0.4 - len(theta) / 40
    marks: list[Mark] = []
    if reference and fit.settings[LAMBDA] > reference.strength:
        label = f"λ = {number(reference.strength)}"
        marks.append(Bars(x, height(backdrop), colour=Ink.FAINT, opacity=0.55, label=label))
    marks += [
        Bars(x[:1], height(theta[:1]), colour=Ink.MUTED, symbol="θ"),
        Bars(x[1:], height(theta[1:]), colour=Ink.ACCENT, symbol="θ"),
        Rule(y=0, colour=Ink.MUTED, dashed=False),
        Rule(x=(x[0] + 1) / 2, colour=Ink.FAINT),
    ]
    if frame.viewport.width / len(theta) >= LABEL_WIDTH:
        for place, top, value in zip(x, height(theta), theta, strict=True):
            marks.append(Text(place, top, number(value, 3), anchor=(0.5, float(value < 0))))
    names = ["θ₀", *map(fit.label, fit.terms.names)]
    notes = [words] if (words := machine_words(fit, index)) else []
    if len(theta) <= MOST_KEYED and _crowded(names, frame.viewport.width):
        symbols = [f"θ{subscript(j)}" for j in range(len(theta))]
        key = [f"{symbol}\u00a0{name}" for symbol, name in zip(symbols, names, strict=True)]
        names, notes = symbols, [",  ".join(key[1:]), *notes]
    limits = around(height(seen), 0.12)
    return Figure(
        marks,
        Axis("", (x[0] - 0.6, x[-1] + 0.6), ticks=list(zip(x.tolist(), names, strict=True))),
        Axis(
            "θ (scaled)" if landscape.scaled else "θ", limits, ticks=unit and _decades(unit, limits)
        ),
        notes=notes,
        readout=_readout(frame, fit, x, theta),
    )


def _crowded(names: list[str], width: float) -> bool:
    """Whether the longest name would be cut short under its bar."""
    return CHARACTER_WIDTH * max(map(len, names)) > width / len(names) - 4


def _readout(frame: Frame, fit: RegressionFit, x: Array, theta: Array) -> str:
    if not frame.focus.at:
        return ""
    j = int(abs(x - frame.focus.at[0]).argmin())
    term = f", for {fit.label(fit.terms.names[j - 1])}" if j else ""
    return f"θ{subscript(j)} = {number(theta[j], 4)}{term}"


def _decades(unit: float, limits: tuple[float, float]) -> list[tuple[float, str]]:
    """About three powers of ten on each side of zero."""
    count = int(max(-limits[0], limits[1]) / np.log(10))
    powers = unit * 10.0 ** np.arange(1, count + 1, -(-count // 3) or 1)
    values = np.concatenate([-powers[::-1], [0], powers])
    places = zip(np.arcsinh(values / unit).tolist(), values, strict=True)
    return [(place, number(value, 1)) for place, value in places if limits[0] < place < limits[1]]


PLOT = Plot(
    "theta",
    "Parameters θ",
    "Each θ as a bar, with its size at λ = 0 behind it.",
    draw,
    suits=needs(RegressionFit),
    study=Study(ask, answer),
    follows_focus=True,
)
