"""Newton's method under an L1 penalty.

Each step goes to the exact minimum of L's quadratic model plus the penalty, where L is the cost
without the penalty. It is shortened where that would overshoot. A θⱼ that is zero, and whose slope
is too small to move it, takes no part in the step.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.numerics.optimise.active_set import active_set
from explorer.numerics.optimise.costs import Cost, RegressionCost
from explorer.numerics.optimise.least_squares import diagonal_scale
from explorer.numerics.optimise.methods import newton
from explorer.numerics.optimise.methods.backtracking import backtrack
from explorer.numerics.optimise.optimisers import Step, Steps, Tuning, Worksheet
from explorer.numerics.optimise.stopping import Meter


def proximal_newton(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    assert isinstance(cost, RegressionCost)
    meter = Meter(cost)
    step: Step | None = Step(theta, *meter(theta))
    while step:
        yield step._replace(evaluations=meter.calls)
        free = cost.movable(step.theta, step.gradient)
        H = cost.hessian_of(free, step.theta)
        H, slope = H if cost.convex else _upwards(H), cost.smooth(step.theta)[1]
        goal = deque(model_minima(cost, step.theta, slope, free, H), maxlen=1)[0]
        step = backtrack(meter, step, step.theta - goal)


def model_minima(
    cost: RegressionCost, theta: Vector, slope: Vector, free: Indices, H: Matrix
) -> Iterator[Vector]:
    """θ on its way to the model's minimum. `slope` is ∇L, and H covers the `free` components."""
    for found in active_set(H, slope[free], cost.l1_slopes[free], theta[free], len(cost.y)):
        goal = theta.copy()
        goal[free] = found
        yield goal


def _upwards(H: Matrix) -> Matrix:
    """H with every curvature taken as positive, so that the model has a minimum."""
    scale = np.outer(diagonal_scale(H), diagonal_scale(H))
    curvatures, axes = np.linalg.eigh(H / scale)
    return axes * np.maximum(abs(curvatures), newton.FLATTEST) @ axes.T * scale


def _explain(sheet: Worksheet) -> None:
    cost, theta = sheet.cost, sheet.theta
    assert isinstance(cost, RegressionCost)
    columns = {"θ": theta, "∇L": cost.smooth(theta)[1], "λ/m": cost.l1_slopes}
    if (new := sheet.following) is None:
        sheet.table("Slopes of the loss L and penalty", columns, answer=False)
    else:
        sheet.matrix("The Hessian H of the loss L", cost.hessian(theta))
        sheet.table("d minimises ∇Lᵀd + ½dᵀHd + (λ/m)Σ|θⱼ + dⱼ|", columns | {"θ + d": new})
    sheet.say("At the minimum, ∇Lⱼ = −sign(θⱼ)·λ/m, or else θⱼ = 0 and |∇Lⱼ| ≤ λ/m.")


PROXIMAL_NEWTON = replace(
    newton.NEWTON,
    steps=proximal_newton,
    formula=r"\theta \leftarrow \arg\min\, (\mathrm{quadratic} + \mathrm{penalty})",
    needs=RegressionCost,
    explain=_explain,
    recipe=lambda run: replace(newton.NEWTON.recipe(run), parts=["proximal"]),
)
NEWTON = replace(newton.NEWTON, proximal=PROXIMAL_NEWTON)
