"""Loops that numba compiles when they are first called.

Loading numba takes up to a second, and the first compilation after installing takes several. The
window does both in the background. Until that is done it interprets the same loops, unless their
arrays are very long, so that a fit does not wait.

An inner loop over `indices(n)` is an ordinary loop over `range(n)` when it is compiled. When it is
interpreted, its variable is a whole array of indices, so that numpy does the work. Its iterations
must therefore be independent, and it calls the functions at the end of this module in place of
`max`, `min` and the like.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache, partial
from typing import Any, TypeVar, cast

import numpy as np

from explorer.arrays import Indices

F = TypeVar("F", bound=Callable[..., Any])

# On arrays longer than this, interpreting would take about as long as compiling does.
MOST_INTERPRETED = 50_000
# On more values than this numpy releases the GIL, and then has to wait for the compiling thread.
MOST_AT_ONCE = 500

# Set while a thread is, or is about to be, in `compiling_here`.
in_background = threading.Event()


class _Choice(threading.local):
    interpret: bool | None = None  # None leaves it to each call


_this_thread = _Choice()


class _Twofold:
    """A function with one form for numbers, which compiled code calls, and one for arrays."""

    def __init__(self, for_numbers: Callable[..., Any], for_arrays: Callable[..., Any]) -> None:
        self.for_numbers, self._for_arrays = for_numbers, for_arrays

    def __call__(self, *arguments: Any) -> Any:
        return self._for_arrays(*arguments)


_batch = lru_cache(maxsize=4096)(np.arange)


def _batches(n: int) -> list[Indices]:
    return [_batch(first, min(first + MOST_AT_ONCE, n)) for first in range(0, n, MOST_AT_ONCE)]


def interpreting() -> bool:
    """Whether a call from this thread to a loop that is not ready would rather not compile it."""
    return in_background.is_set() and _this_thread.interpret is not False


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
        if interpreting() and self._better_interpreted(arguments):
            with _choosing(interpret=True), np.errstate(all="ignore"):
                return self._function(*arguments)
        return self.compiled(*arguments)

    def _better_interpreted(self, arguments: tuple[Any, ...]) -> bool:
        if "compiled" in vars(self) and self.compiled.signatures:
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
    """numba, set up so that one compiled loop can call another, and knows each `_Twofold`."""
    import numba.extending

    typeof = numba.extending.typeof_impl
    typeof.register(_Loop)(lambda loop, _: numba.typeof(loop.compiled))
    context = numba.core.registry.cpu_target.typing_context
    typeof.register(_Twofold)(lambda each, _: context.resolve_value_type(each.for_numbers))
    return numba


@compiler()
def _where(condition: bool, if_so: float, if_not: float) -> float:
    return if_so if condition else if_not


@compiler()
def _singly(a: int, b: int, c: int) -> tuple[tuple[int, int, int]]:
    return ((a, b, c),)


indices = _Twofold(range, _batches)
where = _Twofold(_where, np.where)
# A loop over `singly(a, b, c)` takes the iterations one at a time, where they affect each other.
singly = _Twofold(_singly, lambda *arrays: zip(*(each.tolist() for each in arrays), strict=True))
# These compare two values.
larger, smaller = _Twofold(max, np.maximum), _Twofold(min, np.minimum)
# These gather values from all iterations, as in `top = largest(top, x)` and `total += summed(x)`.
largest = _Twofold(max, lambda so_far, values: max(so_far, values.max()))
smallest = _Twofold(min, lambda so_far, values: min(so_far, values.min()))
summed, counted = _Twofold(float, np.add.reduce), _Twofold(int, np.count_nonzero)
