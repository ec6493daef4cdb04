"""Saves and loads .mlscene files, which docs/scene-format.md describes."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from explorer.data.readers.options import MOST_BYTES, read_bytes
from explorer.data.table import Table, blank
from explorer.errors import DataError, ExplorerError
from explorer.scene.formats.annotations_json import annotations_from_json, annotations_to_json
from explorer.scene.formats.atomic import replacing
from explorer.scene.formats.json_text import Node, laid_out
from explorer.scene.formats.lesson_json import (
    CHANGE_KEYS,
    lesson_from_json,
    lesson_to_json,
    work_from_json,
)
from explorer.scene.formats.migrations import from_version_1
from explorer.scene.formats.parts_json import (
    data_to_json,
    pins_from_json,
    pins_to_json,
    table_and_settings,
    view_from_json,
)
from explorer.scene.formats.savable import savable
from explorer.scene.lessons.steps import begun, set_up
from explorer.scene.scene import Scene

SUFFIX = ".mlscene"
FORMAT = "mlscene"
VERSION = 2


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
    scene = savable(scene)
    written: dict[str, Any] = {"format": FORMAT, "version": VERSION}
    written |= {"settings": dict(scene.settings.given), "view": asdict(scene.view)}
    if scene.annotations:
        written["annotations"] = [annotations_to_json(each) for each in scene.annotations]
    if scene.lesson:
        written |= lesson_to_json(scene)
    if scene.pins:
        written["pins"] = pins_to_json(scene.pins, scene.table)
    written |= data_to_json(scene.table)
    yield from laid_out(written)
    yield "\n"


def load(path: str | Path) -> Scene:
    return loads(read_bytes(Path(path)), Path(path).name)


def loads(text: str | bytes, name: str = "The scene") -> Scene:
    root = parsed(text, name)
    try:
        scene = _scene(root)
        return _with_lesson(root, from_version_1(scene) if root["version"].value == 1 else scene)
    except ExplorerError as error:
        raise DataError(f"{name} cannot be opened: {error}") from None


def parsed(text: str | bytes, name: str) -> Node:
    """The JSON of a scene file, of which only the format and the version have been checked."""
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
    return root


def _scene(root: Node) -> Scene:
    root.allow("format", "version", "lesson", "work", *CHANGE_KEYS)
    table, settings = table_and_settings(root, blank())
    annotations = tuple(map(annotations_from_json, root["annotations"].items()))
    view, pins = view_from_json(root["view"], len(table)), pins_from_json(root["pins"], table)
    return Scene(table, settings, view, pins, annotations=annotations)


def _with_lesson(root: Node, scene: Scene) -> Scene:
    """A file that has the lesson's `start` holds the scene as it was left, at some step."""
    if not root["lesson"]:
        return scene
    lesson = lesson_from_json(root["lesson"], scene)
    work = work_from_json(root["work"], lesson)
    if root["lesson"]["start"]:
        return replace(_sharing_tables(scene, set_up(lesson, work.at)), lesson=lesson, work=work)
    return begun(lesson, work)


def _sharing_tables(scene: Scene, step: Scene) -> Scene:
    """The scene and its pins, with each copy of one of the step's tables replaced by that table.

    Tables are equal only if they are one object, so a copy would count as edited points.
    """
    known = step.table, *(pin.table for pin in step.pins)
    shared = {
        table: next((each for each in known if each is table or _is_copy(table, each)), table)
        for table in {scene.table, *(pin.table for pin in scene.pins)}
    }
    pins = tuple(replace(pin, table=shared[pin.table]) for pin in scene.pins)
    return replace(scene, table=shared[scene.table], pins=pins)


def _is_copy(table: Table, original: Table) -> bool:
    pieces = zip_longest(laid_out(data_to_json(table)), laid_out(data_to_json(original)))
    return all(ours == theirs for ours, theirs in pieces)
