"""The one form of every iterative solver: a generator of steps that returns how it ended."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, TypeAlias, TypeVar

from explorer.errors import Remedy

S = TypeVar("S")


class Status(StrEnum):
    """From best to worst."""

    CONVERGED = "converged"
    RUNNING = "running"
    STOPPED = "stopped"
    DIVERGED = "diverged"


@dataclass(frozen=True)
class Outcome:
    status: Status
    message: str = ""  # why, and what to try
    remedy: Remedy | None = None
    notable: bool = False  # worth showing on the canvas even though the run converged


# The first step is the start itself, so a run yields at least once.
Run: TypeAlias = Generator[S, None, Outcome]
# A computation that can be cancelled at any yield. It yields its progress, from 0 to 1.
Work: TypeAlias = Generator[float, None, S]


def together(runs: Sequence[Run[S]]) -> Run[tuple[S, ...]]:
    """One run a class, in lockstep. A finished one holds its last step; the worst outcome wins."""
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
    return max(outcomes.values(), key=lambda each: (list(Status).index(each.status), each.notable))


class Trace(Generic[S]):
    """The steps kept of a run: the first 2·density, then about `density` for each factor of e.

    So it grows with the logarithm of the run's length. The newest step is always there. With a
    density of 0 only the first and the newest are.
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
