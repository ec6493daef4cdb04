"""Makes figures and the panel's contents on a worker, so that the GUI thread only paints."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any

from explorer.data.dataset import gap_notes
from explorer.errors import ExplorerError
from explorer.models.evaluation.advice import (
    Caution,
    accuracy_caution,
    class_readings,
    decision_hints,
)
from explorer.models.fit import Fit, Reading
from explorer.models.fitting import make_problem
from explorer.models.settings import Hint
from explorer.plots.canvas.slice import CanvasSlice
from explorer.plots.compose import compose
from explorer.plots.figure import Figure, Notice
from explorer.plots.plot import Blank, Frame, NoResult, Plot
from explorer.scene.data_hints import data_hints
from explorer.ui.engine.studies import StudyRequest

# Seconds. If the plots drawn so far took longer, they are shown before the rest are ready.
SHOW_AFTER = 0.016


@dataclass(frozen=True, eq=False)
class Drawn:
    """A figure, with the frame that it was drawn from and what else a gesture on it needs."""

    plot: Plot
    frame: Frame
    figure: Figure
    slice: CanvasSlice | None = None
    hints: Mapping[str, Hint] = field(default_factory=dict)
    study_request: StudyRequest | None = None


@dataclass(frozen=True)
class Description:
    """The readings, hints, formulas and notes that the panel shows."""

    readings: Sequence[Reading] = ()
    hints: Mapping[str, Hint] = field(default_factory=dict)
    formulas: Sequence[str] = ()
    notes: Sequence[str] = ()  # what was left out of the data, and how it was interpreted
    caution: Caution | None = None  # shown below the readings


@dataclass(frozen=True)
class Batch:
    drawn: Sequence[Drawn] = ()  # in the order of the jobs
    description: Description | None = None


def draw_all(
    jobs: Sequence[tuple[Plot, Frame]],
    panel: Frame | None,
    study_result: Callable[[StudyRequest], Any],
) -> Iterator[Batch]:
    """Each batch repeats the figures of the one before it, since a report may be skipped."""
    drawn: list[Drawn] = []
    shown = perf_counter()
    for plot, frame in jobs:
        if drawn and perf_counter() - shown > SHOW_AFTER:
            yield Batch(tuple(drawn))
            shown = perf_counter()
        drawn.append(draw(plot, frame, study_result))
    yield Batch(drawn, describe(panel) if panel else None)


def describe(frame: Frame) -> Description:
    scene, fit = frame.scene, frame.result
    hints = data_hints(scene)
    if isinstance(fit, Fit):
        readings = [*fit.readings(frame.at), *fit.quality_readings(frame.at)]
        readings += class_readings(fit, frame.at, scene.model.settings)
        formulas = scene.model.formulas(fit.settings, fit.data)
        hints |= decision_hints(fit.data, fit, frame.at)
        caution = accuracy_caution(fit, scene.model.settings)
        notes = *gap_notes(fit.data.skipped), *fit.notes()
        return Description(readings, _fit_hints(fit) | hints, formulas, notes, caution)
    with suppress(ExplorerError):
        explicit = [each for each in scene.model.settings if not scene.settings.is_auto(each)]
        data = make_problem(scene.table, scene.settings).data
        formulas = scene.model.formulas(scene.settings.only(explicit), data)
        notes = *gap_notes(data.skipped), *data.notes
        return Description((), hints | decision_hints(data, None), formulas, notes)
    return Description((), hints)


def draw(plot: Plot, frame: Frame, study_result: Callable[[StudyRequest], Any]) -> Drawn:
    request = canvas = None
    hints: Mapping[str, Hint] = {setting.name: Hint(hidden=True) for setting in plot.settings}
    with suppress(ExplorerError, Blank):  # the figure will say why
        if plot.suits(frame.scene.model):
            canvas, hints = plot.slice(frame), plot.hints(frame)
            if plot.study and (question := plot.study.ask(_as_solved(frame))) is not None:
                request = plot.study, question
    study = study_result(request) if request else None
    if not (study is None or isinstance(study, ExplorerError | NoResult)):
        frame = replace(frame, study=study)
    figure = compose(plot, frame)
    if isinstance(study, ExplorerError):
        figure = replace(figure, notice=Notice(str(study), study.remedy))
    return Drawn(plot, frame, figure, canvas, hints, request)


def _as_solved(frame: Frame) -> Frame:
    """Studies are asked about the fit without its threshold, so that moving it restarts none."""
    return replace(frame, result=frame.fit.as_solved) if isinstance(frame.result, Fit) else frame


def _fit_hints(fit: Fit) -> dict[str, Hint]:
    """The fit's own hints, and the value that the fit used for each setting."""
    hints = dict(fit.hints())
    for name, value in fit.settings.given.items():
        hint = hints.get(name, Hint())
        hints[name] = replace(hint, value=value) if hint.value is None else hint
    return hints
