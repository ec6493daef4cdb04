"""Recognises units of measurement, to tell a row of units from a header or a point."""

import re

_METRIC = r"[pnµμumcdhkMGT]?(?:m|g|s|A|K|N|J|W|V|F|H|T|S|M|L|l|Hz|Pa|Wh|Ah|eV|mol|bar|cal|Ω|rad|B)"
_OTHER = (
    r"°?[CF]|°|%|‰|[$€£¥₹]|h|d|(?i:deg ?[cf]?|degrees?|percent|pct|pp[mb]|rpm|bpm|dB|psi|atm|mmHg"
    r"|ohms?|lux|in|inch(?:es)?|ft|feet|yd|mi|miles?|mph|kph|lbs?|lbf|oz|gal|ha|kg|cm|mm|km|ml|Nm"
    r"|(?:sec|second|min|minute|hr|hour|day|week|month|yr|year|volt|amp|watt|newton|gram|tonne"
    r"|met(?:re|er)|lit(?:re|er)|count|unit|dollar|euro)s?|USD|EUR|GBP|a\.?u\.?"
    r"|celsius|fahrenheit|kelvin)"
)
_FACTOR = rf"(?:{_METRIC}|{_OTHER})(?:\^?[-−⁻]?[1-4¹²³])?"
_UNIT = re.compile(rf"\(.*\)|\[.*\]|(?:1?/)?{_FACTOR}(?:[/·*. ]{_FACTOR}){{0,3}}")


def is_unit(text: str) -> bool:
    """Whether it is a usual unit, such as kN or m/s², or anything in brackets."""
    return bool(_UNIT.fullmatch(text))
