"""The record that describes one parameter of a kernel."""

import dataclasses
from dataclasses import KW_ONLY, dataclass
from typing import Any


@dataclass(frozen=True)
class Parameter:
    """Declared in a kernel as `width: float = Parameter(1.0, …).field()`."""

    default: float
    _: KW_ONLY
    label: str  # a few words
    help: str  # a sentence or two
    span: tuple[float, float]  # the usual range
    bounds: tuple[float, float] | None = None  # the allowed range, if it is wider than the span
    symbol: str = ""
    log: bool = False  # whether its values are best spaced on a logarithmic scale
    whole: bool = False  # whether it takes only whole numbers
    # The values for cross-validation to try, from the smoothest fit to the most flexible.
    candidates: tuple[float, ...] = ()
    # Whether it is a distance between points. Its default and candidates then follow the data.
    length_scale: bool = False

    def field(self) -> Any:
        return dataclasses.field(default=self.default, metadata={"parameter": self})
