"""The errors that a user is meant to read. Each says what happened and what to do."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Remedy:
    """A change of settings offered as a button. A value of None restores the default."""

    label: str
    changes: Mapping[str, object]


class ExplorerError(ValueError):
    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


class DataError(ExplorerError):
    """A file or a table cannot be used, or is past a limit."""


class SettingError(ExplorerError):
    """A setting is unknown, out of range, or not used by the model."""
