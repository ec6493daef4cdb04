"""What the script of each model is made of, in any language: its parts and its constants."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from explorer.arrays import Vector
from explorer.models.common import ITERATIONS, SCALING, START
from explorer.models.function import FunctionFit
from explorer.models.kernel_pca import COMPONENTS, KernelPCAFit
from explorer.models.kmeans import KMeansFit
from explorer.models.logistic import LOSS
from explorer.models.optimising import OPTIMIZER, starting_point
from explorer.models.regression_fit import RegressionFit
from explorer.models.regression_setup import LAMBDA
from explorer.models.svm_fit import SvmFit
from explorer.numerics.design import scaled_design
from explorer.numerics.expression import Expression
from explorer.numerics.kernels import KERNELS, Kernel, Linear
from explorer.numerics.optimisers import OPTIMISERS
from explorer.numerics.run import Status
from explorer.numerics.scaling import fit_scaling
from explorer.numerics.terms import Terms
from explorer.numerics.typed_cost import TypedCost
from explorer.numerics.typed_kernel import LANGUAGE, Typed

LIBRARY_METHODS = {"cg": "CG", "bfgs": "BFGS", "lbfgs": "L-BFGS-B"}
# Past this condition number, a plain solver loses digits that are printed.
ILL_CONDITIONED = 1e10
# The app's Newton steps to a sure minimum take short cuts. So many plain ones arrive there too.
NEWTON_STEPS = 30
KERNEL_FORMULAS = {
    "gaussian": "exp(-dist^2 / (2 * ({})^2))",
    "linear": "dot",
    "polynomial": "(1 + dot)^({})",
    "sigmoid": "tanh(({}) * dot + ({}))",
}
# For these, scikit-learn does not need the whole Gram matrix in memory.
SVC_OPTIONS = {
    "gaussian": 'kernel="rbf", gamma=1 / (2 * SIGMA**2)',
    "linear": 'kernel="linear"',
    "polynomial": 'kernel="poly", degree=POWER, gamma=1, coef0=1',
}


@dataclass(frozen=True)
class Plan:
    imports: list[str]
    parts: list[str]  # the names of the template's parts, in order
    constants: dict[str, Any]
    words: Mapping[str, str] = field(default_factory=dict)  # that the parts ask for by name
    remark: str = ""
    terms: Terms | None = None
    cost: TypedCost | None = None
    kernel: Expression | None = None


def regression(fit: RegressionFit) -> Plan:
    settings, data, terms, many = fit.settings, fit.data, fit.terms, fit.machines > 1
    loss = settings[LOSS] if data.classes else "linear"
    start = starting_point(settings, len(terms) + 1, fit.machines)
    optimiser = _optimiser(fit, loss, fit.kind.convex)
    constants = {"m": len(data), "lambda": settings[LAMBDA], **optimiser.constants}
    constants |= {"start": start, "classes": fit.machines} if many else {"start": start[0]}
    (scaling, centre), remark = _coordinates(fit), ""
    if scaling != settings[SCALING]:
        remark = "The terms are standardised here, to keep their digits. "
        if settings[LAMBDA]:
            standard = fit_scaling(terms.expand(data.X), scaling).spread
            ratios = fit.regression.scaled.basis.scaling.spread / standard
            constants["lambda"] = settings[LAMBDA] * np.append(0, ratios**2)
            remark += "Each has the λ that gives the same cost."
    if centre is not None:
        constants["centre"] = centre
        remark += "The powers of x would be all but parallel, so θ is for those of x − centre."
    parts = [
        "plain terms" if terms.degree == 1 and len(terms) == terms.features else "terms",
        *(f"scaling {scaling}", "penalty", *["sigmoid"] * bool(data.classes), f"cost {loss}"),
        *(*optimiser.parts, "regression", "many machines" if many else "one machine", "theta"),
        *_scoring(fit),
    ]
    return Plan(optimiser.imports, parts, constants, optimiser.words, remark, terms=terms)


def function(fit: FunctionFit) -> Plan:
    optimiser = _optimiser(fit, "typed", convex=False)
    constants = {**optimiser.constants, "start": fit.thetas[0, 0]}
    parts = ["cost typed", *optimiser.parts, "function"]
    return Plan(optimiser.imports, parts, constants, optimiser.words, cost=fit.cost)


def svm(fit: SvmFit) -> Plan:
    kernel, many = fit.setup.kernel, fit.machines > 1
    constants: dict[str, Any] = {"m": len(fit.data), "C": fit.setup.C}
    constants |= {"classes": fit.machines} if many else {}
    parts = [f"scaling {fit.settings[SCALING]}", "machine", "labelled", *_scaled(kernel)]
    parts += ["many svms" if many else "one svm", "w and b" if isinstance(kernel, Linear) else "b"]
    parts += _scoring(fit)
    remark = "scikit-learn's solver takes other steps, and may end elsewhere."
    remark *= fit.outcome.status is not Status.CONVERGED or not kernel.mercer
    if options := SVC_OPTIONS.get(_name(kernel)):
        constants |= {name: getattr(kernel, name) for name in kernel.parameters()}
        return Plan(["svm"], parts, constants, {"options": options}, remark)
    words, tree = {"options": "kernel=kernel"}, _written_out(kernel)
    return Plan(["cdist", "svm"], ["kernel", *parts], constants, words, remark, kernel=tree)


def kmeans(fit: KMeansFit) -> Plan:
    steps = fit.steps[-1]
    parts = [f"scaling {fit.settings[SCALING]}", "unlabelled", "scaled", "centroids"]
    parts += [*["kmeans"] * bool(steps), "clusters"]
    return Plan(["cdist", "kmeans"], parts, {"steps": steps, "start": fit.centroids(0)})


def kernel_pca(fit: KernelPCAFit) -> Plan:
    kernel, constants = fit.z.kernel, {"m": len(fit.data), "components": fit.settings[COMPONENTS]}
    parts = [f"scaling {fit.settings[SCALING]}", "kernel", "unlabelled", *_scaled(kernel)]
    imports = ["cdist", "kernel-pca"]
    return Plan(imports, [*parts, "kernel-pca"], constants, kernel=_written_out(kernel))


PLANS: dict[str, Callable[[Any], Plan]] = {
    "linear": regression,
    "logistic": regression,
    "function": function,
    "svm": svm,
    "kmeans": kmeans,
    "kernel-pca": kernel_pca,
}


def _optimiser(fit: RegressionFit | FunctionFit, loss: str, convex: bool) -> Plan:
    name, tuning, steps = fit.settings[OPTIMIZER], fit.tuning, fit.steps[-1]
    if name == "normal" and fit.settings[ITERATIONS] != 0:
        return Plan([], ["optimiser normal"], {})
    if name == "newton" and convex and fit.outcome.status is Status.CONVERGED:
        steps = max(steps, NEWTON_STEPS)
    if not steps:
        return Plan([], ["optimiser none"], {})
    constants: dict[str, Any] = {"steps": steps}
    if method := LIBRARY_METHODS.get(name):
        words = {"method": method, "tolerances": '"gtol": 0' + ', "ftol": 0' * (name == "lbfgs")}
        return Plan(["scipy"], ["optimiser library"], constants, words)
    if name == "newton":
        part = "optimiser newton" if convex else "optimiser newton, not convex"
        return Plan([], [f"hessian {loss}", part], constants)
    constants |= {each: getattr(tuning, each) for each in OPTIMISERS[name].uses}
    if "batch" in constants:
        batch = min(tuning.batch, len(fit.data))
        constants |= {"batch": batch, "decay": 1 / tuning.halved_after, "seed": tuning.seed}
    if tuning.backtracks:
        return Plan([], ["optimiser backtracking"], constants | {"momentum": tuning.momentum})
    return Plan([], [f"optimiser {name}"], constants)


def _coordinates(fit: RegressionFit) -> tuple[str, Vector | None]:
    """The scaling, and what to measure x from: the user's own, unless they would lose the answer.

    An exact solver makes the same predictions in any coordinates, but for the digits lost.
    """
    own, name = (fit.settings[SCALING], None), fit.settings[OPTIMIZER]
    start_matters = START in fit.settings and fit.outcome.status is not Status.CONVERGED
    if not (OPTIMISERS[name].exact and fit.kind.convex) or start_matters:
        return own
    if fit.landscape().condition < ILL_CONDITIONED:
        return own
    # Newton's method works with XᵀX, which has the square of X's condition number.
    faintest = 1 / ILL_CONDITIONED ** (1 if name == "normal" else 0.5)

    def rank(choice: tuple[str, Vector | None]) -> int:
        scaling, centre = choice
        _, design = scaled_design(
            fit.data.X - (0 if centre is None else centre), fit.terms, scaling
        )
        return int(np.linalg.matrix_rank(design.whole(), rtol=faintest))

    return max([own, ("standard", None), ("standard", fit.basis.centre)], key=rank)


def _scoring(fit: RegressionFit | SvmFit) -> list[str]:
    measure = "accuracy" if fit.data.classes else "r2"
    deciding = ["many classes" if fit.machines > 1 else "two classes"] * bool(fit.data.classes)
    return [*deciding, measure, *[f"test {measure}"] * bool(fit.data.test)]


def _scaled(kernel: Kernel) -> list[str]:
    return ["centred", "scaled"] if isinstance(kernel, Linear) else ["scaled"]


def _name(kernel: Kernel) -> str:
    return next((name for name, kind in KERNELS.items() if type(kernel) is kind), "")


def _written_out(kernel: Kernel) -> Expression:
    """In terms of dot, dist and the features alone."""

    def expand(node: Expression, args: list[Expression]) -> Expression:
        if formula := KERNEL_FORMULAS.get(str(node.head)):
            return LANGUAGE.parse(formula.format(*(arg.head for arg in args)))
        return Expression(node.head, tuple(args))

    if isinstance(kernel, Typed):
        return kernel.tree.fold(expand)
    values = [Expression(float(getattr(kernel, name))) for name in kernel.parameters()]
    return expand(Expression(_name(kernel)), values)
