"""Formats numbers and names for display."""

import math
import re
from collections.abc import Sequence

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
# Names that keep their capital, other than those that end in 's.
PROPER_NAMES = "Adam", "Gaussian", "Bayes"
# A list in a sentence names this many things, and counts the rest.
MOST_LISTED = 6
# LaTeX in the user's text, with its dollar signs. As in Pandoc, there is no space just inside a
# single dollar sign and no digit just after, so "$5 or $6" is text. So is "\$".
_LATEX = r"(?:\\.|[^$\\\n])+"
FORMULA = re.compile(rf"(?<!\\)(\$\${_LATEX}\$\$|\$(?!\s){_LATEX}(?<!\s)\$(?!\d))")


def latex_of(formula: str) -> str:
    """A match of FORMULA without its dollar signs."""
    return formula[2:-2] if formula.startswith("$$") else formula[1:-1]


def subscript(index: int | str) -> str:
    return str(index).translate(SUBSCRIPTS)


def superscript(power: int | str) -> str:
    return str(power).translate(SUPERSCRIPTS)


def number(value: float, digits: int = 4) -> str:
    """`value` rounded to `digits` significant digits: −0.25, 89,598, 3.161×10⁻¹⁵."""
    if not math.isfinite(value):
        return "∞" if value == math.inf else "–"
    if value == 0:
        return "0"
    if abs(float(f"{value:.{digits}g}")) >= 10 ** min(digits, 4) and abs(value) < 1e7:
        text = f"{value:,.0f}"
    else:
        text, _, power = f"{value:.{digits}g}".partition("e")
        if power:
            text = re.sub(r"^(-?)1×", r"\1", f"{text}×10{superscript(int(power))}")
    return text.replace("-", "−")


def percent(share: float) -> str:
    """A share from 0 to 1, never rounded up to a perfect score."""
    return "100%" if share == 1 else f"{min(share, 0.999):.1%}"


def pretty(term: str) -> str:
    """`x1^2*x2` as x₁²x₂. Any other name is the user's own, and is left alone."""
    if not re.fullmatch(r"x\d+(\^\d+)?(\*x\d+(\^\d+)?)*", term):
        return term
    term = re.sub(r"\^(\d+)", lambda power: superscript(power[1]), term)
    return term.replace("*", "").translate(SUBSCRIPTS)


def counted(count: int, noun: str) -> str:
    """The count with its noun, in the plural where needed: 1 row, 2,000 rows."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(texts: Sequence[str], word: str = "and", quote: bool = True) -> str:
    """Joins texts for a sentence, as in `'a', 'b' and 'c'`."""
    shown = [f"{text!r:.60}" if quote else text for text in texts[:MOST_LISTED]]
    if len(texts) > MOST_LISTED:
        shown.append(f"{len(texts) - MOST_LISTED:,} more")
    return f"{', '.join(shown[:-1])} {word} {shown[-1]}" if len(shown) > 1 else shown[0]


def in_sentence(title: str) -> str:
    """A title as it reads mid-sentence: "no scaling", but "Gaussian kernel" and "L-BFGS"."""
    first = title.partition(" ")[0]
    is_name = first in PROPER_NAMES or first.endswith("'s") or not first[1:].islower()
    return title if is_name else title[0].lower() + title[1:]
