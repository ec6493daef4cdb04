"""Where scenes come from: a data file, a scene file, a built-in data set or a lesson."""

from pathlib import Path

from explorer.data import builtin
from explorer.data.dataset import Task
from explorer.data.reading import Reading
from explorer.data.table import Table, blank
from explorer.errors import DataError, SettingError
from explorer.models.catalogue import MODEL, MODEL_SETTINGS, MODELS, choose_model, models_for
from explorer.models.common import NOISE, POINTS
from explorer.models.function import COST
from explorer.models.settings import Settings
from explorer.scene import file
from explorer.scene.changes import change, generate, with_telling_axes
from explorer.scene.lessons import lesson_names, load_lesson
from explorer.scene.scene import Scene

NO_SETTINGS = Settings()
WORKED_OUT = Reading()


def opening() -> Scene:
    """Unscaled and off centre, so that the bowl is oval and the path bends."""
    settings = {"model": "linear", "optimizer": "gd", "scaling": "none", "start": (3.5, -1.5)}
    return Scene(builtin.load("line"), Settings(settings))


def is_scene_file(path: str | Path) -> bool:
    return Path(path).suffix.lower() == file.SUFFIX


def open_source(
    source: str | None, settings: Settings = NO_SETTINGS, reading: Reading = WORKED_OUT
) -> Scene:
    """The settings override a scene's own. A file comes before a built-in name."""
    if source is None:
        model = MODELS.get(settings[MODEL])
        if COST in settings or (model and model.task is Task.NO_DATA):
            return Scene(blank(), _with_model(("function",), settings))
        if model and model.name != "linear":
            return open_source("moons", settings)
        return _overridden(opening(), settings)
    if not Path(source).exists() or Path(source).is_dir():
        if source in builtin.DATASETS:
            return scene_of(generate(source, settings), settings)
        if source in lesson_names():
            return _overridden(load_lesson(source), settings)
        raise DataError(
            f"There is no file, data set or lesson called {source}. "
            "`ml-explorer list` names those that are built in."
        )
    if is_scene_file(source):
        return _overridden(file.load(source), settings)
    from explorer.data.read import read_table

    return scene_of(read_table(source, reading), settings)


def scene_of(table: Table, settings: Settings) -> Scene:
    _check_generated(table, settings)
    return with_telling_axes(Scene(table, _with_model(models_for(table, settings), settings)))


def _with_model(candidates: tuple[str, ...], settings: Settings) -> Settings:
    return settings.updated({MODEL.name: choose_model(candidates, settings).name})


def _overridden(scene: Scene, settings: Settings) -> Scene:
    _check_generated(scene.table, settings)
    return change(scene, _with_model((scene.model.name,), settings).given, MODEL_SETTINGS.values())


def _check_generated(table: Table, settings: Settings) -> None:
    for setting in POINTS, NOISE:
        if setting in settings and not table.recipe:
            raise SettingError(f"{setting.name} is for generated data, and {table.name} is not.")
