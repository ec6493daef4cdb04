"""Where scenes come from: a data file, a scene file, a built-in data set or a lesson."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from explorer.data import builtin
from explorer.data.dataset import Task
from explorer.data.readers.options import AUTOMATIC, ReadOptions, Undecided
from explorer.data.table import Table, blank
from explorer.errors import DataError, SettingError
from explorer.models.catalogue import (
    MODEL,
    MODEL_SETTINGS,
    MODELS,
    models_for,
    models_of,
    used_by,
)
from explorer.models.common import NOISE, POINTS, SKIP, X_COLUMNS, Y_COLUMN
from explorer.models.settings import Settings
from explorer.scene.changes import change, generate, with_informative_axes
from explorer.scene.comparison import COMPARE, model_to_open, side_by_side
from explorer.scene.formats import scene_file
from explorer.scene.lessons.course import lesson_names, load_lesson
from explorer.scene.scene import Scene

NO_SETTINGS = Settings()


class UndecidedFile(NamedTuple):
    """A data file that the window must ask about, with what the command line said of it."""

    path: Path
    reading: ReadOptions
    settings: Settings
    with_words: Callable[[Scene], Scene]  # adds the title, the labels and the notes


def opening() -> Scene:
    """The first scene. It is unscaled, so that J's contours are oval and descent's path bends."""
    settings = {"model": "linear", "optimizer": "gd", "scaling": "none", "start": (3.5, -1.5)}
    return Scene(builtin.load("line"), Settings(settings))


def is_scene_file(path: str | Path) -> bool:
    return Path(path).suffix.lower() == scene_file.SUFFIX


def source_file(source: str | None) -> Path | None:
    """The file that a source names, if it names one. It may be a pipe."""
    path = Path(source or ".")
    return path.absolute() if path.exists() and not path.is_dir() else None


def open_source(
    source: str | None, settings: Settings = NO_SETTINGS, reading: ReadOptions = AUTOMATIC
) -> Scene:
    """The settings override a scene's own. A file wins over a built-in of the same name."""
    is_file = source_file(source) is not None
    if source and is_file and not is_scene_file(source):
        return _read(source, settings, reading)
    if source is None:
        scene = _without_source(settings)
    elif is_file:
        scene = _overridden(scene_file.load(source), settings)
    elif source in builtin.DATASETS:
        scene = scene_of(generate(source, settings), settings)
    elif source in lesson_names():
        scene = _overridden(load_lesson(source), settings)
    else:
        raise DataError(
            f"There is no file, data set or lesson called {source!r}. "
            "`ml-explorer list` names those that are built in."
        )
    if reading != AUTOMATIC:
        raise SettingError(
            "--sheet, --header, --decimal, --day-first and --missing are for data files. "
            "Leave them out."
        )
    return scene


def _read(path: str, settings: Settings, reading: ReadOptions) -> Scene:
    from explorer.data.column_choice import check_decided
    from explorer.data.readers.formats import inspect_file

    read = inspect_file(path, reading)
    scene = scene_of(read.settled(), settings)
    check_decided(read, scene.model.task, settings[X_COLUMNS], settings[Y_COLUMN], settings[SKIP])
    return scene


def check_readable(scene: Scene) -> None:
    """Raise `Undecided` if a chosen column has a cell that the preview could help to read."""
    from explorer.data.column_choice import named_choice

    if errors := {column.error for column in scene.table.columns if column.error}:
        settings = scene.settings
        choice = named_choice(scene.table, settings[X_COLUMNS], settings[Y_COLUMN], settings[SKIP])
        if (problem := choice.problem()) in errors:
            raise Undecided(problem)


def _without_source(settings: Settings) -> Scene:
    """The model named, or one that needs no data if only such a model uses the settings given."""
    model, scene = MODELS[settings[MODEL]] if MODEL in settings else None, opening()
    with_data = {
        each.name for other in MODELS.values() if other.has_data for each in used_by(other)
    }
    if settings.given.keys() & (MODEL_SETTINGS.keys() - with_data) or (
        model and not model.has_data
    ):
        scene = Scene(blank(), _with_model(models_of(Task.NO_DATA), settings))
        return _opened_for(scene, settings)
    if model and model is not scene.model:
        return open_source("line" if model.task is Task.NUMBERS else "moons", settings)
    return _overridden(scene, settings)


def scene_of(table: Table, settings: Settings) -> Scene:
    _check_generated(table, settings)
    scene = Scene(table, _with_model(models_for(table, settings), settings))
    if scene.model.task is Task.NO_DATA:
        raise SettingError(f"The {scene.model.name} model takes no data. Leave the data out.")
    return _opened_for(with_informative_axes(scene), settings)


def _with_model(candidates: tuple[str, ...], settings: Settings) -> Settings:
    return settings.updated({MODEL.name: model_to_open(candidates, settings).name})


def _overridden(scene: Scene, settings: Settings) -> Scene:
    _check_generated(scene.table, settings)
    changes = _with_model((scene.model.name,), settings).given
    return _opened_for(change(scene, changes, MODEL_SETTINGS.values()), settings)


def _opened_for(scene: Scene, given: Settings) -> Scene:
    """Giving a comparison also selects the plot that shows it."""
    return side_by_side(scene) if COMPARE in given else scene


def _check_generated(table: Table, settings: Settings) -> None:
    for setting in POINTS, NOISE:
        if setting in settings and not table.recipe:
            raise SettingError(f"{setting.name} is for generated data, and {table.name} is not.")
