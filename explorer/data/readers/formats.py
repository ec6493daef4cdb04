"""Reads a file or pasted text with the reader for its format, which is detected by content."""

from dataclasses import replace
from pathlib import Path

from explorer.data.readers import matlab, matrices, workbook
from explorer.data.readers.archives import unpacked
from explorer.data.readers.arff import is_arff, read_arff
from explorer.data.readers.delimited import read_delimited
from explorer.data.readers.isolated import read_isolated
from explorer.data.readers.libsvm import is_libsvm, read_libsvm
from explorer.data.readers.options import (
    AUTOMATIC,
    OnProgress,
    ReadOptions,
    ReadResult,
    check_bytes,
    read_bytes,
)
from explorer.data.readers.parsing.missing import without_marks
from explorer.data.readers.records import is_json, read_records
from explorer.data.readers.text import EncodedText
from explorer.data.readers.unsupported import check_supported
from explorer.data.roles import with_roles
from explorer.data.table import Table
from explorer.errors import DataError


def read_table(
    path: str | Path, options: ReadOptions = AUTOMATIC, progress: OnProgress | None = None
) -> Table:
    """The table in a file. Where the file is ambiguous, the error names the flag to give."""
    return inspect_file(path, options, progress).settled()


def read_text(
    text: str, options: ReadOptions = AUTOMATIC, progress: OnProgress | None = None
) -> Table:
    return inspect_text(text, options, progress).settled()


def inspect_file(
    path: str | Path, options: ReadOptions = AUTOMATIC, progress: OnProgress | None = None
) -> ReadResult:
    path, report = Path(path), progress or _ignore
    data = unpacked(path.name, read_bytes(path), report)
    check_supported(path.name, data)
    if data.startswith(workbook.SIGNATURES):
        return read_isolated(workbook.read_workbook, path.name, data, options, report)
    # The oldest .mat files have no signature, but begin with a small binary number.
    oldest = path.suffix.lower() == ".mat" and b"\0" in data[:4]
    if oldest or (data.startswith(matlab.SIGNATURE) and b"MAT-file" in data[:32]):
        read = read_isolated(matlab.read_matlab, path.name, data, options, report)
        return _with_gaps(read, options)
    if data.startswith(matrices.SIGNATURE):
        _check_no_sheet(path.name, options)
        return _judged(read_isolated(matrices.read_npy, path.name, data, options, report), options)
    return _read_encoded(path.name, EncodedText.of(path.name, data), options, report)


def inspect_text(
    text: str,
    options: ReadOptions = AUTOMATIC,
    progress: OnProgress | None = None,
    name: str = "Pasted table",
) -> ReadResult:
    check_bytes(len(text))
    encoded = EncodedText(text.encode(errors="replace"), "utf-8-sig")
    return _read_encoded(name, encoded, options, progress or _ignore)


def _read_encoded(
    name: str, text: EncodedText, options: ReadOptions, report: OnProgress
) -> ReadResult:
    _check_no_sheet(name, options)
    if is_libsvm(text):
        return _with_gaps(read_libsvm(name, text, report), options)
    if is_arff(text):
        return _judged(read_isolated(read_arff, name, text.data, options, report), options)
    if is_json(text):
        return read_isolated(read_records, name, text.data, options, report)
    return read_delimited(name, text, options, report)


def _check_no_sheet(name: str, options: ReadOptions) -> None:
    if options.sheet is not None:
        raise DataError(f"{name} has no sheets. Leave out --sheet.")


def _with_gaps(read: ReadResult, options: ReadOptions) -> ReadResult:
    """Applies `missing` to a table of values. In rows of text, it is applied as they are read."""
    if not options.missing:
        return read
    return replace(read, table=without_marks(read.table, options.missing))


def _judged(read: ReadResult, options: ReadOptions) -> ReadResult:
    return replace(read, table=with_roles(_with_gaps(read, options).table))


def _ignore(share: float) -> None:
    """The progress callback to use when the caller gives none."""
