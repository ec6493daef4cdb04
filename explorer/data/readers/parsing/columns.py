"""Converts the cells of a column to numbers or labels, deciding from the whole column."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count, filterfalse, islice
from operator import indexOf

import numpy as np

from explorer.arrays import Indices, Vector
from explorer.data.readers.options import DecimalMark
from explorer.data.readers.parsing.cells import (
    CURRENCY,
    EXACT,
    GAPS,
    NUMBER_GAPS,
    Spelling,
    is_gap,
    is_unit,
    spelling,
)
from explorer.data.readers.parsing.dates import DATE_HEADING, holds_dates, holds_times
from explorer.data.readers.parsing.labels import labelled, tidy
from explorer.data.readers.parsing.layout import MISTYPED_NUMBER
from explorer.data.table import Column
from explorer.data.written import BLOCK, CELL_SEPARATOR, Written

# About this many cells, spread over the column, decide whether it holds numbers or text.
SAMPLE_SIZE = 100
# They are taken from about this many blocks, unless those are nearly empty.
SAMPLED_BLOCKS = 4
# Among whole numbers, more than this share of text is not typos: the column holds codes.
MOST_TYPOS = 0.1
# A column with more different values than this does not hold levels, such as 1, 2, 3 and 4+.
MOST_LEVELS = 10
# Once this many numbers show the same decimal mark, the rest of the column is not examined.
DECISIVE_VOTES = 15
# These suffixes mark a number, as in 850k. Other letters may belong to a label, as in 1st and 2B.
MULTIPLES = ("k", "K", "M", "bn")
# What an instrument writes for a value beyond its range: <0.1.
BOUND = re.compile(r"[<>≤≥]=? ?[-+]?[\d.,]+")
# The last of a few levels, as in 0, 1, 2 and 3+.
OPEN_ENDED = re.compile(r"(?i)\d+ ?(\+|(or )?more)|more")

# MARKED matches a cell with a point or a comma and no exponent. UNAMBIGUOUS also leaves out cells
# such as 1.234, in which the mark could separate thousands.
_MARKED = r"([^\0.,]*[.,](?!\d*[eE][-+]?\d)[^\0]*)"
MARKED = re.compile(rf"\0{_MARKED}")
UNAMBIGUOUS = re.compile(rf"\0(?!-?[1-9]\d{{0,2}}[.,]\d{{3}}\0){_MARKED}")

_AS_NAN = dict.fromkeys(GAPS | NUMBER_GAPS, "nan")
_EXPONENT = re.compile(r"\d[eE][-+−]?\d")
_OTHER_MARK = str.maketrans(",.", ".,")


@dataclass(frozen=True)
class Cells:
    """The text of one column, as blocks of joined cells."""

    name: str
    blocks: list[str]
    # Called between blocks, so that the work can be cancelled.
    checkpoint: Callable[[], object] = lambda: None

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block.split(CELL_SEPARATOR) for block in self.each_block())

    def each_block(self) -> Iterator[str]:
        for block in self.blocks:
            self.checkpoint()
            yield block

    @cached_property
    def _plain(self) -> Vector | None:
        """The values, if each cell is a gap or a bare number and "." and "," do not both occur."""
        if self._has(",") and self._has("."):
            return None
        parts = []
        for block in self.each_block():
            if (values := _floats(block.replace(",", "."))) is None:
                return None
            parts.append(values)
        return np.concatenate(parts)

    def _has(self, text: str) -> bool:
        return any(text in block for block in self.blocks)

    @cached_property
    def sample(self) -> list[tuple[str, Spelling | None]]:
        """Cells that are not gaps, from the whole column, each with the number that it spells."""
        some = replace(self, blocks=self.blocks[:: len(self.blocks) // SAMPLED_BLOCKS + 1])
        filled = list(filterfalse(_AS_NAN.__contains__, some))
        if len(filled) < SAMPLE_SIZE:
            filled = list(filterfalse(_AS_NAN.__contains__, self))
        spread = filled[:: len(filled) // SAMPLE_SIZE | 1]
        return [(cell.strip(), spelling(cell)) for cell in spread if not is_gap(cell)]

    @cached_property
    def dated(self) -> bool:
        if self._plain is not None and not DATE_HEADING.fullmatch(self.name):
            return False
        return holds_dates(self.name, [cell for cell, _ in self.sample])

    @cached_property
    def timed(self) -> bool:
        return self._plain is None and holds_times([cell for cell, _ in self.sample])

    @cached_property
    def _units(self) -> Counter[str]:
        """How many of the sampled numbers have each unit, or none."""
        return Counter(found.unit for _, found in self.sample if found)

    @cached_property
    def unit(self) -> str:
        """The unit of most of the numbers. A number with any other unit is an error."""
        if self._plain is not None or not self._units:
            return ""
        return self._units.most_common(1)[0][0]

    @cached_property
    def numeric(self) -> bool:
        """Whether at least half of the cells are meant as numbers, even if some are mistyped."""
        if self.dated or self.timed:
            return False
        if self._plain is not None:
            return True
        if self._holds_codes():
            return False
        units, size = self._units, len(self.sample)
        repeats = 2 * len({cell for cell, _ in self.sample}) <= size
        if repeats and len(units) > 1 and all(map(str.isalpha, units)):
            return False  # classes, such as 6 months and 1 year
        numbers = sum(
            times
            for unit, times in units.items()
            if not unit.isalpha() or unit in MULTIPLES or 2 * times > size
        )
        if units[""]:
            numbers += sum(bool(BOUND.fullmatch(cell)) for cell, _ in self.sample)
        return 2 * numbers >= size

    def _holds_codes(self) -> bool:
        """Whether whole numbers are mixed with too much other text for that to be typos."""
        if any(found and any(mark in cell for mark in ".,") for cell, found in self.sample):
            return False
        odd = [cell for cell, found in self.sample if not (found or _is_mistyped(cell))]
        different = len({cell for cell, _ in self.sample})
        if different <= min(MOST_LEVELS, len(self.sample) * 0.6):
            if odd and self.unit.isalpha() and not _is_known(self.unit):
                return True  # 1Room, 2Room and Loft
            open_ended = [cell for cell, _ in self.sample if OPEN_ENDED.fullmatch(cell)]
            if len(open_ended) > 1:
                return True
        return len(set(odd)) > 2 and len(odd) > MOST_TYPOS * len(self.sample)

    @cached_property
    def mark(self) -> DecimalMark | None:
        """The decimal mark, if some of the column's numbers can be read with only one."""
        votes: Counter[DecimalMark] = Counter()
        for cell in self._matching(UNAMBIGUOUS):
            if (found := spelling(cell)) and found.mark:
                votes[found.mark] += 1
                if votes[found.mark] == DECISIVE_VOTES or self._plain is not None:
                    break
        return votes.most_common(1)[0][0] if votes else None

    def first_ambiguous_row(self) -> int | None:
        """The first row whose value depends on a decimal mark that the column does not show."""
        if self.mark:
            return None
        for cell in self._matching(MARKED):
            if (found := spelling(cell)) and found.ambiguous:
                return indexOf(self, cell)
        return None

    def _matching(self, pattern: re.Pattern[str]) -> Iterator[str]:
        for block in self.each_block():
            if "." in block or "," in block:
                yield from (
                    match[1]
                    for match in pattern.finditer(f"{CELL_SEPARATOR}{block}{CELL_SEPARATOR}")
                )

    def cell(self, row: int) -> str:
        return next(islice(self, row, None)).strip()

    def numbers(self, mark: DecimalMark, lines: Indices, row_word: str) -> Column:
        values = self._plain
        if values is None or self._has("," if mark == "point" else "."):
            values = np.concatenate([self._block(block, mark) for block in self.each_block()])
        error = ""
        if not np.isfinite(values).all():
            wrong = np.isinf(values)
            values = np.where(wrong, np.nan, values)
            if wrong.any():
                row = int(wrong.argmax())
                error = f"On {row_word} {lines[row]}, {self._error_message(self.cell(row), mark)}"
            elif np.isnan(values).all():
                error = f"The column {self.name!r:.60} is empty. Use other columns."
        notes = (self._unit_note(),) if self.unit and not error else ()
        if DATE_HEADING.fullmatch(self.name) and _are_serial_days(values):
            notes = (
                f"{self.name!r:.60} is read as numbers, though they may be a spreadsheet's dates.",
            )
        blocks = self.blocks if mark == "point" else map(_with_points, self.each_block())
        return Column(self.name, values, error=error, notes=notes, written=_written(values, blocks))

    def _error_message(self, cell: str, mark: DecimalMark) -> str:
        found = spelling(cell)
        where = f"{cell.replace(EXACT, '')!r:.60} in the column {self.name!r:.60}"
        typo = found and not self.unit and not _is_known(found.unit)
        if found and found.unit != self.unit and found.value(mark) is not None and not typo:
            has, usual = (repr(unit) if unit else "no unit" for unit in (found.unit, self.unit))
            return (
                f"{where} has {has}, where other numbers have {usual}. "
                "Write them all in one unit, or use other columns."
            )
        kind = f" with a decimal {mark}" if found and found.value(mark) is None else ""
        return f"{where} is not a number{kind}. Correct it, or use other columns."

    def _unit_note(self) -> str:
        how = (
            "as shares of 1, so 5% is 0.05" if self.unit == "%" else f"without their {self.unit!r}"
        )
        return f"The numbers in {self.name!r:.60} are read {how}."

    def _block(self, block: str, mark: DecimalMark) -> Vector:
        """The values of one block, with infinity where a cell is not a number in the unit."""
        # With a decimal comma, `float` would misread 1.000.
        if not self.unit and (mark == "point" or "." not in block):
            values = _floats(block if mark == "point" else block.replace(",", "."))
            if values is not None:
                return values
        return np.array([self._number(cell, mark) for cell in block.split(CELL_SEPARATOR)])

    def _number(self, cell: str, mark: DecimalMark) -> float:
        if is_gap(cell):
            return np.nan
        found = spelling(cell)
        value = found.value(mark) if found and found.unit == self.unit else None
        return np.inf if value is None else value

    def labels(self) -> Column:
        spellings: dict[str, int] = defaultdict(count().__next__)  # numbered as they are met
        parts = []
        for block in self.each_block():
            cells = block.replace(EXACT, "").split(CELL_SEPARATOR)
            parts.append(np.fromiter(map(spellings.__getitem__, cells), int, len(cells)))
        codes: dict[str, int] = {}
        tidied = np.empty(len(spellings), int)
        for code, text in enumerate(spellings):
            if not code % BLOCK:
                self.checkpoint()
            tidied[code] = codes.setdefault(tidy(text), len(codes))
        column = labelled(self.name, list(codes), tidied[np.concatenate(parts)])
        if len(column.labels) == len(codes.keys() - {""}):  # no spelling was merged or dropped
            return column
        return replace(column, written=_written(column.values, self.blocks))


