"""Reads and writes the `annotations` of a scene file."""

from dataclasses import asdict
from typing import Any

from explorer.scene.annotations import LABELS, Annotations, Note, Place, checked_text
from explorer.scene.formats.json_text import Node


def annotations_to_json(annotations: Annotations) -> dict[str, Any]:
    return asdict(
        annotations,
        dict_factory=lambda items: {key: value for key, value in items if value not in (None, ())},
    )


def annotations_from_json(node: Node) -> Annotations:
    node.allow("plot", "axes", *LABELS, "notes")
    axes = [item.of(str) for item in node["axes"].items()]
    if len(axes) not in (0, 2):
        raise node["axes"].wrong("two labels")
    title, x_label, y_label = (
        None if node[name].value is None else checked_text(node[name].of(str)) for name in LABELS
    )
    notes = tuple(map(_note, node["notes"].items()))
    names = (axes[0], axes[1]) if axes else None
    return Annotations(node["plot"].of(str), names, title, x_label, y_label, notes)


def _note(node: Node) -> Note:
    node.allow("text", "tip", "at")
    at = _place(node["at"]) if node["at"] else None
    return Note(checked_text(node["text"].of(str)), _place(node["tip"]), at)


def _place(node: Node) -> Place:
    x, y = node.numbers(2)
    return x, y
