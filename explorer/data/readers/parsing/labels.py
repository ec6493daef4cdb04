"""Builds a column of labels, finding its gaps and merging the spellings of each label."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from explorer.arrays import Indices
from explorer.data.readers.parsing.cells import GAPS, unguarded
from explorer.data.table import Column
from explorer.notation import listing

# A column with more labels than this holds names, not classes, and is too slow to sort.
MOST_SORTED = 20_000
# Codes of countries and continents, among which NA means Namibia or North America.
CODE = re.compile(r"[A-Z]{2}")
# Case has a meaning in a single letter, and in genotypes such as Aa and AaBb.
CASED = re.compile(r"(?i).|((\w)\2)+")


def tidy(text: str) -> str:
    """Normalises text, so that cells that look the same are equal."""
    return unguarded(unicodedata.normalize("NFC", text).replace("\u00a0", " ").strip())


def labelled(name: str, spellings: Sequence[str], codes: Indices) -> Column:
    """The column whose cell in row i is `spellings[codes[i]]`."""
    gaps = [text for text in spellings if text in GAPS]
    notes = []
    if "NA" in gaps and all(CODE.fullmatch(text) for text in spellings if text not in GAPS):
        gaps.remove("NA")
        notes.append(f"In {name!r:.60}, 'NA' is read as a label, like the other two-letter codes.")
    if marks := [gap for gap in gaps if gap]:
        notes.append(f"In {name!r:.60}, a cell that says {listing(marks, 'or')} is read as empty.")
    labels = [text for text in spellings if text not in gaps]
    usual: dict[str, str] = {}
    if len(labels) <= MOST_SORTED:
        usual = _usual_spellings(dict(zip(spellings, np.bincount(codes), strict=True)), labels)
        labels = sorted(label for label in labels if label not in usual)
    if usual:
        changes = [f"{text!r:.40} as {to!r:.40}" for text, to in usual.items()]
        notes.append(
            f"In {name!r:.60}, labels that differ only in case, width or a final point are read "
            "as one: "
            f"{listing(changes, quote=False)}."
        )
    place = {label: float(at) for at, label in enumerate(labels)}
    places = np.array([place.get(usual.get(text, text), np.nan) for text in spellings])
    return Column(name, places[codes], tuple(labels), notes=tuple(notes))


def _usual_spellings(counts: dict[str, int], labels: Sequence[str]) -> dict[str, str]:
    """Maps each label that is another spelling of a more frequent one to that one."""
    groups: dict[str, list[str]] = {}
    for label in labels:
        key = unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
        groups.setdefault(key, []).append(label)
    usual: dict[str, str] = {}
    for group in groups.values():
        if len(group) > 1 and not _case_matters(group):
            most = max(group, key=counts.__getitem__)
            usual |= {label: most for label in group if label != most}
    return usual


def _case_matters(group: Sequence[str]) -> bool:
    """Whether these labels differ in meaning. No word is written aB, so AB, Ab and aB do."""
    pairs = (label for label in group if len(label) == 2)
    return bool(CASED.fullmatch(group[0])) or any(
        a.islower() and b.isupper() for a, b in map(list, pairs)
    )
