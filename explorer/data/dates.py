"""A date is held as a number: the days since 1970-01-01, with the time of day as a fraction."""

from contextlib import suppress
from datetime import UTC, date, datetime

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Vector
from explorer.errors import DataError

SECONDS_A_DAY = 86_400
MILLISECONDS_A_DAY = 1000 * SECONDS_A_DAY
# The years 1 to 9999, which are those that can be written with four digits.
FIRST_DAY, LAST_DAY = -719_162, 2_932_897


def days_of(moments: NDArray[np.datetime64]) -> Vector:
    """Days since 1970-01-01, to the millisecond. NaT becomes NaN."""
    elapsed = moments.astype("datetime64[ms]", copy=False).view("timedelta64[ms]")
    return np.asarray(elapsed / np.timedelta64(1, "D"), float)


def days_of_one(moment: date | np.datetime64) -> float:
    """The same for one date or moment. One with a time zone is taken in UTC."""
    if isinstance(moment, datetime) and moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return float(days_of(np.array([moment], "datetime64[ms]"))[0])


def date_texts(days: Vector) -> list[str]:
    """Each value in ISO 8601 order, with its time unless that is midnight. NaN is ""."""
    gaps = np.isnan(days)
    days = np.where(gaps, 0, days).clip(FIRST_DAY, LAST_DAY)
    moments = np.round(days * MILLISECONDS_A_DAY).astype("datetime64[ms]")
    texts = np.where(gaps, "", np.datetime_as_string(moments, "auto"))
    return [text.replace("T", " ") for text in texts.tolist()]


def date_text(days: float) -> str:
    """A date for people to read, to the second: `2024-03-01` or `2024-03-01 14:30`."""
    return date_texts(np.round(np.array([days]) * SECONDS_A_DAY) / SECONDS_A_DAY)[0]


def typed_date(text: str) -> float:
    """The date that someone typed. It must have a year, and must not be open to two readings."""
    from dateutil import parser

    with suppress(ValueError):
        return days_of_one(datetime.fromisoformat(text.strip()))
    day_may_lead = not text.strip()[:4].isdecimal()
    try:
        # A missing year is taken from the default, so it shows as a difference between the two.
        one, other = (
            parser.parse(text, default=datetime(year, 1, 1), dayfirst=swap and day_may_lead)
            for year, swap in ((2000, False), (2004, True))
        )
        if one == other:
            return days_of_one(one)
    except (ValueError, OverflowError):
        pass
    raise DataError(f"{text!r:.40} is not a clear date. Write it like 2024-03-31 or 31 March 2024.")
