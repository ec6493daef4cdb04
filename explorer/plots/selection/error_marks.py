"""What the plots of cross-validated error share: their axes, their curves and their wording."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from explorer.arrays import Array, Vector
from explorer.data.dataset import Dataset
from explorer.models.classes import row_weights
from explorer.models.fit import Fit
from explorer.models.selection.cross_validation import LearningCurve, Survey, Trial, essential
from explorer.models.selection.measures import MISCLASSIFIED, Measure, error_of, tied
from explorer.models.settings import Count, Number, Setting
from explorer.notation import number
from explorer.plots.figure import Axis, Ink, Line, Mark, Points, Rule, Text
from explorer.plots.plot import Frame
from explorer.scene.pins import stated

WORKING = "Cross-validating…"
# Overfitting can make an error arbitrarily large. The axis ends at HIGHEST times the error of a
# constant prediction, and at 1/DEEPEST of the best cross-validated error.
HIGHEST, DEEPEST = 10, 100
# A log axis has no place for 0 or infinity. These stand for them.
FAR = 1e-300, 1e300
# Pixels from one tick's label to the next.
TICK_GAP = 62
DIAMOND = 3  # among the classes' markers


def trial_of(frame: Frame) -> Trial | None:
    fit = frame.result
    if isinstance(fit, Fit) and frame.scene.model.supervised:
        return Trial(fit.data, essential(fit.settings))
    return None


def value_text(value: float, measure: Measure) -> str:
    return f"{value:.1%}" if measure is MISCLASSIFIED else number(value, 3)


def baseline(data: Dataset) -> float:
    """The squared error, or for classes the log loss, of the best fit that ignores x."""
    assert data.y is not None
    if not data.classes:
        return float(data.y.var()) or 1.0
    shares = np.unique(data.y, return_counts=True)[1] / len(data)
    return float(-shares @ np.log(shares)) or 1.0


def error_curves(
    x: Vector, found: Survey | LearningCurve, measure: Measure, fit: Fit, now: float
) -> tuple[list[Mark], Axis]:
    """The two curves, the fit's own training error at `now`, and their axis.

    The curves are of fits to folds, which have fewer rows than the fit and so may lie closer to
    them. An error beyond the axis is a hollow dot at its edge.
    """
    weights = row_weights(fit.data, found.trial.settings)
    with np.errstate(all="ignore"):
        own = np.array([measure.of(fit.data, fit.training_scores(), weights)])
    axis = _error_axis(np.append(found.training, own), found.validation, measure, found.trial.data)
    if weights is not None:
        axis = replace(axis, label=f"{axis.label} (balanced)")
    marks: list[Mark] = []
    for label, errors, colour in (
        ("training folds", found.training, Ink.ACCENT),
        ("cross-validated", found.validation, Ink.RUN),
    ):
        y = height(errors, axis)
        beyond = (y != errors) & axis.log
        marks += [
            Line(x, errors.clip(*FAR) if axis.log else y, colour=colour, width=2.2, label=label),
            Points(x[~beyond], y[~beyond], colour=colour, size=7),
            Points(x[beyond], y[beyond], colour=colour, size=6, fill=0.0),
        ]
    y = height(own, axis)
    fill = 0.0 if axis.log and y != own else 1.0
    marks.append(Points(np.array([now]), y, size=9, shape=DIAMOND, fill=fill, label="this fit"))
    return marks, axis


def marker(x: float, y: Axis, at_right: bool) -> list[Mark]:
    """A vertical line at the present value, labelled "now"."""
    assert y.limits
    label = Text(x, y.limits[1], "now", colour=Ink.MUTED, anchor=(float(at_right), 1.6))
    return [Rule(x=x, colour=Ink.MUTED, width=1.2), label]


def height(errors: Array, axis: Axis) -> Array:
    """Where errors lie on the axis: a share in per cent, and others clipped to a log axis."""
    assert axis.limits
    low, high = axis.limits
    if not axis.log:
        return 100 * errors
    edge = (high / low) ** 0.02
    return errors.clip(low * edge, high / edge)


def _error_axis(training: Vector, validation: Vector, measure: Measure, data: Dataset) -> Axis:
    errors = np.append(training, validation)
    errors = errors[np.isfinite(errors)]
    if measure is MISCLASSIFIED:
        top = max(100 * float(errors.max(initial=0)), 5)
        return Axis("misclassified, %", (-0.04 * top, 1.08 * top))
    flat = baseline(data)
    best = float(np.fmin.reduce(validation, initial=HIGHEST * flat))
    low = max(float(errors.min(initial=flat)), best / DEEPEST, flat * 1e-12)
    high = max(min(float(errors.max(initial=flat)), HIGHEST * flat), 2 * low)
    spare = (high / low) ** 0.06
    return Axis(measure.name, (low / spare, high * spare), log=True)


@dataclass(frozen=True, eq=False)
class CandidateAxis:
    """A hyperparameter's candidates along an axis, from least to greatest, at 0, 1, 2…"""

    setting: Setting[Any]
    values: Sequence[float]  # in the survey's order

    @property
    def log(self) -> bool:
        return (
            isinstance(self.setting, Number | Count) and self.setting.log and min(self.values) >= 0
        )

    @cached_property
    def places(self) -> Vector:
        """Where each of the values lies."""
        return np.argsort(np.argsort(self.values)).astype(float)

    def place(self, value: float) -> float:
        """Where any value lies. On a log scale 0 comes just before the others, and inf after."""
        rising = np.sort(self.values)
        if value == np.inf:
            return len(rising)
        if not self.log:
            return _interpolated(value, rising)
        first = 0 if rising[0] else 1
        if not value:
            return first - 1
        place = first + _interpolated(np.log(value), np.log(rising[first:]))
        return max(place, 0.5) if first else place

    def nearest(self, place: float) -> int:
        """The index of the value that lies nearest to a place on the axis."""
        return int(np.abs(self.places - place).argmin())

    def axis(self, limits: tuple[float, float], pixels: float) -> Axis:
        most = max(pixels / TICK_GAP, 2)
        if not self.log:
            marked = sorted(self.values)
            if isinstance(self.setting, Count) and set(np.diff(marked)) <= {1}:
                marked = list(range(int(marked[0]), self.setting.span[1] + 1))
            marked = marked[:: int(np.ceil((limits[1] - limits[0]) / (1.5 * most)))]
        else:
            marked = _round_values([value for value in self.values if value], most)
            zero, room = self.place(0), (limits[1] - limits[0]) / most / 1.4
            if limits[0] < zero and self.setting.default == 0:
                marked = [0, *(value for value in marked if self.place(value) - zero > room)]
        ticks = [(self.place(value), number(value)) for value in marked]
        return Axis(self.setting.title, limits, ticks=ticks)


