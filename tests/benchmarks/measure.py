"""Timing and reporting for the benchmarks. Each benchmark's `run(quick)` yields `Row`s."""

from dataclasses import dataclass
from time import perf_counter


@dataclass(frozen=True)
class Row:
    what: str
    ours: float  # seconds, unless `unit` says otherwise
    rival: float  # the other library's figure for the same job, or the budget
    goal: float | None = None  # the least rival/ours that meets the goal
    unit: str = "s"

    @property
    def ratio(self):
        return self.rival / self.ours

    def __str__(self):
        scale, unit = (1000, "ms") if self.unit == "s" else (1, self.unit)
        verdict = ""
        if self.goal is not None:
            verdict = f"goal {self.goal:g}×  {'met' if self.ratio >= self.goal else 'MISSED'}"
        return (
            f"{self.what:<66}{self.ours * scale:>10.2f}{self.rival * scale:>11.2f} {unit:<3}"
            f"{self.ratio:>8.2f}×  {verdict}"
        )


def seconds(job, budget=0.5):
    """Repeat the job for `budget` seconds, and at least once, and return its best time."""
    times = []
    while sum(times) < budget:
        start = perf_counter()
        job()
        times.append(perf_counter() - start)
    return min(times)
