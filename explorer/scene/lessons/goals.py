"""A lesson's goals: comparisons on what is known of a scene and its fit. See docs/lessons.md."""

import difflib
import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from explorer.errors import SettingError
from explorer.models import settings as kinds
from explorer.models.catalogue import MODEL_SETTINGS, used_by
from explorer.models.fit import Fit
from explorer.models.settings import Setting
from explorer.models.summary import summarise
from explorer.scene.lessons.lesson import Lesson
from explorer.scene.scene import Scene

LONGEST = 500
# Two numbers this close, relatively, are equal: no solver lands on 5 exactly.
TOLERANCE = 1e-6
ORDERS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
COMPARISON = re.compile(
    r"""\s* (?P<key> (?:settings\.)? [A-Za-z_]\w* )
        (?P<places> (?:\[\d{1,6}\])* ) (?P<count> \.count )?
        \s* (?P<sign> <= | >= | == | != | < | > | \bhas\b )
        \s* (?: "(?P<quoted>[^"]*)" | (?P<bare>[\w.+^*-]+) )
        (?: \s+ (?P<more>and) \b | \s* \Z )""",
    re.VERBOSE,
)
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf", re.IGNORECASE)

Facts = Mapping[str, object]


class ValueKind(Enum):
    NUMBER = "a number"
    WORD = "a word"
    LIST = "a list"


@dataclass(frozen=True)
class Key:
    """Something that a goal can ask about."""

    help: str
    kind: ValueKind = ValueKind.NUMBER
    words: tuple[str, ...] = ()  # every value that it or its entries can have, if known
    per_class: bool = False  # with more than two classes it is a list


METRIC_KEYS = {
    "confusion": Key("Counts by actual, then predicted class: confusion[1][0].", ValueKind.LIST),
    "precision": Key("The share of the predicted positives that are positive.", per_class=True),
    "recall": Key("The share of the positives that are predicted positive.", per_class=True),
    "f1": Key("The harmonic mean of precision and recall.", per_class=True),
    "auc": Key("The area under the ROC curve.", per_class=True),
}
RESULT_KEYS = {
    "status": Key("How the run ended.", ValueKind.WORD, ("converged", "stopped", "diverged")),
    "steps": Key("How many steps the run took."),
    "cost": Key("J at the end of the run.", per_class=True),
    "accuracy": Key("The share of the training points put in the right class, from 0 to 1."),
    "test_accuracy": Key("The same for the test points."),
    **METRIC_KEYS,
    **{
        f"test_{name}": replace(key, help=f"{name} on the test points.")
        for name, key in METRIC_KEYS.items()
    },
    "r2": Key("R² on the training points."),
    "test_r2": Key("R² on the test points."),
    "cv_error": Key("The cross-validated error of what auto chose."),
    "theta": Key("θ in the data's units. theta[0] is θ₀.", ValueKind.LIST),
    "theta_scaled": Key("θ over the scaled terms.", ValueKind.LIST),
    "terms": Key("The terms in use, such as x1^2.", ValueKind.LIST),
    "features": Key("The columns as the model sees them, such as smoker=yes.", ValueKind.LIST),
    "classes": Key("The classes that have a training point.", ValueKind.LIST),
    "support_vectors": Key("How many αᵢ are above 0.", per_class=True),
    "dual": Key("The SVM's dual objective.", per_class=True),
    "b": Key("The SVM's bias.", per_class=True),
    "w": Key("The SVM's weights, under the linear kernel.", ValueKind.LIST),
    "margin": Key("The linear kernel's margin width, in the data's units.", per_class=True),
    "centroids": Key("k-means' centres. centroids[0][1] is the first one's x₂.", ValueKind.LIST),
    "sizes": Key("How many points each cluster has.", ValueKind.LIST),
    "eigenvalues": Key("Kernel PCA's eigenvalues, largest first.", ValueKind.LIST),
    "rows": Key("How many training points there are."),
    "test_rows": Key("How many test points there are."),
    "skipped_rows": Key("How many rows were left out for an empty cell."),
    "notes": Key("What was left out of the data or interpreted, in sentences.", ValueKind.LIST),
    "message": Key("How the run ended, in words.", ValueKind.WORD),
}


def keys_for(declared: Mapping[str, Setting[Any]], plots: Iterable[str]) -> dict[str, Key]:
    """Every key that a goal can use, given all the settings and the plots' names."""
    automatic = tuple(name for name, setting in declared.items() if setting.auto)
    return {
        **RESULT_KEYS,
        "pins": Key("How many fits are pinned."),
        "picked": Key("How many points have been clicked on: 0, 1 or 2."),
        "plots": Key("The centre plot and the upper side plot.", ValueKind.LIST, tuple(plots)),
        "auto": Key("The settings that are on auto.", ValueKind.LIST, automatic),
        **{_setting_key(name): _key_of(setting) for name, setting in declared.items()},
    }


def gather(scene: Scene, fit: Fit, declared: Mapping[str, Setting[Any]]) -> Facts:
    """The present value of every key that has one. A setting with no effect has none."""
    result, settings = summarise(fit), scene.settings
    in_force = result.pop("settings")
    # The result spells an infinite setting as a word, because JSON has no such number.
    in_force |= {name: math.inf for name, value in settings.given.items() if value == math.inf}
    used = [each for each in used_by(scene.model) if each.when(settings)]
    of_plots = [each for name, each in declared.items() if name not in MODEL_SETTINGS]
    values = {each.name: settings[each] for each in (*used, *of_plots)} | in_force
    return {
        **result,
        "pins": len(scene.pins),
        "picked": len(scene.view.picked),
        "plots": scene.plots[:2],
        "auto": [each.name for each in used if settings.is_auto(each)],
        **{_setting_key(name): _plain(value) for name, value in values.items()},
    }