def _interpolated(value: float, rising: Vector) -> float:
    """The value's fractional index among `rising`. Beyond the ends, their mean spacing goes on."""
    spacing = np.ptp(rising) / (len(rising) - 1) if len(rising) > 1 else 1.0
    beyond = value - np.clip(value, rising[0], rising[-1])
    return float(np.interp(value, rising, np.arange(len(rising))) + beyond / spacing)


def _round_values(values: list[float], most: float) -> list[float]:
    """The roundest of these values, as ticks. There are about `most` at most."""
    if len(values) <= most:
        return sorted(values)
    for leads in "13", "1":
        found = sorted(value for value in values if f"{value:e}"[0] in leads) or sorted(values)
        if len(found) <= most + 1:
            return found
    return found[:: int(np.ceil(len(found) / most))]


def candidate_axes(found: Survey) -> list[CandidateAxis]:
    return list(map(CandidateAxis, found.hyperparameters, found.values))


def settings_at(found: Survey, *place: float) -> Mapping[str, object]:
    """The candidates nearest to a place in the plot."""
    return found.settings_at(nearest(found, *place))


def nearest(found: Survey, *place: float) -> tuple[int, ...]:
    return tuple(
        candidates.nearest(at) for candidates, at in zip(candidate_axes(found), place, strict=False)
    )


def described(found: Survey, index: tuple[int, ...]) -> str:
    """One candidate in words, such as "σ = 0.3, C = 10: error 4.4%, hinge loss 0.12"."""
    each = zip(candidate_axes(found), index, strict=True)
    values = ", ".join(stated(candidates.setting, candidates.values[at]) for candidates, at in each)
    if np.isnan(found.validation[index]):
        return values
    error = error_of(found.trial.data)
    measured = (
        f"{'error' if measure is error else measure.name} {value_text(held_out[index], measure)}"
        for measure, held_out in zip(found.trial.measures, found.held_out, strict=True)
    )
    return f"{values}: {', '.join(measured)}"


def verdict(found: Survey) -> str:
    if found.share < 1:
        return f"{WORKING} {found.share:.0%}"
    best = f"Best at {described(found, found.best)}."
    first, *others = found.trial.measures
    if others and tied(found.validation, first, found.trial.data).sum() > 1:
        return f"{best} The {others[0].name} settles the tie."
    return best