def _are_serial_days(values: Vector) -> bool:
    """Whether they are all in the range that a spreadsheet gives to the years 1970 to 2070."""
    filled = values[~np.isnan(values)]
    return bool(len(filled)) and filled.min() >= 25_569 and filled.max() < 62_459


def _is_mistyped(cell: str) -> bool:
    return bool(MISTYPED_NUMBER.fullmatch(cell))


def _is_known(unit: str) -> bool:
    return is_unit(unit) or unit in MULTIPLES or bool(CURRENCY.fullmatch(unit))


def _floats(block: str) -> Vector | None:
    """The fast path: a block's values, or None unless `float` reads every cell but the gaps."""
    if "_" in block:  # `float` would take 1_000
        return None
    if len(block) > BLOCK:
        with suppress(ValueError):  # it is twice as fast on a long block, but knows no gaps
            return np.loadtxt([block], delimiter=CELL_SEPARATOR, comments=None, ndmin=1)
    cells = block.split(CELL_SEPARATOR)
    try:
        return np.fromiter(map(float, map(_AS_NAN.get, cells, cells)), float, len(cells))
    except ValueError:
        return None


def _written(values: Vector, blocks: Iterable[str]) -> Written:
    return Written(values, [block.replace(EXACT, "") for block in blocks])


def _with_points(block: str) -> str:
    """Changes decimal commas to points, since an export with both could not be read back."""
    if "." not in block and _floats(pointed := block.replace(",", ".")) is not None:
        return pointed
    return CELL_SEPARATOR.join(map(_with_point, block.split(CELL_SEPARATOR)))


def _with_point(cell: str) -> str:
    found = spelling(cell)
    if not found or found.comma is None:
        return cell
    return cell.replace(",", ".") if _EXPONENT.search(cell) else cell.translate(_OTHER_MARK)
