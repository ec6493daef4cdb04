"""Which cells of a column of text are gaps, and which are spellings of one label."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from explorer.arrays import Indices
from explorer.data.readers.parsing.cells import GAPS, unguarded
from explorer.data.readers.parsing.notes import listing
from explorer.data.table import Column

# More labels than this are names, not classes, and sorting them would stall the window.
MOST_SORTED = 20_000
# Countries and continents, among which NA is Namibia or North America.
CODE = re.compile(r"[A-Z]{2}")
# Case has a meaning in a single letter, and in genotypes such as Aa and AaBb.
CASED = re.compile(r"(?i).|((\w)\2)+")


def tidy(text: str) -> str:
    """Text that looks the same is the same."""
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
            f"In {name!r:.60}, labels that differ only in case are read as one: "
            f"{listing(changes, quote=False)}."
        )
    place = {label: float(at) for at, label in enumerate(labels)}
    places = np.array([place.get(usual.get(text, text), np.nan) for text in spellings])
    return Column(name, places[codes], tuple(labels), notes=tuple(notes))


def _usual_spellings(counts: dict[str, int], labels: Sequence[str]) -> dict[str, str]:
    """For each label that differs only in case from a more frequent one, that one."""
    groups: dict[str, list[str]] = {}
    for label in labels:
        groups.setdefault(label.casefold(), []).append(label)
    usual: dict[str, str] = {}
    for group in groups.values():
        if len(group) > 1 and not _case_matters(group):
            most = max(group, key=counts.__getitem__)
            usual |= {label: most for label in group if label != most}
    return usual


def _case_matters(group: Sequence[str]) -> bool:
    """A pair such as aB is no way to write a word, so AB, Ab, aB and ab stay apart too."""
    pairs = (label for label in group if len(label) == 2)
    return bool(CASED.fullmatch(group[0])) or any(
        a.islower() and b.isupper() for a, b in map(list, pairs)
    )
