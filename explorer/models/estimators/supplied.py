"""Makes a model of an estimator that a Python program supplies."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from explorer.arrays import Array, Matrix
from explorer.data.dataset import Dataset, Task
from explorer.data.encoders import Categories
from explorer.errors import SettingError
from explorer.models import unlisted
from explorer.models.estimators.fit import Estimator, EstimatorFit, solve
from explorer.models.estimators.running import Checkpoint, reporting_errors, shortened
from explorer.models.model import Model
from explorer.models.settings import Count, Number, Setting, Settings

# A slider whose ends differ by this factor or more is logarithmic.
LOG_RATIO = 100
# A score of this size changes a class, but not the shading.
SLIGHT = 1e-9
# A fit is stepped if moving this many rows by a tiny share of the data's range changes no score.
PROBES, NUDGE = 32, 1e-6


@dataclass(frozen=True, eq=False)
class SuppliedFit(EstimatorFit):
    """The estimator sees the caller's own units and class labels."""

    # Makes a data frame, for a pipeline that may select the caller's columns by name.
    frame_type: Callable[[dict[str, Array]], Any] | None = None

    scaled = False

    def trained(self, checkpoint: Checkpoint, watched: bool) -> Self:
        y = np.array(self.data.classes)[self.data.y] if self.classifies else self.data.y
        assert y is not None
        self.estimator.fit(self._given(self.data.X), y.copy())  # it may write to them
        return self

    def _given(self, X: Matrix) -> Any:
        if self.frame_type is None:
            return X.copy()
        columns: dict[str, Array] = {}
        for encoder, span in self.data.encoding.spans():
            if isinstance(encoder, Categories):
                columns[encoder.column] = _cells(encoder, X[:, span])
            else:
                columns |= zip(self.data.features[span], X[:, span].T.copy(), strict=True)
        return self.frame_type(columns)

    @cached_property
    def probabilistic(self) -> bool:
        return self.classifies and hasattr(self.estimator, "predict_proba")

    def outputs(self, Z: Matrix, at: int) -> Matrix:
        return super().outputs(self._given(Z), at)

    def _scores(self, Z: Matrix, at: int) -> Matrix:
        if not self.classifies:
            return self.outputs(Z, at)
        labels = np.ravel(self.estimator.predict(self._given(Z)))
        predicted = labels[:, None] == np.array(self.data.classes)
        predicted = predicted[:, 1:] if predicted.shape[1] == 2 else predicted
        scores = None
        if self.probabilistic:
            scores = super()._scores(Z, at)
        elif hasattr(self.estimator, "decision_function"):
            scores = np.reshape(self.estimator.decision_function(self._given(Z)), (len(Z), -1))
        if scores is None or scores.shape != predicted.shape:
            return np.where(predicted, 1.0, -1.0)
        return _agreeing(scores.astype(float), predicted)

    @cached_property
    def stepped(self) -> bool:  # type: ignore[override]
        X = self.data.X[:: len(self.data) // PROBES + 1]
        nudge = NUDGE * np.ptp(X, axis=0) * ~self.data.encoding.indicators
        return bool(np.array_equal(self.scores(X), self.scores(X + nudge)))

    def finest_field(self) -> float:
        return 10_000 if len(self.data) <= 1000 else 2500


def _cells(encoder: Categories, indicators: Matrix) -> Array:
    """A category's values as text, with "" for an unseen one. True and False are booleans."""
    texts = np.array([*encoder.values, ""])[encoder.decode(indicators)]
    return texts == "True" if set(encoder.values) <= {"False", "True"} else texts


def _agreeing(scores: Matrix, predicted: Matrix) -> Matrix:
    """The scores, moved just far enough to choose the class that `predict` does.

    The two can disagree, as in an estimator with a threshold of its own.
    """
    if scores.shape[1] == 1:
        slight = np.where(predicted, SLIGHT, -SLIGHT) / (1 + abs(scores))  # which keeps their order
        return np.where((scores > 0) == predicted, scores, slight)
    overruled = scores.argmax(axis=1) != predicted.argmax(axis=1)
    return np.where(predicted & overruled[:, None], scores.max(axis=1)[:, None] + SLIGHT, scores)


def supplied_model(
    estimator: Estimator, sliders: object = None, frame_type: type | None = None
) -> Model:
    """An unlisted model that fits clones of the estimator, as it is now.

    `sliders` maps parameters to the ends of their sliders. `frame_type` is the class of X, if X is
    a data frame.
    """
    from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor

    if not isinstance(estimator, BaseEstimator) or not (
        is_classifier(estimator) or is_regressor(estimator)
    ):
        raise SettingError(
            "model must be a model's name, or an instance of a scikit-learn classifier, regressor "
            f"or pipeline, not {shortened(repr(estimator)):.60}."
        )
    if not isinstance(sliders := sliders or {}, Mapping):
        raise SettingError('sliders must be a dictionary, such as {"max_depth": (1, 12)}.')
    with reporting_errors(estimator):
        original = clone(estimator)
    title = type(estimator).__name__
    name, parameters = unlisted.new_name(title), original.get_params()
    settings = {key: _slider(name, key, ends, parameters) for key, ends in sliders.items()}

    def make(data: Dataset, values: Settings) -> Estimator:
        return clone(original).set_params(**{key: values[each] for key, each in settings.items()})

    has_parts = any("__" in key for key in parameters)  # as a pipeline does
    model = Model(
        name,
        title,
        Task.CLASSES if is_classifier(original) else Task.NUMBERS,
        partial(solve, SuppliedFit, make, frame_type=frame_type if has_parts else None),
        fit=SuppliedFit,
        own_settings=tuple(settings.values()),
        group="Your estimator",
    )
    unlisted.make_known(model)
    return model


def _slider(model: str, key: str, ends: Any, parameters: Mapping[str, Any]) -> Setting[Any]:
    """It starts at the estimator's own value, or at its upper end if that is not a number."""
    if key not in parameters:
        known = shortened(", ".join(parameters))
        raise SettingError(f"The estimator has no parameter {key!r:.60}. It has: {known}")
    pair = isinstance(ends, tuple | list) and len(ends) == 2
    if not (pair and all(map(_is_number, ends)) and ends[0] < ends[1]):
        raise SettingError(
            f"The slider for {key} needs two ends, the lower first, such as (1, 12)."
        )
    value = parameters[key] if _is_number(parameters[key]) else ends[1]
    whole = all(isinstance(each, Integral) for each in (*ends, value))
    kind, cast = (Count, int) if whole else (Number, float)
    low, high, value = map(cast, (*ends, value))
    details: dict[str, Any] = {"span": (low, high), "bounds": (min(low, value), max(high, value))}
    return kind(
        unlisted.setting_name(model, key),
        label=key,
        default=value,
        log=0 < low <= high / LOG_RATIO,
        auto=True,
        help=f"The estimator's parameter {key}.",
        **details,
    )


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
