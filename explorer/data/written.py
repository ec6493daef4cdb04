"""The text of a column's cells as its file had them, kept so that an export can repeat it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from explorer.arrays import Indices, Vector

# Cells are kept joined into blocks, which take a tenth of the memory of separate strings.
JOINT = "\0"
# No one call handles more cells than this, so other threads never wait long for their turn.
BLOCK = 12_000
# The place of a cell that was added or changed after the file was read.
EDITED = -1


@dataclass(frozen=True, eq=False)
class Written:
    """An edit changes only `values` and `places`, so it copies no text."""

    values: Vector  # what the text was read as; it describes no other array
    blocks: Sequence[str]
    places: Indices | None = None  # each row's cell in the blocks; None until a row is edited
    # Where the cells of each block begin. They are found when first needed, and shared by edits.
    starts: list[Indices] = field(default_factory=list, repr=False)

    @classmethod
    def of(cls, values: Vector, cells: Sequence[str]) -> "Written":
        return cls(
            values, [JOINT.join(cells[at : at + BLOCK]) for at in range(0, len(cells), BLOCK)]
        )

    def row_places(self) -> Indices:
        return np.arange(len(self.values)) if self.places is None else self.places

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
    """Where each cell begins, and where one more would."""
    characters = np.frombuffer(f"{JOINT}{block}{JOINT}".encode("ascii", "replace"), np.uint8)
    return np.flatnonzero(characters == ord(JOINT)).astype(np.int32)
