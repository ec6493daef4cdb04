"""Conjugate gradient, BFGS and L-BFGS, as scipy implements them."""

from contextlib import closing
from functools import partial
from itertools import islice

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.numerics.optimise.costs import Cost
from explorer.numerics.optimise.methods.backtracking import backtrack
from explorer.numerics.optimise.methods.scipy_steps import scipy_iterates
from explorer.numerics.optimise.optimisers import (
    SCRIPTS,
    Optimiser,
    Recipe,
    Replay,
    Step,
    Steps,
    Tuning,
    Worksheet,
    explain_any_step,
)

# The most step lengths to list, and the most parameters for a script's dense inverse Hessian.
LONGEST_REPLAY = 100
WIDEST_REPLAY = 500
# A run has been repeated if θ is the same to this relative error.
REPEATED = 1e-8


def by_scipy(method: str, cost: Cost, theta: Vector, tuning: Tuning) -> Steps:
    """One of scipy's line-search methods, started afresh if it gives up while J still falls."""
    iterates, before = scipy_iterates(method, cost, theta), np.inf
    yield (first := (step := Step(*next(iterates))))
    while step.value < before:
        before = step.value
        for iterate in iterates:
            yield (step := Step(*iterate))
        # scipy's CG can reject even its first line search, as on θ⁴ from θ = 1.
        if step is first and (lower := backtrack(cost, step, step.gradient)):
            yield (step := lower)
        next(iterates := scipy_iterates(method, cost, step.theta))


def _explain(sheet: Worksheet) -> None:
    explain_any_step(sheet)
    sheet.say(
        "The direction comes from ∇J and earlier steps, and the length from a search along it."
    )


def _recipe(method: str, run: Replay) -> Recipe:
    """A script without scipy computes the directions, and lists the lengths that scipy chose."""
    if run.with_scipy:
        tolerances = '"gtol": 0, "ftol": 0' if method == "L-BFGS-B" else '"gtol": 0'
        words = {"method": method, "tolerances": tolerances}
        return Recipe(steps=run.steps, imports=["scipy"], words=words)
    if (lengths := _step_lengths(method, run)) is not None:
        direction = [method] if method == "CG" else [method, "BFGS update"]
        return Recipe([*direction, "given lengths"], constants={"lengths": lengths})
    warning = "Octave's fminunc takes other steps, and may end elsewhere."
    return Recipe(["fminunc"], words={"method": method}, remark="" if run.converged else warning)


def _step_lengths(method: str, run: Replay) -> Matrix | None:
    """One row for each θ, padded with zeros, or None if lengths alone would not repeat the run.

    Not every step of the run was recorded, so they are taken again.
    """
    if max(run.steps) > LONGEST_REPLAY or run.starts.shape[1] > WIDEST_REPLAY:
        return None
    lengths = np.zeros((len(run.steps), max(run.steps)))
    for row, cost, start, count in zip(lengths, run.costs, run.starts, run.steps, strict=True):
        with closing(scipy_iterates(method, cost, start)) as iterates:
            path = [theta for theta, _, _ in islice(iterates, count + 1)]
        if len(path) <= count:  # scipy gave up, and `by_scipy` started it afresh
            return None
        row[:count] = np.linalg.norm(np.diff(path, axis=0), axis=1)
        if method == "CG" and not np.allclose(
            _cg_end(cost, start, row[:count]), path[-1], REPEATED
        ):
            return None
    return lengths


def _cg_end(cost: Cost, theta: Vector, lengths: Vector) -> Vector:
    """Where the script's conjugate gradient ends. With no line search, rounding errors can grow."""
    gradient = cost(theta)[1]
    direction = -gradient
    with np.errstate(all="ignore"):
        for length in lengths:
            theta = theta + length * direction / np.linalg.norm(direction)
            last, gradient = gradient, cost(theta)[1]
            direction = max(0, gradient @ (gradient - last) / (last @ last)) * direction - gradient
    return theta


def _line_search(title: str, method: str, direction: str) -> Optimiser:
    return Optimiser(
        title,
        partial(by_scipy, method),
        rf"\theta \leftarrow \theta + t\,d, \quad {direction}",
        uses=(),
        cap=5_000,
        explain=_explain,
        script=SCRIPTS / "line-search.txt",
        recipe=partial(_recipe, method),
    )


CONJUGATE_GRADIENT = _line_search("Conjugate gradient", "CG", r"d \leftarrow \beta d - \nabla J")
BFGS = _line_search("BFGS", "BFGS", r"d = -B^{-1} \nabla J")
LBFGS = _line_search("L-BFGS", "L-BFGS-B", r"d = -B^{-1} \nabla J")
