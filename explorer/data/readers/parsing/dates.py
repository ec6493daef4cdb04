"""Parses a column of dates, of dates with times, or of times of day.

A pattern only decides whether a cell is meant as a date. The parsing is done by numpy, `datetime`
and dateutil. Days and times of day repeat even where whole cells do not, so each is parsed once.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache, partial

import numpy as np

from explorer.arrays import Vector
from explorer.data.dates import MILLISECONDS_A_DAY, days_of
from explorer.data.readers.parsing.cells import is_gap
from explorer.data.written import CELL_SEPARATOR

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
YEAR_FIRST = re.compile(r"\d{4}([-/.])\d\d?\1\d\d?")
YEAR_AND_MONTH = re.compile(r"[12]\d{3}[-/M](?:0[1-9]|1[0-2])")
COMPACT = re.compile(r"[12]\d{3}[01]\d[0-3]\d")
# With points and a short year, each part needs two digits, or 1.2.10 would be a date.
YEAR_LAST = re.compile(r"\d\d?([-/.])\d\d?\1\d{4}|\d\d?([-/])\d\d?\2\d\d|\d\d\.\d\d\.\d\d")
MONTH_NAMED = re.compile(
    rf"(?i){_WEEKDAY}(?:{_DAY}\.?[-/ ]?{_MONTH},?[-/ ]?(?:\d\d)?"
    rf"|{_MONTH}[- ](?:{_DAY},?[- ])?\d\d)\d\d"
)
CLOCK = re.compile(
    r"(?i)(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?|(?<=T)\d{6}) ?([ap]m)?"
    r" ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?"
)
_MOMENT = re.compile(rf"(?i)(.+?)(?:T|,? +)({CLOCK.pattern.removeprefix('(?i)')})")
# Eight digits alone are a date only under such a heading.
DATE_HEADING = re.compile(r"(?i).*(date|datum|fecha).*|day")

EPOCH = datetime(1970, 1, 1)
# numpy also takes 24-01-05, as a day of the year 24.
YEAR_1000 = (date(1000, 1, 1) - EPOCH.date()).days
# Stands for a cell that is neither a date nor a gap.
WRONG = np.inf


def parts(cell: str) -> tuple[str, str]:
    """The text of the day, and that of the time, which may be empty."""
    cell = cell.strip()
    match = _MOMENT.fullmatch(cell) if ":" in cell or "T" in cell else None
    return (match[1], match[2]) if match else (cell, "")


def holds_dates(heading: str, sample: Sequence[str]) -> bool:
    """Whether most of these cells are written as dates. Forms that may be codes need all to be."""
    cells = [parts(cell) for cell in sample]
    days = [day for day, _ in cells]
    if not days:
        return False
    if all(map(COMPACT.fullmatch, days)):
        named = DATE_HEADING.fullmatch(heading) or all(clock for _, clock in cells)
        return bool(named) and all(_day(day, False) != WRONG for day in days)
    if all(map(YEAR_AND_MONTH.fullmatch, days)):
        return True
    forms = YEAR_FIRST, YEAR_LAST, MONTH_NAMED
    written = [day for day in days if any(form.fullmatch(day) for form in forms)]
    return 2 * sum(min(_day(day, True), _day(day, False)) != WRONG for day in written) > len(days)


def holds_times(sample: Sequence[str]) -> bool:
    return bool(sample) and all(_clock(cell) != WRONG for cell in sample)


def read_dates(blocks: Iterable[str], day_first: bool | None) -> Vector:
    """Days since 1970-01-01, with NaN for a gap and `WRONG` for any other cell.

    If `day_first` is None, a date such as 02/01/2024 is wrong too.
    """
    day, clock = cache(partial(_day, day_first=day_first)), cache(_clock)

    def parse(cell: str) -> float:
        first, second = parts(cell)
        return day(first) + clock(second) if second else day(first)

    found = []
    for block in blocks:
        values = _iso(block)
        found.append(_each_once(block, parse) if values is None else values)
    # Rounded as `days_of` does, so that a moment has one value however it is written.
    return np.round(np.concatenate(found) * MILLISECONDS_A_DAY) / MILLISECONDS_A_DAY


def read_hours(blocks: Iterable[str]) -> Vector:
    """Times of day as hours since midnight."""

    @cache
    def parse(cell: str) -> float:
        return np.nan if is_gap(cell) else round(24 * _clock(cell.strip()), 12)

    return np.concatenate([_each_once(block, parse) for block in blocks])


def swappable_days(blocks: Iterable[str]) -> Iterator[tuple[str, float, float]]:
    """Each different day that ends in its year, with its value day first and month first."""
    seen: set[str] = set()
    for block in blocks:
        for cell in dict.fromkeys(block.split(CELL_SEPARATOR)):
            if (day := parts(cell)[0]) not in seen:
                seen.add(day)
                if YEAR_LAST.fullmatch(day):
                    yield day, _day(day, True), _day(day, False)


def _each_once(block: str, parse: Callable[[str], float]) -> Vector:
    cells = block.split(CELL_SEPARATOR)
    values = {cell: parse(cell) for cell in set(cells)}
    return np.fromiter(map(values.__getitem__, cells), float, len(cells))


def _iso(block: str) -> Vector | None:
    """The fast path: a block's values, if every cell is empty or in ISO 8601 with no time zone."""
    cells = block.split(CELL_SEPARATOR)
    hyphens = 2 * (len(cells) - cells.count(""))
    if block.count("-") != hyphens or block.encode().translate(None, b"0123456789-:.T \0"):
        return None
    if f" {CELL_SEPARATOR}" in block or block.endswith(" "):  # numpy would look for a time zone
        return None
    try:
        values = days_of(np.array(cells, "datetime64[ms]"))
    except ValueError:
        return None
    return None if (values < YEAR_1000).any() else values


