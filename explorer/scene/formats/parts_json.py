"""Converts the parts that scenes, pins and lesson steps share to and from their JSON."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.data.table import Split, Table
from explorer.models.catalogue import MODEL, MODEL_SETTINGS, choose_model, models_for
from explorer.models.settings import Settings, parse_settings
from explorer.scene.changes import generate
from explorer.scene.formats.json_text import Node
from explorer.scene.formats.table_json import row_mask, table_from_json, table_to_json
from explorer.scene.scene import Box, Pin, View

# The canvas must be able to take the differences of a box's edges, and to widen them.
LARGEST_EDGE = 1e307


def data_to_json(table: Table) -> dict[str, Any]:
    written: dict[str, Any] = {}
    if split := table.split:
        drawn_for = {"holdout": split.share, "seed": split.seed, "y": split.target}
        written["split"] = drawn_for | {"test": np.flatnonzero(split.held)}
    return written | {"data": table_to_json(table)}


def pins_to_json(pins: Iterable[Pin], table: Table) -> list[dict[str, Any]]:
    """A pin on `table`, the scene's own, is written without its data."""
    return [
        {"label": pin.label, "settings": dict(pin.settings.given)}
        | ({} if pin.table is table else data_to_json(pin.table))
        for pin in pins
    ]


def pins_from_json(node: Node, table: Table) -> tuple[Pin, ...]:
    pins = []
    for item in node.items():
        item.allow("label", "settings", "split", "data")
        pins.append(Pin(item["label"].of(str), *table_and_settings(item, table)))
    return tuple(pins)


def table_and_settings(node: Node, table: Table) -> tuple[Table, Settings]:
    """The table and settings of a scene or a pin. `table` is used if it has no data of its own."""
    settings = settings_from_json(node["settings"])
    table = data_from_json(node, settings, table)
    if MODEL not in settings:
        model = choose_model(models_for(table, settings), settings)
        settings = settings.updated({MODEL.name: model.name})
    return table, settings


def data_from_json(node: Node, settings: Settings, table: Table) -> Table:
    """The table that the node's `data` and `split` describe, or `table` if it has neither."""
    data = node["data"]
    if data["builtin"]:
        data.allow("builtin")
        table = generate(data["builtin"].of(str), settings)
    elif data:
        table = table_from_json(data)
    if node["split"]:
        table = replace(table, split=_split(node["split"], table))
    return table


def _split(node: Node, table: Table) -> Split:
    node.allow("holdout", "seed", "y", "test")
    if (target := node["y"].of(str, "")) and target not in table.names:
        raise node["y"].wrong("the name of a column")
    held = row_mask(node["test"], len(table))
    return Split(node["holdout"].number(), node["seed"].of(int), target, held)


def settings_from_json(node: Node) -> Settings:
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


def view_from_json(node: Node, m: int) -> View:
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
