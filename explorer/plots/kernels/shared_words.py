"""The dot product of two texts: their words side by side, with the shared ones joined."""

from collections.abc import Iterator, Sequence

import numpy as np

from explorer.arrays import Matrix
from explorer.notation import number
from explorer.plots.figure import Axis, Figure, Ink, Line, Mark, Points, Text

# The height in pixels of one word, and of everything else on the page.
WORD_HEIGHT, OTHER_HEIGHT = 30, 190
FEWEST_WORDS = 4
MOST_TERMS = 4  # a longer sum is not written out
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
    terms = " + ".join(number(product, 3) for product in products[shared])
    working = f"{terms} = " if 1 < len(shared) <= MOST_TERMS else ""
    marks += [
        Text(0, 2.4 - line, f"{name} is {text}", bold=True)
        for line, (name, text) in enumerate(zip("xz", texts, strict=True))
    ]
    last = min(most + 1, max(map(len, columns)))
    total = f"x·z = {working}{number(products.sum(), 3)}"
    marks.append(Text(0, -last - 1.4, total, colour=Ink.GOOD, bold=True))
    spare = (most + 1 - last) / 2
    return Figure(
        marks,
        Axis("", (-1, 1), ticks=()),
        Axis("", (-last - 2 - spare, 3 + spare), ticks=()),
        title="Shared words",
    )


def _column(side: int, name: str, labels: list[str], shared: int) -> Iterator[Mark]:
    across, anchor = side * (COLUMN + 0.05), ((1 - side) / 2, 0.5)
    yield Text(across, 0, name, anchor=anchor, colour=Ink.RUN, bold=True)
    for place, label in enumerate(labels):
        joined = place < shared
        colour = Ink.TEXT if joined else Ink.MUTED
        yield Text(across, -place - 1, label, anchor=anchor, colour=colour, bold=joined)
