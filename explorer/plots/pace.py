"""The pace at which a run is shown: slow at first, where most happens, then ever quicker."""

import math

FIRST_RATE = 4.0  # recorded steps a second
GROWTH = 0.6  # the rate rises by this much for each step shown, so 500 take seven seconds


def time_of(index: int) -> float:
    return math.log1p(GROWTH * index / FIRST_RATE) / GROWTH


def step_at(seconds: float) -> int:
    return int(FIRST_RATE * math.expm1(GROWTH * seconds) / GROWTH + 1e-9)


def duration(count: int) -> float:
    return time_of(count - 1)
