"""Compiles loops with numba. Importing numba takes a second, so import this module late."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiler(**options: Any) -> Callable[[F], F]:
    """A decorator that compiles with these options, releases the GIL and caches on disk."""

    def compiled(function: F) -> F:
        try:
            return cast(F, numba.njit(cache=True, nogil=True, **options)(function))
        except RuntimeError:  # there is no folder that the compiled code may be written to
            return cast(F, numba.njit(nogil=True, **options)(function))

    return compiled
