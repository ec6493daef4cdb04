"""The part of a script that repeats an optimiser's steps."""

from collections.abc import Sequence

from explorer.errors import Remedy, SettingError
from explorer.models.optimising import OPTIMIZER, OptimisedFit
from explorer.models.scripts.plan import Listing, Plan
from explorer.numerics.optimise.costs import Cost
from explorer.numerics.optimise.optimisers import Replay
from explorer.numerics.run import Status


def optimiser_plan(
    fit: OptimisedFit,
    language: str,
    loss: str,
    costs: Sequence[Cost],
    at_minimum: list[bool],
    convex: bool,
) -> Plan:
    """The plan of `minimise`. `Replay` says what the last three arguments are."""
    optimiser, steps = fit.optimiser, [step.number for step in fit.history[-1]]
    if not any(steps):
        return Plan([], ["no steps"], {})
    if not optimiser.script or f"@@ {language} " not in optimiser.script.read_text("utf-8"):
        raise SettingError(
            f"{optimiser.title} has no {language.title()} script. Choose another optimiser.",
            Remedy("Use the usual optimiser", {OPTIMIZER.name: None}),
        )
    converged, with_scipy = convex and fit.outcome.status is Status.CONVERGED, language == "python"
    run = Replay(costs, fit.thetas[0], steps, fit.tuning, convex, converged, at_minimum, with_scipy)
    recipe = optimiser.recipe(run)
    constants: dict[str, object] = {}
    if recipe.steps:
        constants["steps"] = recipe.steps if fit.machines > 1 else recipe.steps[0]
    constants |= {name: getattr(fit.tuning, name) for name in optimiser.uses}
    hessian = [f"hessian {loss}"] if recipe.calls_hessian else []
    return Plan(
        list(recipe.imports),
        [*hessian, *(f"optimiser {part}" for part in recipe.parts)],
        {**constants, **recipe.constants},
        recipe.words,
        recipe.remark,
        listing=recipe.listing and Listing(f"optimiser {recipe.listing[0]}", recipe.listing[1]),
        optimiser=optimiser.script,
    )
