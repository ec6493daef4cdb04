"""What one point costs against its margin, under the log, hinge and squared losses."""

from collections.abc import Callable

import numpy as np

from explorer.arrays import Vector
from explorer.models.catalogue import model_of
from explorer.models.classes import one_vs_rest, row_weights
from explorer.models.fit import Fit
from explorer.notation import number
from explorer.numerics.optimise.costs import sigmoid
from explorer.plots.canvas.slice import machine
from explorer.plots.figure import Axis, Figure, Ink, Line, Mark, Rule, Text
from explorer.plots.marks import around, data_points
from explorer.plots.plot import Frame, Plot

# By name: the loss at a margin, and its colour in the palette while it is not the one in use.
LOSSES: dict[str, tuple[Callable[[Vector], Vector], int]] = {
    "log": (lambda margin: np.logaddexp(0, -margin), 6),
    "hinge": (lambda margin: np.maximum(1 - margin, 0), 2),
    "squared": (lambda margin: sigmoid(-margin) ** 2 / 2, 3),  # ½(h − y)², where h is a sigmoid
}
# The margins that the axis always covers, and those that it never goes beyond.
NARROWEST, WIDEST = (-2.0, 3.0), (-8.0, 8.0)


def draw(frame: Frame) -> Figure:
    fit, data = frame.fit, frame.fit.data
    chosen = machine(frame.settings, data)
    margin_loss = model_of(fit).margin_loss
    assert margin_loss
    in_use = margin_loss(fit.settings)
    margins = margins_of(fit, frame.at, chosen)
    costs = LOSSES[in_use][0](margins)
    # The axes fit the final step, so that they hold still while the run plays.
    left, right = around(np.append(margins_of(fit, -1, chosen), NARROWEST).clip(*WIDEST), 0.04)
    top = 1 - left
    x = np.union1d(np.linspace(left, right, 200), [1.0])  # the hinge's corner is at 1
    marks: list[Mark] = [Rule(x=0, colour=Ink.FAINT, dashed=False)]
    for name, (loss, colour) in LOSSES.items():
        if name == in_use:
            marks.append(Line(x, loss(x), width=2.2, label=name))
        else:
            marks.append(Line(x, loss(x), colour=colour, width=1.6, dashed=True, label=name))
    marks += data_points(data, margins, costs)
    if beyond := np.count_nonzero(margins > right):
        marks.append(Text(right, 0, f"{beyond:,} more →", anchor=(1, -0.6), colour=Ink.MUTED))
    if beyond := np.count_nonzero(margins < left):
        marks.append(Text(left, top, f"← {beyond:,} more", anchor=(-0.3, 1), colour=Ink.MUTED))
    weights = row_weights(data, fit.settings)
    mean = number(float(np.average(costs, weights=weights)))
    note = f"{'Mean' if weights is None else 'Weighted mean'} {in_use} loss {mean}"
    if chosen is not None:
        note += f", for {data.classes[chosen]} against the rest"
    elif len(data.classes) > 2:
        note += ", with each point in its own class's classifier"
    margin = "margin y · θᵀx" if fit.probabilistic else "margin y · g(x)"
    x_axis, y_axis = Axis(f"{margin}, for y = ±1", (left, right)), Axis("loss", (-0.05 * top, top))
    return Figure(marks, x_axis, y_axis, notes=[f"{note}."])


def margins_of(fit: Fit, at: int, chosen: int | None) -> Vector:
    """Each training row's margin in the chosen classifier, or else in its own class's."""
    margins = one_vs_rest(fit.data).T * fit.assessments(at)[0].scored.scores
    if margins.shape[1] > 1 and chosen is None:
        return margins[np.arange(len(margins)), fit.data.y]
    return margins[:, chosen or 0]


PLOT = Plot(
    "loss",
    "Loss",
    "One point's cost against its margin under the log, hinge and squared losses.",
    draw,
    suits=lambda model: model.margin_loss is not None,
)
