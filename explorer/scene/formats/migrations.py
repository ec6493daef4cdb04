"""Brings a scene from an earlier version of the format up to date, with the same fit."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from explorer.data.dataset import Task, choose_columns
from explorer.data.encoders import WordCounts
from explorer.data.roles import with_roles
from explorer.data.table import LeftOut, Split, Table
from explorer.errors import ExplorerError
from explorer.models.catalogue import MODEL, MODELS
from explorer.models.common import CHOOSE_BY, HOLDOUT, SEED, X_COLUMNS, Y_COLUMN
from explorer.models.fitting import columns_named
from explorer.models.kernels.settings import SIGMA
from explorer.models.selection.search import undecided
from explorer.models.settings import Settings
from explorer.scene.scene import Scene


def from_version_1(scene: Scene) -> Scene:
    """Version 1 had other defaults, which become explicit settings and a stored split."""
    judged = _with_todays_roles(scene.table)
    table, settings = _with_old_defaults(*_with_old_x(scene.table, judged, scene.settings))
    pins = []
    for pin in scene.pins:
        shared = pin.table is scene.table
        own = judged if shared else _with_todays_roles(pin.table)
        own, pinned = _with_old_defaults(*_with_old_x(pin.table, own, pin.settings))
        shared = shared and own.columns == table.columns and _same(own.split, table.split)
        pins.append(replace(pin, table=table if shared else own, settings=pinned))
    return replace(scene, table=table, settings=settings, pins=tuple(pins))


def _with_todays_roles(table: Table) -> Table:
    return table if table.drawn or table.recipe else with_roles(table)


def _with_old_x(old: Table, table: Table, settings: Settings) -> tuple[Table, Settings]:
    """In version 1, x was every column of numbers by default, and any text was word counts."""
    task, y = MODELS[settings[MODEL]].task, settings[Y_COLUMN]
    if task is Task.NO_DATA or table.drawn:
        return table, settings
    try:
        named = settings[X_COLUMNS]
        x = [old.find(key) for key in named] or _old_default_x(old, task, y)
        if len(x) == 1 and (column := table.columns[x[0]]).labels and not column.words:
            table = table.with_column(x[0], replace(column, words=True))
    except ExplorerError:
        return table, settings
    with suppress(ExplorerError):
        if named or not x or x == choose_columns(table, task, (), y)[0]:
            return table, settings
    return table, settings.updated({X_COLUMNS.name: tuple(old.names[index] for index in x)})


def _old_default_x(table: Table, task: Task, y: str) -> list[int]:
    target = table.find(y) if y else table.target
    if target is not None and task is not Task.UNLABELLED:
        target %= len(table.columns)
    others = {index: column for index, column in enumerate(table.columns) if index != target}
    numeric = [index for index, column in others.items() if not column.labels]
    measured = [index for index in numeric if others[index].left_out is not LeftOut.UNUSED]
    sentences = [index for index, column in others.items() if WordCounts.suits(column)]
    return measured or sentences[:1] or numeric


def _with_old_defaults(table: Table, settings: Settings) -> tuple[Table, Settings]:
    """In version 1, σ was 1, `auto` compared error rates, and the split was not stratified."""
    model = MODELS[settings[MODEL]]
    if model.task is Task.NO_DATA:
        return table, settings
    if CHOOSE_BY in model.settings and undecided(settings):
        settings = settings.updated({CHOOSE_BY.name: "error"})
    try:
        x, y = choose_columns(table, model.task, *columns_named(table, settings))
    except ExplorerError:
        return table, settings
    wide = len(x) > 2 or any(table.columns[index].words for index in x)
    if SIGMA in model.settings and SIGMA not in settings and wide:
        settings = settings.updated({SIGMA.name: 1.0})
    if share := settings[HOLDOUT]:
        used = [table.columns[index].values for index in (x if y is None else [*x, y])]
        rows = np.flatnonzero(~np.isnan(used).any(axis=0))
        m, held = len(rows), np.zeros(len(table), bool)
        order = np.random.default_rng([settings[SEED], 1]).random(m).argsort()
        held[rows[order[: min(max(round(share * m), 1), m - 1)]]] = True
        target = "" if y is None else table.names[y]
        table = replace(table, split=Split(share, settings[SEED], target, held))
    return table, settings


def _same(one: Split | None, other: Split | None) -> bool:
    if one is None or other is None:
        return one is other
    applies = one.applies(other.share, other.seed, other.target)
    return applies and np.array_equal(one.held, other.held)
