"""Gradient descent, with and without momentum."""

from dataclasses import replace

import numpy as np

from explorer.arrays import Indices, Vector
from explorer.numerics.optimise.costs import Cost, RegressionCost
from explorer.numerics.optimise.methods.backtracking import backtrack
from explorer.numerics.optimise.optimisers import (
    SCRIPTS,
    Optimiser,
    Recipe,
    Step,
    Steps,
    Tuning,
    Worksheet,
)


def gradient_descent(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """θ ← θ − α ∇J(θ), every component at once."""
    while True:
        value, gradient = cost(theta)
        yield Step(theta, value, gradient, tuning.alpha)
        theta = theta - tuning.alpha * gradient


def momentum_descent(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """v ← βv + ∇J(θ), then θ ← θ − αv."""
    velocity = np.zeros_like(theta)
    while True:
        value, gradient = cost(theta)
        yield Step(theta, value, gradient, tuning.alpha)
        velocity = tuning.momentum * velocity + gradient
        theta = theta - tuning.alpha * velocity


def backtracking_descent(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """Descent for a cost of unknown curvature: α is halved until J falls, then raised a little."""
    step: Step | None = Step(theta, *cost(theta), tuning.alpha)
    velocity = np.zeros_like(theta)
    while step:
        yield step
        velocity = tuning.momentum * velocity + step.gradient
        if velocity @ step.gradient <= 0:  # the momentum points uphill
            velocity = step.gradient
        step = backtrack(cost, step, velocity, 1.05 * step.rate)


def explain_descent(sheet: Worksheet, alpha: float, batch: Indices | None = None) -> None:
    cost, theta = sheet.cost, sheet.theta
    facts = f"α = {sheet.number(alpha)}, J = {sheet.number(sheet.step.value)}."
    if not isinstance(cost, RegressionCost):
        slope = cost(theta)[1]
        columns = {"θ": theta, "∇J": slope, "α∇J": alpha * slope, "new θ": theta - alpha * slope}
        sheet.table("θ ← θ − α∇J", columns)
        sheet.say(facts)
        return
    sheet.predictions(batch)
    part = cost if batch is None else cost.sample(batch)
    shrink = 1 - alpha * cost.penalty / len(cost.y)
    slope = part(theta)[1] - part.penalty * theta / len(part.y)
    columns, title = {"θ": theta, "∇J": slope, "α∇J": alpha * slope}, "θ ← θ − α∇J"
    if cost.penalty.any():
        columns, title = {"θ": theta, "1 − αλ/m": shrink, "∇L": slope}, "θ ← θ(1 − αλ/m) − α∇L"
    sheet.table(title, columns | {"new θ": theta * shrink - alpha * slope})
    name = "∇L" if cost.penalty.any() else "∇J"
    sheet.say(f"{gradient_in_words(name, cost, batch)} {facts}")


def gradient_in_words(name: str, cost: RegressionCost, batch: Indices | None = None) -> str:
    """The formula for the gradient of the loss L, which is J without any penalty."""
    weight = "" if cost.weights is None else "w·"
    errors = f"{weight}(h − y){'' if cost.convex else '·h(1 − h)'}"
    errors = errors if cost.convex and not weight else f"[{errors}]"
    return f"{name} = Xᵀ{errors}/{'m' if batch is None else len(batch)}."


def _explain_momentum(sheet: Worksheet) -> None:
    sheet.predictions()
    columns, alpha = {"θ": sheet.theta, "∇J": sheet.cost(sheet.theta)[1]}, sheet.following_rate
    if (new := sheet.following) is not None:
        columns |= {"new v": (sheet.theta - new) / alpha, "new θ": new}
    sheet.table("v ← βv + ∇J,  θ ← θ − αv", columns, answer=new is not None)
    sheet.say(f"α = {sheet.number(alpha)}, β = {sheet.number(sheet.tuning.momentum)}.")


def _with_backtracking(plain: Optimiser) -> Optimiser:
    def beta(tuning: Tuning) -> float:
        return tuning.momentum if "momentum" in plain.uses else 0.0

    variant = replace(
        plain,
        steps=lambda cost, theta, tuning: backtracking_descent(
            cost, theta, replace(tuning, momentum=beta(tuning))
        ),
        script=SCRIPTS / "backtracking.txt",
        recipe=lambda run: Recipe(steps=run.steps, constants={"momentum": beta(run.tuning)}),
    )
    return replace(plain, backtracking=variant)


GRADIENT_DESCENT = _with_backtracking(
    Optimiser(
        "Gradient descent",
        gradient_descent,
        r"\theta \leftarrow \theta - \alpha\nabla J(\theta)",
        stability=lambda tuning: 2,
        explain=lambda sheet: explain_descent(sheet, sheet.following_rate),
        script=SCRIPTS / "gd.txt",
    )
)
MOMENTUM_DESCENT = _with_backtracking(
    Optimiser(
        "Momentum",
        momentum_descent,
        r"v \leftarrow \beta v + \nabla J, \quad \theta \leftarrow \theta - \alpha v",
        uses=("alpha", "momentum"),
        stability=lambda tuning: 2 * (1 + tuning.momentum),
        explain=_explain_momentum,
        script=SCRIPTS / "momentum.txt",
    )
)
