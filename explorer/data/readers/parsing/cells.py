"""Parses one cell of a table: a number in any usual notation, a unit, a gap, or text."""

import math
import re
from dataclasses import dataclass
from functools import cache
from string import ascii_lowercase

from explorer.data.readers.options import DecimalMark
from explorer.errors import DataError

GAPS = frozenset(
    {"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL"}
    | {"<NA>", "NaT", "#NULL!", r"\N", ".."}
)
# Among numbers these are gaps too, but among text they may be labels.
NUMBER_GAPS = frozenset(
    {gap.casefold() for gap in GAPS}
    | {"none", "n.a.", "n.a", "-", "--", "---", "–", "—", ".", "...", "…", ":"}
    | {"*" * count for count in range(1, 9)}
    | {f".{letter}" for letter in ascii_lowercase}  # Stata and SAS
    | {"(na)", "(x)", "(d)", "(s)", "[x]", "[c]", "[z]"}  # statistical offices
)

# Appended to a workbook's numeric cells. A number with an exponent is read the same under either
# decimal mark, so these are never ambiguous.
EXACT = "e-0000"

# A spreadsheet runs a cell that starts so as a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@\t\r]")

_SIGNS = "$€£¥₹₩₽₺₦₱₪₫฿"
# Only known currencies may come before a number, since other letters there make a code: KQ 5531.
CURRENCY = re.compile(
    rf"[A-Z]{{0,2}}[{_SIGNS}]|(?:Rs|Rp|[Kk]r|Fr|Ksh|KSh|Tk)\.?|RM|zł|Kč|USD|EUR|GBP|JPY|CNY|RMB|INR"
    r"|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RUB|TRY|BRL|MXN|ZAR|NGN|KES|EGP|AED|SAR|PKR|BDT"
    r"|LKR|IDR|MYR|SGD|HKD|KRW|THB|VND|PHP"
)
_SPELLING = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+−–])? ?(?P<currency>{CURRENCY.pattern})? ?(?P<late_sign>[-−])?"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?\.?)(?:[eE](?P<power>[-+−]?\d{1,4}))?(?P<minus>-)?"
    rf" ?(?P<unit>[%{_SIGNS}]|kr\.|°\w?|[^\W\d_]{{1,7}}(?:/[^\W\d_]{{1,3}})?[²³]?)?(?(open)\))"
)
_METRIC = r"[pnµμumcdhkMGT]?(?:m|g|s|A|K|N|J|W|V|F|H|T|S|M|L|l|Hz|Pa|Wh|Ah|eV|mol|bar|cal|Ω|rad|B)"
_OTHER_UNITS = (
    r"°?[CF]|°|%|‰|[$€£¥₹]|h|d|(?i:deg ?[cf]?|degrees?|percent|pct|pp[mb]|rpm|bpm|dB|psi|atm|mmHg"
    r"|ohms?|lux|in|inch(?:es)?|ft|feet|yd|mi|miles?|mph|kph|lbs?|lbf|oz|gal|ha|kg|cm|mm|km|ml|Nm"
    r"|(?:sec|second|min|minute|hr|hour|day|week|month|yr|year|volt|amp|watt|newton|gram|tonne"
    r"|met(?:re|er)|lit(?:re|er)|count|unit|dollar|euro)s?|USD|EUR|GBP|a\.?u\.?"
    r"|celsius|fahrenheit|kelvin)"
)
_FACTOR = rf"(?:{_METRIC}|{_OTHER_UNITS})(?:\^?[-−⁻]?[1-4¹²³])?"
_UNIT = re.compile(rf"\(.*\)|\[.*\]|(?:1?/)?{_FACTOR}(?:[/·*. ]{_FACTOR}){{0,3}}")
_LOOKALIKES = str.maketrans("\u00a0\u202f\u2009．，－", "   .,-")


@dataclass(frozen=True)
class Spelling:
    """A parsed number, with its value under each decimal mark: 1,234 is 1234 or 1.234.

    A value is None if the text is not a number with that mark.
    """

    point: float | None
    comma: float | None
    unit: str

    def value(self, mark: DecimalMark) -> float | None:
        return self.point if mark == "point" else self.comma

    @property
    def mark(self) -> DecimalMark | None:
        """The decimal mark, if the text is a number with only one of the two."""
        return "point" if self.comma is None else "comma" if self.point is None else None

    @property
    def ambiguous(self) -> bool:
        return self.mark is None and self.point != self.comma


def is_gap(cell: str) -> bool:
    return cell.strip().casefold() in NUMBER_GAPS


def is_unit(text: str) -> bool:
    """Whether it is a usual unit, such as kN or m/s², or anything in brackets."""
    return bool(_UNIT.fullmatch(text))


def spelling(cell: str) -> Spelling | None:
    """The number that the cell spells, or None if it is not a number."""
    match = _SPELLING.fullmatch(cell.strip().translate(_LOOKALIKES))
    if not match:
        return None
    signs = [sign for sign in match.group("open", "sign", "late_sign", "minus") if sign]
    unit = (match["currency"] or "") + (match["unit"] or "")
    sign = "-" if signs and signs != ["+"] else ""
    power = int((match["power"] or "0").replace("−", "-")) - (2 if unit == "%" else 0)
    point, comma = _plain(match["digits"], "."), _plain(match["digits"], ",")
    if match["power"]:  # nobody groups thousands before an exponent, so either mark is decimal
        point = comma = _plain(match["digits"].replace(",", "."), ".")
    values = [float(f"{sign}{text}e{power}") if text else None for text in (point, comma)]
    if len(signs) > 1 or not (point or comma) or not all(math.isfinite(v or 0) for v in values):
        return None
    return Spelling(values[0], values[1], unit)


def typed_number(text: str) -> float:
    """A number typed with either decimal mark."""
    found = spelling(text)
    if not found or found.unit not in ("", "%"):
        raise DataError(f"{text!r:.40} is not a number.")
    if found.ambiguous and "," in text:
        raise DataError(f"{text} could be either of two numbers. Use a point, or no comma.")
    return found.value(found.mark or "point") or 0.0


def _plain(digits: str, mark: str) -> str | None:
    """The digits as `float` takes them, or None if a thousands separator is misplaced."""
    match = _grouping(mark).fullmatch(digits)
    if not match:
        return None
    return (digits.replace(match[1], "") if match[1] else digits).replace(mark, ".")


@cache
def _grouping(mark: str) -> re.Pattern[str]:
    """Matches digits grouped in threes, or in twos before the last three, as in India."""
    other = "," if mark == "." else "."
    grouped = rf"(?!0)\d{{1,3}}([{other}'’ ])(?:(?:\d{{3}}\1)*|(?:\d\d\1)*)\d{{3}}"
    return re.compile(rf"(?:\d*|{grouped})(?:[{mark}]\d*)?")


def guarded(text: str) -> str:
    """The text, with an apostrophe before it if a spreadsheet would run it as a formula."""
    return f"'{text}" if FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text
