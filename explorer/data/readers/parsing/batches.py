"""Rows of text cells in batches. An object for each row would take most of the reading time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise

import numpy as np

from explorer.arrays import Indices
from explorer.data.readers.parsing.layout import Row
from explorer.data.written import BLOCK

# The fewest rows in a batch. Without it, a wide table's columns would be made of tiny pieces.
FEWEST_ROWS = 50

# A row's number in the file, and its cells.
RawRow = tuple[int, Sequence[str]]


@dataclass(frozen=True)
class Batch:
    lines: Indices  # each row's number in the file
    cells: list[str]  # those of all the rows, in order
    bounds: Indices  # where each row's cells start, and then where the last one's end

    @classmethod
    def of(cls, rows: Sequence[RawRow]) -> "Batch":
        lines = np.array([line for line, _ in rows], int)
        cells = [cells for _, cells in rows]
        return cls(lines, list(chain.from_iterable(cells)), np.cumsum([0, *map(len, cells)]))

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[Row]:
        for line, (start, end) in zip(self.lines.tolist(), pairwise(self.bounds), strict=True):
            yield Row(line, self.cells[start:end])

    def part(self, start: int, stop: int) -> "Batch":
        bounds = self.bounds[start : stop + 1]
        return Batch(self.lines[start:stop], self.cells[bounds[0] : bounds[-1]], bounds - bounds[0])

    def has_width(self, width: int) -> bool:
        return bool((np.diff(self.bounds) == width).all())


def batch_size(width: int) -> int:
    return max(FEWEST_ROWS, BLOCK // max(width, 1))


def in_batches(rows: Iterable[RawRow], width: int) -> Iterator[Batch]:
    rows = iter(rows)
    while some := list(islice(rows, batch_size(width))):
        yield Batch.of(some)
