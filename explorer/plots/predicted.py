"""Predicted against actual: a scatter for numbers, the confusion matrix for classes."""

import numpy as np

from explorer.arrays import Array
from explorer.data.dataset import Dataset
from explorer.models.evaluation.metrics import Assessment
from explorer.models.settings import Hint, Switch
from explorer.plots.figure import Axis, Figure, Image, Ink, Line, Mark, Text
from explorer.plots.marks import around, data_points, quantised, ramp
from explorer.plots.plot import Frame, Plot

ON_TEST = Switch(
    "count_test",
    label="count the test points",
    default=False,
    help="Make the confusion matrix and the ROC curve from the test points, not the training ones.",
)


def counted_rows(frame: Frame) -> tuple[Assessment, str]:
    """The assessment of the rows that the user has chosen to count, and a suffix for a title."""
    training, *test = frame.fit.assessments(frame.at)
    wanted = frame.settings[ON_TEST]
    return (test[0], " (test)") if wanted and test else (training, "")


def draw(frame: Frame) -> Figure:
    fit, data = frame.fit, frame.fit.data
    if data.classes:
        part, suffix = counted_rows(frame)
        return _confusion(data, part.confusion, f"Confusion matrix{suffix}")
    predicted = fit.decide(fit.training_scores(frame.at))
    assert data.y is not None
    limits = around(data.y, 0.15)
    ends = np.array(limits)
    marks = [Line(ends, ends, colour=Ink.MUTED, width=1, dashed=True)]
    points = data_points(data, data.y, predicted)
    if (test := data.test) and test.y is not None:
        points += data_points(test, test.y, fit.predict(test.X, frame.at), test=True)
    return Figure([*marks, *points], Axis("actual", limits), Axis("predicted", limits), grid=True)


def _confusion(data: Dataset, counts: Array, title: str) -> Figure:
    """Right answers are grey and wrong ones red, so that no cell has a class's colour."""
    k = len(counts)
    share = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    pixels = quantised(share, 128) + np.uint8(128) * (1 - np.eye(k, dtype=np.uint8))
    shades = ramp(Ink.MUTED, 0.28, 128) + ramp(Ink.BAD, 0.5, 128)
    limits = (-0.5, k - 0.5)
    marks: list[Mark] = [Image(pixels[::-1], shades, (*limits, *limits), smooth=False)]
    if k <= 12:  # with more, the cells are too small for their numbers
        marks += [
            Text(column, k - 1 - row, f"{count:,}", bold=row == column)
            for (row, column), count in np.ndenumerate(counts)
            if count or k <= 4
        ]
    names = [str(name) for name in data.classes]
    return Figure(
        marks,
        Axis("predicted", limits, ticks=list(enumerate(names))),
        Axis("actual", limits, ticks=list(enumerate(names[::-1]))),
        title=title,
    )


def hints(frame: Frame) -> dict[str, Hint]:
    return {ON_TEST.name: Hint(hidden=not (frame.fit.data.classes and frame.fit.data.test))}


PLOT = Plot(
    "predicted",
    "Predicted and actual",
    "Predicted against actual values, or the confusion matrix.",
    draw,
    suits=lambda model: model.supervised,
    settings=(ON_TEST,),
    hints=hints,
)
