"""Reads Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from explorer.data.readers.archives import ZIP
from explorer.data.readers.options import (
    Ambiguity,
    OnProgress,
    ReadOptions,
    ReadResult,
    check_bytes,
    check_shape,
    choose_sheet,
)
from explorer.data.readers.parsing.batches import RawRow, in_batches
from explorer.data.readers.parsing.cells import EXACT, spelling
from explorer.data.readers.parsing.layout import HEAD_ROWS, RowFormat
from explorer.data.readers.parsing.rows import read_rows
from explorer.notation import listing

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")
# A sheet with fewer rows of numbers than this is assumed to hold notes, not data.
FEWEST_POINTS = 3

# The first and last cell of a merged range, each as a row and a column counted from 0.
Merged = tuple[tuple[int, int], tuple[int, int]]


def read_workbook(name: str, data: bytes, options: ReadOptions, report: OnProgress) -> ReadResult:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if data.startswith(ZIP):
        check_bytes(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist))
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = tuple(each.name for each in listed)
    if options.sheet is None:
        shown = [each.name for each in listed if each.visible == SheetVisibleEnum.Visible]
    else:
        shown = [choose_sheet(options.sheet, names)]
    sheets = [_load(book, each) for each in shown or names]
    for each in sheets:
        check_shape(each.height, each.width)
    tables = [each for each in sheets if _points_in(each) >= FEWEST_POINTS]
    sheet = tables[0] if tables else max(sheets, key=lambda each: (_points_in(each), each.height))
    merged = _merged_down(sheet)
    rows = _filled_down(_rows(sheet), merged, sheet.start[1] if sheet.start else 0)
    batches = in_batches(rows, sheet.width)
    read = read_rows(name, batches, sheet.height, RowFormat("row"), options, report)
    if merged:
        spans = listing([f"{top + 1}–{end + 1}" for (top, _), (end, _) in merged], quote=False)
        read = read.with_notes(f"A cell that is merged down is read in each of its rows: {spans}.")
    if unread := [each.name for each in sheets if each is not sheet and each.height]:
        read = read.with_notes(
            f"The points are read from the sheet {sheet.name!r}, and not {listing(unread, 'or')}."
        )
    ambiguities = read.ambiguities
    if len(tables) > 1:
        named = ", ".join(each.name for each in tables)
        ambiguities = (
            Ambiguity("sheet", f"Which sheet holds the points: {named:.200}?"),
            *ambiguities,
        )
    options = replace(read.options, sheet=sheet.name)
    return replace(read, options=options, sheets=names, ambiguities=ambiguities)


def _load(book: "CalamineWorkbook", name: str) -> "CalamineSheet":
    from python_calamine import MergedCellsNotSupported

    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _merged_down(sheet: "CalamineSheet") -> list[Merged]:
    from python_calamine import MergedCellsNotSupported

    try:
        return sorted(each for each in sheet.merged_cell_ranges if each[0][0] < each[1][0])
    except MergedCellsNotSupported:
        return []


def _filled_down(rows: Iterator[RawRow], merged: list[Merged], left: int) -> Iterator[RawRow]:
    """Repeats each merged cell's value in all its rows, as a workbook stores it only once.

    `left` is the sheet's column in which the rows begin.
    """
    waiting = merged[::-1]
    spanning: dict[int, tuple[int, str]] = {}  # by column, the last line to fill and the text
    for line, cells in rows:
        while waiting and waiting[-1][0][0] < line:
            (_, column), (bottom, _) = waiting.pop()
            if 0 <= column - left < len(cells):
                spanning[column - left] = bottom + 1, cells[column - left]
        if spanning := {j: span for j, span in spanning.items() if span[0] >= line}:
            cells = [spanning[j][1] if j in spanning else cell for j, cell in enumerate(cells)]
        yield line, cells


def _points_in(sheet: "CalamineSheet") -> int:
    return sum(any(map(spelling, cells)) for _, cells in islice(_rows(sheet), HEAD_ROWS))


def _rows(sheet: "CalamineSheet") -> Iterator[RawRow]:
    if sheet.start is not None:
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for line, row in enumerate(rows, 1):
            yield line, [cell_text(cell) for cell in row]


def cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + EXACT if "." in text and "e" not in text else text
    return str(getattr(cell, "value", cell)).replace("\0", "")  # an error's value is #DIV/0!
