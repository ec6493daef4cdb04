"""The dot product of two texts: their words side by side, with the shared ones joined."""

from collections.abc import Iterator, Sequence

import numpy as np

from explorer.arrays import Matrix
from explorer.notation import counted, number
from explorer.plots.figure import Axis, Figure, Ink, Line, Mark, Points, Tabulation, Text

# The height in pixels of one word, and of everything else on the page.
WORD_HEIGHT, OTHER_HEIGHT = 24, 190
FEWEST_WORDS = 4
# The two columns of words are this far to each side of the middle, on an axis from −1 to 1.
COLUMN = 0.3


def figure(both: Matrix, words: Sequence[str], texts: Sequence[str], height: float) -> Figure:
    """`both` holds the two texts' vectors, with an entry for each of `words`."""
    products = both[0] * both[1]
    most = int(max(FEWEST_WORDS, (height - OTHER_HEIGHT) // WORD_HEIGHT))
    # The shared words come first, so that they are level with each other and are the last to go.
    ranked = np.argsort(-products, kind="stable")
    shared = ranked[products[ranked] > 0]
    columns = [ranked[x[ranked] > 0] for x in both]
    marks: list[Mark] = []
    for side, name, x, present in zip((-1, 1), "xz", both, columns, strict=True):
        labels = [f"{words[j]}  {number(x[j], 3)}" for j in present[:most]]
        if len(present) > most:
            labels.append(f"{len(present) - most:,} more")
        marks += _column(side, name, labels, min(most, len(shared)))
    for place, j in enumerate(shared[:most], 1):
        ends = np.array([-COLUMN, COLUMN]), np.full(2, -place)
        marks += [Line(*ends, colour=Ink.GOOD), Points(*ends, colour=Ink.GOOD, size=7)]
        marks.append(Text(0, -place, number(products[j], 3), bold=True, backed=True))
    rows = max(FEWEST_WORDS, min(most + 1, max(map(len, columns))))
    total = f"{counted(len(shared), 'shared word')}: x·z = {number(products.sum(), 3)}"
    return Figure(
        marks,
        Axis("", (-1, 1), ticks=()),
        Axis("", (-rows - 0.7, 0.7), ticks=()),
        title="Shared words",
        notes=[
            *(f"{name} is {text}" for name, text in zip("xz", texts, strict=True)),
            Tabulation([[total]], strong=[(0, 0)]),
        ],
    )


def _column(side: int, name: str, labels: list[str], shared: int) -> Iterator[Mark]:
    across, anchor = side * (COLUMN + 0.05), ((1 - side) / 2, 0.5)
    yield Text(across, 0, name, anchor=anchor, colour=Ink.RUN, bold=True)
    for place, label in enumerate(labels):
        joined = place < shared
        colour = Ink.TEXT if joined else Ink.MUTED
        yield Text(across, -place - 1, label, anchor=anchor, colour=colour, bold=joined)
