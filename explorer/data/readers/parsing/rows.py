"""Builds a table from rows of text cells, for both delimited text and workbooks."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from explorer.arrays import Indices
from explorer.data.readers.options import (
    Ambiguity,
    DecimalMark,
    OnProgress,
    ReadOptions,
    ReadResult,
    check_shape,
)
from explorer.data.readers.parsing.batches import Batch
from explorer.data.readers.parsing.cells import EXACT, spelling
from explorer.data.readers.parsing.columns import Cells
from explorer.data.readers.parsing.date_columns import date_columns, time_column
from explorer.data.readers.parsing.exported import as_fitted
from explorer.data.readers.parsing.footer import (
    NumberColumn,
    check_subtotals,
    classify_footer,
    may_be_footer,
)
from explorer.data.readers.parsing.header import find_layout
from explorer.data.readers.parsing.labels import tidy
from explorer.data.readers.parsing.layout import HEAD_ROWS, Layout, Row, RowFormat, left_out
from explorer.data.readers.parsing.missing import gap_pattern
from explorer.data.readers.parsing.names import column_names, counts_rows
from explorer.data.roles import with_roles
from explorer.data.table import Column, LeftOut, Table
from explorer.data.written import BLOCK, CELL_SEPARATOR
from explorer.errors import DataError

# How many of the last rows may be totals and remarks.
FOOTER_ROWS = 12
# Splitting the rows is about this share of the work, and converting the cells is the rest.
SPLITTING_SHARE = 0.6
# In a block of first cells, the start of one that is blank or begins with a hash mark.
BLANK_OR_COMMENT = re.compile(r"\0\s*[#\0]")


def read_rows(
    name: str,
    batches: Iterator[Batch],
    expected: int,
    row_format: RowFormat,
    options: ReadOptions,
    report: OnProgress,
) -> ReadResult:
    """Reads the table. `expected` is the rough number of rows, for the limits and the progress."""
    if options.missing:
        batches = _without_marks(batches, options.missing)
    head, batches = _first_rows(batches)
    if not head:
        raise DataError(f"{name} is empty.")
    layout = find_layout(head, row_format, options.header)
    check_shape(expected - layout.start, layout.width)
    body = _Body(layout)
    footer = body.gather(
        chain([Batch.of(head[layout.start :])], batches),
        lambda line: report(SPLITTING_SHARE * min(1, line / max(expected, 1))),
    )
    if not body.lines:  # with nothing above them, none of them is a total
        body.add([row for row in footer if not layout.is_remark(row)])
        footer = [row for row in footer if layout.is_remark(row)]
    if not body.lines:
        raise DataError(f"{name} has no rows of data.")
    result, numbers = _convert(name, body, options, report)
    check_subtotals(result.table, np.concatenate(body.lines), row_format.row_word)
    points, footer_notes = classify_footer(footer, numbers, layout)
    if points:
        del result, numbers
        body.add(points)
        result, _ = _convert(name, body, options, lambda _: report(1))
    comments = left_out(row_format.row_word, body.comments, "a comment", "comments")
    ambiguities = (layout.ambiguity,) if layout.ambiguity else ()
    table = as_fitted(with_roles(result.table))
    result = replace(result, table=table, ambiguities=(*ambiguities, *result.ambiguities))
    return result.with_notes(*layout.notes, *comments, *footer_notes)


def _without_marks(batches: Iterator[Batch], marks: Sequence[str]) -> Iterator[Batch]:
    pattern = gap_pattern(marks)
    for batch in batches:
        marked = dict.fromkeys(filter(pattern.fullmatch, set(batch.cells)), "")
        yield replace(batch, cells=list(map(marked.get, batch.cells, batch.cells)))


def _first_rows(batches: Iterator[Batch]) -> tuple[list[Row], Iterator[Batch]]:
    """The rows that the layout is inferred from, and the rest. One too wide is refused."""
    head = []
    for batch in batches:
        for taken, row in enumerate(batch, 1):
            if row.first:
                check_shape(1, len(row.cells))
                head.append(row)
            if len(head) == HEAD_ROWS:
                return head, chain([batch.part(taken, len(batch))], batches)
    return head, batches


@dataclass
class _Body:
    """The rows of data, gathered by column."""

    layout: Layout
    lines: list[Indices] = field(default_factory=list)
    # Cells are first joined into a piece for each batch of rows and each column. `blocks` then
    # joins the pieces into larger blocks, which it lists by column.
    pieces: list[list[str]] = field(default_factory=list)
    pending: int = 0  # the rows in `pieces`
    joined: list[list[str]] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    def gather(self, batches: Iterator[Batch], reached: Callable[[int], object]) -> list[Row]:
        """Adds the rows, except for the last ones that may be totals or remarks. Returns those."""
        waiting: list[Row] = []  # held back until they are known not to be the footer
        for batch in filter(None, batches):
            reached(int(batch.lines[-1]))
            if len(batch) > FOOTER_ROWS and self._is_all_data(batch):
                self.add(waiting)
                self._add_whole(batch, len(batch) - FOOTER_ROWS)
                waiting = list(batch.part(len(batch) - FOOTER_ROWS, len(batch)))
            else:
                waiting += filter(self._has_data, batch)
                self.add(waiting[:-FOOTER_ROWS])
                del waiting[:-FOOTER_ROWS]
        footer: list[Row] = []
        while waiting and may_be_footer(waiting[-1], self.layout):
            footer.insert(0, waiting.pop())
        self.add(waiting)
        return footer

    def _is_all_data(self, batch: Batch) -> bool:
        """A quick test that is enough: every row is whole, and none starts blank or with #."""
        width = self.layout.width
        firsts = CELL_SEPARATOR.join(["", *batch.cells[::width], ""])
        return batch.has_width(width) and not BLANK_OR_COMMENT.search(firsts)

    def _has_data(self, row: Row) -> bool:
        if not row.first:
            return False
        if self.layout.is_comment(row):
            self.comments.append(row.quoted)
            return False
        return True

    def add(self, rows: Sequence[Row]) -> None:
        width = self.layout.width
        for row in rows:
            if len(row.cells) < width or "".join(row.cells[width:]).strip():
                raise self.layout.malformed(row, width)
        if rows:
            self._add_whole(Batch.of([(line, cells[:width]) for line, cells in rows]), len(rows))

    def _add_whole(self, batch: Batch, count: int) -> None:
        """Adds the first `count` rows of a batch in which each has a cell for every column."""
        width, cells = self.layout.width, batch.cells
        self.lines.append(batch.lines[:count])
        self.pieces.append(
            [CELL_SEPARATOR.join(cells[j : count * width : width]) for j in range(width)]
        )
        self.pending += count
        if self.pending >= BLOCK:
            self.blocks()

    def blocks(self) -> list[list[str]]:
        """For each column, the cells of all the rows added so far."""
        self.joined = self.joined or [[] for _ in range(self.layout.width)]
        if self.pieces:
            for blocks, pieces in zip(self.joined, zip(*self.pieces, strict=True), strict=True):
                blocks.append(CELL_SEPARATOR.join(pieces))
        self.pieces, self.pending = [], 0
        return self.joined


