"""The plan of each model's script."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from explorer.arrays import Vector
from explorer.models.common import SCALING, START
from explorer.models.function import FunctionFit
from explorer.models.kernel_pca import COMPONENTS, KernelPCAFit
from explorer.models.kmeans import KMeansFit
from explorer.models.optimising import OPTIMIZER, starting_point
from explorer.models.regression.fit import RegressionFit
from explorer.models.regression.logistic import LOSS
from explorer.models.regression.setup import LAMBDA
from explorer.models.scripts.optimisers import optimiser_plan
from explorer.models.scripts.plan import Listing, Plan
from explorer.models.svm.fit import SvmFit
from explorer.numerics.expressions.language import Expression
from explorer.numerics.kernels.kernel import KERNELS, Kernel, Linear
from explorer.numerics.kernels.typed_kernel import LANGUAGE, Typed
from explorer.numerics.optimise.design import scaled_design
from explorer.numerics.optimise.optimisers import OPTIMISERS
from explorer.numerics.run import Status
from explorer.numerics.scaling import fit_scaling

# Past this condition number, a plain solver loses digits that are printed.
ILL_CONDITIONED = 1e10
# A relative error that no printed digit shows.
UNSEEN = 1e-9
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


def regression(fit: RegressionFit, with_numpy: bool = True) -> Plan:
    settings, data, terms, many = fit.settings, fit.data, fit.terms, fit.machines > 1
    loss = settings[LOSS] if data.classes else "linear"
    start = starting_point(settings, len(terms) + 1, fit.machines)
    optimiser = optimiser_plan(fit, loss, with_numpy)
    constants = {"m": len(data), "lambda": settings[LAMBDA], **optimiser.constants}
    (scaling, centre), remark = _coordinates(fit), ""
    if scaling != settings[SCALING]:
        remark = "The terms are standardised here, to keep their digits. "
        if settings[LAMBDA]:
            standard = fit_scaling(terms.expand(data.X), scaling).spread
            ratios = fit.regression.scaled.basis.scaling.spread / standard
            constants["lambda"] = settings[LAMBDA] * np.append(0, ratios**2)
            remark += "Each has the λ that gives the same cost."
    if centre is not None:
        powers = [np.bincount(term, minlength=terms.features) for term in terms.products]
        constants |= {"centre": centre, "powers": np.array([0 * powers[0], *powers])}
        remark += "The powers of x would be all but parallel, so the fit uses those of x − centre."
        start = 0 * start  # the minimum does not depend on it
    constants |= {"start": start, "classes": fit.machines} if many else {"start": start[0]}
    parts = [
        "plain terms" if terms.degree == 1 and len(terms) == terms.features else "terms",
        *([] if centre is None else ["binomial"]),
        *(f"scaling {scaling}", "penalty", *(["sigmoid"] if data.classes else []), f"cost {loss}"),
        *(*optimiser.parts, "regression", "many machines" if many else "one machine", "units"),
        *([] if centre is None else ["uncentred"]),
        "theta",
        *_scoring(fit),
    ]
    remark = f"{remark} {optimiser.remark}".strip()
    return replace(optimiser, parts=parts, constants=constants, remark=remark, terms=terms)


def function(fit: FunctionFit, with_numpy: bool = True) -> Plan:
    optimiser = optimiser_plan(fit, "typed", with_numpy)
    constants = {**optimiser.constants, "start": fit.thetas[0, 0]}
    parts = ["cost typed", *optimiser.parts, "function"]
    return replace(optimiser, parts=parts, constants=constants, cost=fit.cost)


def svm(fit: SvmFit) -> Plan:
    kernel, many = fit.setup.kernel, fit.machines > 1
    if fit.outcome.status is not Status.CONVERGED or not kernel.mercer:
        return _svm_from_its_alphas(fit)
    constants: dict[str, Any] = {"m": len(fit.data), "C": fit.setup.C}
    constants |= {"classes": fit.machines} if many else {}
    parts = [f"scaling {fit.settings[SCALING]}", "machine", "labelled", *_scaled(kernel)]
    parts += ["many svms" if many else "one svm", "w and b" if isinstance(kernel, Linear) else "b"]
    parts += _scoring(fit)
    if options := SVC_OPTIONS.get(_name(kernel)):
        constants |= {name: getattr(kernel, name) for name in kernel.parameters()}
        return Plan(["svm"], parts, constants, {"options": options})
    words, tree = {"options": "kernel=kernel"}, _written_out(kernel)
    return Plan(["cdist", "svm"], ["kernel", *parts], constants, words, kernel=tree)


def _svm_from_its_alphas(fit: SvmFit) -> Plan:
    """Where the answer depends on the solver's own steps, which scikit-learn would not repeat."""
    kernel, weights = fit.setup.kernel, fit.weights()
    support = np.flatnonzero(weights.any(axis=1)) if weights.any() else np.array([0])
    parts = ["kernel", f"scaling {fit.settings[SCALING]}", "labelled", *_scaled(kernel)]
    parts += ["given svms", "given w and b" if isinstance(kernel, Linear) else "given b"]
    parts += [] if fit.machines > 1 else ["one score"]
    return Plan(
        ["cdist"],
        [*parts, *_scoring(fit)],
        {"m": len(fit.data), "b": [float(step.b) for step in fit.trace[-1]]},
        remark="Another solver could end elsewhere, so the script holds the app's own α and b.",
        kernel=_written_out(kernel),
        listing=Listing("alphas", np.column_stack([support, weights[support]])),
    )


def kmeans(fit: KMeansFit) -> Plan:
    steps = fit.steps[-1]
    parts = [f"scaling {fit.settings[SCALING]}", "unlabelled", "scaled", "centroids"]
    parts += ["kmeans", "clusters"] if steps else ["clusters"]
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
OCTAVE_PLANS: dict[str, Callable[[Any], Plan]] = {
    "linear": partial(regression, with_numpy=False),
    "logistic": partial(regression, with_numpy=False),
    "function": partial(function, with_numpy=False),
}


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

    scores = fit.training_scores()
    sizes = abs(scores) + np.median(abs(scores)) + np.finfo(float).tiny

    def miss(choice: tuple[str, Vector | None]) -> float:
        """How far a plain solver in these coordinates is from holding the fit's scores."""
        scaling, centre = choice
        x = fit.data.X - (0 if centre is None else centre)
        X = scaled_design(x, fit.terms, scaling)[1].whole()
        errors = X @ np.linalg.lstsq(X, scores, rcond=faintest)[0] - scores
        return max(float((abs(errors) / sizes).max()), UNSEEN)

    return min([own, ("standard", None), ("standard", fit.basis.centre)], key=miss)


def _scoring(fit: RegressionFit | SvmFit) -> list[str]:
    measure = "accuracy" if fit.data.classes else "r2"
    deciding = "many classes" if fit.machines > 1 else "two classes"
    parts = [deciding, measure] if fit.data.classes else [measure]
    return [*parts, f"test {measure}"] if fit.data.test else parts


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
