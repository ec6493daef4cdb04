"""Reads a file or pasted text with the reader for its format, which is detected by content."""

from pathlib import Path

from explorer.data.readers import matlab, workbook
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
from explorer.data.readers.text import EncodedText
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
    data = read_bytes(path)
    if data.startswith(workbook.SIGNATURES):
        return read_isolated(workbook.read_workbook, path.name, data, options, report)
    # The oldest .mat files have no signature, but begin with a small binary number.
    oldest = path.suffix.lower() == ".mat" and b"\0" in data[:4]
    if oldest or (data.startswith(matlab.SIGNATURE) and b"MAT-file" in data[:32]):
        return read_isolated(matlab.read_matlab, path.name, data, options, report)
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
    if options.sheet is not None:
        raise DataError(f"{name} is text, and has no sheets. Leave out --sheet.")
    if is_libsvm(text):
        return read_libsvm(name, text, report)
    return read_delimited(name, text, options, report)


def _ignore(share: float) -> None:
    """The progress callback to use when the caller gives none."""
