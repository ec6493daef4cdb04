"""The `compare` setting, which says what differs between fits that are shown side by side.

Its value is one or two texts such as `C=0.1,100`. A name alone leaves the values to the plot, and
`pins` compares the scene's pins.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from explorer.errors import SettingError
from explorer.models.catalogue import MODEL, MODEL_SETTINGS, MODELS, choose_model, used_by
from explorer.models.common import DATA_SETTINGS
from explorer.models.model import Model
from explorer.models.settings import Setting, Settings, parse_settings
from explorer.scene.scene import Scene

MOST_PANELS = 16
PINS = "pins"
OUTSIDE_BRACKETS = re.compile(r",(?![^(]*\))")  # a typed kernel may have commas of its own


class Varied(NamedTuple):
    """A setting and the values to compare. With no values, the plot offers some."""

    setting: Setting[Any]
    values: tuple[object, ...]

    def __str__(self) -> str:
        return _written(self.setting.name, self.values)


@dataclass(frozen=True, eq=False, kw_only=True)
class Comparison(Setting[tuple[str, ...]]):
    def _parse(self, value: Any) -> tuple[str, ...]:
        if isinstance(value, Mapping):
            value = [_written(str(name), values) for name, values in value.items()]
        texts = value if isinstance(value, list | tuple) else [value]
        if not all(isinstance(text, str) for text in texts):
            raise self._refuse(value)
        parts = tuple(part.strip() for text in texts for part in text.split(";") if part.strip())
        if parts == (PINS,):
            return parts
        if len(parts) > 2:
            raise SettingError(f"Two settings at most can be compared, not {len(parts)}.")
        found = varied(parts)
        if len({each.setting for each in found}) < len(found):
            raise SettingError(f"{found[0].setting.name} is compared twice. Give one list of it.")
        check_count(found)
        return tuple(map(str, found))

    def describe(self) -> str:
        return "NAME=VALUE,VALUE,… for one or two settings, a NAME alone, or pins"


COMPARE = Comparison(
    "compare",
    label="compare",
    default=(),
    help="What differs between the panels of the compare plot, such as degree=1,3,9.",
)


@lru_cache(maxsize=8)
def varied(comparison: tuple[str, ...]) -> tuple[Varied, ...]:
    """The settings that a comparison varies. Pins vary none."""
    return () if comparison == (PINS,) else tuple(map(_read, comparison))


def check_count(compared: Iterable[Varied]) -> None:
    if (count := math.prod(len(each.values) or 1 for each in compared)) > MOST_PANELS:
        raise SettingError(
            f"That makes {count:,} panels, and the limit is {MOST_PANELS}. Compare fewer values."
        )


def _read(text: str) -> Varied:
    name, _, listed = (part.strip() for part in text.partition("="))
    name = name.replace("-", "_").removesuffix("_")
    if name == PINS:
        raise SettingError("Pins are compared alone, with no values and no other setting.")
    if name not in MODEL_SETTINGS:
        parse_settings({name: None}, MODEL_SETTINGS)  # refuses it, and suggests a spelling
    setting = MODEL_SETTINGS[name]
    if setting in DATA_SETTINGS:
        raise SettingError(f"{name} cannot be compared, since every panel has the same points.")
    items = listed.split("|") if "|" in listed else OUTSIDE_BRACKETS.split(listed)
    return Varied(setting, tuple(setting.parse(item.strip()) for item in items if item.strip()))


def _written(name: str, values: Any) -> str:
    """Values that have commas in them, such as lists, are separated by | instead."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = [] if values is None else [values]
    texts = [_value_text(value) for value in values]
    if any("," in text for text in texts):
        return f"{name}={'|'.join(texts)}{'|' if len(texts) == 1 else ''}"
    return f"{name}={','.join(texts)}" if texts else name


def _value_text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | tuple):
        return ",".join(map(_value_text, value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def model_to_open(candidates: tuple[str, ...], settings: Settings) -> Model:
    """The scene's own model, which must use the settings that are given or compared.

    If models are compared, each of those settings need only be used by one of them.
    """
    compared = {each.setting.name: each.values for each in varied(settings[COMPARE])}
    models = tuple(map(str, compared.pop(MODEL.name, ())))
    named = {**compared, **settings.given}
    if not models:
        return choose_model(candidates, Settings(named))
    for name in named.keys() - {MODEL.name}:
        choose_model(models, Settings({name: named[name]}))
    suited = next((name for name in models if name in candidates), models[0])
    return MODELS[settings[MODEL] or suited]


def is_side_by_side(scene: Scene) -> bool:
    return scene.plots[0] == COMPARE.name


def side_by_side(scene: Scene) -> Scene:
    """The scene with the compare plot in the centre."""
    others = [name for name in scene.plots if name != COMPARE.name]
    return scene.with_view(plots=(COMPARE.name, *others[:2]))


def without_stale_comparison(scene: Scene) -> Scene:
    """After a change of model, forget a comparison of settings that the new model does not use."""
    comparison = COMPARE.parse(scene.settings[COMPARE])  # a scene file's is not yet checked
    compared = {each.setting for each in varied(comparison)}
    applies = MODEL in compared or compared <= set(used_by(scene.model))
    return scene if applies else scene.with_settings({COMPARE.name: None})
