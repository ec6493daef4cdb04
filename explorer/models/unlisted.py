"""Models that a program supplies for one fit or one window, such as a scikit-learn estimator.

The catalogue finds such a model and its settings by name, but never lists them, and forgets them
when nothing refers to them any more.
"""

from collections.abc import Callable, Mapping
from itertools import count
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakValueDictionary

if TYPE_CHECKING:
    from explorer.models.model import Model

V = TypeVar("V")

_models: "WeakValueDictionary[str, Model]" = WeakValueDictionary()
_serials = count(1)


class UnlistedName(str):
    """The name of an unlisted model or of one of its settings. It keeps the model alive.

    A model is named like `SVC#3`, and its settings like `SVC#3.C`, so that no two names collide.
    """

    model: "Model"


def new_name(title: str) -> UnlistedName:
    return UnlistedName(f"{title}#{next(_serials)}")


def setting_name(model_name: str, name: str) -> UnlistedName:
    return UnlistedName(f"{model_name}.{name}")


def make_known(model: "Model") -> None:
    for name in model.name, *(setting.name for setting in model.settings):
        if isinstance(name, UnlistedName):
            name.model = model
    _models[str(model.name)] = model  # a plain copy, which does not keep the model alive


def owner(name: object) -> "Model | None":
    """The unlisted model that has this name, or that has a setting of this name."""
    return _models.get(name.partition(".")[0]) if isinstance(name, str) else None


def readable(name: str) -> str:
    """A name without the number that makes it unique: `SVC.C`."""
    model = owner(name)
    return name.replace(model.name, model.title) if model else name


class Catalogue(dict[str, V]):
    """A dictionary in which an unlisted model's entries can also be looked up."""

    def __init__(self, entries_of: "Callable[[Model], Mapping[str, V]]") -> None:
        self._entries_of = entries_of

    def _unlisted(self, name: object) -> Mapping[str, V]:
        return self._entries_of(model) if (model := owner(name)) else {}

    def __missing__(self, name: str) -> V:
        return self._unlisted(name)[name]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self._unlisted(name)
