"""What a table has to say beside the data's own settings."""

from explorer.data.builtin import DATASETS
from explorer.data.dataset import Task, choose_columns
from explorer.data.table import Table
from explorer.errors import ExplorerError
from explorer.models.catalogue import MODEL, MODELS
from explorer.models.common import NOISE, POINTS, X_COLUMNS, Y_COLUMN
from explorer.models.settings import Hint, Settings
from explorer.notation import pretty


def data_hints(table: Table, settings: Settings) -> dict[str, Hint]:
    task = MODELS[settings[MODEL]].task
    try:
        features, target = choose_columns(table, task, settings[X_COLUMNS], settings[Y_COLUMN])
    except ExplorerError:
        features, target = [], None
    y = "" if target is None else table.names[target]
    names = {name: pretty(name) for name in table.names}
    recipe = DATASETS.get(table.recipe)
    return {
        X_COLUMNS.name: Hint(
            options={name: title for name, title in names.items() if name != y},
            value=tuple(table.names[index] for index in features),
        ),
        Y_COLUMN.name: Hint(
            options=({"": "None"} if task is Task.UNLABELLED or not y else {}) | names, value=y
        ),
        POINTS.name: Hint(value=recipe and recipe.points, hidden=not recipe),
        NOISE.name: Hint(value=recipe and recipe.noise, hidden=not recipe),
    }
