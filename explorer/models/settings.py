"""The kinds of setting. Sliders, flags, keywords and the manual are all made from these records."""

import math
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from difflib import get_close_matches
from enum import Enum
from typing import Any, Generic, TypeVar, cast

import numpy as np

from explorer.data.dataset import Dataset
from explorer.data.encoders import Dates
from explorer.errors import SettingError

AUTO = "auto"
T = TypeVar("T")


class Effect(Enum):
    """What the timeline does when a setting changes."""

    CONTINUE = "go on from the last answer"
    REPLAY = "play the run from its start"
    HOLD = "show the start itself"


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    name: str
    _: KW_ONLY
    default: object
    label: str  # a few words for the panel
    help: str  # one line, for the tooltip, the flag and the manual
    symbol: str = ""
    auto: bool = False  # whether it accepts the value `auto`
    when: "Callable[[Settings], bool]" = lambda _: True  # whether it has any effect at present
    # Gives the value where none is given. `default` then applies only while there is no data.
    by_data: "Callable[[Dataset, Settings], object] | None" = None
    # The values that cross-validation tries for `auto`, from the simplest model to the most
    # flexible. Any other setting may still be `auto` when this is called. A Number or a Count
    # that takes `auto` and has none is tried across its span.
    candidates: "Callable[[Dataset, Settings], Sequence[float]] | None" = None
    affects_optimum: bool = True  # False if it changes only how the optimum is reached
    more: bool = False  # the panel shows it only under "More"
    effect: Effect = Effect.CONTINUE
    # It goes back to its default when the user changes one of these. New data changes `x`.
    outdated_by: tuple[str, ...] = ()
    lasting: Container[object] = ()  # the values that are kept despite `outdated_by`

    def parse(self, value: object) -> object:
        """Check a value that was typed, passed or stored, and return it in canonical form."""
        if self.auto and isinstance(value, str) and value.strip() == AUTO:
            return AUTO
        return self._parse(value)

    def _parse(self, value: Any) -> T:
        raise NotImplementedError

    def describe(self) -> str:
        """The values that it takes, in words."""
        raise NotImplementedError

    @property
    def title(self) -> str:
        """Its shortest name for a reader, as on an axis."""
        return self.symbol or self.label

    @property
    def values(self) -> str:
        return f"{self.describe()}, or auto" if self.auto else self.describe()

    def _refuse(self, value: object) -> SettingError:
        return SettingError(f"{self.name} must be {self.values}, not {value!r:.60}.")

    def _number(self, value: Any) -> float:
        try:
            parsed = float(value.replace("−", "-") if isinstance(value, str) else value)
        except (TypeError, ValueError, OverflowError):
            raise self._refuse(value) from None
        if isinstance(value, bool) or not math.isfinite(parsed):
            raise self._refuse(value)
        return parsed

    def _items(self, value: object) -> list[Any]:
        if isinstance(value, str):
            return [item.strip() for item in value.split(",") if item.strip()]
        return list(value) if isinstance(value, Iterable) else [value]


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Setting[float]):
    span: tuple[float, float]  # the slider's ends
    bounds: tuple[float, float] | None = None  # what may be typed, if that is wider than the span
    log: bool = False  # a log slider whose bounds include 0 has 0 as its first stop
    infinite: bool = False  # it also takes `inf`, which is the slider's last stop

    @property
    def limits(self) -> tuple[float, float]:
        return self.bounds or self.span

    @property
    def values(self) -> str:
        return super().values + (", or inf" if self.infinite else "")

    def _parse(self, value: Any) -> float:
        if self.infinite and str(value).strip().lower() in ("inf", "infinity", "∞"):
            return math.inf
        parsed = self._number(value)
        if not self.limits[0] <= parsed <= self.limits[1]:
            raise self._refuse(value)
        return parsed

    def describe(self) -> str:
        low, high = self.limits
        return (
            f"a number above 0, up to {high:g}"
            if 0 < low < 1e-20
            else f"a number from {low:g} to {high:g}"
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Count(Setting[int]):
    span: tuple[int, int]
    bounds: tuple[int, int] | None = None
    log: bool = False

    @property
    def limits(self) -> tuple[int, int]:
        return self.bounds or self.span

    def _parse(self, value: Any) -> int:
        parsed = self._number(value)
        if not (parsed.is_integer() and self.limits[0] <= parsed <= self.limits[1]):
            raise self._refuse(value)
        return int(parsed)

    def describe(self) -> str:
        return "a whole number from {:,} to {:,}".format(*self.limits)


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Setting[str]):
    options: Mapping[str, str]  # value: title
    typed: Callable[[str], object] | None = None  # checks an expression typed in place of an option
    bare: bool = False  # its options' titles speak for themselves, so the panel shows no label

    def _parse(self, value: Any) -> str:
        if not isinstance(value, str) or not (value.strip() in self.options or self.typed):
            raise self._refuse(value)
        if self.typed and value.strip() not in self.options:
            self.typed(value.strip())
        return value.strip()

    def describe(self) -> str:
        names = ", ".join(
            option for option in self.options if not self.typed or option.isidentifier()
        )
        if not self.typed:
            return f"one of {names}"
        return f"an expression or one of {names}" if names else "an expression"


