"""The forms that the descent methods take under an L1 penalty, which has no slope at θⱼ = 0.

Each steps down L, the cost without the penalty, and then shrinks every θⱼ towards zero by the
step's length times λ/m. A θⱼ that would pass zero stops there, which is what gives exact zeros.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

import numpy as np

from explorer.arrays import Indices, Vector
from explorer.numerics.optimise.costs import Cost, RegressionCost
from explorer.numerics.optimise.methods import adam, descent, stochastic
from explorer.numerics.optimise.optimisers import (
    Optimiser,
    Recipe,
    Replay,
    Step,
    Steps,
    Tuning,
    Worksheet,
)


def shrink(theta: Vector, by: Vector) -> Vector:
    """Soft thresholding: sign(θ)·max(|θ| − by, 0)."""
    return theta - np.clip(theta, -by, by)


def proximal_descent(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """θ ← shrink(θ − α∇L(θ), αλ/m)."""
    return proximal_momentum(cost, theta, replace(tuning, momentum=0))


def proximal_momentum(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """θ ← shrink(θ − α∇L(θ) + βd, αλ/m), where d is the last move."""
    assert isinstance(cost, RegressionCost)
    alpha, move = tuning.alpha, np.zeros_like(theta)
    for evaluations in count(1):
        loss, slope = cost.smooth(theta)
        yield Step(theta, *cost.with_l1(theta, loss, slope), alpha, evaluations, state=(move,))
        new = shrink(theta - alpha * slope + tuning.momentum * move, alpha * cost.l1_slopes)
        theta, move = new, new - theta


def proximal_stochastic(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """Proximal descent with the gradient of one batch of rows. J of all rows is only reported."""
    assert isinstance(cost, RegressionCost)
    m, alpha = len(cost.y), tuning.alpha
    for number, rows in enumerate(stochastic.batches(m, tuning.batch, tuning.seed)):
        yield Step(theta, *cost(theta), alpha, number * len(rows) / m)
        alpha = tuning.rate(number)
        theta = shrink(theta - alpha * cost.batch_gradient(theta, rows), alpha * cost.l1_slopes)


def proximal_adam(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """Adam on L. Each θⱼ then shrinks by its own rate α/(√v̂ + ε), times λ/m."""
    assert isinstance(cost, RegressionCost)
    m, v = np.zeros_like(theta), np.zeros_like(theta)
    for t in count():
        smooth = Step(theta, *cost.smooth(theta), tuning.alpha, t + 1, number=t, state=(m, v))
        value, gradient = cost.with_l1(theta, smooth.value, smooth.gradient)
        yield smooth._replace(value=value, gradient=gradient)
        m, v, _, v_hat, moved = adam.update(smooth, tuning)
        theta = shrink(moved, _adam_rates(v_hat, tuning) * cost.l1_slopes)


def _adam_rates(v_hat: Vector, tuning: Tuning) -> Vector:
    return tuning.alpha / (np.sqrt(v_hat) + adam.EPSILON)


def _explain_shrinking(sheet: Worksheet, moved: Vector, rate: float | Vector, name: str) -> None:
    assert isinstance(sheet.cost, RegressionCost)
    by = rate * sheet.cost.l1_slopes
    columns = {"z": moved, f"{name}λ/m": by, "new θ": shrink(moved, by)}
    sheet.table(f"θ ← sign(z)·max(|z| − {name}λ/m, 0)", columns)


def _explain_descent(sheet: Worksheet, alpha: float, batch: Indices | None = None) -> None:
    cost, theta = sheet.cost, sheet.theta
    assert isinstance(cost, RegressionCost)
    if sheet.roomy:
        sheet.predictions(batch)
    slope = cost.smooth(theta)[1] if batch is None else cost.batch_gradient(theta, batch)
    moved = theta - alpha * slope
    sheet.table("z = θ − α∇L", {"θ": theta, "∇L": slope, "α∇L": alpha * slope, "z": moved}, False)
    _explain_shrinking(sheet, moved, alpha, "α")
    facts = f"α = {sheet.number(alpha)}, J = {sheet.number(sheet.step.value)}."
    sheet.say(f"{descent.gradient_in_words('∇L', cost, batch)} {facts}")


def _explain_momentum(sheet: Worksheet) -> None:
    cost, theta, (move,), tuning = sheet.cost, sheet.theta, sheet.step.state, sheet.tuning
    assert isinstance(cost, RegressionCost)
    slope = cost.smooth(theta)[1]
    moved = theta - tuning.alpha * slope + tuning.momentum * move
    sheet.table("z = θ − α∇L + βd", {"θ": theta, "∇L": slope, "d": move, "z": moved}, False)
    _explain_shrinking(sheet, moved, tuning.alpha, "α")
    sheet.say(
        f"{descent.gradient_in_words('∇L', cost)} d is the last move. "
        f"α = {sheet.number(tuning.alpha)}, β = {sheet.number(tuning.momentum)}."
    )


def _explain_adam(sheet: Worksheet) -> None:
    cost, theta, tuning = sheet.cost, sheet.theta, sheet.tuning
    assert isinstance(cost, RegressionCost)
    smooth = sheet.step._replace(gradient=cost.smooth(theta)[1])
    _, _, m_hat, v_hat, moved = adam.update(smooth, tuning)
    rates = _adam_rates(v_hat, tuning)
    columns = {"θ": theta, "m̂": m_hat, "v̂": v_hat, "r": rates, "z": moved}
    sheet.table("r = α/(√v̂ + ε),  z = θ − r m̂", columns, False)
    _explain_shrinking(sheet, moved, rates, "r")
    sheet.say(
        "m̂ and v̂ are Adam's means of the gradient without the penalty, and of its square. "
        f"α = {sheet.number(tuning.alpha)}."
    )


def _with_proximal(
    plain: Optimiser,
    steps: Callable[[Cost, Vector, Tuning], Steps],
    explain: Callable[[Worksheet], None],
    arguments: str,
) -> Optimiser:
    """`arguments` are those of shrink, in LaTeX. The script is the `proximal` part of `plain`'s."""

    def recipe(run: Replay) -> Recipe:
        usual = plain.recipe(run)
        return replace(usual, parts=[*usual.parts[:-1], "proximal"])

    formula = rf"\theta \leftarrow \mathrm{{shrink}}({arguments})"
    variant = replace(
        plain, steps=steps, formula=formula, needs=RegressionCost, explain=explain, recipe=recipe
    )
    return replace(plain, proximal=variant)


GRADIENT_DESCENT = _with_proximal(
    descent.GRADIENT_DESCENT,
    proximal_descent,
    lambda sheet: _explain_descent(sheet, sheet.tuning.alpha),
    r"\theta - \alpha\nabla \mathrm{loss},\ \alpha\lambda/m",
)
MOMENTUM_DESCENT = _with_proximal(
    descent.MOMENTUM_DESCENT,
    proximal_momentum,
    _explain_momentum,
    r"\theta - \alpha\nabla \mathrm{loss} + \beta d,\ \alpha\lambda/m",
)
STOCHASTIC_DESCENT = _with_proximal(
    stochastic.STOCHASTIC_DESCENT,
    proximal_stochastic,
    lambda sheet: _explain_descent(sheet, *stochastic.rate_and_batch(sheet)),
    r"\theta - \alpha\nabla \mathrm{loss}_{\mathrm{batch}},\ \alpha\lambda/m",
)
ADAM = _with_proximal(adam.ADAM, proximal_adam, _explain_adam, r"\theta - r\,\hat{m},\ r\lambda/m")
