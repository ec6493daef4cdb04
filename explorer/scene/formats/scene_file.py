"""Saves and loads .mlscene files, which docs/scene-format.md describes."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from explorer.data import builtin
from explorer.data.readers.options import MOST_BYTES, read_bytes
from explorer.data.table import Split, Table, blank
from explorer.errors import DataError, ExplorerError
from explorer.models.catalogue import MODEL, MODEL_SETTINGS, choose_model, models_for
from explorer.models.common import NOISE, POINTS, SEED
from explorer.models.settings import Settings, parse_settings
from explorer.scene.formats.annotations_json import annotations_from_json, annotations_to_json
from explorer.scene.formats.atomic import replacing
from explorer.scene.formats.json_text import Node, laid_out
from explorer.scene.formats.migrations import from_version_1
from explorer.scene.formats.table_json import row_mask, table_from_json, table_to_json
from explorer.scene.scene import Box, Goal, Lesson, Pin, Scene, View

SUFFIX = ".mlscene"
FORMAT = "mlscene"
VERSION = 2
# The canvas must be able to take the differences of a box's edges, and to widen them.
LARGEST_EDGE = 1e307


def dumps(scene: Scene) -> str:
    return "".join(_pieces(scene))


def save(scene: Scene, path: str | Path) -> None:
    with replacing(path) as file:
        size = 0
        for piece in _pieces(scene):
            # Half of a surrogate pair, as in a misencoded file name, becomes its JSON escape.
            size += file.write(piece.encode(errors="backslashreplace"))
            if size > MOST_BYTES:
                raise DataError(
                    f"The scene would be past the limit of {MOST_BYTES // 10**6} MB, and could "
                    "not be opened again. Remove some pins or points."
                )


def _pieces(scene: Scene) -> Iterator[str]:
    written: dict[str, Any] = {"format": FORMAT, "version": VERSION}
    written |= {"settings": dict(scene.settings.given), "view": asdict(scene.view)}
    if scene.annotations:
        written["annotations"] = [annotations_to_json(each) for each in scene.annotations]
    if scene.lesson:
        written["lesson"] = asdict(scene.lesson)
    if scene.pins:
        written["pins"] = [
            {"label": pin.label, "settings": dict(pin.settings.given)}
            | ({} if pin.table is scene.table else _data(pin.table))
            for pin in scene.pins
        ]
    written |= _data(scene.table)
    yield from laid_out(written)
    yield "\n"


def _data(table: Table) -> dict[str, Any]:
    written: dict[str, Any] = {}
    if split := table.split:
        drawn_for = {"holdout": split.share, "seed": split.seed, "y": split.target}
        written["split"] = drawn_for | {"test": np.flatnonzero(split.held)}
    return written | {"data": table_to_json(table)}


def load(path: str | Path) -> Scene:
    return loads(read_bytes(Path(path)), Path(path).name)


def loads(text: str | bytes, name: str = "The scene") -> Scene:
    try:
        # Going through Python for each number lets other threads run while a large scene loads.
        root = Node(json.loads(text, parse_float=lambda number: float(number)))
    except json.JSONDecodeError as error:
        raise DataError(
            f"{name} is damaged, or is not a scene: its JSON breaks off or goes wrong on line "
            f"{error.lineno}."
        ) from None
    except (ValueError, RecursionError):
        raise DataError(f"{name} is damaged, or is not a scene.") from None
    known = isinstance(root.value, dict) and root["format"].value in (FORMAT, None)
    version = root["version"].value if known else None
    if type(version) is not int or version < 1:
        raise DataError(f'{name} is not a scene: it has no "version" of this format.')
    if version > VERSION:
        raise DataError(
            f"{name} is from a newer ML Explorer (format {version}, where this one reads "
            f"{VERSION}). Update ML Explorer to open it."
        )
    try:
        scene = _scene(root)
        return from_version_1(scene) if version == 1 else scene
    except ExplorerError as error:
        raise DataError(f"{name} cannot be opened: {error}") from None


def _scene(root: Node) -> Scene:
    root.allow(
        "format", "version", "settings", "view", "annotations", "lesson", "pins", "split", "data"
    )
    table, settings = _table_and_settings(root, blank())
    pins = []
    for node in root["pins"].items():
        node.allow("label", "settings", "split", "data")
        pins.append(Pin(node["label"].of(str), *_table_and_settings(node, table)))
    lesson = _lesson(root["lesson"]) if root["lesson"] else None
    annotations = tuple(map(annotations_from_json, root["annotations"].items()))
    view = _view(root["view"], len(table))
    return Scene(table, settings, view, tuple(pins), lesson, annotations=annotations)


def _table_and_settings(node: Node, table: Table) -> tuple[Table, Settings]:
    """The table and settings of a scene or a pin. `table` is used if it has no data of its own."""
    settings, data = _settings(node["settings"]), node["data"]
    if data["builtin"]:
        data.allow("builtin")
        name = data["builtin"].of(str)
        table = builtin.load(name, settings[POINTS], settings[NOISE], settings[SEED])
    elif data:
        table = table_from_json(data)
    if node["split"]:
        table = replace(table, split=_split(node["split"], table))
    if MODEL not in settings:
        model = choose_model(models_for(table, settings), settings)
        settings = settings.updated({MODEL.name: model.name})
    return table, settings


def _split(node: Node, table: Table) -> Split:
    node.allow("holdout", "seed", "y", "test")
    if (target := node["y"].of(str, "")) and target not in table.names:
        raise node["y"].wrong("the name of a column")
    held = row_mask(node["test"], len(table))
    return Split(node["holdout"].number(), node["seed"].of(int), target, held)


def _settings(node: Node) -> Settings:
    """Parses the models' settings. The rest belong to plots, and are checked in that layer."""
    given = node.mapping()
    of_models = {name: value for name, value in given.items() if name in MODEL_SETTINGS}
    of_plots = {name: _plain(node[name]) for name in given if name not in of_models}
    return parse_settings(of_models, MODEL_SETTINGS).updated(of_plots)


def _plain(node: Node) -> object:
    if isinstance(node.value, list):
        return tuple(map(_scalar, node.items()))
    return _scalar(node) if node else None


def _scalar(node: Node) -> object:
    return node.value if isinstance(node.value, str | int) else node.number()


def _view(node: Node, m: int) -> View:
    """An empty box and picked rows that no longer exist are dropped, so the scene still opens."""
    node.allow("plots", "box", "turn", "picked")
    plots = tuple(item.of(str) for item in node["plots"].items())
    box = Box(*node["box"].numbers(4)) if node["box"] else None
    if box and max(map(abs, box)) > LARGEST_EDGE:
        raise node["box"].wrong(f"within ±{LARGEST_EDGE:g}")
    if box and not (box.left < box.right and box.bottom < box.top):
        box = None
    azimuth, elevation = node["turn"].numbers(2) if node["turn"] else View().turn
    picked = [row for item in node["picked"].items() if 0 <= (row := item.of(int)) < m]
    return View(plots, box, (azimuth, elevation), tuple(picked[-2:]))


def _lesson(node: Node) -> Lesson:
    node.allow("title", "text", "goals")
    text = node["text"]
    paragraphs = text.items() if isinstance(text.value, list) else [text]
    goals = []
    for goal in node["goals"].items():
        goal.allow("text", "condition")
        goals.append(Goal(goal["text"].of(str), goal["condition"].of(str)))
    joined = "\n\n".join(paragraph.of(str, "") for paragraph in paragraphs)
    return Lesson(node["title"].of(str), joined, tuple(goals))
