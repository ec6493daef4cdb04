"""Keeps each point on its side of the split into training and test rows while points are edited.

Until the first edit the split follows from `holdout` and `seed`. From then on the table stores it.
"""

from dataclasses import replace

import numpy as np

from explorer.data.dataset import Task, choose_columns, strata
from explorer.data.holdout import extended
from explorer.data.table import Split, Table
from explorer.errors import ExplorerError
from explorer.models.common import HOLDOUT, SEED
from explorer.models.fitting import columns_named, make_problem
from explorer.scene.scene import Scene


def with_split_stored(scene: Scene) -> Table:
    """The scene's table, with its present split written into it."""
    table, settings, task = scene.table, scene.settings, scene.model.task
    share, seed = settings[HOLDOUT], settings[SEED]
    if not share or task is Task.NO_DATA:
        return table
    try:
        _, target = choose_columns(table, task, *columns_named(table, settings))
        name = "" if target is None else table.names[target]
        if table.split and table.split.applies(share, seed, name):
            return table
        test = make_problem(table, settings).data.test
    except ExplorerError:
        return table
    held = np.zeros(len(table), bool)
    if test:
        held[test.rows] = True
    return replace(table, split=Split(share, seed, name, held & ~table.marked))


def with_new_rows_placed(table: Table, task: Task) -> Table:
    """The table after rows were added to it, with each of them on a side of its split."""
    if (split := table.split) is None:
        return table
    target = table.columns[table.find(split.target)] if split.target else None
    classes = strata(target, task, np.arange(len(table)))
    classes[table.marked] = np.nan  # a row marked as a test point belongs to no class's share
    return replace(table, split=replace(split, held=extended(split.held, classes, split.share)))
