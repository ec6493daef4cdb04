"""The hints for the controls of the data's settings, such as the columns to choose from."""

from explorer.data.builtin import DATASETS
from explorer.data.dataset import Task, choose_columns
from explorer.errors import ExplorerError
from explorer.models.common import NOISE, POINTS, SEED, SKIP, X_COLUMNS, Y_COLUMN
from explorer.models.settings import Hint
from explorer.notation import pretty
from explorer.scene.changes import is_as_generated
from explorer.scene.scene import Scene

MOST_COMPARED = 20_000  # the most rows that can be generated again within a frame, to detect edits


def data_hints(scene: Scene) -> dict[str, Hint]:
    table, settings, task = scene.table, scene.settings, scene.model.task
    try:
        features, target = choose_columns(
            table, task, settings[X_COLUMNS], settings[Y_COLUMN], settings[SKIP]
        )
    except ExplorerError:
        features, target = [], None
    y = "" if target is None else table.names[target]
    names = {name: pretty(name) for name in table.names}
    recipe = DATASETS.get(table.recipe)
    edited = recipe and len(table) <= MOST_COMPARED and not is_as_generated(scene)
    note = "A change here replaces your edits." if edited else ""
    return {
        X_COLUMNS.name: Hint(
            options={name: title for name, title in names.items() if name != y},
            value=tuple(table.names[index] for index in features),
        ),
        # The ticks of x do the same job, so this control is shown only to take a skip back.
        SKIP.name: Hint(options=names, value=settings[SKIP], hidden=not settings[SKIP]),
        Y_COLUMN.name: Hint(
            options=({"": "None"} if task is Task.UNLABELLED or not y else {}) | names, value=y
        ),
        POINTS.name: Hint(note, value=recipe and recipe.points, hidden=not recipe),
        NOISE.name: Hint(note, value=recipe and recipe.noise, hidden=not recipe),
        SEED.name: Hint(note),
    }
