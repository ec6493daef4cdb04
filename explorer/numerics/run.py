"""The form that iterative solvers share: a generator that yields steps and returns an outcome."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, TypeAlias, TypeVar

from explorer.errors import Remedy

S = TypeVar("S")


class Status(StrEnum):
    """How a run stands, ordered from best to worst."""

    CONVERGED = "converged"
    RUNNING = "running"
    STOPPED = "stopped"
    DIVERGED = "diverged"


@dataclass(frozen=True)
class Outcome:
    status: Status
    message: str = ""  # why the run ended, and what the user can try
    remedy: Remedy | None = None
    notable: bool = False  # whether the message matters even though the run converged
    technical: bool = False  # whether the message is too technical for a beginner


class Approximate(Outcome):
    """The outcome of a shortcut that is close enough to look at, but not to keep."""


# The first step is the start itself, so a run yields at least once.
Run: TypeAlias = Generator[S, None, Outcome]
# A computation that can be cancelled at any yield. It yields its progress, from 0 to 1.
Work: TypeAlias = Generator[float, None, S]


def together(runs: Sequence[Run[S]]) -> Run[tuple[S, ...]]:
    """Advance runs together and return the worst outcome. A finished run repeats its last step."""
    steps = [next(run) for run in runs]
    outcomes: dict[int, Outcome] = {}
    while len(outcomes) < len(runs):
        yield tuple(steps)
        for index, run in enumerate(runs):
            if index not in outcomes:
                try:
                    steps[index] = next(run)
                except StopIteration as end:
                    outcomes[index] = end.value
    # Among equals it is the last to finish, so that a message counts the steps of the whole run.
    latest_first = reversed(outcomes.values())
    return max(latest_first, key=lambda each: (list(Status).index(each.status), each.notable))


class Trace(Generic[S]):
    """A thinned record of a run's steps, which grows with the logarithm of the run's length.

    It keeps the first 2·density steps, then about `density` more each time the run grows by a
    factor of e, and always the newest. With a density of 0 it keeps only the first and the newest.
    """

    def __init__(self, density: int) -> None:
        self.numbers: list[int] = []
        self.steps: list[S] = []
        self._density = density
        self._due = 0
        self._newest_is_kept = True

    def add(self, step: S) -> None:
        number = self.numbers[-1] + 1 if self.numbers else 0
        if not self._newest_is_kept:
            del self.numbers[-1], self.steps[-1]
        self.numbers.append(number)
        self.steps.append(step)
        self._newest_is_kept = number == self._due
        if self._newest_is_kept and self._density:
            self._due += max(1, number // self._density)
