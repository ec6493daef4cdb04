"""Each point's α against its margin y·g(x). At the optimum they obey the KKT conditions."""

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.models.svm.fit import DualFit, SvmFit
from explorer.models.svm.svr import SvrFit
from explorer.notation import number
from explorer.plots.canvas.slice import machine
from explorer.plots.figure import Axis, Figure, Ink, Layer, Mark, Points, Rule, Text
from explorer.plots.marks import around, data_points
from explorer.plots.plot import Frame, Plot, needs

# A polynomial's margins run into the thousands, and everything of interest happens near 1.
WIDEST = (-4.0, 6.0)


def draw(frame: Frame) -> Figure:
    fit = frame.fit
    if isinstance(fit, SvrFit):
        return _of_regression(fit, frame.at)
    assert isinstance(fit, SvmFit)
    return _of_classifier(fit, frame.at, machine(frame.settings, fit.data))


def _of_classifier(fit: SvmFit, at: int, chosen: int | None) -> Figure:
    def shown(values: Matrix) -> Vector:
        return fit.own(values) if chosen is None else values[:, chosen]

    margins, alpha = shown(fit.margins(at)), shown(fit.alpha(at))
    # The axes fit the final step, so that they hold still while the run plays.
    x = around(np.append(shown(fit.margins()), [0, 2]).clip(*WIDEST))
    highest = max(alpha.max(), shown(fit.alpha()).max()) or _height_while_empty(fit)
    y = around(np.array([0, highest]), 0.08)

    marks: list[Mark] = [Rule(x=0, colour=Ink.FAINT, dashed=False), Rule(x=1, colour=Ink.MUTED)]
    for bound in np.unique(fit.bounds()):
        if highest > 0.95 * bound:
            weight = "" if bound == fit.setup.C else number(bound / fit.setup.C, 3)
            label = Text(x[1], bound, f"α = {weight}C", anchor=(1, 1.2), colour=Ink.MUTED)
            marks += [Rule(y=bound, colour=Ink.FAINT), label]
    marks += data_points(fit.data, margins, alpha)
    if beyond := np.count_nonzero(margins > x[1]):
        marks.append(Text(x[1], 0, f"{beyond:,} more →", anchor=(1, -0.6), colour=Ink.MUTED))
    if beyond := np.count_nonzero(margins < x[0]):
        marks.append(Text(x[0], highest, f"← {beyond:,} more", anchor=(0, 1.6), colour=Ink.MUTED))
    if fit.machines == 1 or chosen is not None:
        marks += _moved(fit.pairs(at)[chosen or 0], margins, alpha)

    title = ""
    if fit.machines > 1:
        title = (
            "Margins, each in its class's machine"
            if chosen is None
            else f"Margins, {fit.data.classes[chosen]} against the rest"
        )
    return Figure(marks, Axis("y · g(x)", x), Axis("α", y), title=title)


def _of_regression(fit: SvrFit, at: int) -> Figure:
    residuals, weights, C = fit.residuals(at), fit.weights(at)[:, 0], fit.setup.C
    reach = max(np.abs(fit.residuals()).max(), 1.5 * fit.tube)
    highest = max(fit.alpha(at).max(), fit.alpha().max()) or _height_while_empty(fit)
    x, y = around(np.array([-reach, reach])), around(np.array([-highest, highest]), 0.08)
    marks: list[Mark] = []
    for side, sign in (-1, "−"), (1, "+"):
        marks.append(Rule(x=side * fit.tube, colour=Ink.MUTED, label="±ε" if side > 0 else ""))
        if highest > 0.95 * C:
            anchor = 0.5 - side / 2, 0.5 + 0.7 * side
            label = Text(x[side < 0], side * C, f"{sign}C", anchor=anchor, colour=Ink.MUTED)
            marks += [Rule(y=side * C, colour=Ink.FAINT), label]
    marks += data_points(fit.data, residuals, weights)
    marks += _moved(fit.pairs(at)[0], residuals, weights)
    return Figure(marks, Axis("y − h", x), Axis("α − α*", y))


def _height_while_empty(fit: DualFit) -> float:
    """How high the axis reaches while every α is 0."""
    return 1.0 if fit.setup.hard else fit.setup.C


def _moved(pair: tuple[int, int] | None, x: Vector, y: Vector) -> list[Points]:
    if pair is None:
        return []
    place = x[list(pair)], y[list(pair)]
    return [Points(*place, colour=Ink.RUN, size=20, fill=None, width=2.4, layer=Layer.FRONT)]


PLOT = Plot(
    "margins",
    "Margins",
    "Each point's α against y·g(x), or SVR's y − h: it is between 0 and C only on the margin.",
    draw,
    suits=needs(DualFit),
)