def _convert(
    name: str, body: _Body, options: ReadOptions, report: OnProgress
) -> tuple[ReadResult, dict[int, NumberColumn]]:
    """The table, and its columns of numbers by their index in the file."""
    layout, lines = body.layout, np.concatenate(body.lines)
    given, row_word = options.decimal, layout.row_format.row_word
    columns: list[Column] = []
    examined = 0

    def checkpoint() -> None:
        done = (examined + len(columns)) / (2 * layout.width)  # there are two passes
        report(SPLITTING_SHARE + (1 - SPLITTING_SHARE) * done)

    headings = [tidy(text.replace(EXACT, "")) for text in layout.headings or [""] * layout.width]
    blocks = body.blocks()
    places = [
        j
        for j, heading in enumerate(headings)
        if heading or any(block.replace(CELL_SEPARATOR, "").strip() for block in blocks[j])
    ]
    names = column_names([headings[j] for j in places], layout.headings is not None)
    written = [Cells(name, blocks[j], checkpoint) for j, name in zip(places, names, strict=True)]
    numeric = []
    for cells in written:
        if cells.numeric:
            numeric.append(cells)
        examined += 1
    mark, ambiguities = (given, ()) if given else _find_mark(numeric, lines, layout.row_format)
    dated = [cells for cells in written if cells.dated]
    dates, day_first, unordered = date_columns(dated, options.day_first, lines, row_word)
    numbers = {}
    for j, cells in zip(places, written, strict=True):
        if cells.numeric:
            own = given or cells.mark or mark
            columns.append(cells.numbers(own, lines, row_word))
            numbers[j] = NumberColumn(columns[-1].values, own)
        elif cells.dated:
            columns.append(dates[cells.name])
        else:
            columns.append(time_column(cells, lines, row_word) if cells.timed else cells.labels())
    first, heading = columns[0], headings[places[0]]
    numbered = layout.headings is not None and not heading and counts_rows(first.values)
    if (numbered or layout.row_names) and not (first.labels or first.dates):
        title = "row" if not heading and "row" not in names else first.name
        columns[0] = replace(first, name=title, left_out=LeftOut.ROW_NUMBERS)
    options = ReadOptions(header=layout.headings is not None, decimal=mark, day_first=day_first)
    table = Table(name, tuple(columns))
    return ReadResult(table, options, ambiguities=(*ambiguities, *unordered)), numbers


def _find_mark(
    numeric: list[Cells], lines: Indices, row_format: RowFormat
) -> tuple[DecimalMark, tuple[Ambiguity, ...]]:
    """The decimal mark for the columns that do not show their own, and any question about it."""
    separator = row_format.separator
    shown = {cells.mark for cells in numeric if cells.mark}
    if len(shown) == 1:
        return shown.pop(), ()
    for cells in numeric:
        if (row := cells.first_ambiguous_row()) is None:
            continue
        cell = cells.cell(row)
        # A point is taken as decimal, except in the forms that spreadsheets write where it
        # groups thousands: with semicolons, or pasted with small numbers that have no point.
        pasted = separator == "\t" and any(s and not s.ambiguous for _, s in cells.sample)
        if "," in cell or shown or separator == ";" or pasted:
            found = spelling(cell)
            assert found and found.point and found.comma
            small, large = sorted((found.point, found.comma), key=abs)
            where = f"{row_format.row_word} {lines[row]}"
            question = f"On {where}, does {cell!r} mean {small:g} or {large:g}?"
            return "comma" if separator == ";" else "point", (Ambiguity("decimal", question),)
    return "point", ()
