"""One cell of a table: a number in any usual spelling, a gap, or text."""

import math
import re
from dataclasses import dataclass
from functools import cache

from explorer.data.readers.options import DecimalMark
from explorer.errors import DataError

GAPS = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL"})
# Among numbers these are gaps too, but among text they may be labels.
NUMBER_GAPS = frozenset({gap.casefold() for gap in GAPS} | {"none", "<na>", "-", "–", "—", "."})

# Put after a workbook's own numbers, which then read the same with either decimal mark.
EXACT = "e-0000"

# A spreadsheet runs a cell that starts so as a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@\t\r]")

_SPELLING = re.compile(
    r"(?P<open>\()?(?P<sign>[-+−–])? ?(?P<currency>[A-Z]{0,2}[$€£¥₹])? ?(?P<late_sign>[-−])?"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?\.?)(?:[eE](?P<power>[-+−]?\d{1,4}))?(?P<minus>-)?"
    r" ?(?P<unit>[%$€£¥₹]|°\w?|[^\W\d_]{1,7}(?:/[^\W\d_]{1,3})?[²³]?)?(?(open)\))"
)
_LOOKALIKES = str.maketrans("\u00a0\u202f\u2009．，－", "   .,-")


@dataclass(frozen=True)
class Spelling:
    """A number as written. Its value can depend on the decimal mark: 1,234."""

    point: float | None
    comma: float | None
    unit: str

    def value(self, mark: DecimalMark) -> float | None:
        return self.point if mark == "point" else self.comma

    @property
    def mark(self) -> DecimalMark | None:
        """The decimal mark, if only one makes sense of it."""
        return "point" if self.comma is None else "comma" if self.point is None else None

    @property
    def doubtful(self) -> bool:
        return self.mark is None and self.point != self.comma


def is_gap(cell: str) -> bool:
    return cell.strip().casefold() in NUMBER_GAPS


def spelling(cell: str) -> Spelling | None:
    """None if the cell is no number."""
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
    if found.doubtful and "," in text:
        raise DataError(f"{text} could be either of two numbers. Use a point, or no comma.")
    return found.value(found.mark or "point") or 0.0


def _plain(digits: str, mark: str) -> str | None:
    """The digits without their thousands separators, if these stand where they should."""
    match = _grouping(mark).fullmatch(digits)
    if not match:
        return None
    return (digits.replace(match[1], "") if match[1] else digits).replace(mark, ".")


@cache
def _grouping(mark: str) -> re.Pattern[str]:
    """Groups of three, or of two before the last three, as in India."""
    other = "," if mark == "." else "."
    grouped = rf"(?!0)\d{{1,3}}([{other}'’ ])(?:(?:\d{{3}}\1)*|(?:\d\d\1)*)\d{{3}}"
    return re.compile(rf"(?:\d*|{grouped})(?:[{mark}]\d*)?")


def guarded(text: str) -> str:
    """Text that a spreadsheet will not run."""
    return f"'{text}" if FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text
