"""The errors of the present fit beside those of the pins."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from explorer.arrays import Matrix
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.models.classes import balanced_weights, row_weights
from explorer.models.common import ITERATIONS
from explorer.models.evaluation.decision import THRESHOLD
from explorer.models.fit import Fit
from explorer.models.selection.cross_validation import paced
from explorer.models.selection.measures import error_of
from explorer.models.selection.search import choose
from explorer.numerics.run import Status
from explorer.plots.figure import Figure, Ink, Prompt, Tabulation
from explorer.plots.plot import Frame, Plot, Study
from explorer.plots.selection.error_marks import trial_of, value_text
from explorer.plots.selection.pinned import colour_of, pin_fit, unseen_rows
from explorer.scene.lessons.marking import open_question
from explorer.scene.scene import Pin

PENDING, NONE = "…", "–"
# The table's columns, by their field of `Errors`.
HEADINGS = {"training": "training", "test": "test", "validation": "CV"}


class Errors(NamedTuple):
    """NaN is an error that does not exist, such as that of no test points."""

    data: Dataset | None = None
    training: float = np.nan
    test: float = np.nan
    validation: float = np.nan
    balanced: bool = False  # each class counts equally in all three, as it did in the fit


def ask(frame: Frame) -> tuple[Fit, tuple[Pin, ...]] | None:
    if trial_of(frame) and frame.fit.outcome.status is not Status.RUNNING:
        return frame.fit, frame.scene.pins
    return None


def answer(question: tuple[Fit, tuple[Pin, ...]]) -> Iterator[dict[Pin | None, Errors]]:
    """The errors by pin, with those of the present fit under the key None."""
    fit, pins = question
    found: dict[Pin | None, Errors] = {}

    def work() -> Iterator[object]:
        for pin in pins:
            found[pin] = yield from _errors((yield from pin_fit(pin)), fit.data)
        found[None] = yield from _errors(fit, fit.data)

    return (dict(found) for _ in paced(work()))


def _errors(fit: Fit | None, present: Dataset) -> Generator[object, None, Errors]:
    if fit is None:
        return Errors()
    data, validation = fit.data, np.nan
    balanced = row_weights(data, fit.settings) is not None

    def error(rows: Dataset, scores: Matrix) -> float:
        assert rows.y is not None
        weights = balanced_weights(rows.y + 1) if balanced else None  # an unknown class is −1
        return error_of(data).of(rows, scores, weights)

    # Cross-validation fits to the optimum, which says nothing of a run that was cut short.
    if ITERATIONS not in fit.settings and fit.outcome.status is not Status.DIVERGED:
        with suppress(ExplorerError):
            validation = (yield from choose(data, fit.settings)).error
    with np.errstate(all="ignore"):
        unseen = data.test if data is present else unseen_rows(data, present)
        test = error(unseen, fit.scores(unseen.X)) if unseen else np.nan
        return Errors(data, error(data, fit.training_scores()), test, validation, balanced)


def draw(frame: Frame) -> Figure:
    data, pins, found = frame.fit.data, frame.scene.pins, frame.study or {}
    errors = [found.get(key) for key in (None, *pins)]
    labels = ["Now", *(pin.label for pin in pins)]
    weighted = [bool(each and each.balanced) for each in errors]
    labels = [f"{label} *" if star else label for label, star in zip(labels, weighted, strict=True)]
    tested = data.test or any(each and np.isfinite(each.test) for each in errors)
    columns = [name for name in HEADINGS if tested or name != "test"]
    table = Tabulation(
        [[label, *_cells(each, columns)] for label, each in zip(labels, errors, strict=True)],
        ("", *(HEADINGS[name] for name in columns)),
        colours=[Ink.TEXT, *(colour_of(index, data) for index in range(len(pins)))],
        strong=[] if open_question(frame.scene) else _least(errors, columns, data),
    )
    kinds = {bool(each.classes) for each in (data, *(e.data for e in errors if e and e.data))}
    meanings = {True: "the share of points in the wrong class", False: "the mean squared error"}
    notes = [f"Each is {', or '.join(meanings[kind] for kind in kinds)}.\nCV is cross-validated."]
    if any(weighted):
        notes.append("* Balanced: the mean of each class's own share.")
    settings = frame.fit.settings, *(pin.settings for pin in pins)
    if data.classes and any(THRESHOLD in each for each in settings):
        notes.append("All are at the default threshold.")
    if not pins:
        notes.append(
            Prompt("Pin this fit, change the model or its settings, and compare them here.")
        )
    return Figure(notes=[table, *notes])


def _cells(errors: Errors | None, columns: list[str]) -> list[str]:
    if errors is None:
        return [PENDING] * len(columns)
    data, values = errors.data, [getattr(errors, name) for name in columns]
    return [
        value_text(each, error_of(data)) if data and np.isfinite(each) else NONE for each in values
    ]


def _least(errors: list[Errors | None], columns: list[str], data: Dataset) -> list[tuple[int, int]]:
    """The least test and cross-validated errors among the fits that predict the same thing."""
    alike = {
        row: each
        for row, each in enumerate(errors)
        if each
        and each.data
        and each.balanced == bool(errors[0] and errors[0].balanced)
        and (each.data.target, each.data.classes) == (data.target, data.classes)
    }
    found = []
    for column, name in enumerate(columns[1:], 2):
        values = {row: getattr(each, name) for row, each in alike.items()}
        known = [value for value in values.values() if np.isfinite(value)]
        if len(known) > 1:
            rows = (row for row in values if np.isclose(values[row], min(known), atol=0))
            found += [(row, column) for row in rows]
    return found


PLOT = Plot(
    "scores",
    "Scores",
    "The training, test and cross-validated errors of the present fit and of each pin.",
    draw,
    suits=lambda model: model.supervised,
    study=Study(ask, answer, keeps_old_result=True),
    follows_step=False,
    cross_validates=True,
)
