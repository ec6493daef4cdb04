"""Converts a table to and from its JSON in a scene file."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.arrays import Indices, Mask, Vector
from explorer.data.builtin import DATASETS
from explorer.data.readers.options import check_shape
from explorer.data.table import Column, LeftOut, Table
from explorer.data.written import BLOCK, CELL_SEPARATOR, Written
from explorer.scene.formats.json_text import Node


def table_to_json(table: Table) -> dict[str, Any]:
    written: dict[str, Any] = {"name": table.name, "target": table.target}
    written |= _given(drawn=table.drawn, recipe=table.recipe, notes=table.notes)
    if table.test is not None:
        written["test"] = np.flatnonzero(table.test)
    written["columns"] = [
        {"name": each.name}
        | _given(labels=each.labels, spare=each.spare, fault=each.error)
        | _given(left_out=each.left_out and each.left_out.value, words=each.words)
        | _given(notes=each.notes, dates=each.dates)
        | {"values": _LazyCells(each, _values)}
        | _given(written=_texts_if_any(each))
        for each in table.columns
    ]
    return written


def _given(**values: object) -> dict[str, object]:
    return {key: value for key, value in values.items() if value}


@dataclass(frozen=True)
class _LazyCells:
    """Acts as a list of a column's cells, but builds only the slice that is being written."""

    column: Column
    build: Callable[[Column, Indices], list[Any]]

    def __len__(self) -> int:
        return len(self.column.values)

    def __getitem__(self, part: int | slice) -> list[Any]:
        rows = np.arange(*part.indices(len(self))) if isinstance(part, slice) else np.array([part])
        return self.build(self.column, rows)

    def tolist(self) -> list[Any]:
        return self[:]


def _values(column: Column, rows: Indices) -> list[Any]:
    values = column.values[rows]
    gaps = ~np.isfinite(values)
    cells = np.where(gaps, 0, values).tolist()
    if column.labels:
        cells = [column.labels[int(code)] for code in cells]
    for row in np.flatnonzero(gaps):
        cells[row] = None
    return cells


def _texts(column: Column, rows: Indices) -> list[str]:
    """Each cell's original text, or "" where the value implies it."""
    pairs = zip(column.written_texts(rows), column.plain_texts(rows), strict=True)
    return ["" if written == plain else written for written, plain in pairs]


def _texts_if_any(column: Column) -> _LazyCells | None:
    texts = _LazyCells(column, _texts)
    blocks = (texts[start : start + BLOCK] for start in range(0, len(texts), BLOCK))
    return texts if column.written and any(map(any, blocks)) else None


def table_from_json(node: Node) -> Table:
    node.allow("name", "target", "drawn", "recipe", "notes", "test", "columns")
    written = node["columns"].items()
    lengths = {len(each["values"].of(list)) for each in written}
    if len(lengths) != 1:
        raise node["columns"].wrong("one column or more, all of one length")
    m = lengths.pop()
    check_shape(m, len(written))
    columns = tuple(map(_column, written))
    if len({column.name for column in columns}) < len(columns):
        raise node["columns"].wrong("columns with different names")
    target = node["target"].of(int) if node["target"] else None
    if "target" not in node.mapping():
        target = -1
    if target is not None and not -len(columns) <= target < len(columns):
        raise node["target"].wrong("the index of a column")
    drawn = node["drawn"].of(bool, False)
    if drawn and [bool(column.labels) for column in columns] != [False, False, True]:
        raise node["columns"].wrong("two of numbers and one of text, since the table is a drawing")
    recipe = node["recipe"].of(str, "")
    if recipe and not (recipe in DATASETS and DATASETS[recipe].points):
        raise node["recipe"].wrong("the name of a generated data set")
    test = row_mask(node["test"], m) if node["test"] else None
    name = node["name"].of(str, "Points")
    return Table(name, columns, test, target, drawn, recipe, notes=_notes(node))


def _notes(node: Node) -> tuple[str, ...]:
    return tuple(item.of(str) for item in node["notes"].items())


def row_mask(node: Node, m: int) -> Mask:
    rows = node.of(list)
    if not all(type(row) is int and 0 <= row < m for row in rows):
        raise node.wrong("a list of rows, counted from 0")
    mask = np.zeros(m, bool)
    mask[rows] = True
    return mask


def _column(node: Node) -> Column:
    roles = "dates", "words", "left_out", "counter"
    node.allow("name", "labels", "spare", "fault", "notes", "values", "written", *roles)
    cells = node["values"].of(list)
    kinds = set(map(type, cells)) - {type(None)}
    labels = tuple(item.of(str) for item in node["labels"].items())
    if not labels and kinds == {str}:
        labels = tuple(sorted(set(cells) - {None}))
    values = _codes(node, labels, kinds) if labels else _numbers(node["values"], kinds)
    return Column(
        node["name"].of(str),
        values,
        labels,
        tuple(item.number() for item in node["spare"].items()),
        _left_out(node),
        node["fault"].of(str, ""),
        _notes(node),
        _written(node["written"], values) if node["written"] else None,
        dates=node["dates"].of(bool, False) and not labels,
        words=node["words"].of(bool, False) and bool(labels),
    )


def _left_out(node: Node) -> LeftOut | None:
    if not node["left_out"]:
        return LeftOut.UNUSED if node["counter"].of(bool, False) else None  # version 1's key
    try:
        return LeftOut(node["left_out"].of(str))
    except ValueError:
        raise node["left_out"].wrong(f"one of: {', '.join(e.value for e in LeftOut)}") from None


def _written(node: Node, values: Vector) -> Written:
    cells = node.of(list)
    if len(cells) != len(values) or not all(
        type(c) is str and CELL_SEPARATOR not in c for c in cells
    ):
        raise node.wrong("a list of texts, one for each value")
    return Written.of(values, cells)


def _codes(node: Node, labels: tuple[str, ...], kinds: set[type]) -> Vector:
    codes: dict[str | None, float] = {label: code for code, label in enumerate(labels)}
    if len(codes) < len(labels):
        raise node["labels"].wrong("all different")
    codes[None] = np.nan
    cells = node["values"].value
    if kinds - {str} or not set(cells) <= codes.keys():
        raise node["values"].wrong("a list of the column's labels")
    return np.array([codes[cell] for cell in cells], float)


def _numbers(node: Node, kinds: set[type]) -> Vector:
    if kinds <= {int, float}:
        with suppress(OverflowError):
            values = np.array(node.value, float)
            if not np.isinf(values).any():
                return values
    raise node.wrong("all finite numbers or all text, with null for an empty cell")
