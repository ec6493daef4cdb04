"""The five built-in models that scikit-learn fits: their estimators, formulas and scripts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from explorer.data.dataset import Dataset, Task
from explorer.models.common import CLASS_WEIGHT, SCALING, SEED, TASK
from explorer.models.estimators.bayes import BayesFit
from explorer.models.estimators.fit import Estimator, EstimatorFit, Maker, solve
from explorer.models.estimators.forest import ForestFit
from explorer.models.estimators.neighbours import NeighboursFit
from explorer.models.estimators.network import NetworkFit
from explorer.models.estimators.settings import (
    ACTIVATION,
    DECAY,
    DEPTH,
    EPOCHS,
    LAYERS,
    LEAF,
    NEIGHBOURS,
    RATE,
    SMOOTHING,
    TREES,
    VOTES,
)
from explorer.models.estimators.trees import TreeFit
from explorer.models.model import Model
from explorer.models.scripts.plan import Plan, scoring_parts
from explorer.models.settings import Setting, Settings

GROUP = "Other models"


def _neighbours(data: Dataset, settings: Settings) -> Estimator:
    from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

    kind = KNeighborsClassifier if data.classes else KNeighborsRegressor
    return kind(settings[NEIGHBOURS], weights=settings[VOTES])


def _tree(data: Dataset, settings: Settings) -> Estimator:
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    kind = DecisionTreeClassifier if data.classes else DecisionTreeRegressor
    return kind(**_growth(settings))


def _forest(data: Dataset, settings: Settings) -> Estimator:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    kind = RandomForestClassifier if data.classes else RandomForestRegressor
    return kind(settings[TREES], **_growth(settings))


def _growth(settings: Settings) -> dict[str, int]:
    limits = {"max_depth": settings[DEPTH], "min_samples_leaf": settings[LEAF]}
    return {**limits, "random_state": settings[SEED]}


def _bayes(data: Dataset, settings: Settings) -> Estimator:
    from sklearn.naive_bayes import GaussianNB

    return GaussianNB(var_smoothing=settings[SMOOTHING])


def _network(data: Dataset, settings: Settings) -> Estimator:
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    return (MLPClassifier if data.classes else MLPRegressor)(
        hidden_layer_sizes=settings[LAYERS],
        activation=settings[ACTIVATION],
        alpha=settings[DECAY],
        learning_rate_init=settings[RATE],
        max_iter=settings[EPOCHS],
        n_iter_no_change=30,  # with scikit-learn's 10, it often stops on an early plateau
        random_state=settings[SEED],
    )


def _script_plan(fit: EstimatorFit) -> Plan:
    kind, balanced = type(fit.estimator), fit.settings[CLASS_WEIGHT] == "balanced"
    parts = [f"scaling {fit.settings[SCALING] if fit.scaled else 'none'}", "labelled", "scaled"]
    if fit.classifies:
        parts += ["balanced rows"] if balanced else []
        parts += ["classifier", "odds of two" if len(fit.data.classes) == 2 else "odds of many"]
    else:
        standardised = isinstance(fit, NetworkFit) and fit.y_scaling
        parts += ["y standardised" if standardised else "y unscaled", "regressor"]
    changed = kind().get_params().items() ^ fit.estimator.get_params().items()
    arguments = [(name, getattr(fit.estimator, name)) for name in sorted(dict(changed))]
    words = {
        "module": ".".join(kind.__module__.split(".")[:2]),
        "estimator": kind.__name__,
        "options": "".join(f"\n        {name}={value!r}," for name, value in arguments),
        "weights": ", sample_weight=balanced" if balanced else "",
    }
    return Plan(["estimator"], [*parts, *scoring_parts(fit)], {"m": len(fit.data)}, words)


def _model(
    name: str,
    title: str,
    kind: type[EstimatorFit],
    make: Maker,
    *,
    settings: tuple[Setting[Any], ...],
    for_classes: Sequence[str],
    for_numbers: Sequence[str] = (),
    short_title: str = "",
    geometric: bool = False,
) -> Model:
    """A classifier, with a regressor of the same name if there are formulas `for_numbers`."""
    settings += (SCALING,) if kind.scaled else ()
    settings += (TASK,) if for_numbers else ()
    classifier = Model(
        name,
        title,
        Task.CLASSES,
        partial(solve, kind, make),
        fit=kind,
        own_settings=settings,
        formulas=lambda *_: for_classes,
        scripts={"python": _script_plan},
        short_title=short_title,
        group=GROUP,
        late_imports=True,
        plots=("canvas", "cost" if kind.iterative else "roc", "predicted"),
        geometric=geometric,
    )
    regressor = replace(
        classifier,
        task=Task.NUMBERS,
        own_settings=tuple(each for each in settings if each is not CLASS_WEIGHT),
        formulas=lambda *_: for_numbers,
        plots=("canvas", "cost" if kind.iterative else "residuals", "predicted"),
    )
    return replace(classifier, regressor=regressor) if for_numbers else classifier


_NEAREST = r"N(x) = \text{the } k \text{ points nearest to } x"
_SPLIT, _IN_LEAF = r"\text{split at } x_j \leq t \text{ to lower } ", r" \text{ in the leaf of } x"
_AVERAGED = r"\text{each tree fits a random resample}"
_HIDDEN = r"a_0 = x, \quad a_l = f(W_l\, a_{l-1} + b_l)"

MODELS = (
    _model(
        "knn",
        "k nearest neighbours",
        NeighboursFit,
        _neighbours,
        settings=(NEIGHBOURS, VOTES),
        for_classes=(_NEAREST, r"P(c \mid x) = \text{the share of their votes for } c"),
        for_numbers=(_NEAREST, r"h(x) = \text{the mean of their } y"),
        short_title="k-NN",
        geometric=True,
    ),
    _model(
        "tree",
        "Decision tree",
        TreeFit,
        _tree,
        settings=(DEPTH, LEAF, CLASS_WEIGHT),
        for_classes=(_SPLIT + r"1 - \sum_c p_c^2", r"P(c \mid x) = p_c" + _IN_LEAF),
        for_numbers=(_SPLIT + r"\sum (y - \bar{y})^2", r"h(x) = \bar{y}" + _IN_LEAF),
        short_title="Tree",
    ),
    _model(
        "forest",
        "Random forest",
        ForestFit,
        _forest,
        settings=(TREES, DEPTH, LEAF, CLASS_WEIGHT),
        for_classes=(r"P(c \mid x) = \frac{1}{T} \sum_{t=1}^{T} P_t(c \mid x)", _AVERAGED),
        for_numbers=(r"h(x) = \frac{1}{T} \sum_{t=1}^{T} h_t(x)", _AVERAGED),
        short_title="Forest",
    ),
    _model(
        "naive-bayes",
        "Naive Bayes",
        BayesFit,
        _bayes,
        settings=(SMOOTHING, CLASS_WEIGHT),
        for_classes=(
            r"P(c \mid x) \propto P(c) \prod_j p(x_j \mid c)",
            r"p(x_j \mid c) = N(x_j;\ \mu_{cj}, \sigma_{cj}^2)",
        ),
    ),
    _model(
        "network",
        "Neural network",
        NetworkFit,
        _network,
        settings=(LAYERS, ACTIVATION, DECAY, EPOCHS, RATE, CLASS_WEIGHT),
        for_classes=(_HIDDEN, r"P(c \mid x) = \mathrm{softmax}(W a_L + b)_c"),
        for_numbers=(_HIDDEN, r"h(x) = w \cdot a_L + b"),
        short_title="Network",
    ),
)
