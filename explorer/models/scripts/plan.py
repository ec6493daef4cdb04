"""What a script is made of, in any language: parts of a template, and the values to fill in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

from explorer.arrays import Matrix
from explorer.models.fit import Fit
from explorer.numerics.expressions.language import Expression
from explorer.numerics.optimise.terms import Terms
from explorer.numerics.optimise.typed_cost import TypedCost


class Listing(NamedTuple):
    """Numbers too many for the top of the script. They follow the points."""

    part: str
    rows: Matrix


@dataclass(frozen=True)
class Plan:
    imports: list[str]
    parts: list[str]  # the names of the template's parts, in order
    constants: dict[str, Any]
    words: Mapping[str, str] = field(default_factory=dict)  # the text for each $name in the parts
    remark: str = ""
    terms: Terms | None = None
    cost: TypedCost | None = None
    kernel: Expression | None = None
    listing: Listing | None = None
    # An optimiser's script file. Its part `@@ python x` joins the template's as `optimiser x`.
    optimiser: Traversable | None = None


def decision_words(fit: Fit) -> dict[str, str]:
    """`above` ends the test of a score for the second class, and `plus_cut` shifts a 0 to match."""
    decision = fit.decision
    cut = repr(decision.cut) if decision.moved else "0"
    return {
        "above": f"{'>' if decision.positive else '>='} {cut}",
        "plus_cut": f" + {cut}" if decision.moved else "",
    }


def decision_remark(fit: Fit) -> str:
    decision = fit.decision
    if not decision.moved:
        return ""
    what = "probability" if decision.probabilistic else "score"
    return (
        f"Class {decision.positive} is predicted where its {what} is above {decision.threshold:g}, "
        f"which puts the boundary at a score of {decision.cut:.4g}."
    )


def scoring_parts(fit: Fit) -> list[str]:
    measure = "accuracy" if fit.data.classes else "r2"
    deciding = "many classes" if len(fit.data.classes) > 2 else "two classes"
    parts = [deciding, measure] if fit.data.classes else [measure]
    return [*parts, f"test {measure}"] if fit.data.test else parts
