"""The plan of the script that repeats an SVM's fit."""

from typing import Any

import numpy as np

from explorer.models.common import SCALING
from explorer.models.scripts.kernels import scaling_parts
from explorer.models.scripts.plan import Listing, Plan, scoring_parts
from explorer.models.svm.fit import SvmFit
from explorer.numerics.kernels.kernel import Linear
from explorer.numerics.run import Status


def script_plan(fit: SvmFit) -> Plan:
    kernel, many = fit.setup.kernel, fit.machines > 1
    if fit.outcome.status is not Status.CONVERGED or not kernel.mercer:
        return _svm_from_its_alphas(fit)
    constants: dict[str, Any] = {"m": len(fit.data), "C": fit.setup.C}
    constants |= {"classes": fit.machines} if many else {}
    parts = [f"scaling {fit.settings[SCALING]}", "machine", "labelled", *scaling_parts(kernel)]
    parts += ["many svms" if many else "one svm", "w and b" if isinstance(kernel, Linear) else "b"]
    parts += scoring_parts(fit)
    if kernel.svc_arguments:  # scikit-learn then does not need the whole Gram matrix in memory
        return Plan(["svm"], parts, constants | kernel.values(), {"options": kernel.svc_arguments})
    words, tree = {"options": "kernel=kernel"}, kernel.written_out()
    return Plan(["cdist", "svm"], ["kernel", *parts], constants, words, kernel=tree)


def _svm_from_its_alphas(fit: SvmFit) -> Plan:
    """A script that lists α and b, for a fit that depends on the steps that our solver took."""
    kernel, weights = fit.setup.kernel, fit.weights()
    support = np.flatnonzero(weights.any(axis=1)) if weights.any() else np.array([0])
    parts = ["kernel", f"scaling {fit.settings[SCALING]}", "labelled", *scaling_parts(kernel)]
    parts += ["given svms", "given w and b" if isinstance(kernel, Linear) else "given b"]
    parts += [] if fit.machines > 1 else ["one score"]
    return Plan(
        ["cdist"],
        [*parts, *scoring_parts(fit)],
        {"m": len(fit.data), "b": [float(step.b) for step in fit.trace[-1]]},
        remark="Another solver could end elsewhere, so the script holds the app's own α and b.",
        kernel=kernel.written_out(),
        listing=Listing("alphas", np.column_stack([support, weights[support]])),
    )
