"""What one point costs against the probability h that logistic regression gives it."""

import numpy as np

from explorer.data.dataset import Task
from explorer.errors import ExplorerError
from explorer.models.regression.fit import RegressionFit
from explorer.models.regression.setup import LOSS
from explorer.notation import counted, number
from explorer.numerics.optimise.costs import sigmoid
from explorer.plots.evaluation.loss import LOSSES, margins_of
from explorer.plots.figure import Axis, Figure, Ink, Line, Mark, Text
from explorer.plots.marks import data_points
from explorer.plots.plot import Frame, Plot

# By loss: its formula for a point with y = 0, and for one with y = 1.
FORMULAS = {"log": ("−log(1 − h)", "−log h"), "squared": ("½h²", "½(1 − h)²")}
# The highest loss on the axis. Both losses share it, so that they can be compared.
TOP = 5.0
SCORES = np.linspace(-8, 8, 321)  # evenly spaced scores crowd h where the log loss is steepest


def draw(frame: Frame) -> Figure:
    fit, data = frame.fit, frame.fit.data
    if len(data.classes) != 2:
        raise ExplorerError("This plot needs two classes. The Loss plot takes any number.")
    name = fit.settings[LOSS]
    loss = LOSSES[name][0]
    marks: list[Mark] = []
    for code, sign in enumerate((-1, 1)):
        label = f"y = {code}: {FORMULAS[name][code]}"
        colour = data.colours[code]
        marks.append(Line(sigmoid(SCORES), loss(sign * SCORES), colour=colour, label=label))
    margins = margins_of(fit, frame.at, None)
    h, costs = sigmoid(np.where(data.y == 1, margins, -margins)), loss(margins)
    marks += data_points(data, h, np.minimum(costs, TOP))
    if above := int(np.count_nonzero(costs > TOP)):
        words = f"{counted(above, 'point')} above {number(TOP)}, drawn at {number(TOP)}"
        marks.append(Text(0.5, TOP, words, anchor=(0.5, 0.5), colour=Ink.MUTED))
    x_axis = Axis("h, the predicted probability that y = 1", (-0.04, 1.04))
    return Figure(marks, x_axis, Axis(f"{name} loss", (-0.05 * TOP, 1.15 * TOP)), grid=True)


PLOT = Plot(
    "point-loss",
    "Loss against h",
    "What one point costs at each predicted probability h, with the training points on the curves.",
    draw,
    suits=lambda model: model.task is Task.CLASSES and issubclass(model.fit, RegressionFit),
)
