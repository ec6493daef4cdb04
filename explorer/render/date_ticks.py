"""Ticks for an axis of days since 1970-01-01, at round years, months, days or times."""

from datetime import datetime

import numpy as np

from explorer.data.dates import FIRST_DAY, LAST_DAY

# Not strftime's, which follow the system's language while the rest of the window does not.
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

# For each of numpy's units: its length in days, the multiples that make round steps, and a label.
UNITS = {
    "s": (1 / 86_400, (1, 2, 5, 10, 15, 30), "{0.day} {1} {0:%H:%M:%S}"),
    "m": (1 / 1440, (1, 2, 5, 10, 15, 30), "{0.day} {1} {0:%H:%M}"),
    "h": (1 / 24, (1, 2, 3, 6, 12), "{0.day} {1} {0:%H:%M}"),
    "D": (1, (1, 2, 4, 7, 14), "{0.day} {1} {0.year}"),
    "M": (30.44, (1, 2, 3, 6), "{1} {0.year}"),
    "Y": (365.25, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000), "{0.year}"),
}
STEPS = [(unit, multiple) for unit, (_, multiples, _) in UNITS.items() for multiple in multiples]
EPOCH = np.datetime64(0, "s")


def date_ticks(low: float, high: float, room: float) -> list[tuple[float, str]]:
    """About `room` ticks between two dates."""
    low, high = max(low, FIRST_DAY), min(high, LAST_DAY - 1)
    if low >= high:
        return []
    least = (high - low) / max(room * 1.25, 2.5)
    unit, multiple = next((s for s in STEPS if UNITS[s[0]][0] * s[1] >= least), STEPS[-1])
    kind = f"datetime64[{unit}]"
    first, last = (np.array([low, high]) * 86_400).astype("datetime64[s]").astype(kind).astype(int)
    # Years count from the year 0, not from 1970, and weeks start on a Monday.
    start = first - (first + {"Y": 1970, "D": 3}.get(unit, 0)) % multiple
    moments = np.arange(start, last + 1, multiple).astype(kind).astype("datetime64[s]")
    days = (moments - EPOCH) / np.timedelta64(1, "D")
    inside = (low <= days) & (days <= high)
    labels = (_label(moment, unit) for moment in moments[inside].tolist())
    return list(zip(days[inside].tolist(), labels, strict=True))


def _label(moment: datetime, unit: str) -> str:
    return UNITS[unit][2].format(moment, MONTHS[moment.month - 1])
