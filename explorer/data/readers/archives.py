"""Unpacks a compressed file, or a ZIP archive that holds one file."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from pathlib import PurePosixPath

from explorer.data.readers.options import OnProgress, check_bytes
from explorer.errors import DataError
from explorer.notation import listing

ZIP = b"PK\x03\x04"
# Workbooks are ZIP archives too, and have one of these members.
WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}
# Bytes unpacked between two checks of the limit, and two chances to cancel.
CHUNK = 4_000_000


def unpacked(name: str, data: bytes, report: OnProgress) -> bytes:
    """What is inside, if `data` is packed, and otherwise `data` itself."""
    try:
        if (stream := _opened(name, data)) is None:
            return data
        content = io.BytesIO()
        while chunk := stream.read(CHUNK):
            check_bytes(content.tell() + len(chunk))
            content.write(chunk)
            report(0)
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile):
        raise DataError(f"{name} is damaged, and cannot be unpacked. Get a new copy.") from None
    return content.getvalue()


def _opened(name: str, data: bytes) -> io.BufferedIOBase | None:
    packed = io.BytesIO(data)
    if data.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=packed)
    if re.match(rb"BZh\d1AY&SY", data):
        return bz2.BZ2File(packed)
    if data.startswith(b"\xfd7zXZ"):
        return lzma.LZMAFile(packed)
    if not data.startswith(ZIP):
        return None
    archive = zipfile.ZipFile(packed)
    if WORKBOOK_PARTS & set(archive.namelist()):
        return None
    members = [each for each in archive.namelist() if not _is_incidental(each)]
    if len(members) != 1:
        held = f"several files: {listing(members)}" if members else "no file"
        raise DataError(f"{name} holds {held}. Unpack it, and open the one table that you want.")
    try:
        member = archive.open(members[0])
    except RuntimeError:
        raise DataError(
            f"{name} has a password, or is packed in a way that cannot be read. Unpack it first."
        ) from None
    assert isinstance(member, io.BufferedIOBase)
    return member


def _is_incidental(member: str) -> bool:
    """Whether it is a folder, or a hidden file such as those that macOS adds."""
    return member.endswith("/") or PurePosixPath(member).name.startswith(".")
