"""Stochastic gradient descent."""

import math
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from explorer.arrays import Indices, Vector
from explorer.numerics.optimise.costs import Cost, RegressionCost
from explorer.numerics.optimise.methods.descent import explain_descent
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

# The most row numbers to list in a script: a few megabytes.
LONGEST_ORDER = 1_000_000


def stochastic_descent(cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """θ ← θ − α ∇J(θ), with the gradient of one batch of rows. J of all rows is only reported."""
    assert isinstance(cost, RegressionCost)
    m, alpha = len(cost.y), tuning.alpha
    for number, rows in zip(count(), batches(m, tuning.batch, tuning.seed)):
        yield Step(theta, *cost(theta), alpha, number * len(rows) / m)
        alpha = tuning.rate(number)
        theta = theta - alpha * cost.batch_gradient(theta, rows)


def batches(m: int, size: int, seed: int) -> Iterator[Indices]:
    """Equal batches, from a new shuffle on each pass. Rows that fill no batch are skipped."""
    random, size = np.random.default_rng(seed), min(size, m)
    while True:
        yield from random.permutation(m)[: m - m % size].reshape(-1, size)


def rate_and_batch(sheet: Worksheet) -> tuple[float, Indices]:
    """The α and the rows of the step that is being explained."""
    assert isinstance(sheet.cost, RegressionCost)
    tuning, number = sheet.tuning, sheet.step.number
    order = batches(len(sheet.cost.y), tuning.batch, tuning.seed)
    return tuning.rate(number), next(islice(order, number, None))


def _recipe(run: Replay) -> Recipe:
    """A script without numpy cannot repeat its shuffles, so it lists them."""
    cost, tuning, steps = run.costs[0], run.tuning, run.steps
    assert isinstance(cost, RegressionCost)
    m = len(cost.y)
    size = min(tuning.batch, m)
    constants = {"batch": size, "decay": 1 / tuning.halved_after}
    seeded = constants | {"seed": tuning.seed}
    if run.with_scipy:
        return Recipe(steps=steps, constants=seeded)
    if max(steps) * size > LONGEST_ORDER:
        remark = "The app's shuffles are too many to list, so this answer is only near its own."
        return Recipe(["own shuffle", "minimise"], steps, seeded, remark=remark)
    passes = math.ceil(max(steps) / (m // size))
    order = np.array(list(islice(batches(m, size, tuning.seed), passes * (m // size))))
    listing = "order", order.reshape(passes, -1) + 1
    return Recipe(["given shuffle", "minimise"], steps, constants, listing=listing)


STOCHASTIC_DESCENT = Optimiser(
    "Stochastic descent",
    stochastic_descent,
    r"\theta \leftarrow \theta - \alpha\nabla J_{\mathrm{batch}}(\theta)",
    uses=("alpha", "batch"),
    stability=lambda tuning: 2,
    explain=lambda sheet: explain_descent(sheet, *rate_and_batch(sheet)),
    script=SCRIPTS / "sgd.txt",
    recipe=_recipe,
)
