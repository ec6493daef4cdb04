"""From the cells of a column to numbers or labels, judged on the column as a whole."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import indexOf

import numpy as np

from explorer.arrays import Indices, Vector
from explorer.data.cells import GAPS, NUMBER_GAPS, Spelling, is_gap, spelling, unguarded
from explorer.data.reading import Mark
from explorer.data.table import Column

# Cells wait joined into blocks, which take a tenth of the memory of separate strings.
JOINT = "\0"
# Enough cells to tell numbers from text.
SAMPLE = 60
# More labels than this are names, not classes, and sorting them would stall the window.
MOST_SORTED = 20_000
# So many numbers with one decimal mark settle it, whatever typos come later.
MAJORITY = 15

# A cell with a point or a comma and no exponent; and one of those that is not like 1.234.
_MARKED = r"([^\0.,]*[.,](?!\d*[eE][-+]?\d)[^\0]*)"
MARKED = re.compile(rf"\0{_MARKED}")
TELLING = re.compile(rf"\0(?!-?[1-9]\d{{0,2}}[.,]\d{{3}}\0){_MARKED}")

_AS_NAN = dict.fromkeys(GAPS | NUMBER_GAPS, "nan")


@dataclass(frozen=True)
class Cells:
    """A column as it was written."""

    name: str
    blocks: list[str]
    tick: Callable[[], object]  # called between blocks, so that the work can be cancelled

    def __iter__(self) -> Iterator[str]:
        for block in self.blocks:
            self.tick()
            yield from block.split(JOINT)

    @cached_property
    def sample(self) -> list[Spelling | None]:
        return [spelling(cell) for cell in islice((c for c in self if not is_gap(c)), SAMPLE)]

    @cached_property
    def unit(self) -> str:
        """What is written beside the numbers, if it is always the same and no stray letter."""
        units = [each.unit for each in self.sample if each and each.unit]
        usual = 2 * len(units) > len(self.sample) and len(set(units)) == 1
        return units[0] if usual else ""

    @cached_property
    def numeric(self) -> bool:
        numbers = sum(each is not None and each.unit in ("", self.unit) for each in self.sample)
        return 2 * numbers >= len(self.sample)

    @cached_property
    def marks(self) -> tuple[Mark | None, int | None]:
        """The decimal mark that its numbers show; failing that, the first row that needs one."""
        votes: Counter[Mark] = Counter()
        for cell in self._matching(TELLING):
            if (found := spelling(cell)) and found.mark:
                votes[found.mark] += 1
                if votes[found.mark] == MAJORITY:
                    break
        if votes:
            return votes.most_common(1)[0][0], None
        doubtful = (c for c in self._matching(MARKED) if (found := spelling(c)) and found.doubtful)
        first = next(doubtful, None)
        return None, None if first is None else indexOf(self, first)

    def _matching(self, pattern: re.Pattern[str]) -> Iterator[str]:
        for block in self.blocks:
            self.tick()
            if "." in block or "," in block:
                yield from pattern.findall(f"{JOINT}{block}{JOINT}")

    def cell(self, row: int) -> str:
        return next(islice(self, row, None)).strip()

    def numbers(self, mark: Mark, lines: Indices, place: str) -> Column:
        parts = []
        for block in self.blocks:
            self.tick()
            parts.append(self._block(block, mark))
        values = np.concatenate(parts)
        wrong = np.flatnonzero(np.isinf(values))
        values[wrong] = np.nan
        fault = "" if self.sample else f"The column {self.name!r:.60} is empty. Use other columns."
        if len(wrong):
            cell = self.cell(wrong[0])
            found = spelling(cell)
            kind = f" with a decimal {mark}" if found and found.value(mark) is None else ""
            fault = (
                f"On {place} {lines[wrong[0]]}, {cell!r:.60} in the column {self.name!r:.60} is "
                f"not a number{kind}. Correct it, or use other columns."
            )
        return Column(self.name, values, fault=fault)

    def _block(self, block: str, mark: Mark) -> Vector:
        """Infinite where a cell is no number."""
        # `float` would take 1_000, and with a decimal comma it would misread 1.000.
        if "_" not in block and (mark == "point" or "." not in block):
            cells = (block if mark == "point" else block.replace(",", ".")).split(JOINT)
            with suppress(ValueError):
                return np.fromiter(map(float, map(_AS_NAN.get, cells, cells)), float, len(cells))
        return np.array([self._number(cell, mark) for cell in block.split(JOINT)])

    def _number(self, cell: str, mark: Mark) -> float:
        if is_gap(cell):
            return np.nan
        found = spelling(cell)
        value = found.value(mark) if found and found.unit in ("", self.unit) else None
        return np.inf if value is None else value

    def labels(self) -> Column:
        codes: dict[str, int] = {}
        parts = []
        for block in self.blocks:
            self.tick()
            cells = block.split(JOINT)
            code = {
                cell: -1 if (label := tidy(cell)) in GAPS else codes.setdefault(label, len(codes))
                for cell in dict.fromkeys(cells)
            }
            parts.append(np.fromiter(map(code.__getitem__, cells), int, len(cells)))
        labels = sorted(codes) if len(codes) <= MOST_SORTED else list(codes)
        places = np.full(len(codes) + 1, np.nan)
        places[[codes[label] for label in labels]] = np.arange(len(labels))
        return Column(self.name, places[np.concatenate(parts)], tuple(labels))


def tidy(text: str) -> str:
    """Text that looks the same is the same."""
    return unguarded(unicodedata.normalize("NFC", text).replace("\u00a0", " ").strip())


def counts_rows(heading: str, values: Vector) -> bool:
    """Whether these are row numbers, from 0 or 1, under a heading that says so or says nothing."""
    words = "id|idx|index|row|rows|rownames|no|nr|num|number|obs|case|#|№|unnamed: 0|\\.\\.\\.1"
    if not re.fullmatch(
        rf"|(?i:({words})\.?|row.?(no|num|number)|.*[ _.]id)|.*[a-z]I[dD]", heading
    ):
        return False
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())
