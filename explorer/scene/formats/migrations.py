"""Brings a scene from an earlier version of the format up to date, with the same fit."""

from dataclasses import replace

import numpy as np

from explorer.data.dataset import Task
from explorer.data.table import Split, Table
from explorer.errors import ExplorerError
from explorer.models.catalogue import MODEL, MODELS
from explorer.models.common import CHOOSE_BY, HOLDOUT, SEED
from explorer.models.fitting import make_problem
from explorer.models.kernel_settings import SIGMA
from explorer.models.selection.search import undecided
from explorer.models.settings import Settings
from explorer.scene.scene import Scene


def from_version_1(scene: Scene) -> Scene:
    """Version 1 had other defaults, which become explicit settings and a stored split."""
    table, settings = _with_old_defaults(scene.table, scene.settings)
    pins = []
    for pin in scene.pins:
        own, pinned = _with_old_defaults(pin.table, pin.settings)
        shared = pin.table is scene.table and _same(own.split, table.split)
        pins.append(replace(pin, table=table if shared else own, settings=pinned))
    return replace(scene, table=table, settings=settings, pins=tuple(pins))


def _with_old_defaults(table: Table, settings: Settings) -> tuple[Table, Settings]:
    """In version 1, σ was 1, `auto` compared error rates, and the split was not stratified."""
    model = MODELS[settings[MODEL]]
    if model.task is Task.NO_DATA:
        return table, settings
    if CHOOSE_BY in model.settings and undecided(settings):
        settings = settings.updated({CHOOSE_BY.name: "error"})
    try:
        data = make_problem(replace(table, test=None), settings.updated({HOLDOUT.name: None})).data
    except ExplorerError:
        return table, settings
    if SIGMA in model.settings and SIGMA not in settings and len(data.features) > 2:
        settings = settings.updated({SIGMA.name: 1.0})
    if share := settings[HOLDOUT]:
        m, held = len(data), np.zeros(len(table), bool)
        order = np.random.default_rng([settings[SEED], 1]).random(m).argsort()
        held[data.rows[order[: min(max(round(share * m), 1), m - 1)]]] = True
        table = replace(table, split=Split(share, settings[SEED], data.target, held))
    return table, settings


def _same(one: Split | None, other: Split | None) -> bool:
    if one is None or other is None:
        return one is other
    applies = one.applies(other.share, other.seed, other.target)
    return applies and np.array_equal(one.held, other.held)
