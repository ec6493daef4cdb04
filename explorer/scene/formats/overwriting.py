"""Decides whether a path may be overwritten, for Save, Export and the command line."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from explorer.errors import DataError
from explorer.scene.scene import Scene


class Stamp(NamedTuple):
    """Tells one version of a file from the next, without reading it."""

    inode: int  # each save changes it, even where the clock is too coarse to show the save
    size: int
    modified_ns: int


def stamp_of(path: Path) -> Stamp | None:
    """The file's stamp, or None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns)


def with_ending(path: Path, suffix: str) -> Path:
    """The path with this suffix. It is appended, since the .5 of `sigma 0.5` is not a suffix."""
    return path if path.suffix.lower() == suffix else path.with_name(path.name + suffix)


def data_beside(path: Path, scene: Scene) -> list[Path]:
    """The likely paths of a scene's data files: their names, in the folder of the scene file."""
    tables = [scene.table, *(pin.table for pin in scene.pins)]
    return [path.parent / table.name for table in tables]


def check_not_data(path: Path, data_files: Iterable[Path]) -> None:
    """Refuse a path that leads to one of the data files, by any spelling or link."""
    for data_file in data_files:
        if is_same_file(path, data_file):
            raise DataError(
                f"{path.name} was not saved: it would replace {data_file}, which your data was "
                "read from. Choose another name."
            )


def needs_consent(path: Path, agreed: Stamp | None) -> bool:
    """Whether writing would replace anything but the version that the user has agreed to."""
    return stamp_of(path) not in (None, agreed)


def is_same_file(one: Path, other: Path) -> bool:
    with suppress(OSError, ValueError):  # one is missing, or has a name that no file can have
        # Resolved as `replacing` does, for which gone/../a.csv is a.csv.
        return Path(os.path.realpath(one)).samefile(other)
    return False
