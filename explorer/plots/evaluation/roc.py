"""The two classes' scores on each side of the threshold, and the ROC or precision–recall curve."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from explorer.arrays import Array, Vector
from explorer.data.dataset import Task
from explorer.models.evaluation.advice import rates_text, score_name, threshold_span
from explorer.models.evaluation.decision import THRESHOLD
from explorer.models.evaluation.metrics import Assessment, Ranking
from explorer.models.fit import Fit
from explorer.models.settings import Choice, Hint, Switch
from explorer.notation import counted, number
from explorer.plots.figure import Area, Axis, Bars, Figure, Ink, Line, Mark, Points, Rule, Text
from explorer.plots.plot import Drag, Frame, Plot
from explorer.plots.predicted import ON_TEST, counted_rows

CURVE = Choice(
    "curve",
    label="curve",
    default="roc",
    options={"roc": "ROC", "precision-recall": "Precision–recall"},
    help="Recall against the false positive rate, or precision against recall.",
)
SHOW_CURVE = Switch(
    "show_curve",
    label="show the curve",
    default=True,
    more=True,
    help="With two classes, turn this off to see only their scores and the threshold.",
)
BINS, FEW_BINS = 30, 16  # in a large plot and in a small one
REACH = 1.1  # of the threshold's line, which ends between the tallest bars and the labels
UNIT = -0.03, 1.03  # the limits of an axis of shares


def draw(frame: Frame) -> Figure:
    fit, (part, suffix) = frame.fit, counted_rows(frame)
    title = f"{CURVE.options[frame.settings[CURVE]]} curve{suffix}"
    if part.classes > 2:
        return replace(_each_against_the_rest(frame, part), title=title)
    ranking = part.scored.ranking(part.positive)
    note, roomy = rates_text(part), frame.viewport.roomy
    histograms = _histograms(fit, part, ranking, roomy)
    scores = "Probabilities" if fit.probabilistic else "Scores"
    if not frame.settings[SHOW_CURVE]:
        return replace(histograms, title=f"{scores} by true class{suffix}", notes=[note])
    return replace(
        histograms,
        title=f"{scores} · {title}" if roomy else title,
        beside=_curve_with_threshold(frame, part, ranking),
        beside_share=0.56,
        notes=[note],
    )


def _histograms(fit: Fit, part: Assessment, ranking: Ranking, roomy: bool) -> Figure:
    """The positive class points up and the other down, so each quadrant is a confusion count.

    Each is scaled to its own tallest bar, or a rare class would be too small to see.
    """
    decision, (low, high) = fit.decision, threshold_span(fit)
    bins = BINS if roomy else FEW_BINS
    edges = np.linspace(low, high, bins + 1)
    spare = 0.02 * (high - low)
    left, right = low - spare, high + spare
    marks: list[Mark] = []
    ticks = []
    for side, code, scores in (
        (1, part.positive, ranking.positives),
        (-1, 1 - part.positive, ranking.negatives),
    ):
        below = decision.in_threshold_units(scores).searchsorted(edges[1:-1], "right")
        counts = np.diff(below, prepend=0, append=len(scores))
        # However few its rows, a bar is tall enough to be seen.
        heights = np.where(counts, np.maximum(counts / max(counts.max(), 1), 0.04), np.nan)
        middles, width = (edges[1:] + edges[:-1]) / 2, 0.9 * (high - low) / bins
        marks.append(Bars(middles, side * heights, width=width, colour=fit.data.colours[code]))
        ticks.append((0.6 * side, f"{fit.data.classes[code]!s:.14}"))
    top = 1.35 if roomy else 1.7
    marks += [
        Rule(y=0, colour=Ink.FAINT, dashed=False),
        Line(
            np.full(2, decision.threshold).clip(left, right), np.array([-REACH, REACH]), width=2.2
        ),
        *_quadrant_labels(part, left, right, top, roomy),
    ]
    label = f"{score_name(fit)}{', threshold' if roomy else ' >'} {number(decision.threshold, 3)}"
    return Figure(
        marks, Axis(label, (left, right)), Axis("", (-top, top), ticks=ticks if roomy else ())
    )


def _quadrant_labels(
    part: Assessment, left: float, right: float, top: float, roomy: bool
) -> Iterator[Mark]:
    for actual in True, False:
        for predicted in True, False:
            row, column = (
                part.positive if each else 1 - part.positive for each in (actual, predicted)
            )
            count, correct = part.confusion[row, column], actual == predicted
            words = "true" if correct else "false", "positive" if predicted else "negative"
            text = counted(count, " ".join(words))
            if not roomy:
                text = f"{count:,} {words[0][0].upper()}{words[1][0].upper()}"
            yield Text(
                right if predicted else left,
                top if actual else -top,
                text,
                anchor=(float(predicted), float(actual)),
                colour=Ink.MUTED if correct else Ink.BAD,
                backed=True,
            )


def _coordinates(kind: str, ranking: Ranking, true: Array, false: Array) -> tuple[Vector, Vector]:
    """Where these counts of true and false positives lie on the curve. NaN where undefined."""
    with np.errstate(invalid="ignore"):
        recall = true / len(ranking.positives)
        if kind == "roc":
            return false / len(ranking.negatives), recall
        return recall, true / (true + false)


def _curve(kind: str, ranking: Ranking) -> tuple[Vector, Vector]:
    _, true, false = ranking.curve
    return _coordinates(kind, ranking, np.append(0, true), np.append(0, false))


def _on_axes(frame: Frame, marks: list[Mark]) -> Figure:
    x, y = "false positive rate", "recall"
    if frame.settings[CURVE] != "roc":
        x, y = "recall", "precision"
    return Figure(marks, Axis(x, UNIT), Axis(y, UNIT), grid=True)


def _curve_with_threshold(frame: Frame, part: Assessment, ranking: Ranking) -> Figure:
    kind, positive = frame.settings[CURVE], part.positive
    x, y = _curve(kind, ranking)
    true = part.confusion[[positive], positive]
    now = _coordinates(kind, ranking, true, np.count_nonzero(part.predicted == positive) - true)
    ends, share = np.array([0.0, 1.0]), len(ranking.positives) / len(part.predicted)
    guessing = ends if kind == "roc" else np.full(2, share)
    marks: list[Mark] = [
        Line(ends, guessing, colour=Ink.MUTED, width=1, dashed=True, opacity=0.7),
        Line(x, y, colour=Ink.RUN, width=2.2),
        Points(*now, size=12 if frame.viewport.roomy else 9, shape=0),
    ]
    if kind == "roc":
        area = Area(np.append(x, 1), np.append(y, 0), colour=Ink.RUN, opacity=0.07)
        name = "area under the curve" if frame.guide else "AUC"
        auc = Text(1, 0, f"{name} {number(ranking.auc, 3)}", anchor=(1.05, -0.1), bold=True)
        marks = [area, *marks, auc]
    return _on_axes(frame, marks)


def _each_against_the_rest(frame: Frame, part: Assessment) -> Figure:
    data, kind = frame.fit.data, frame.settings[CURVE]
    marks: list[Mark] = []
    for code, (name, colour) in enumerate(zip(data.classes, data.colours, strict=True)):
        ranking = part.scored.ranking(code)
        label = f"{name}, AUC {number(ranking.auc, 3)}" if kind == "roc" else str(name)
        marks.append(Line(*_curve(kind, ranking), colour=colour, width=2.2, label=label))
    return replace(_on_axes(frame, marks), notes=["Each class against the rest."])


def _has_threshold(frame: Frame) -> bool:
    return isinstance(frame.result, Fit) and len(frame.result.data.classes) == 2


def pick_score(frame: Frame, x: float, y: float) -> Drag | None:
    """In the histograms, the threshold follows the pointer."""
    if not _has_threshold(frame):
        return None
    low, high = threshold_span(frame.fit)
    digits = 2 - int(np.floor(np.log10(high - low)))
    return lambda x, y: {THRESHOLD.name: round(float(np.clip(x, low, high)), digits)}


def pick_on_curve(frame: Frame, x: float, y: float) -> Drag | None:
    return partial(_nearest_threshold, frame) if _has_threshold(frame) else None


def _nearest_threshold(frame: Frame, x: float, y: float) -> Mapping[str, object]:
    """A threshold that gives the corner of the curve nearest to (x, y)."""
    part, decision = counted_rows(frame)[0], frame.fit.decision
    ranking = part.scored.ranking(part.positive)
    xs, ys = _curve(frame.settings[CURVE], ranking)
    corner = int(np.argmin(np.nan_to_num(np.hypot(xs - x, ys - y), nan=np.inf)))
    scores = decision.in_threshold_units(ranking.curve[0])
    ends = (1.0, 0.0) if decision.probabilistic else (scores[0] + 1, scores[-1] - 1)
    above, below = np.concatenate([ends[:1], scores, ends[1:]])[corner : corner + 2]
    # The middle of the gap between two scores, in as few digits as keep it there.
    middle = float(np.nan_to_num((above + below) / 2).clip(*THRESHOLD.limits))
    rounded = (float(f"{middle:.{digits}g}") for digits in range(2, 17))
    return {THRESHOLD.name: next((each for each in rounded if below < each < above), middle)}


def hints(frame: Frame) -> dict[str, Hint]:
    return {
        ON_TEST.name: Hint(hidden=not frame.fit.data.test),
        SHOW_CURVE.name: Hint(hidden=not _has_threshold(frame)),
    }


PLOT = Plot(
    "roc",
    "ROC curve",
    "Each class's scores, and the ROC or precision–recall curve. Drag to move the threshold.",
    draw,
    suits=lambda model: model.task is Task.CLASSES,
    settings=(CURVE, SHOW_CURVE, ON_TEST),
    hints=hints,
    pick=pick_score,
    pick_beside=pick_on_curve,
)
