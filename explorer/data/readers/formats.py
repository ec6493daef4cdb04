"""The one way in for files and pasted text. The format is told by content, not by name."""

from pathlib import Path

from explorer.data.readers import matlab, workbook
from explorer.data.readers.delimited import read_delimited
from explorer.data.readers.isolated import read_apart
from explorer.data.readers.libsvm import is_libsvm, read_libsvm
from explorer.data.readers.options import (
    WORKED_OUT,
    Reading,
    Report,
    Understood,
    check_bytes,
    read_bytes,
)
from explorer.data.readers.text import Text
from explorer.data.table import Table
from explorer.errors import DataError


def read_table(
    path: str | Path, reading: Reading = WORKED_OUT, progress: Report | None = None
) -> Table:
    """The table in a file. Where the file is ambiguous, the error names the flag to give."""
    return understand_file(path, reading, progress).settled()


def read_text(text: str, reading: Reading = WORKED_OUT, progress: Report | None = None) -> Table:
    return understand_text(text, reading, progress).settled()


def understand_file(
    path: str | Path, reading: Reading = WORKED_OUT, progress: Report | None = None
) -> Understood:
    path, report = Path(path), progress or _ignore
    data = read_bytes(path)
    if data.startswith(workbook.SIGNATURES):
        return read_apart(workbook.read_workbook, path.name, data, reading, report)
    # The oldest .mat files have no signature, but begin with a small binary number.
    oldest = path.suffix.lower() == ".mat" and b"\0" in data[:4]
    if oldest or (data.startswith(matlab.SIGNATURE) and b"MAT-file" in data[:32]):
        return read_apart(matlab.read_matlab, path.name, data, reading, report)
    return _understand(path.name, Text.of(path.name, data), reading, report)


def understand_text(
    text: str,
    reading: Reading = WORKED_OUT,
    progress: Report | None = None,
    name: str = "Pasted table",
) -> Understood:
    check_bytes(len(text))
    encoded = Text(text.encode(errors="replace"), "utf-8-sig")
    return _understand(name, encoded, reading, progress or _ignore)


def _understand(name: str, text: Text, reading: Reading, report: Report) -> Understood:
    if reading.sheet is not None:
        raise DataError(f"{name} is text, and has no sheets. Leave out --sheet.")
    if is_libsvm(text):
        return read_libsvm(name, text, report)
    return read_delimited(name, text, reading, report)


def _ignore(share: float) -> None:
    """Stands in where nobody follows the progress."""
