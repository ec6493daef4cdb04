"""Resolves `auto` to the values that do best in cross-validation."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from explorer.arrays import Vector
from explorer.data.dataset import Dataset
from explorer.models.catalogue import MODEL, MODELS
from explorer.models.fit import Progress
from explorer.models.selection.cross_validation import Survey, Trial, essential, survey
from explorer.models.selection.measures import error_of, least
from explorer.models.selection.sweep import candidates_of
from explorer.models.settings import Setting, Settings


@dataclass(frozen=True)
class Chosen:
    values: Mapping[str, object]
    error: float  # cross-validated, whichever measure the choice was made by


# Choices are cached for as long as their data set exists.
_made: WeakKeyDictionary[Dataset, dict[Settings, Chosen]] = WeakKeyDictionary()


def undecided(settings: Settings) -> tuple[Setting[Any], ...]:
    """The settings that are left to cross-validation."""
    model = MODELS[settings[MODEL]]
    pruned = [model.sweep.prunes[0]] if model.sweep and model.sweep.prunes else []
    tunable = *model.hyperparameters, *pruned
    return tuple(each for each in tunable if settings.is_auto(each) and each.when(settings))


def choose(data: Dataset, settings: Settings) -> Generator[Progress, None, Chosen]:
    """The best values for the `auto` settings, and their error. There may be no such settings."""
    trial, made = Trial(data, essential(settings)), _made.setdefault(data, {})
    if trial.settings not in made:
        made[trial.settings] = yield from _search(trial)
    return made[trial.settings]


def _search(trial: Trial) -> Generator[Progress, None, Chosen]:
    """Search the hyperparameters jointly with all terms kept, then drop terms one at a time."""
    wanted = undecided(trial.settings)
    hyperparameters = tuple(each for each in trial.hyperparameters if each in wanted)
    values = tuple(candidates_of(each, trial.data, trial.settings) for each in hyperparameters)
    names = " and ".join(each.title for each in wanted)
    message = f"Choosing {names} by cross-validation"
    trial = trial.without(*wanted)
    found = yield from _surveyed(trial, message, hyperparameters, values)
    chosen: dict[str, object] = {**found.settings_at(found.best)}
    measured = np.array([each[found.best] for each in found.held_out])
    if len(hyperparameters) < len(wanted):
        dropping, measured = yield from _pruned(trial.updated(chosen), measured)
        chosen |= dropping
    return Chosen(chosen, float(measured[trial.measures.index(error_of(trial.data))]))


def _pruned(
    trial: Trial, measured: Vector
) -> Generator[Progress, None, tuple[Mapping[str, object], Vector]]:
    """Repeatedly drop the term whose removal does best, for as long as the fit gets no worse.

    `measured` holds the trial's measures with all terms kept. The result is the setting that drops
    the terms, and the measures without them.
    """
    assert trial.model.sweep and trial.model.sweep.prunes
    setting, droppable = trial.model.sweep.prunes
    terms = droppable(trial.data, trial.settings)
    kept = list(reversed(terms))  # so that a tie drops the highest power
    while len(kept) > 1:
        without = []
        for term in kept:
            dropped = tuple(each for each in terms if each == term or each not in kept)
            message = f"Choosing terms by cross-validation: {len(kept)} of {len(terms)} are left"
            found = yield from _surveyed(trial.updated({setting.name: dropped}), message)
            without.append(found.held_out)
        best = least(np.column_stack([*without, measured]), trial.measures, trial.data)
        if best == len(kept):
            break
        measured = without[best]
        del kept[best]
    return {setting.name: tuple(term for term in terms if term not in kept)}, measured


def _surveyed(
    trial: Trial,
    message: str,
    hyperparameters: tuple[Setting[Any], ...] = (),
    values: tuple[Any, ...] = (),
) -> Generator[Progress, None, Survey]:
    for found in survey(trial, hyperparameters, values, training=False):
        yield Progress(message, found.share if hyperparameters else None)
    return found
