"""Adds words to a composed figure: the user's annotations, and a caption for an export."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from explorer.models.catalogue import MODEL
from explorer.models.common import HOLDOUT, NOISE, POINTS, SEED
from explorer.models.fit import Fit
from explorer.models.settings import AUTO, Choice, Hint, Numbers, Setting
from explorer.notation import counted, in_sentence, number
from explorer.plots.figure import Arrow, Axis, Figure, MathText
from explorer.plots.plot import Frame, Plot
from explorer.plots.switches import CAPTION
from explorer.scene.annotations import annotations_for
from explorer.scene.pins import stated

MOST_LISTED = 6  # of a setting that is a list of numbers


def annotated(figure: Figure, plot: Plot, frame: Frame) -> Figure:
    """The figure with the user's title, labels and notes. Only 2-D axes take notes."""
    axes = figure.x.label if figure.x else "", figure.y.label if figure.y else ""
    words = annotations_for(frame.scene.annotations, plot.name, axes)
    notes = words.notes if figure.x and not figure.z else ()
    return replace(
        figure,
        marks=[*figure.marks, *(Arrow(MathText(each.text), each.tip, each.at) for each in notes)],
        x=_relabelled(figure.x, words.x_label),
        y=_relabelled(figure.y, words.y_label),
        title=figure.title if words.title is None else MathText(words.title),
        own_labels=axes,
    )


def _relabelled(axis: Axis | None, label: str | None) -> Axis | None:
    return axis if axis is None or label is None else replace(axis, label=MathText(label))


def captioned(figure: Figure, frame: Frame, with_step: bool) -> Figure:
    """The figure with a line below it that states its settings, unless that is switched off."""
    fit = frame.result
    if not (frame.settings[CAPTION] and isinstance(fit, Fit)):
        return figure
    varied = {name for panel in figure.panels if panel.action for name in panel.action.changes}
    sentences = [] if MODEL.name in varied else [_model_words(frame, fit, varied)]
    if frame.scene.model.has_data:
        sentences.append(_data_words(frame, fit, varied))
    if figure.held:
        sentences.append(figure.held)
    if with_step and not (frame.finished or figure.panels):
        sentences.append(f"Step {fit.steps[frame.index]:,} of {fit.steps[-1]:,}")
    return replace(figure, caption=" ".join(f"{each}." for each in sentences))


def _model_words(frame: Frame, fit: Fit, varied: Collection[str]) -> str:
    settings = ", ".join(_model_settings(frame, fit, varied))
    return frame.scene.model.title + (f": {settings}" if settings else "")


def _model_settings(frame: Frame, fit: Fit, varied: Collection[str]) -> Iterator[str]:
    """The main settings, and any others that were changed, with the values that the fit used."""
    model, hints, given = frame.scene.model, fit.hints(), frame.settings
    for setting in model.settings:
        hint, value = hints.get(setting.name, Hint()), fit.settings[setting]
        if setting.name in varied or hint.hidden or not setting.when(fit.settings):
            continue
        if value in (AUTO, None):
            value = hint.value
        if value in (None, "", ()) or (setting.more and given[setting] == setting.default):
            continue
        yield _setting_words(setting, value)


def _setting_words(setting: Setting[Any], value: Any) -> str:
    if isinstance(setting, Choice) and value in setting.options:
        title = in_sentence(setting.options[value])
        speaks_for_itself = setting.label in title or not setting.more
        return title if speaks_for_itself else f"{setting.label} {title}"
    if isinstance(setting, Numbers):
        listed = [number(each, 3) for each in value[:MOST_LISTED]]
        return f"{setting.label} ({', '.join([*listed, '…'][: len(value)])})"
    return stated(setting, value)


def _data_words(frame: Frame, fit: Fit, varied: Collection[str]) -> str:
    table, data = frame.scene.table, fit.data
    words = [] if POINTS.name in varied else [counted(len(data), "point")]
    if data.test and HOLDOUT.name not in varied:
        words.append(f"{len(data.test):,} more for testing")
    generating: tuple[Setting[Any], ...] = NOISE, SEED
    for setting in generating:
        if setting in frame.settings and setting.name not in varied:
            words.append(stated(setting, frame.settings[setting]))
    return f"{table.name}: {', '.join(words)}" if words else table.name