@dataclass(frozen=True)
class Comparison:
    key: str
    places: tuple[int, ...]  # the indices into a list
    counted: bool
    sign: str
    wanted: str

    @property
    def subject(self) -> str:
        return (
            self.key
            + "".join(f"[{place}]" for place in self.places)
            + (".count" if self.counted else "")
        )

    def value(self, facts: Facts) -> object:
        """The value that is compared, or None if it does not exist at present."""
        found = facts.get(self.key)
        for place in self.places:
            found = found[place] if isinstance(found, list | tuple) and place < len(found) else None
        if self.counted:
            return len(found) if isinstance(found, list | tuple) else None
        return found

    def holds(self, facts: Facts) -> bool:
        """A missing value fails every comparison."""
        value = self.value(facts)
        if isinstance(value, list | tuple):
            return self.sign == "has" and any(map(self._equals, value))
        if value is None or self.sign == "has":
            return False
        if self.sign in ORDERS:
            return isinstance(value, int | float) and ORDERS[self.sign](value, float(self.wanted))
        return self._equals(value) == (self.sign == "==")

    def _equals(self, value: object) -> bool:
        if isinstance(value, int | float) and NUMBER.fullmatch(self.wanted):
            return math.isclose(value, float(self.wanted), rel_tol=TOLERANCE, abs_tol=TOLERANCE**2)
        return str(value).replace(" ", "") == self.wanted.replace(" ", "")


def parse(condition: str, keys: Mapping[str, Key]) -> tuple[Comparison, ...]:
    """The comparisons that must all hold. A SettingError says what is wrong with the text."""
    if len(condition) > LONGEST:
        raise SettingError(f"A condition can have {LONGEST} characters at most.")
    rest, found = condition.replace("−", "-"), []
    while match := COMPARISON.match(rest):
        found.append(_checked(match, keys))
        if not match["more"]:
            return tuple(found)
        rest = rest[match.end() :]
    problem = f"Cannot read “{rest.strip():.60}”" if rest.strip() else "A comparison is missing"
    raise SettingError(
        f"{problem}. Write a key, one of < <= > >= == != has, and a value, as in accuracy > 0.9. "
        "Join comparisons with and."
    )


def is_met(condition: str, keys: Mapping[str, Key], facts: Facts) -> bool:
    return all(each.holds(facts) for each in parse(condition, keys))


def settings_named(
    lesson: Lesson | None, declared: Mapping[str, Setting[Any]]
) -> list[Setting[Any]]:
    """The settings that a lesson's goals mention, which a student will therefore look for."""
    conditions = [step.goal[:LONGEST] for step in lesson.steps] if lesson else []
    keys = [match["key"] for each in conditions for match in COMPARISON.finditer(each)]
    names = [key.removeprefix("settings.") for key in keys if key not in RESULT_KEYS]
    return [declared[name] for name in dict.fromkeys(names) if name in declared]


def _checked(match: re.Match[str], keys: Mapping[str, Key]) -> Comparison:
    name, sign, counted = match["key"], match["sign"], bool(match["count"])
    if name not in keys and name.startswith("settings."):
        name = _setting_key(name.removeprefix("settings."))
    if name not in keys:
        near = difflib.get_close_matches(name, keys, 1)
        raise SettingError(
            f"There is no key called {match['key']:.60}." + (f" Try {near[0]}." if near else "")
        )
    key, places = keys[name], tuple(map(int, re.findall(r"\d+", match["places"])))
    wanted = match["bare"] or match["quoted"]
    listed = key.kind is ValueKind.LIST
    if (places or counted or sign == "has") and not (listed or key.per_class):
        raise SettingError(f"{name} is {key.kind.value}, not a list.")
    if listed and not (places or counted or sign == "has"):
        raise SettingError(f"{name} is a list. Use {name}[0], {name}.count or {name} has.")
    if counted and sign == "has":
        raise SettingError(f"{name}.count is a number, not a list.")
    if key.kind is ValueKind.WORD and sign in ORDERS:
        raise SettingError(f"{name} is a word. Compare it with == or !=.")
    if (counted or sign in ORDERS or key.kind is ValueKind.NUMBER) and not NUMBER.fullmatch(wanted):
        advice = f" Write auto has {name}." if wanted == kinds.AUTO else ""
        raise SettingError(f"{name} {sign} needs a number, not {wanted:.60}.{advice}")
    if key.words and not counted and wanted not in key.words:
        raise SettingError(f"For {name}, write one of: {', '.join(key.words)}.")
    return Comparison(name, places, counted, sign, wanted)


def _setting_key(name: str) -> str:
    """The result's `cost` is J, so the setting of that name is `settings.cost`."""
    return f"settings.{name}" if name in RESULT_KEYS else name


def _key_of(setting: Setting[Any]) -> Key:
    if isinstance(setting, kinds.Number | kinds.Count):
        return Key(setting.help)
    if isinstance(setting, kinds.Numbers | kinds.Names | kinds.Position):
        return Key(setting.help, ValueKind.LIST)
    if isinstance(setting, kinds.Switch):
        return Key(setting.help, ValueKind.WORD, ("on", "off"))
    if isinstance(setting, kinds.Choice) and not setting.typed:
        return Key(setting.help, ValueKind.WORD, tuple(setting.options))
    return Key(setting.help, ValueKind.WORD)


def _plain(value: object) -> object:
    return ("on" if value else "off") if isinstance(value, bool) else value
