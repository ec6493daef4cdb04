"""Gives columns distinct names, and recognises a column of row numbers."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from explorer.arrays import Vector


def column_names(headings: list[str], headed: bool) -> list[str]:
    """Distinct names for the columns. With no header, they are x1, x2, … and y."""
    if not headed:
        names = [f"x{place}" for place in range(1, len(headings) + 1)]
        return [*names[:-1], "y"] if len(names) > 1 else names
    return distinct(
        [" ".join(heading.split()) or f"column {j}" for j, heading in enumerate(headings, 1)]
    )


def distinct(names: Sequence[str]) -> list[str]:
    """The names, with each repeat numbered: a, a (2)."""
    taken, kept = set(names), []
    repeats: dict[str, Iterator[int]] = {}
    for name in names:
        if name in repeats:
            name = next(new for n in repeats[name] if (new := f"{name} ({n})") not in taken)
            taken.add(name)
        else:
            repeats[name] = count(2)
        kept.append(name)
    return kept


def counts_rows(values: Vector) -> bool:
    """Whether these are row numbers, from 0 or 1."""
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())
