"""Writes JSON that people can read, and checks parsed JSON with errors that name the place."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from explorer.errors import DataError

T = TypeVar("T")

# Items on a line. A short list is wrapped for reading, and a long one so that no call takes long.
SHORT_LINE, LONG_LINE = 8, 4000
KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list"}

_flat = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=lambda x: x.tolist()).encode


def laid_out(value: Any, indent: str = "") -> Iterator[str]:
    """Yields the JSON text of a value, piece by piece. Tuples and arrays are written as lists."""
    inner = indent + "  "
    listed = hasattr(value, "__len__") and not isinstance(value, str | dict)
    if isinstance(value, dict) and value:
        for place, (key, item) in enumerate(value.items()):
            yield f"{',' if place else '{'}\n{inner}{_flat(key)}: "
            yield from laid_out(item, inner)
        yield f"\n{indent}}}"
    elif listed and len(value) and isinstance(value[0], dict):
        for place, item in enumerate(value):
            yield f"{',' if place else '['}\n{inner}"
            yield from laid_out(item, inner)
        yield f"\n{indent}]"
    elif listed and len(value) > SHORT_LINE:
        step = SHORT_LINE if len(value) <= LONG_LINE else LONG_LINE
        for start in range(0, len(value), step):
            yield f"{',' if start else '['}\n{inner}{_flat(value[start : start + step])[1:-1]}"
        yield f"\n{indent}]"
    elif isinstance(value, float) and value == math.inf:
        yield '"inf"'  # JSON has no such number
    else:
        yield _flat(value)


@dataclass(frozen=True)
class Node:
    """A parsed value, and the path to it. A key that is left out has the value None."""

    value: Any
    path: str = ""

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Node":
        return Node(self.mapping().get(key), f"{self.path}.{key}".lstrip("."))

    def wrong(self, expected: str) -> DataError:
        return DataError(f"{self.path or 'it'} must be {expected}.")

    def mapping(self) -> dict[str, Any]:
        if self and not isinstance(self.value, dict):
            raise self.wrong("an object in braces")
        return self.value or {}

    def allow(self, *keys: str) -> None:
        if unknown := [key for key in self.mapping() if key not in keys]:
            raise DataError(f"{self.path or 'it'} has an unknown key, {unknown[0]!r:.60}.")

    def of(self, kind: type[T], default: T | None = None) -> T:
        """The value, which must be given unless there is a default."""
        if not self and default is not None:
            return default
        if type(self.value) is not kind:
            raise self.wrong(KINDS[kind])
        return self.value

    def items(self) -> list["Node"]:
        return [Node(item, f"{self.path}[{at}]") for at, item in enumerate(self.of(list, []))]

    def number(self) -> float:
        try:
            if type(self.value) in (int, float) and math.isfinite(self.value):
                return float(self.value)
        except OverflowError:
            pass
        raise self.wrong("a finite number")

    def numbers(self, count: int) -> list[float]:
        if len(self.items()) != count:
            raise self.wrong(f"a list of {count} numbers")
        return [item.number() for item in self.items()]
