"""Chooses an axis's ticks and labels. A label is always the full value, never an offset."""

import math
from collections.abc import Sequence

from explorer.notation import number
from explorer.plots.figure import Axis
from explorer.render.date_ticks import date_ticks

DIGIT_WIDTH = 8.0  # in pixels, with a little to spare

Ticks = Sequence[tuple[float, str]]


def ticks(axis: Axis, length: float, vertical: bool = False) -> Ticks:
    """Ticks at round values, as many as can be read along an axis of `length` pixels."""
    assert axis.limits is not None
    low, high = sorted(axis.limits)
    if axis.ticks is not None:
        return [(value, label) for value, label in axis.ticks if low <= value <= high]
    room = length / (34 + length / 14 if vertical else 44 + length / 14)
    found = _round_values(axis, low, high, room)
    if len(found) < 2:  # one tick gives no scale
        found = _round_values(axis, low, high, 2 * max(room, 2))
    widest = max((len(label) for _, label in found), default=1) * DIGIT_WIDTH + 16
    if not vertical and len(found) * widest > length:
        return _round_values(axis, low, high, length / widest / 1.5)
    return found


def _round_values(axis: Axis, low: float, high: float, room: float) -> Ticks:
    """About `room` ticks: powers of ten on a wide log axis, otherwise steps of 1, 2 or 5 × 10ᵏ."""
    if axis.dates:
        return date_ticks(low, high, room)
    if axis.log and high > 6 * low > 0:
        first, last = math.log10(low), math.log10(high)
        stride = math.ceil((last - first) / max(room, 1.5))
        multiples = (1, 3) if 2 * (last - first) <= room + 1 else (1,)
        powers = range(math.floor(first / stride) * stride, math.floor(last) + 1, stride)
        values = [multiple * 10.0**power for power in powers for multiple in multiples]
        return [(value, number(value)) for value in values if low <= value <= high]
    least = (high - low) / max(room * 1.25, 2.5)
    if not 1e-300 < least < 1e300:
        return []
    power = 10.0 ** math.floor(math.log10(least))
    step = next(multiple * power for multiple in (1, 2, 5, 10) if multiple * power >= least)
    step = max(step, 1) if axis.whole else step
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [(value, _label(value, step, max(-low, high))) for value in values]


def _label(value: float, step: float, largest: float) -> str:
    """The value, with just enough digits to tell it from a tick one `step` away."""
    place = math.floor(math.log10(step) + 1e-9)
    if largest < 1e-3 or step >= 1e6:
        return number(value, math.floor(math.log10(largest)) - place + 1)
    grouping = "," if largest >= 10_000 else ""  # years have no comma
    return f"{value:{grouping}.{max(-place, 0)}f}".replace("-", "−")
