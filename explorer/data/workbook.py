"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from explorer.data.cells import spelling
from explorer.data.layout import HEAD, Form
from explorer.data.reading import (
    Doubt,
    Reading,
    Report,
    Understood,
    check_bytes,
    check_shape,
    choose_sheet,
)
from explorer.data.rows import Line, read_rows

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

ZIP = b"PK\x03\x04"
SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")
# A sheet with fewer rows of numbers than this is taken for notes.
FEWEST_POINTS = 3


def read_workbook(name: str, data: bytes, reading: Reading, report: Report) -> Understood:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if data.startswith(ZIP):
        check_bytes(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist))
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = tuple(each.name for each in listed)
    if reading.sheet is None:
        shown = [each.name for each in listed if each.visible == SheetVisibleEnum.Visible]
    else:
        shown = [choose_sheet(reading.sheet, names)]
    sheets = [book.get_sheet_by_name(each, load_merged_cells=False) for each in shown or names]
    for each in sheets:
        check_shape(each.height, each.width)
    tables = [each for each in sheets if _points_in(each) >= FEWEST_POINTS]
    sheet = tables[0] if tables else max(sheets, key=lambda each: (_points_in(each), each.height))
    read = read_rows(name, _rows(sheet), sheet.height, Form("row"), reading, report)
    doubts = read.doubts
    if len(tables) > 1:
        listing = ", ".join(each.name for each in tables)
        doubts = (Doubt("sheet", f"Which sheet holds the points: {listing:.200}?"), *doubts)
    reading = replace(read.reading, sheet=sheet.name)
    return replace(read, reading=reading, sheets=names, doubts=doubts)


def _points_in(sheet: "CalamineSheet") -> int:
    return sum(any(map(spelling, cells)) for _, cells in islice(_rows(sheet), HEAD))


def _rows(sheet: "CalamineSheet") -> Iterator[Line]:
    if sheet.start is not None:
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for line, row in enumerate(rows, 1):
            yield line, [_written(cell) for cell in row]


def _written(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        # With an exponent, a number reads the same whatever the decimal mark of the text cells.
        text = repr(cell).removesuffix(".0")
        return f"{text}e0" if "." in text and "e" not in text else text
    return str(getattr(cell, "value", cell)).replace("\0", "")  # an error's value is #DIV/0!
