"""The plot of the solver's objective against the step."""

from dataclasses import replace

import numpy as np

from explorer.errors import ExplorerError
from explorer.models.settings import Switch
from explorer.plots.figure import Axis, Figure, Ink, Line, Mark, Points
from explorer.plots.marks import around
from explorer.plots.plot import Frame, Plot

# The least range shown, as a share of the value: a finer one would make rounding look like change.
FLAT = 0.01

LOG_COST = Switch(
    "log_cost",
    label="logarithmic axis",
    default=False,
    more=True,
    help="Draw the cost on a logarithmic axis, where slow progress shows.",
)


def draw(frame: Frame) -> Figure:
    curves = frame.fit.curves()
    if not curves:
        raise ExplorerError("This model is solved in one go, so it has no steps to show.")
    steps, now = np.array(frame.fit.steps), frame.index
    marks: list[Mark] = []
    for (title, values), colour in zip(curves.items(), (Ink.RUN, Ink.ACCENT), strict=False):
        label = title.split()[0] if len(curves) > 1 else ""
        marks += [
            Line(steps[now:], values[now:], colour=Ink.FAINT, width=1.5),
            Line(
                steps[: now + 1],
                values[: now + 1],
                colour=colour,
                width=2.4,
                label=label,
                symbol="J",
            ),
            Points(steps[[now]], values[[now]], colour=colour, symbol="J"),
        ]
    (title, first), *others = curves.items()
    log = frame.settings[LOG_COST] and bool((first > 0).any())
    y = Axis(title, log=log)
    if others and not log:
        # A primal starts far above its dual: keep to the part where the gap closes.
        highest = min(others[0][1].max(), 2 * max(first.max(), others[0][1][-1]))
        y = Axis("objective", around(np.append(first, highest)))
    if not log and np.ptp(values := np.concatenate([*curves.values()])) < FLAT * abs(first[-1]):
        y = replace(y, limits=around(np.r_[values, first[-1] * (1 + np.array([-FLAT, FLAT]))]))
    label = "step, from the last answer" if frame.fit.continued else "step"
    x = Axis(label, around(np.array([0, max(steps[-1], 1)])), whole=True)
    return Figure(marks, x, y, title="Cost" if not others else "Dual and primal")


PLOT = Plot(
    "cost",
    "Cost or dual",
    "J against the step; for the SVM, the dual and the primal closing their gap.",
    draw,
    suits=lambda model: model.fit.iterative,
    settings=(LOG_COST,),
)
