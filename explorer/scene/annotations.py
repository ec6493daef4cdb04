"""The user's own words on a plot: its title, its axis labels, and notes with an arrow."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from explorer.errors import SettingError

Place: TypeAlias = tuple[float, float]  # in the data's coordinates
AxisNames: TypeAlias = tuple[str, str]  # the labels that a plot itself gives to its x and y axes

LONGEST_TEXT = 300
MOST_NOTES = 50
LABELS = "title", "x_label", "y_label"


@dataclass(frozen=True)
class Note:
    text: str
    tip: Place  # where its arrow points
    at: Place | None = None  # the middle of its text; by default, a short way from the tip

    @classmethod
    def parse(cls, value: Any) -> "Note":
        """From "X,Y:TEXT" or (x, y, text). Two more numbers before the text say where it goes."""
        try:
            if isinstance(value, str):
                places, _, text = value.partition(":")
                numbers = places.replace("−", "-").split(",")
            else:
                *numbers, text = value
            x, y, *at = found = [float(number) for number in numbers]
            if text and len(at) in (0, 2) and all(map(math.isfinite, found)):
                return cls(checked_text(text), (x, y), (at[0], at[1]) if at else None)
        except (TypeError, ValueError, OverflowError):
            pass
        raise SettingError(
            f'{value!r:.60} is not a note. Give a place and a text, as in "1.5,2:the minimum".'
        )


@dataclass(frozen=True)
class Annotations:
    """The words on one plot. A title or label of None is the plot's own, and "" is none at all.

    Words written in the window record the axes that they were written on, and show only on those.
    So a label never names the wrong column, and it comes back with its column.
    """

    plot: str
    axes: AxisNames | None = None  # None: whatever the plot's axes are
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    notes: tuple[Note, ...] = ()

    def __post_init__(self) -> None:
        if len(self.notes) > MOST_NOTES:
            raise SettingError(f"A plot can have {MOST_NOTES} notes at most. Remove some.")

    @property
    def empty(self) -> bool:
        return self == Annotations(self.plot, self.axes)


Annotated: TypeAlias = tuple[Annotations, ...]  # those of all of a scene's plots


def checked_text(text: object) -> str:
    """The text on one line. A lone surrogate, from a misencoded argument, becomes "?"."""
    if not isinstance(text, str) or len(text) > LONGEST_TEXT:
        raise SettingError(
            f"A title, label or note is text of up to {LONGEST_TEXT} characters, not {text!r:.60}."
        )
    return " ".join(text.encode(errors="replace").decode().split())


def annotations_for(annotated: Annotated, plot: str, axes: AxisNames) -> Annotations:
    """The words that show on this plot while it has these axes."""
    found = {each.axes: each for each in annotated if each.plot == plot}
    return replace(found.get(axes) or found.get(None) or Annotations(plot), axes=axes)


def with_edited(annotated: Annotated, edited: Annotations) -> Annotated:
    """Store an edited result of `annotations_for`."""
    replaced = (edited.plot, edited.axes), (edited.plot, None)
    others = tuple(each for each in annotated if (each.plot, each.axes) not in replaced)
    return others if edited.empty else (*others, edited)


def with_given(
    annotated: Annotated, plot: str, notes: Iterable[Any] | None = None, **labels: object
) -> Annotated:
    """Apply flags or keywords, whatever the plot's axes. `labels` are named in `LABELS`."""
    texts: dict[str, Any] = {
        name: checked_text(text) for name, text in labels.items() if text is not None
    }
    added = tuple(map(Note.parse, [notes] if isinstance(notes, str) else notes or ()))
    if not (texts or added):
        return annotated
    if not any(each.plot == plot and each.axes is None for each in annotated):
        annotated = (*annotated, Annotations(plot))
    return tuple(
        replace(each, notes=each.notes + added, **texts) if each.plot == plot else each
        for each in annotated
    )
