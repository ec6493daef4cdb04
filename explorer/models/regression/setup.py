"""A regression's settings, and the terms, design matrices and costs that they define."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.data.table import MOST_VALUES
from explorer.errors import DataError, Remedy, SettingError
from explorer.models.classes import one_vs_rest, row_weights
from explorer.models.common import SCALING
from explorer.models.optimising import optimiser_of
from explorer.models.selection.sweep import log_range
from explorer.models.settings import Choice, Count, Effect, Names, Number, Settings, Switch
from explorer.numerics.optimise.costs import LinearCost, LogisticCost, RegressionCost
from explorer.numerics.optimise.design import (
    GLANCE,
    Basis,
    Design,
    centred_design,
    scaled_design,
    scaling_of,
)
from explorer.numerics.optimise.optimisers import Optimiser
from explorer.numerics.optimise.terms import Term, Terms, count_terms, parse_term, polynomial_terms
from explorer.numerics.scaling import LARGEST_VALUE, fit_scaling

MOST_TERMS = 5_000
# A fit's time grows with the cube of its number of terms, and a search makes hundreds of fits.
MOST_TERMS_SWEPT = 500
# Dropping terms one by one takes about n²/2 fits in each fold, for n terms.
MOST_TERMS_PRUNED = 100
# λ competes with a term's sum of squares, which is m times its variance. It has almost no effect
# at WEAKEST times the variance, and flattens the fit at STRONGEST times the sum.
WEAKEST, STRONGEST = 1e-4, 10
# Under L1, λ's candidates go down to this share of the λ at which every θⱼ is zero.
WEAKEST_L1 = 1e-5
# Enough rows to estimate a term's variance to within the spacing of λ's candidates.
SAMPLE = 1000


def _term_count(data: Dataset, degree: int) -> int:
    return count_terms(len(data.features), degree, data.encoding.exclusive)


def _degrees(data: Dataset, settings: Settings) -> list[int]:
    """The degrees whose terms are within the limits and, past degree 2, no more than the rows."""
    m, found = len(data), [1]
    most = MOST_TERMS_PRUNED if settings.is_auto(DROP) else MOST_TERMS_SWEPT
    for degree in range(2, DEGREE.span[1] + 1):
        count = _term_count(data, degree)
        if count > (most if degree == 2 else min(most, m)) or count == _term_count(
            data, degree - 1
        ):
            break
        try:
            choose_terms(data, Settings({DEGREE.name: degree}))
        except DataError:
            break
        found.append(degree)
    return found


def _lambdas(data: Dataset, settings: Settings) -> list[float]:
    degree = 1 if settings.is_auto(DEGREE) else settings[DEGREE]
    terms = choose_terms(data, Settings({DEGREE.name: degree}))
    per_decade = 4 if settings[PENALTY] == "l1" else 2
    rising = log_range(LAMBDA, *lambda_range(data, settings, terms), per_decade)
    # For classes λ = 0 is no candidate, since it may leave no optimum.
    return rising[::-1] if data.classes else [*rising[::-1], 0.0]


def lambda_range(data: Dataset, settings: Settings, terms: Terms) -> tuple[float, float]:
    """From a λ that has almost no effect, to one that flattens the fit."""
    if settings[PENALTY] == "l1":
        # Rounding to a candidate must not take the top of the range below the least such λ.
        top = 1.5 * (_zeroing_lambda(data, settings, terms) or 1.0)
        return WEAKEST_L1 * top, top
    T = terms.expand(data.X[:: 1 + len(data) // SAMPLE])
    with np.errstate(all="ignore"):
        scaling = fit_scaling(T, settings[SCALING])
        sizes = scaling(T).var(axis=0)
        if not settings[INTERCEPT]:
            sizes += (T / scaling.spread).mean(axis=0) ** 2
    sizes = sizes[sizes > 0] if (sizes > 0).any() else np.ones(1)
    return WEAKEST * sizes.min(), STRONGEST * len(data) * sizes.max()


def _zeroing_lambda(data: Dataset, settings: Settings, terms: Terms) -> float:
    """The least λ at which L1 makes every θⱼ zero: the largest |Σ w(h − y)xⱼ| for that flat h."""
    kind = LogisticCost if data.classes else LinearCost
    regression = Regression(data, settings.updated({LAMBDA.name: 1.0}), kind, terms)
    largest = 0.0
    with np.errstate(all="ignore"):
        for cost in regression.centred.costs:
            assert cost.l1 is not None
            w = np.ones(len(data)) if cost.weights is None else cost.weights
            errors = cost.y - (np.average(cost.y, weights=w) if cost.X.intercept else 0)
            sums = (w * errors) @ cost.X.columns / (2 if data.classes else 1)  # y is ±1, not 0 or 1
            largest = max(largest, abs(sums / cost.l1[cost.X.intercept :]).max(initial=0))
    return float(largest) if np.isfinite(largest) else 0.0


DEGREE: Count = Count(
    "degree",
    label="degree",
    default=1,
    auto=True,
    span=(1, 15),
    candidates=_degrees,
    help="Use every product of the features up to this total degree.",
)
DROP = Names(
    "drop",
    label="terms",
    default=(),
    auto=True,
    inverted=True,
    outdated_by=("x", "y"),
    more=True,
    help="The terms to leave out, such as x1^2 or x1*x2.",
)
LAMBDA: Number = Number(
    "lambda",
    symbol="λ",
    label="regularisation",
    default=0.0,
    auto=True,
    span=(1e-4, 1000),
    bounds=(0, 1e12),
    log=True,
    candidates=_lambdas,
    help="How hard every θ but θ₀ is pulled towards zero.",
)
PENALTY = Choice(
    "penalty",
    label="penalty",
    default="l2",
    options={"l2": "L2 (ridge)", "l1": "L1 (lasso)"},
    effect=Effect.REPLAY,
    help="What λ multiplies: the squares of θ, or their sizes, which makes some exactly zero.",
)
INTERCEPT = Switch(
    "intercept",
    label="intercept θ₀",
    default=True,
    more=True,
    effect=Effect.REPLAY,
    help="Off fixes θ₀ at 0 in the data's units, so that the fit passes through the origin.",
)
LOSS = Choice(
    "loss",
    label="loss",
    default="log",
    options={"log": "Log loss", "squared": "Squared error"},
    more=True,
    effect=Effect.REPLAY,
    help="What a wrong answer costs. The log loss is convex; the squared error is not.",
)


class Formulation(NamedTuple):
    """The costs, one for each θ that is fitted, and the coordinates that θ is in."""

    basis: Basis
    costs: tuple[RegressionCost, ...]


@dataclass(frozen=True, eq=False)
class Regression:
    data: Dataset
    settings: Settings
    kind: type[RegressionCost]
    terms: Terms

    @property
    def has_l1(self) -> bool:
        return has_l1(self.settings)

    @property
    def optimiser(self) -> Optimiser:
        """The one that the settings name, in its proximal form under an L1 penalty."""
        plain = optimiser_of(self.settings)
        return plain.proximal if self.has_l1 and plain.proximal else plain

    @cached_property
    def scaled(self) -> Formulation:
        """The problem over the scaled terms, which descent works on and the plots show."""
        scaling, intercept = self.settings[SCALING], self.settings[INTERCEPT]
        basis, design = scaled_design(self.data.X, self.terms, scaling, intercept)
        costs = self._costs(design, self.settings[LAMBDA], np.ones(len(self.terms)))
        return Formulation(basis, costs)

    @cached_property
    def centred(self) -> Formulation:
        """The same problem in well-conditioned coordinates, for the exact solvers."""
        return Formulation(self._centred[0], self.centred_costs(self.settings[LAMBDA]))

    def centred_costs(self, strength: float) -> tuple[RegressionCost, ...]:
        """The costs of `centred` at any λ, provided that the regression's own is above zero."""
        _, design, spread = self._centred
        return self._costs(design, strength, spread)

    @cached_property
    def _centred(self) -> tuple[Basis, Design, Vector]:
        free = not self.settings[LAMBDA]
        basis, design = centred_design(self.data.X, self.terms, free, self.settings[INTERCEPT])
        scaling = basis.scaling if free else scaling_of(basis, design, self.settings[SCALING])
        return basis, design, scaling.spread

    @property
    def scaled_basis(self) -> Basis:
        """The basis of `scaled`, without making its design matrix where that can be avoided."""
        basis, (cost, *_) = self.centred
        if basis.centre is not None:
            return self.scaled.basis
        return replace(basis, scaling=scaling_of(basis, cost.X, self.settings[SCALING]))

    def _costs(self, design: Design, strength: float, spread: Vector) -> tuple[RegressionCost, ...]:
        """The columns have not been divided by `spread`, so each λⱼ makes up for that."""
        penalty, l1 = np.zeros(design.width), None
        if self.has_l1:
            l1 = np.append(penalty[: design.intercept], strength * spread)
        else:
            penalty[design.intercept :] = strength * spread**2
        return tuple(self.kind(design, y, penalty, l1, self._weights) for y in self._targets)

    @cached_property
    def _weights(self) -> Vector | None:
        return row_weights(self.data, self.settings)

    @cached_property
    def _targets(self) -> list[Vector]:
        """y for each θ that is fitted: the numbers, or +1 for its class and −1 for the rest."""
        assert self.data.y is not None
        return list(one_vs_rest(self.data)) if self.data.classes else [self.data.y]


