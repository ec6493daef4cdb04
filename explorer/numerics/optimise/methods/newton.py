"""Newton's method, and the normal equation, which is its first step on a quadratic cost."""

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.notation import number
from explorer.numerics.optimise.costs import Cost, LinearCost
from explorer.numerics.optimise.least_squares import diagonal_scale
from explorer.numerics.optimise.methods.backtracking import backtrack
from explorer.numerics.optimise.optimisers import (
    SCRIPTS,
    Optimiser,
    Recipe,
    Replay,
    Step,
    Steps,
    Tuning,
    Worksheet,
)

# A curvature below this share of the greatest is raised to it.
FLATTEST = 1e-13
# `optimum` reaches a minimum by shortcuts. A script takes this many plain steps to arrive there.
STEPS_IN_SCRIPT = 30


def newton(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """θ ← θ − H⁻¹∇J(θ), shortened where that would overshoot."""
    step: Step | None = Step(theta, *cost(theta))
    while step:
        yield step
        direction, _ = newton_direction(cost.hessian(step.theta), step.gradient)
        step = backtrack(cost, step, direction) or backtrack(cost, step, step.gradient)


def newton_direction(H: Matrix, gradient: Vector) -> tuple[Vector, float]:
    """H⁻¹∇J, and H's least eigenvalue as a share of its greatest.

    Every curvature is taken as positive, so that the direction leads down from a saddle too.
    """
    if not (np.isfinite(H).all() and H.any()):
        return gradient, 0.0
    scale = diagonal_scale(H)
    curvatures, axes = np.linalg.eigh(H / scale / scale[:, None])
    greatest = abs(curvatures).max()
    along = (gradient / scale) @ axes / np.maximum(abs(curvatures), FLATTEST * greatest)
    return axes @ along / scale, float(curvatures[0] / greatest)


def _explain_newton(sheet: Worksheet) -> None:
    cost, theta = sheet.cost, sheet.theta
    H, slope = cost.hessian(theta), cost(theta)[1]
    sheet.matrix("The Hessian H", H)
    full = newton_direction(H, slope)[0]
    new = theta - full if sheet.following is None else sheet.following
    sheet.table("θ ← θ − H⁻¹∇J", {"θ": theta, "∇J": slope, "H⁻¹∇J": full, "new θ": new})
    if not np.allclose(new, theta - full, rtol=1e-4, atol=1e-6):
        sheet.say("The step taken differs: it was shortened, or H was estimated.")


def _newton_recipe(run: Replay) -> Recipe:
    pairs = zip(run.steps, run.at_minimum, strict=True)
    steps = [max(taken, STEPS_IN_SCRIPT) if arrived else taken for taken, arrived in pairs]
    return Recipe(["minimise" if run.convex else "not convex"], steps, calls_hessian=True)


def _explain_normal_equation_inputs(sheet: Worksheet) -> None:
    cost = sheet.cost
    assert isinstance(cost, LinearCost)
    sheet.title = NORMAL_EQUATION.title
    sheet.matrix("XᵀX", cost.X.gram, by_term=True)
    if cost.penalty.any():
        sheet.matrix("λL", np.diag(cost.penalty), by_term=True)
    sheet.table("The right-hand side", {"Xᵀy": cost.X.transposed_times(cost.y)}, answer=False)


def _explain_normal_equation(sheet: Worksheet) -> None:
    cost = sheet.cost
    assert isinstance(cost, LinearCost)
    (rank, condition), width, penalised = sheet.conditioning(), cost.X.width, cost.penalty.any()
    sheet.title = NORMAL_EQUATION.title
    sheet.matrix("XᵀX", cost.X.gram, by_term=True)
    columns = {"Xᵀy": cost.X.transposed_times(cost.y), "θ": sheet.best}
    if penalised and sheet.roomy:
        sheet.matrix("λL", np.diag(cost.penalty), by_term=True)
    elif penalised:
        columns = {"λL's diagonal": cost.penalty, **columns}
    matrix = "XᵀX + λL" if penalised else "XᵀX"
    inverse = f"({matrix})⁻¹" if rank == width or penalised else "pinv(XᵀX) "
    sheet.table(f"θ = {inverse}Xᵀy", columns)
    size = number(condition, 3) if np.isfinite(condition) else "above 10¹⁵"
    sheet.aside(f"XᵀX has rank {rank:,} of {width:,}. The condition number of {matrix} is {size}.")


NEWTON = Optimiser(
    "Newton's method",
    newton,
    r"\theta \leftarrow \theta - H^{-1} \nabla J(\theta)",
    uses=(),
    cap=200,
    exact=True,
    explain=_explain_newton,
    script=SCRIPTS / "newton.txt",
    recipe=_newton_recipe,
)
NORMAL_EQUATION = Optimiser(
    "Normal equation",
    newton,
    r"\theta = (X^T X)^{-1} X^T y",
    uses=(),
    cap=1,
    exact=True,
    needs=LinearCost,
    explain=_explain_normal_equation,
    explain_inputs=_explain_normal_equation_inputs,
    script=SCRIPTS / "normal.txt",
    recipe=lambda run: Recipe(),
)
