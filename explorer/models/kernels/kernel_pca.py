"""Kernel PCA as a model: the directions in feature space along which the points vary most."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.data.dataset import Task
from explorer.errors import DataError, Remedy, SettingError
from explorer.models.common import SCALING
from explorer.models.fit import Fit, Progress, Reading, pausing
from explorer.models.kernels.kernel_sum import KernelSum
from explorer.models.kernels.script import scaling_parts
from explorer.models.kernels.settings import (
    check_kernel,
    check_rows,
    kernel_formula,
    kernel_hints,
    kernel_of,
    kernel_settings,
    not_finite,
)
from explorer.models.model import Model, Problem
from explorer.models.scripts.plan import Plan
from explorer.models.settings import Count, Hint
from explorer.notation import counted, number, percent, subscript
from explorer.numerics.grid import Grid
from explorer.numerics.kernels.kernel import Kernel, Linear
from explorer.numerics.kernels.kernel_pca import Components, kernel_pca
from explorer.numerics.kernels.lanczos import MOST_PASSES
from explorer.numerics.kernels.rough_pca import rough_kernel_pca
from explorer.numerics.run import Approximate, Outcome, Status, Work
from explorer.numerics.scaling import Scaling, fit_scaling

COMPONENTS = Count(
    "components",
    label="components",
    default=2,
    span=(1, 10),
    bounds=(1, 30),
    help="How many components to find, from the one with the most variance down.",
)

# The window shows at least this many eigenvalues, from which to judge how many to keep.
SHOWN_EIGENVALUES = 6

Method = Callable[[Kernel, Matrix, int], Work[Components]]


@dataclass(frozen=True, eq=False)
class KernelPCAFit(Fit):
    found: Components  # the components asked for, and perhaps a few more
    z: KernelSum  # one column for each component asked for

    supervised = False

    @property
    def eigenvalues(self) -> Vector:
        return self.found.eigenvalues[: self.settings[COMPONENTS]]

    def scores(self, X: Matrix, at: int = -1) -> Matrix:
        return self.z(X)

    def training_scores(self, at: int = -1) -> Matrix:
        return self.found.projected[:, : self.settings[COMPONENTS]]

    def decide(self, scores: Matrix) -> Matrix:
        return scores

    def field(self, grid: Grid, at: int = -1) -> Array:
        return self.z.field(grid)

    def finest_field(self) -> float:
        return self.z.finest_field()

    def describe(self, x: Vector, at: int = -1) -> str:
        values = enumerate(self.z(x[None])[0, :3], 1)
        return ", ".join(f"PC{subscript(j)} = {number(value, 3)}" for j, value in values)

    def results(self) -> dict[str, object]:
        return {"eigenvalues": self.eigenvalues}

    def readings(self, at: int = -1) -> list[Reading]:
        values = enumerate(self.eigenvalues[:4], 1)
        found = [(f"λ{subscript(j)}", number(value)) for j, value in values]
        # With negative eigenvalues in the total, a share of it would mean nothing.
        if self.z.kernel.mercer and self.eigenvalues.any():
            share = round(self.eigenvalues.sum() / self.found.total, 9)
            found.append(("Variance kept", percent(min(share, 1))))
        return found

    def hints(self) -> Mapping[str, Hint]:
        return kernel_hints(self.settings)


def solve(problem: Problem) -> Iterator[Fit | Progress]:
    data, settings, k = problem.data, problem.settings, problem.settings[COMPONENTS]
    for setting in kernel_settings():
        if setting.auto and setting.when(settings) and settings.is_auto(setting):
            symbol = setting.symbol or setting.name
            raise SettingError(
                f"{setting.name} cannot be auto for kernel PCA: cross-validation scores "
                f"predictions of y, and kernel PCA makes none. Give {symbol} as a number.",
                Remedy(f"Use the usual {symbol}", {setting.name: None}),
            )
    check_rows(len(data))
    if len(data) < k:
        raise DataError(
            f"{k} components need at least {k} points. Add {counted(k - len(data), 'more point')}."
        )
    shown = problem.watched or problem.previous is not None
    count = max(k, SHOWN_EIGENVALUES if shown else 2)  # a projection needs two
    scaling = fit_scaling(data.X, settings[SCALING], data.encoding.indicators)
    method: Method = kernel_pca
    if problem.dragging:
        last = problem.previous
        guess = last.found.projected if isinstance(last, KernelPCAFit) else None
        method = partial(rough_kernel_pca, drawn=max(k, 2), guess=guess)
    for news in analyse(kernel_of(settings), scaling, data.X, count, method):
        if isinstance(news, Progress):
            yield news
        else:
            found, z = news
            asked = replace(z, weights=z.weights[:, :k], b=z.b[:k])
            outcome = _outcome(found, k)
            outcome = Approximate(**vars(outcome)) if problem.dragging else outcome
            yield KernelPCAFit(data, settings, outcome, (0,), found, asked)


def analyse(
    kernel: Kernel, scaling: Scaling, X: Matrix, count: int, method: Method = kernel_pca
) -> Iterator[Progress | tuple[Components, KernelSum]]:
    """Yield progress, and finally the components with the function that projects any point."""
    if isinstance(kernel, Linear):
        # The same answer, but centring K instead would lose the digits of points far from 0.
        scaling = replace(scaling, shift=X.mean(axis=0))
    Z = scaling(X)
    check_kernel(kernel, Z)
    try:
        work = method(kernel, Z, count)
        found = yield from pausing(work, partial(Progress, "Finding the components"))
    except OverflowError:
        raise not_finite(kernel) from None
    yield found, KernelSum(kernel, scaling, found.centres, found.weights, -found.offsets)


def _outcome(found: Components, k: int) -> Outcome:
    if not found.converged[:k].all():
        return Outcome(
            Status.STOPPED,
            f"The leading eigenvalues are too close to tell apart in {MOST_PASSES} passes, so the "
            "components are approximate. Use a wider kernel.",
        )
    if (real := int(np.count_nonzero(found.eigenvalues[:k] > 0))) < k:
        return Outcome(
            Status.CONVERGED,
            f"Under this kernel the points vary in {counted(real, 'direction')}, so the other "
            "components are 0. Add points, or use another kernel.",
            notable=True,
        )
    return Outcome(Status.CONVERGED, f"Found the {counted(k, 'leading component')}.")


def script_plan(fit: KernelPCAFit) -> Plan:
    kernel, constants = fit.z.kernel, {"m": len(fit.data), "components": fit.settings[COMPONENTS]}
    parts = [f"scaling {fit.settings[SCALING]}", "kernel", "unlabelled", *scaling_parts(kernel)]
    imports = ["cdist", "kernel-pca"]
    return Plan(imports, [*parts, "kernel-pca"], constants, kernel=kernel.written_out())


MODEL = Model(
    "kernel-pca",
    "Kernel PCA",
    Task.UNLABELLED,
    solve,
    own_settings=(kernel_settings, COMPONENTS, SCALING),
    fit=KernelPCAFit,
    scripts={"python": script_plan},
    formulas=lambda settings, data: (
        kernel_formula(settings),
        r"\tilde{K} v_j = \lambda_j v_j",
        r"\mathrm{PC}_j(x) = \frac{1}{\sqrt{\lambda_j}} \sum_i v_{ji}\, \tilde{K}(x_i, x)",
    ),
    plots=("canvas", "projection", "gram"),
    geometric=True,
    keeps_classes=True,
)
