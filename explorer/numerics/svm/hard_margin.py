"""The hard margin, C = ∞, solved as a soft margin whose C is too large for any α to reach.

Where no function meets every constraint, the dual is unbounded. Any feasible β can prove that: its
best multiple has the objective (t·β)² / 2βᵀKβ, so the optimum has ‖w‖² ≥ (t·β)² / βᵀKβ. The run
ends as soon as that leaves no margin wider than NARROWEST.
"""

import numpy as np

from explorer.arrays import Vector
from explorer.numerics.run import Outcome, Run
from explorer.numerics.svm.dual import Dual, DualStep

# A margin narrower than this, relative to the largest ‖φ(x)‖, counts as none. The α grow as its
# inverse square, so a narrower one would be lost in rounding.
NARROWEST = 1e-5
# A step counts as feasible if |Σβ| is below this share of Σα. The interior point's first are not.
BALANCED = 1e-9


def unreachable_C(diagonal: Vector) -> float:
    """‖w‖² at the narrowest margin. No α exceeds it, because a hard margin has Σα = ‖w‖²."""
    return 4 / NARROWEST**2 / (float(np.abs(diagonal).max()) or 1.0)


def hard_margin(run: Run[DualStep], dual: Dual, impossible: Outcome) -> Run[DualStep]:
    """Follow a run on a dual bounded by `unreachable_C`. If it has no answer, end at α = 0."""
    while True:
        try:
            step = next(run)
        except StopIteration as end:
            if (np.abs(step.beta) < dual.C).all():
                return end.value
            break
        if _proves_impossible(step, dual):
            break
        yield step
    yield dual.zero()
    return impossible


def _proves_impossible(step: DualStep, dual: Dual) -> bool:
    gain, squared_norm = step.beta @ dual.target, step.beta @ step.sums
    feasible = abs(step.beta.sum()) <= BALANCED * np.abs(step.beta).sum()
    return bool(feasible and gain > 0 and gain**2 > dual.C[0] * squared_norm)
