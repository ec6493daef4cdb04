"""A lesson as a sequence of steps, and the record of a student's work on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from explorer.data.table import Table
from explorer.scene.annotations import Annotated

if TYPE_CHECKING:
    from explorer.scene.scene import Pin, Scene

# The parts of the window that a step can show, besides its controls and plots.
PARTS = ("timeline", "readings", "formulas", "tools", "pin", "table", "plot-menu")
# What a step can highlight, besides its controls. "add-class" is the + among the tools.
HIGHLIGHTS = (*PARTS, "spray", "add-class")


@dataclass(frozen=True)
class Changes:
    """What turns one scene into another. Whatever is None or not named stays as it was."""

    settings: Mapping[str, object] = field(default_factory=dict)  # None restores a default
    view: Mapping[str, Any] = field(default_factory=dict)  # by the names of `View`'s fields
    table: Table | None = None
    pins: "tuple[Pin, ...] | None" = None
    annotations: Annotated | None = None

    def __bool__(self) -> bool:
        return self != Changes()


@dataclass(frozen=True)
class Step:
    text: str = ""
    changes: Changes = field(default_factory=Changes)  # to the scene of the step before
    controls: tuple[str, ...] | None = ()  # the settings that may be changed; None: the whole app
    show: tuple[str, ...] = ()  # some of PARTS
    readings: tuple[str, ...] = ()  # parts of the labels of the only readings to show
    highlight: str = ""  # a control or a part
    pause: int | None = None  # the step of the run at which the timeline is held
    locked: bool = False  # the points cannot be edited
    goal: str = ""  # a condition, such as "status == diverged"
    choices: tuple[str, ...] = ()
    tolerance: float | None = None  # absolute; None unless the step asks for a number
    answer: float | None = None  # the number, or the choice's index; None in a handout
    check: str = ""  # ties the answer to the fit: a key for a number, a condition for a choice
    hint: str = ""
    takeaway: str = ""
    id: str = ""  # see `Lesson.ids`

    @property
    def asks_number(self) -> bool:
        return self.tolerance is not None

    @property
    def asks(self) -> bool:
        return bool(self.goal or self.choices or self.asks_number)

    def allows(self, setting: str) -> bool:
        return self.controls is None or setting in self.controls

    def shows(self, part: str) -> bool:
        named = part in (*self.show, self.highlight) or (part == "readings" and bool(self.readings))
        return named or self.controls is None

    def reads(self, label: str) -> bool:
        """Whether it shows the reading with this label."""
        return any(part in label for part in self.readings or [""]) and self.shows("readings")


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]  # one or more
    start: "Scene"  # the author's scene, before the first step's changes; it has no lesson
    chapter: str = ""

    @property
    def ids(self) -> list[str]:
        """What matches a student's work to each step after it has moved: its id, or its number."""
        return [step.id or str(number) for number, step in enumerate(self.steps, 1)]


@dataclass(frozen=True)
class Record:
    """What a student did at one step. It is empty for a tick from version 1."""

    answer: float | None = None
    changes: Changes = field(default_factory=Changes)  # from the step's scene to the goal


@dataclass(frozen=True)
class Work:
    name: str = ""
    steps: tuple[Record | None, ...] = ()  # may be shorter than the lesson
    at: int = 0  # the index of the step on show

    def record(self, index: int) -> Record | None:
        return self.steps[index] if index < len(self.steps) else None

    def with_record(self, index: int, record: Record | None) -> "Work":
        steps = [self.record(place) for place in range(max(index + 1, len(self.steps)))]
        steps[index] = record
        return replace(self, steps=tuple(steps))
