"""What every benchmark shares. A benchmark module has `run(quick)`, which yields rows."""

from dataclasses import dataclass
from time import perf_counter


@dataclass(frozen=True)
class Row:
    what: str
    ours: float  # seconds, unless `unit` says otherwise
    rival: float  # the same job by the rival, or the budget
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
    """The best time of as many runs as fit the budget, and of one at least."""
    times = []
    while sum(times) < budget:
        start = perf_counter()
        job()
        times.append(perf_counter() - start)
    return min(times)
