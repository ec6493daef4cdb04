"""Phrases the notes on what a reader left out or interpreted."""

from collections.abc import Sequence

# A note quotes this many things, and counts the rest.
MOST_QUOTED = 6


def listing(texts: Sequence[str], word: str = "and", quote: bool = True) -> str:
    """Joins texts for a sentence, as in `'a', 'b' and 'c'`."""
    shown = [f"{text!r:.60}" if quote else text for text in texts[:MOST_QUOTED]]
    if len(texts) > MOST_QUOTED:
        shown.append(f"{len(texts) - MOST_QUOTED:,} more")
    return f"{', '.join(shown[:-1])} {word} {shown[-1]}" if len(shown) > 1 else shown[0]


def left_out(row_word: str, rows: Sequence[str], one: str, several: str = "") -> list[str]:
    """A note on these rows, if there are any. Each is given as its number and its text."""
    if len(rows) > 1:
        return [f"{row_word.capitalize()}s {listing(rows, quote=False)} are left out as {several}."]
    return [f"{row_word.capitalize()} {row} is left out as {one}." for row in rows]
