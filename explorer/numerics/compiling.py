"""Loops that numba compiles when they are first called.

Loading numba takes up to a second, and the first compilation after installing takes several. The
window does both in the background. Until that is done it runs the same loops as plain Python
wherever their arrays are short, so that a small fit does not wait.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from typing import Any, TypeVar, cast

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

# On arrays longer than this, plain Python would take about as long as compiling does.
MOST_INTERPRETED = 400

# Set while a thread is, or is about to be, in `compiling_here`.
in_background = threading.Event()


class _Choice(threading.local):
    interpret: bool | None = None  # None leaves it to each call


_this_thread = _Choice()


def compiler(**options: Any) -> Callable[[F], F]:
    """A decorator that compiles with these options, releases the GIL and caches on disk."""

    def compiled(function: F) -> F:
        return cast(F, _Loop(function, options))

    return compiled


@contextmanager
def compiling_here() -> Iterator[None]:
    """This thread compiles every loop that it calls. Afterwards all threads do."""
    try:
        with _choosing(interpret=False):
            yield
    finally:
        in_background.clear()


@contextmanager
def _choosing(interpret: bool) -> Iterator[None]:
    _this_thread.interpret = interpret
    try:
        yield
    finally:
        _this_thread.interpret = None


class _Loop:
    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self._function, self._options = function, options

    def __call__(self, *arguments: Any) -> Any:
        if _this_thread.interpret:
            return self._function(*arguments)
        if in_background.is_set() and self._better_interpreted(arguments):
            with _choosing(interpret=True), np.errstate(all="ignore"):
                return self._function(*arguments)
        return self.compiled(*arguments)

    def _better_interpreted(self, arguments: tuple[Any, ...]) -> bool:
        ready = "compiled" in vars(self) and self.compiled.signatures
        if ready or _this_thread.interpret is False:
            return False
        return all(length <= MOST_INTERPRETED for each in arguments for length in np.shape(each))

    @cached_property
    def compiled(self) -> Any:
        njit = partial(_numba().njit, self._function, nogil=True, **self._options)
        try:
            return njit(cache=True)
        except RuntimeError:  # there is no folder that the compiled code may be written to
            return njit()


@cache
def _numba() -> Any:
    """numba, set up so that one compiled loop can call another."""
    import numba.extending

    numba.extending.typeof_impl.register(_Loop)(lambda loop, _: numba.typeof(loop.compiled))
    return numba
