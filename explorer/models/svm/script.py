"""The plan of the script that repeats an SVM's fit."""

from typing import Any

import numpy as np

from explorer.models.common import CLASS_WEIGHT, SCALING
from explorer.models.kernels.script import scaling_parts
from explorer.models.scripts.plan import Listing, Plan, scoring_parts
from explorer.models.svm.fit import DualFit
from explorer.models.svm.setup import EPSILON
from explorer.numerics.run import Status


def script_plan(fit: DualFit) -> Plan:
    kernel, many = fit.setup.kernel, fit.machines > 1
    if fit.outcome.status is not Status.CONVERGED or not kernel.mercer:
        return _from_its_alphas(fit)
    constants: dict[str, Any] = {"m": len(fit.data), "C": fit.setup.C}
    constants |= {"classes": fit.machines} if many else {}
    # With these arguments scikit-learn does not need the whole Gram matrix in memory.
    words = {"options": kernel.svc_arguments or "kernel=kernel", "weights": ""}
    if fit.data.classes:
        imports, training = ["svm"], ["machine"]
        fitting = ["many svms" if many else "one svm", "w and b" if fit.linear else "b"]
        if fit.settings[CLASS_WEIGHT] == "balanced":
            words["weights"] = ", balanced"
            fitting = ["balanced rows", *fitting]
    else:
        constants["epsilon"] = fit.settings[EPSILON]
        imports, training = ["svr"], []
        fitting = [_target_part(fit), "svr", "svr w and b" if fit.linear else "svr b"]
    parts = [f"scaling {fit.settings[SCALING]}", *training, "labelled", *scaling_parts(kernel)]
    parts += [*fitting, *scoring_parts(fit)]
    if kernel.svc_arguments:
        return Plan(imports, parts, constants | kernel.values(), words)
    tree = kernel.written_out()
    return Plan(["cdist", *imports], ["kernel", *parts], constants, words, kernel=tree)


def _target_part(fit: DualFit) -> str:
    return "y unscaled" if fit.settings[SCALING] == "none" else "y standardised"


def _from_its_alphas(fit: DualFit) -> Plan:
    """A script that lists α and b, for a fit that depends on the steps that our solver took."""
    kernel = fit.setup.kernel
    weights, b = fit.in_data_units()
    support = np.flatnonzero(weights.any(axis=1)) if weights.any() else np.array([0])
    parts = ["kernel", f"scaling {fit.settings[SCALING]}", "labelled", *scaling_parts(kernel)]
    parts += ["given svms", "given dual"] if fit.data.classes else ["given svms"]
    parts += ["given w and b" if fit.linear else "given b"]
    parts += [] if fit.machines > 1 else ["one score"]
    return Plan(
        ["cdist"],
        [*parts, *scoring_parts(fit)],
        {"m": len(fit.data), "b": b.tolist()},
        remark="Another solver could end elsewhere, so the script holds the app's own α and b.",
        kernel=kernel.written_out(),
        listing=Listing("alphas", np.column_stack([support, weights[support]])),
    )
