"""Changes a scene's settings or data, and updates whatever depends on them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from explorer.data import builtin
from explorer.data.dataset import Task
from explorer.data.table import Table
from explorer.errors import ExplorerError
from explorer.models.catalogue import MODEL, MODEL_SETTINGS, MODELS, SETTINGS, models_for
from explorer.models.common import NOISE, POINTS, SEED, SKIP, TASK, X_COLUMNS, Y_COLUMN
from explorer.models.fitting import make_problem
from explorer.models.settings import Setting, Settings, Switch
from explorer.scene.comparison import is_side_by_side, without_stale_comparison
from explorer.scene.scene import Scene, View

Declared = Iterable[Setting[Any]]
# After a change to one of these, the canvas has other columns on its axes.
AXIS_SETTINGS = {X_COLUMNS.name, SKIP.name, Y_COLUMN.name, TASK.name, "across", "up"}
SAMPLE = 2000  # features are ranked on at most this many rows


def generate(name: str, settings: Settings) -> Table:
    return builtin.load(name, settings[POINTS], settings[NOISE], settings[SEED])


def change(scene: Scene, changes: Mapping[str, object], declared: Declared) -> Scene:
    """The scene with these settings. Other settings and views that they outdate are reset."""
    names = {name for name, value in changes.items() if scene.settings.given.get(name) != value}
    outdated = {
        each.name: None
        for each in declared
        if names & set(each.outdated_by) and scene.settings[each] not in each.lasting
    }
    before, scene = scene, scene.with_settings({**outdated, **changes})
    table, view = scene.table, scene.view
    if table.recipe and names & {POINTS.name, NOISE.name, SEED.name}:
        table, view = generate(table.recipe, scene.settings), replace(view, picked=())
    if MODEL.name in names:
        scene = without_stale_comparison(scene)
        staying = before.plots[:1] if is_side_by_side(before) else ()
        view = replace(view, plots=staying and (*staying, *scene.model.opening_plots[:2]))
        named_columns = X_COLUMNS in scene.settings or Y_COLUMN in scene.settings
        if before.model.task is not scene.model.task and (named_columns or not table.drawn):
            view = replace(view, box=None)
    if names & AXIS_SETTINGS:
        view = replace(view, box=None)
    return replace(scene, table=table, view=view)


def change_table(scene: Scene, table: Table, columns: Mapping[str, object]) -> Scene:
    """The scene with other data. It keeps its model and visible settings if the model suits.

    Settings that the panel folds away, such as the share held out, are reset, since they would
    change the new fit without being seen.
    """
    named = Settings().updated(columns)
    candidates = models_for(table, named)
    model, suited = scene.model, MODELS[candidates[0]]
    blank = table.drawn and not len(table) and model.task is not Task.NO_DATA
    suits = model.name in candidates or model.task in (suited.task, Task.UNLABELLED)
    stays = blank or suits
    kept = [each for each in model.settings if stays and not (each.more or scene.lesson)]
    if not scene.lesson:  # what the user has chosen to see on the plots stays too
        of_plots = (each for each in SETTINGS.values() if each.name not in MODEL_SETTINGS)
        kept += [each for each in of_plots if isinstance(each, Switch) and not each.more]
    settings = scene.settings.only(kept).updated(
        {MODEL.name: (model if stays else suited).name, **columns}
    )
    view = View(plots=scene.view.plots if stays and not scene.lesson else (), turn=scene.view.turn)
    return with_informative_axes(Scene(table, settings, view))


def is_as_generated(scene: Scene) -> bool:
    """Whether the points are generated ones that the user has not edited."""
    given = scene.settings.only((POINTS, NOISE, SEED))
    return bool(scene.table.recipe) and scene.table.test is None and _matches(scene.table, given)


_generated = lru_cache(maxsize=1)(generate)


def _matches(table: Table, settings: Settings) -> bool:
    pairs = zip(table.columns, _generated(table.recipe, settings).columns, strict=False)
    return all(np.array_equal(ours.values, fresh.values) for ours, fresh in pairs)


def with_informative_axes(scene: Scene) -> Scene:
    """With three numbers or more, puts the two most correlated with y on the canvas's axes."""
    try:
        data = make_problem(scene.table, scene.settings).data
    except ExplorerError:
        return scene
    chosen = {"across", "up"} & set(scene.settings.given)
    measured = np.flatnonzero(~data.encoding.indicators)
    if chosen or data.y is None or not data.encoding.drawable or min(len(data), len(measured)) < 3:
        return scene
    X, y = data.X[:: len(data) // SAMPLE + 1], data.y[:: len(data) // SAMPLE + 1]
    Y = y[:, None] == np.arange(len(data.classes)) if data.classes else y[:, None]
    with np.errstate(all="ignore"):
        X, Y = ((each - each.mean(axis=0)) / each.std(axis=0) for each in (X, Y))
        strength = np.nansum((X.T @ Y) ** 2, axis=1)
    across, up = np.sort(measured[np.argsort(-strength[measured], kind="stable")[:2]])
    return scene.with_settings({"across": data.features[across], "up": data.features[up]})
