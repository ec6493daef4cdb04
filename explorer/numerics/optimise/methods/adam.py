"""Adam: descent in which each component of θ has its own step length.

At step t = 1, 2, …, from m = v = 0, and component by component:

    m ← β₁m + (1 − β₁)∇J          m̂ = m / (1 − β₁ᵗ)
    v ← β₂v + (1 − β₂)∇J²         v̂ = v / (1 − β₂ᵗ)
    θ ← θ − α m̂ / (√v̂ + ε)

A component moves by about α at most, whatever the curvature, so α has no limit like 2/λmax.
"""

import numpy as np

from explorer.arrays import Vector
from explorer.numerics.optimise.costs import Cost
from explorer.numerics.optimise.optimisers import SCRIPTS, Optimiser, Step, Steps, Tuning, Worksheet

# The usual values. β₁ is the momentum.
BETA2, EPSILON, USUAL_ALPHA = 0.999, 1e-8, 0.001
# The automatic α, as a share of the estimated distance to the minimum.
STRIDE = 0.2


def adam(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    m, v, t = np.zeros_like(theta), np.zeros_like(theta), 0
    while True:
        step = Step(theta, *cost(theta), tuning.alpha, number=t, state=(m, v))
        yield step
        m, v, _, _, theta = update(step, tuning)
        t += 1


def update(step: Step, tuning: Tuning) -> tuple[Vector, Vector, Vector, Vector, Vector]:
    """The new m and v, their corrections m̂ and v̂, and the new θ."""
    (m, v), beta1, t = step.state, tuning.momentum, step.number + 1
    m = beta1 * m + (1 - beta1) * step.gradient
    v = BETA2 * v + (1 - BETA2) * step.gradient**2
    m_hat, v_hat = m / (1 - beta1**t), v / (1 - BETA2**t)
    return m, v, m_hat, v_hat, step.theta - tuning.alpha * m_hat / (np.sqrt(v_hat) + EPSILON)


def _auto_alpha(curvature: float, slope: float) -> float:
    """α is a distance in θ, so it follows slope/λmax, which estimates how far the minimum is."""
    return float(f"{STRIDE * slope / curvature:.2g}") or USUAL_ALPHA


def _explain(sheet: Worksheet) -> None:
    step, tuning = sheet.step, sheet.tuning
    m, v, m_hat, v_hat, new = update(step, tuning)
    first = {"∇J": step.gradient, "m": step.state[0], "new m": m, "m̂": m_hat}
    sheet.table("m ← β₁m + (1 − β₁)∇J,  m̂ = m/(1 − β₁ᵗ)", first, answer=False)
    second = {"∇J²": step.gradient**2, "v": step.state[1], "new v": v, "v̂": v_hat}
    sheet.table("v ← β₂v + (1 − β₂)∇J²,  v̂ = v/(1 − β₂ᵗ)", second, answer=False)
    sheet.table("θ ← θ − α m̂/(√v̂ + ε)", {"θ": step.theta, "move": new - step.theta, "new θ": new})
    sheet.say(
        f"t = {step.number + 1:,}, α = {sheet.number(tuning.alpha)}, "
        f"β₁ = {sheet.number(tuning.momentum)}, β₂ = {BETA2}, ε = {sheet.number(EPSILON)}."
    )


ADAM = Optimiser(
    "Adam",
    adam,
    r"\theta \leftarrow \theta - \alpha\, \hat{m} / (\sqrt{\hat{v}} + \epsilon)",
    uses=("alpha", "momentum"),
    auto_alpha=_auto_alpha,
    explain=_explain,
    script=SCRIPTS / "adam.txt",
)
