"""Keeps the original text of a column's cells, so that an export can repeat it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from explorer.arrays import Indices, Vector

# Cells are kept joined into blocks, which take a tenth of the memory of separate strings.
CELL_SEPARATOR = "\0"
# The most cells that one call handles, so that other threads never wait long for the GIL.
BLOCK = 12_000
# Stands in `places` for a cell that was added or changed after the file was read.
EDITED = -1


@dataclass(frozen=True, eq=False)
class Written:
    """The original text of a column. An edit changes `values` and `places`, and copies no text."""

    values: Vector  # the array that was read from this text; the text is valid only for it
    blocks: Sequence[str]
    places: Indices | None = None  # each row's index among the cells; None until a row is edited
    # Where the cells of each block begin. They are found when first needed, and shared by edits.
    starts: list[Indices] = field(default_factory=list, repr=False)

    @classmethod
    def of(cls, values: Vector, cells: Sequence[str]) -> "Written":
        return cls(
            values,
            [CELL_SEPARATOR.join(cells[at : at + BLOCK]) for at in range(0, len(cells), BLOCK)],
        )

    def row_places(self) -> Indices:
        """32 bits are enough, and halve what each edit copies."""
        return np.arange(len(self.values), dtype=np.int32) if self.places is None else self.places

    def cells(self, rows: Indices) -> list[str]:
        """The text in these rows, which is empty where a cell has been edited."""
        if not self.starts:
            self.starts[:] = [_starts(block) for block in self.blocks]
        places = rows if self.places is None else self.places[rows]
        firsts = np.cumsum([0, *(len(starts) - 1 for starts in self.starts)])
        owners = np.searchsorted(firsts, places, "right") - 1
        cells = np.full(len(rows), "", object)
        for owner in np.unique(owners[places != EDITED]):
            block, starts, here = self.blocks[owner], self.starts[owner], owners == owner
            within = places[here] - firsts[owner]
            spans = zip(starts[within].tolist(), starts[within + 1].tolist(), strict=True)
            cells[here] = [block[start : after - 1].strip() for start, after in spans]
        return cells.tolist()


def _starts(block: str) -> Indices:
    """The offset at which each cell begins, followed by the offset at which another would."""
    characters = np.frombuffer(
        f"{CELL_SEPARATOR}{block}{CELL_SEPARATOR}".encode("ascii", "replace"), np.uint8
    )
    return np.flatnonzero(characters == ord(CELL_SEPARATOR)).astype(np.int32)