@dataclass(frozen=True, eq=False, kw_only=True)
class Switch(Setting[bool]):
    def _parse(self, value: Any) -> bool:
        if value not in (True, False, "on", "off"):
            raise self._refuse(value)
        return value in (True, "on")

    def describe(self) -> str:
        return "on or off"


@dataclass(frozen=True, eq=False, kw_only=True)
class Numbers(Setting[tuple[float, ...]]):
    def _parse(self, value: Any) -> tuple[float, ...]:
        rows = [self._items(item) for item in self._items(value)]
        return tuple(self._number(item) for row in rows for item in row)

    def describe(self) -> str:
        return "a comma list of numbers"


@dataclass(frozen=True, eq=False, kw_only=True)
class Position(Setting[tuple[float | str, ...]]):
    """A value for each column of x: a number, or the text of a date or a category."""

    def _parse(self, value: Any) -> tuple[float | str, ...]:
        return tuple(self._value(item) for item in self._items(value))

    def _value(self, item: Any) -> float | str:
        try:
            return self._number(item)
        except SettingError:
            if isinstance(item, str):
                return item
            raise

    def describe(self) -> str:
        return "a comma list of numbers, dates and categories"


@dataclass(frozen=True, eq=False, kw_only=True)
class Name(Setting[str]):
    """One of the names that the data offers: a column, a class, a term."""

    def _parse(self, value: Any) -> str:
        """A class may be given as y has it: True and 1.0 both name the class 1."""
        value = value.item() if isinstance(value, np.generic) else value
        if not isinstance(value, str | int | float):
            raise self._refuse(value)
        whole = not isinstance(value, str) and (isinstance(value, int) or value.is_integer())
        return str(int(value) if whole else value)

    def describe(self) -> str:
        return "a name"


@dataclass(frozen=True, eq=False, kw_only=True)
class Names(Setting[tuple[str, ...]]):
    """Any number of the names that the data offers, shown as tick boxes."""

    inverted: bool = False  # the names listed are those whose boxes are not ticked

    def _parse(self, value: Any) -> tuple[str, ...]:
        if not all(isinstance(item, str | int) for item in self._items(value)):
            raise self._refuse(value)
        return tuple(str(item) for item in self._items(value))

    def describe(self) -> str:
        return "a comma list of names"


@dataclass(frozen=True)
class Hint:
    """What a setting's control shows that depends on the data or the fit."""

    note: str = ""  # "diverges above 0.94", "γ = 2"
    mark: float | None = None  # a limit to mark on the slider
    value: object = None  # the value in force, where the setting is auto or not given
    options: Mapping[str, str] = field(default_factory=dict)  # for Name and Names; value: title
    span: tuple[float, float] | None = None  # for Number: its slider's ends, if the fit sets them
    # For Position, by column: the name and ends of each slider, the name and values of each menu,
    # and the sliders that are of dates.
    spans: Mapping[int, tuple[str, float, float]] = field(default_factory=dict)
    menus: Mapping[int, tuple[str, tuple[str, ...]]] = field(default_factory=dict)
    dates: Mapping[int, Dates] = field(default_factory=dict)
    hidden: bool = False
    first: bool = False  # with this data it matters most, so it comes before the other settings
    title: str = ""  # for Numbers: replaces the control's title
    technical: bool = False  # the note is not for beginners, so a lesson's step leaves it out


@dataclass(frozen=True)
class Settings:
    """The values that were given, by name and in canonical form. The rest have their defaults."""

    given: Mapping[str, object] = field(default_factory=dict)

    def __getitem__(self, setting: Setting[T]) -> T:
        """The value. Where it may be `auto`, ask `is_auto` first."""
        return cast(T, self.given.get(setting.name, setting.default))

    def __contains__(self, setting: Setting[Any]) -> bool:
        return setting.name in self.given

    def __hash__(self) -> int:
        return hash(frozenset(self.given.items()))

    def is_auto(self, setting: Setting[Any]) -> bool:
        return self[setting] == AUTO

    def updated(self, changes: Mapping[str, object]) -> "Settings":
        """A copy with these canonical values. None restores a default."""
        merged = {**self.given, **changes}
        return Settings({name: value for name, value in merged.items() if value is not None})

    def only(self, settings: Iterable[Setting[Any]]) -> "Settings":
        return Settings({each.name: self[each] for each in settings if each in self})


def parse_settings(values: Mapping[str, object], declared: Mapping[str, Setting[Any]]) -> Settings:
    """Check and convert the settings given as flags, as keywords or in a scene file."""
    if unknown := [name for name in values if name not in declared]:
        spellings = {name.lower(): name for name in declared}
        near = get_close_matches(unknown[0][:60].lower(), spellings, 1, 0.8)
        guess = f" Did you mean {spellings[near[0]]}?" if near else ""
        raise SettingError(f"There is no setting called {unknown[0]!r:.60}.{guess}")
    given = {name: value for name, value in values.items() if value is not None}
    return Settings({name: declared[name].parse(value) for name, value in given.items()})
