"""Writes files atomically: a file is replaced completely or not at all."""

import errno
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from explorer.errors import DataError

REASONS = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "your share of the disk is full",
    errno.EFBIG: "it is larger than this disk or account allows",
    errno.EROFS: "the disk is read-only",
    errno.EACCES: "it or its folder is read-only",
    errno.EPERM: "it or its folder is read-only",
    errno.ENOENT: "its folder does not exist",
    errno.EISDIR: "it is a folder",
}


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only if the block ends without an error."""
    try:
        target = Path(os.path.realpath(path))
        if target.is_dir():  # Windows would report only that access is denied
            raise OSError(errno.EISDIR, "")
        if Path(path).exists() and not Path(path).is_file():
            # A pipe or a device has no old content to keep, and must stay what it is.
            with Path(path).open("wb") as file:
                yield file
            return
        # Renaming over a read-only file would succeed, so its permission is checked here.
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "")
        temporary = target.with_name(f".{secrets.token_hex(6)}.part")
        try:
            with temporary.open("xb") as file:
                if target.exists():
                    with suppress(OSError):  # some disks have no permissions
                        shutil.copymode(target, temporary)
                yield file
                file.flush()
                os.fsync(file.fileno())
            try:
                temporary.replace(target)
            except PermissionError:
                if sys.platform != "win32":
                    raise
                # The file and its folder are writable, so Windows is refusing because it is open.
                raise DataError(
                    f"{path} was not saved: another program has it open. Nothing was "
                    "overwritten. Close it in the other program, or choose another name."
                ) from None
        finally:
            with suppress(OSError):
                temporary.unlink()
    except OSError as error:
        reason = REASONS.get(error.errno or 0) or (error.strerror or str(error)).lower()
        raise DataError(
            f"{path} was not saved: {reason}. Nothing was overwritten. Choose another place."
        ) from None
