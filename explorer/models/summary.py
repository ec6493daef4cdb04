"""The result of a fit, as the CLI prints it and the API returns it."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from explorer.data.dataset import Task
from explorer.models.catalogue import MODEL, model_of
from explorer.models.common import HOLDOUT, NOISE, POINTS, SEED, Y_COLUMN
from explorer.models.evaluation.decision import (
    POSITIVE,
    THRESHOLD,
    unused_decision_notes,
)
from explorer.models.evaluation.metrics import Assessment
from explorer.models.fit import Fit
from explorer.models.unlisted import readable


def summarise(fit: Fit) -> dict[str, Any]:
    """The result, as strict JSON values."""
    return deferred_summary(fit)()


def deferred_summary(fit: Fit) -> Callable[[], dict[str, Any]]:
    """A function that gives the result. What depends on X is read now, and the rest only then."""
    assessments = fit.assessments() if fit.classifies else []
    return partial(_with_metrics, fit, {**fit.results(), **fit.quality()}, assessments)


def _with_metrics(fit: Fit, found: dict[str, Any], assessments: list[Assessment]) -> dict[str, Any]:
    summary = _summary(fit, found)
    for prefix, part in zip(("", "test_"), assessments, strict=False):
        summary = summary | {prefix + key: _plain(each) for key, each in part.results().items()}
    return summary


def notes_on(fit: Fit) -> tuple[str, ...]:
    """A sentence for each thing that was left out or interpreted."""
    return *fit.notes(), *unused_decision_notes(fit.data, fit.settings)


def _summary(fit: Fit, found: dict[str, Any]) -> dict[str, Any]:
    model, data, settings = model_of(fit), fit.data, fit.settings
    in_force: dict[str, object] = {MODEL.name: readable(model.name)}
    in_force |= {
        readable(each.name): settings[each] for each in model.settings if each.when(settings)
    }
    in_force |= {name: "inf" for name, value in in_force.items() if value == math.inf}
    if fit.classifies:
        in_force |= _decision_in_force(fit)
    target = settings[Y_COLUMN] and data.target if model.keeps_classes else data.target
    # A column of word counts is always the only x, and is reported as a name instead of a list.
    x = data.encoding.columns[0] if data.encoding.sparse else data.encoding.columns
    columns = {} if model.task is Task.NO_DATA else {"x": x, "y": target or None}
    held = {HOLDOUT.name: settings[HOLDOUT]} if columns else {}
    generated = settings.only((POINTS, NOISE)).given
    return _plain(
        {
            "rows": len(data),
            "skipped_rows": data.skipped,
            **({"test_rows": len(data.test)} if data.test else {}),
            "settings": {**in_force, **columns, **held, **generated, SEED.name: settings[SEED]},
            "status": fit.outcome.status.value,
            "steps": fit.steps[-1],
            "message": fit.outcome.message,
            "notes": notes_on(fit),
            **({"features": data.features} if columns else {}),
            **({"classes": data.classes} if model.task is Task.CLASSES else {}),
            **found,
            **({} if fit.cv_error is None else {"cv_error": fit.cv_error}),
        }
    )


def _decision_in_force(fit: Fit) -> dict[str, Any]:
    if len(fit.data.classes) > 2:
        return {THRESHOLD.name: None, POSITIVE.name: None}
    decision = fit.decision
    return {THRESHOLD.name: decision.threshold, POSITIVE.name: fit.data.classes[decision.positive]}


def _plain(value: Any) -> Any:
    if type(value) in (str, int) or value is None:
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "if" and np.isfinite(value).all():
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [item if type(item) is str else _plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
