"""Converts between a slider's integer positions and round values of a setting."""

import math
from dataclasses import dataclass

from explorer.models.settings import Count, Number

STOPS = 400
# The positions past the highest number that all mean inf. They make it easy to reach with a mouse.
INFINITE_STOPS = 12


@dataclass(frozen=True)
class SliderScale:
    low: float
    high: float
    log: bool = False
    whole: bool = False
    zero: bool = False  # the first position means 0, which a log scale cannot otherwise reach
    infinite: bool = False  # the last positions mean inf

    @classmethod
    def of(cls, setting: Number | Count) -> "SliderScale":
        zero = setting.log and setting.limits[0] == 0
        low, high = setting.span
        infinite = isinstance(setting, Number) and setting.infinite
        return cls(low, high, setting.log, isinstance(setting, Count), zero, infinite)

    @property
    def stops(self) -> int:
        return self._finite_stops + (INFINITE_STOPS if self.infinite else 0)

    @property
    def _finite_stops(self) -> int:
        return int(self.high - self.low) if self.whole and not self.log else STOPS

    def value(self, position: int) -> float:
        share = position / self._finite_stops
        if self.infinite and share > 1:
            return math.inf
        if self.zero and not position:
            return 0
        if self.log:
            value = float(f"{self.low * (self.high / self.low) ** share:.2g}")
        else:
            width = self.high - self.low
            value = round(self.low + share * width, 2 - math.floor(math.log10(width or 1)))
        return round(value) if self.whole else min(max(value, self.low), self.high)

    def position(self, value: float) -> int:
        if value == math.inf:
            return self.stops
        if value <= self.low:
            return int(self.zero and value > 0)
        if self.log:
            share = math.log(value / self.low) / math.log(self.high / self.low)
        else:
            share = (value - self.low) / (self.high - self.low or 1)
        return round(min(share, 1) * self._finite_stops)


def typed_form(value: float) -> str:
    """A number as short text that could be typed back into its box."""
    return str(value) if isinstance(value, int) else f"{float(f'{value:.4g}'):g}"
