"""The script that repeats a regression."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from explorer.arrays import Vector
from explorer.models.common import ITERATIONS, SCALING, START
from explorer.models.optimising import starting_point
from explorer.models.regression.fit import RegressionFit
from explorer.models.regression.setup import INTERCEPT, LAMBDA, LOSS
from explorer.models.scripts.optimisers import optimiser_plan
from explorer.models.scripts.plan import Plan, scoring_parts
from explorer.numerics.optimise.design import scaled_design
from explorer.numerics.run import Status
from explorer.numerics.scaling import fit_scaling

# Past this condition number, a plain solver loses digits that are printed.
ILL_CONDITIONED = 1e10
# A relative error that no printed digit shows.
UNSEEN = 1e-9

# By language, the text for each $name in the templates' costs.
WORDS = {
    "python": {
        "l2": {
            "penalty_value": " + penalty(theta) @ theta / 2",
            "penalty_slope": " + penalty(theta)",
            "penalty_curvature": " + np.diag(penalty(np.ones_like(theta)))",
        },
        "l1": {"penalty_value": " + l1_slopes(theta) @ abs(theta)"},
        "weighted": {"w": "w * ", "weights": ", w", "batch_weights": ", w[rows]"},
    },
    "octave": {
        "l2": {
            "penalty_value": " + theta' * penalty(theta, s) / 2",
            "penalty_slope": " + penalty(theta, s)",
            "penalty_curvature": " + diag(penalty(ones(size(theta)), s))",
        },
        "l1": {"penalty_value": " + l1Slopes(theta, s)' * abs(theta)"},
        "weighted": {"w": "w .* ", "weights": ", w", "batch_weights": ", w(some)"},
    },
}


def script_plan(fit: RegressionFit, language: str) -> Plan:
    settings, data, terms, many = fit.settings, fit.data, fit.terms, fit.machines > 1
    loss = settings[LOSS] if data.classes else "linear"
    start = starting_point(settings, len(terms) + 1, fit.machines)
    l1, weighted = fit.regression.has_l1, fit.formulation.costs[0].weights is not None
    if not settings[INTERCEPT]:
        start[:, 0] = 0
    finished = fit.outcome.status is Status.CONVERGED or ITERATIONS not in settings
    convex, costs = fit.kind.convex, fit.formulation.costs
    at_minimum = [convex and finished and optimum.exists for optimum in fit.optima]
    optimiser = optimiser_plan(fit, language, loss, costs, at_minimum, convex)
    constants = {"m": len(data), "lambda": settings[LAMBDA], **optimiser.constants}
    (scaling, centre), remark = _coordinates(fit, f"hessian {loss}" in optimiser.parts), ""
    if scaling != settings[SCALING]:
        remark = "The terms are standardised here, to keep their digits. "
        if settings[LAMBDA]:
            standard = fit_scaling(terms.expand(data.X), scaling).spread
            ratios = fit.regression.scaled.basis.scaling.spread / standard
            constants["lambda"] = settings[LAMBDA] * np.append(0, ratios ** (1 if l1 else 2))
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
        *(f"scaling {scaling}", "l1 penalty" if l1 else "penalty"),
        *(["shrink"] if l1 and fit.optimiser.has_alpha else []),
        *(*(["sigmoid"] if data.classes else []), f"cost {loss}", *optimiser.parts, "regression"),
        *("with intercept" if settings[INTERCEPT] else "no intercept", "start"),
        *(["weights"] if weighted else []),
        *("many machines" if many else "one machine", "units"),
        *([] if centre is None else ["uncentred"]),
        "theta",
        *scoring_parts(fit),
    ]
    remark = f"{remark} {optimiser.remark}".strip()
    words = {**optimiser.words, **_words(language, l1, weighted)}
    return replace(
        optimiser, parts=parts, constants=constants, words=words, remark=remark, terms=terms
    )


def _words(language: str, l1: bool, weighted: bool) -> dict[str, str]:
    known = WORDS[language]
    words = {name: "" for group in known.values() for name in group} | known["l1" if l1 else "l2"]
    if weighted:
        words |= known["weighted"] | {"data": ", X, y, w", "arguments": "X, y, w"}
    return words


SCRIPTS: dict[str, Callable[[RegressionFit], Plan]] = {
    language: partial(script_plan, language=language) for language in ("python", "octave")
}


def _coordinates(fit: RegressionFit, uses_hessian: bool) -> tuple[str, Vector | None]:
    """The script's scaling and origin of x: the user's own, unless rounding would spoil θ.

    An exact solver makes the same predictions in any coordinates, but for the digits lost.
    """
    own = fit.settings[SCALING], None
    start_matters = START in fit.settings and fit.outcome.status is not Status.CONVERGED
    if not (fit.optimiser.exact and fit.kind.convex) or start_matters:
        return own
    if fit.landscape().condition < ILL_CONDITIONED:
        return own
    # A Hessian is like XᵀX, which has the square of X's condition number.
    cutoff = 1 / ILL_CONDITIONED ** (0.5 if uses_hessian else 1)

    scores = fit.training_scores()
    sizes = abs(scores) + np.median(abs(scores)) + np.finfo(float).tiny

    def miss(choice: tuple[str, Vector | None]) -> float:
        """How far a plain solver in these coordinates is from reproducing the fit's scores."""
        scaling, centre = choice
        x = fit.data.X - (0 if centre is None else centre)
        X = scaled_design(x, fit.terms, scaling, fit.basis.intercept)[1].whole()
        errors = X @ np.linalg.lstsq(X, scores, rcond=cutoff)[0] - scores
        return max(float((abs(errors) / sizes).max()), UNSEEN)

    return min([own, ("standard", None), ("standard", fit.basis.centre)], key=miss)
