"""From rows of text cells to a table. Delimited text and workbooks both come this way."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice

import numpy as np

from explorer.arrays import Indices
from explorer.data.cells import spelling
from explorer.data.columns import JOINT, Cells, counts_rows, tidy
from explorer.data.exported import as_fitted
from explorer.data.layout import HEAD, Form, Layout, Row, find_layout
from explorer.data.reading import Doubt, Mark, Reading, Report, Understood, check_shape
from explorer.data.table import Column, Table
from explorer.errors import DataError
from explorer.notation import counted

# No one call handles more cells than this, so other threads never wait long for their turn.
BLOCK = 12_000
# A wide table takes at least this many rows at a time, or its columns would be in crumbs.
FEWEST_ROWS = 50
# How many of the last rows may be totals and remarks.
FOOT = 12
# Splitting the rows is about this share of the work, and converting the cells is the rest.
SPLITTING = 0.6

# A `Row` before it is named, which costs too much to do for every one.
Line = tuple[int, Sequence[str]]


def read_rows(
    name: str,
    rows: Iterator[Line],
    expected: int,
    form: Form,
    reading: Reading,
    report: Report,
) -> Understood:
    """`expected` is about how many rows there are, for the limits and for the progress."""
    head = list(islice((row for row in map(Row._make, rows) if row.filled), HEAD))
    if not head:
        raise DataError(f"{name} is empty.")
    layout = find_layout(head, form, reading.header)
    check_shape(expected - layout.start, layout.width)
    body = _Body(layout)
    above = sum(not layout.is_comment(row) for row in head[: layout.start])
    body.left_out["a title or remark above the table"] = max(0, above - bool(layout.headings))
    body.gather(
        chain(head[layout.start :], rows),
        lambda line: report(SPLITTING * min(1, line / max(expected, 1))),
    )
    if not body.lines:
        raise DataError(f"{name} has no rows of data.")
    understood = _convert(name, body, reading.decimal, report)
    notes = [f"{counted(n, 'row')} left out: {why}." for why, n in body.left_out.items() if n]
    doubts = (layout.doubt,) if layout.doubt else ()
    return replace(
        understood, notes=(*notes, *understood.notes), doubts=(*doubts, *understood.doubts)
    )


@dataclass
class _Body:
    """The rows of data, gathered by column."""

    layout: Layout
    lines: list[Indices] = field(default_factory=list)
    pieces: list[list[str]] = field(default_factory=list)  # for each batch of rows, each column's
    left_out: Counter[str] = field(default_factory=Counter)

    def gather(self, rows: Iterator[Line], reached: Callable[[int], object]) -> None:
        size = max(FEWEST_ROWS, BLOCK // self.layout.width)
        waiting: list[Line] = []  # held back until it is known not to be the foot
        while batch := list(islice(rows, size)):
            reached(batch[-1][0])
            waiting += self._without_blanks(batch)
            self._add(waiting[:-FOOT])
            del waiting[:-FOOT]
        while waiting:
            last = Row(*waiting[-1])
            if self.layout.is_total(last):
                self.left_out["a total or summary"] += 1
            elif self.layout.is_remark(last):
                self.left_out["a remark below the table"] += 1
            else:
                break
            waiting.pop()
        self._add(waiting)

    def _without_blanks(self, batch: list[Line]) -> list[Line]:
        return [
            row
            for row in batch
            if (row[1] and row[1][0].lstrip()[:1] not in "#") or self._has_data(Row(*row))
        ]

    def _has_data(self, row: Row) -> bool:
        if not "".join(row.cells).strip():
            return False
        if self.layout.is_comment(row):
            self.left_out["a comment"] += 1
            return False
        return True

    def _add(self, batch: list[Line]) -> None:
        if not batch:
            return
        width = self.layout.width
        rows = [cells for _, cells in batch]
        if set(map(len, rows)) != {width}:
            for line, cells in batch:
                if len(cells) < width or "".join(cells[width:]).strip():
                    raise self.layout.malformed(Row(line, cells), width)
        self.lines.append(np.array([line for line, _ in batch]))
        self.pieces.append([JOINT.join(c) for c in islice(zip(*rows, strict=False), width)])

    def blocks(self, column: int) -> list[str]:
        step = max(1, BLOCK // len(self.lines[0]))
        pieces = [batch[column] for batch in self.pieces]
        return [JOINT.join(pieces[at : at + step]) for at in range(0, len(pieces), step)]


def _convert(name: str, body: _Body, given: Mark | None, report: Report) -> Understood:
    layout, lines = body.layout, np.concatenate(body.lines)
    columns: list[Column] = []

    def tick() -> None:
        report(SPLITTING + (1 - SPLITTING) * len(columns) / layout.width)

    headings = [tidy(text) for text in layout.headings or [""] * layout.width]
    written = [Cells(heading, body.blocks(j), tick) for j, heading in enumerate(headings)]
    body.pieces.clear()
    written = [cells for cells in written if cells.name or any(map(str.strip, cells))]
    names = _names([cells.name for cells in written], layout.headings is not None)
    heading = written[0].name
    written = [replace(cells, name=name) for cells, name in zip(written, names, strict=True)]
    mark, doubts = (given, ()) if given else _find_mark(written, lines, layout.form)
    for cells in written:
        if cells.numeric:
            columns.append(cells.numbers(given or cells.marks[0] or mark, lines, layout.form.place))
        else:
            columns.append(cells.labels())
    first = columns[0]
    numbered = layout.headings is not None and counts_rows(heading, first.values)
    if (numbered or layout.row_names) and not first.labels:
        title = "row" if not heading and "row" not in names else first.name
        columns[0] = replace(first, name=title, counter=True)
    notes = [_unit_note(cells) for cells in written if cells.numeric and cells.unit]
    reading = Reading(header=layout.headings is not None, decimal=mark)
    table = as_fitted(Table(name, tuple(columns)))
    return Understood(table, reading, notes=tuple(notes), doubts=doubts)


def _unit_note(cells: Cells) -> str:
    how = "as shares of 1" if cells.unit == "%" else f"without their {cells.unit}"
    return f"The numbers in {cells.name!r} are read {how}."


def _names(headings: list[str], headed: bool) -> list[str]:
    """Distinct names. With no header they are x1, x2, … and y."""
    if not headed:
        names = [f"x{place}" for place in range(1, len(headings) + 1)]
        return [*names[:-1], "y"] if len(names) > 1 else names
    return distinct(
        [" ".join(heading.split()) or f"column {j}" for j, heading in enumerate(headings, 1)]
    )


def distinct(names: Sequence[str]) -> list[str]:
    """Each repeat is numbered: a, a (2)."""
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


def _find_mark(written: list[Cells], lines: Indices, form: Form) -> tuple[Mark, tuple[Doubt, ...]]:
    """The decimal mark for those columns that do not show their own."""
    numeric = [cells for cells in written if cells.numeric]
    shown = {cells.marks[0] for cells in numeric if cells.marks[0]}
    if len(shown) == 1:
        return shown.pop(), ()
    for cells in numeric:
        if (row := cells.marks[1]) is None:
            continue
        cell = cells.cell(row)
        # A point is taken as decimal, except in the forms that spreadsheets write where it
        # groups thousands: with semicolons, or pasted with small numbers that have no point.
        pasted = form.separator == "\t" and any(s and not s.doubtful for s in cells.sample)
        if "," in cell or shown or form.separator == ";" or pasted:
            found = spelling(cell)
            assert found and found.point and found.comma
            small, large = sorted((found.point, found.comma), key=abs)
            question = f"On {form.place} {lines[row]}, does {cell!r} mean {small:g} or {large:g}?"
            return "comma" if form.separator == ";" else "point", (Doubt("decimal", question),)
    return "point", ()
