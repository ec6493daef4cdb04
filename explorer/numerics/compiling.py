"""The one way that loops are compiled. Importing numba takes a second: import this module late."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiler(**options: Any) -> Callable[[F], F]:
    """A decorator whose loops free other threads to run, and are kept for the next start."""

    def compiled(function: F) -> F:
        try:
            return cast(F, numba.njit(cache=True, nogil=True, **options)(function))
        except RuntimeError:  # there is no folder that the compiled code may be written to
            return cast(F, numba.njit(nogil=True, **options)(function))

    return compiled