def has_l1(settings: Settings) -> bool:
    """Whether J has an L1 term. At λ = 0 it has none, whatever `penalty` says."""
    return settings[PENALTY] == "l1" and bool(settings[LAMBDA])


def choose_terms(data: Dataset, settings: Settings) -> Terms:
    """The terms that `degree` and `drop` ask for, if they are within the limits."""
    (m, n), degree = data.X.shape, settings[DEGREE]
    count = _term_count(data, degree)
    if count > MOST_TERMS or m * count > MOST_VALUES:
        raise _too_many(data, degree)
    _check_magnitudes(data.X, degree)
    dropped = frozenset(_term(name, data) for name in settings[DROP])
    terms = polynomial_terms(n, degree, dropped, data.encoding.exclusive)
    if not terms and not settings[INTERCEPT]:
        raise SettingError(
            "With no terms and no intercept there is nothing to fit. Keep one or the other.",
            Remedy("Keep the intercept", {INTERCEPT.name: None}),
        )
    return terms


def _check_magnitudes(X: Matrix, degree: int) -> None:
    """No term's square may overflow or underflow. At degree 1 the solver detects an overflow."""
    largest = LARGEST_VALUE ** (1 / degree)
    what = "x" if degree == 1 else f"x to the power {degree}"
    if degree > 1 and abs(X).max() > largest:
        raise too_large(what)
    # The first row rules out underflow in most tables. A sample of rows does so for most columns.
    if abs(X[0]).min() >= 1 / largest:
        return
    suspects = abs(X[:: len(X) // GLANCE + 1]).max(axis=0) < 1 / largest
    peaks = abs(X[:, suspects]).max(axis=0)
    if ((peaks > 0) & (peaks < 1 / largest)).any():
        raise DataError(f"{what} is too small to compute with. Measure the data in smaller units.")


def too_large(what: str) -> DataError:
    return DataError(f"{what} is too large to compute with. Measure the data in larger units.")


def _too_many(data: Dataset, degree: int) -> DataError:
    (m, n), count = data.X.shape, _term_count(data, degree)
    message = f"Degree {degree} in {n:,} features makes {count:,} terms"
    if count > MOST_TERMS:
        message += f", and the limit is {MOST_TERMS:,}."
    else:
        message += f": {m * count:,} values, and the limit is {MOST_VALUES // 10**6} million."
    most = min(MOST_TERMS, MOST_VALUES // m)
    if highest := sum(_term_count(data, lower) <= most for lower in range(1, degree)):
        remedy = Remedy(f"Use degree {highest}", {DEGREE.name: highest})
        return DataError(f"{message} Use degree {highest} or less.", remedy)
    return DataError(f"{message} Choose fewer columns as x.")


def _term(name: str, data: Dataset) -> Term:
    """A term above the present degree is accepted, as it is left out already."""
    n, term = len(data.features), parse_term(name)
    if term and term[-1] < n:
        return term
    if name in data.features:
        return (data.features.index(name),)
    features = "x1" if n == 1 else f"x1 to x{n}"
    raise SettingError(
        f"There is no term {name!r:.60} to drop. Terms are products of {features}, such as x1^2.",
        Remedy("Keep every term", {DROP.name: None}),
    )