def _day(text: str, day_first: bool | None) -> float:
    if is_gap(text):
        return np.nan
    if day_first is None and YEAR_LAST.fullmatch(text):
        return WRONG
    try:
        return float((_midnight(text, bool(day_first)) - EPOCH).days)
    except (ValueError, OverflowError):
        return WRONG


def _midnight(text: str, day_first: bool) -> datetime:
    if MONTH_NAMED.fullmatch(text):
        from dateutil import parser  # `strptime` would expect the month in the system's language

        if not text[-4:].isdecimal():  # dateutil's century would depend on today's date
            text = f"{text[:-2]}{datetime.strptime(text[-2:], '%y').year}"
        return parser.parse(text, default=EPOCH)
    if YEAR_LAST.fullmatch(text):
        form = ("%d-%m-" if day_first else "%m-%d-") + ("%Y" if text[-4:].isdecimal() else "%y")
    elif YEAR_AND_MONTH.fullmatch(text):
        form = "%Y-%m"
    else:
        form = "%Y%m%d" if COMPACT.fullmatch(text) else "%Y-%m-%d"
    return datetime.strptime(re.sub(r"[/.M]", "-", text), form)


def _clock(text: str) -> float:
    """A time as a fraction of a day. With a time zone it is in UTC, and may be outside 0 to 1."""
    if not (match := CLOCK.fullmatch(f"T{text}", 1)):
        return WRONG
    digits, half, zone = match.groups("")
    try:
        found = time.fromisoformat(
            ("0" if digits[1] == ":" else "") + digits + (zone if zone[:1] in "+-" else "")
        )
    except ValueError:
        return WRONG
    if half and not 1 <= found.hour <= 12:
        return WRONG
    hour = found.hour % 12 + (12 if half.lower() == "pm" else 0) if half else found.hour
    elapsed = timedelta(0, found.second, found.microsecond, minutes=found.minute, hours=hour)
    return (elapsed - (found.utcoffset() or timedelta())) / timedelta(days=1)
