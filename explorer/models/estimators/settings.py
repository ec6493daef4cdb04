"""The settings of the built-in scikit-learn models."""

import math
from dataclasses import dataclass
from typing import Any

from explorer.data.dataset import Dataset
from explorer.models.settings import Choice, Count, Effect, Number, Numbers, Settings

MOST_LAYERS, MOST_UNITS = 6, 512


@dataclass(frozen=True, eq=False, kw_only=True)
class LayerSizes(Numbers):
    def _parse(self, value: Any) -> tuple[int, ...]:
        sizes = super()._parse(value)
        valid = all(size.is_integer() and 1 <= size <= MOST_UNITS for size in sizes)
        if not (valid and 1 <= len(sizes) <= MOST_LAYERS):
            raise self._refuse(value)
        return tuple(map(int, sizes))

    def describe(self) -> str:
        return f"a comma list of up to {MOST_LAYERS} whole numbers from 1 to {MOST_UNITS}"


def _neighbour_counts(data: Dataset, settings: Settings) -> list[int]:
    counts = 75, 51, 35, 25, 15, 11, 7, 5, 3, 1  # odd, so that two classes never tie
    return [k for k in counts if k <= max(len(data) / 2, 1)]


def _usual_depth(data: Dataset, settings: Settings) -> int:
    """A regression's leaves then average a few points each, instead of following the noise."""
    return 10 if data.classes else min(max(round(math.log2(len(data))) - 2, 2), 10)


NEIGHBOURS = Count(
    "neighbours",
    symbol="k",
    label="neighbours",
    default=5,
    span=(1, 50),
    bounds=(1, 1000),
    auto=True,
    candidates=_neighbour_counts,
    help="How many of the nearest training points vote.",
)
VOTES = Choice(
    "votes",
    label="votes",
    default="uniform",
    options={"uniform": "All equal", "distance": "Nearer counts more"},
    help="Whether the neighbours' votes are equal, or weighted by 1/distance.",
)
DEPTH = Count(
    "depth",
    label="depth",
    default=10,
    span=(1, 16),
    bounds=(1, 100),
    auto=True,
    by_data=_usual_depth,
    candidates=lambda data, settings: (1, 2, 3, 4, 5, 6, 8, 10, 12, 16),
    help="The most levels of splits in a tree. By default 10, or fewer for a small regression.",
)
LEAF = Count(
    "leaf",
    label="points a leaf",
    default=1,
    span=(1, 30),
    bounds=(1, 100_000),
    auto=True,
    candidates=lambda data, settings: (30, 20, 10, 5, 3, 2, 1),
    help="The fewest training points that a split may leave on either side.",
)
TREES = Count(
    "trees",
    label="trees",
    default=50,
    span=(1, 200),
    bounds=(1, 1000),
    log=True,
    help="How many trees the forest averages.",
)
SMOOTHING = Number(
    "smoothing",
    label="smoothing",
    default=1e-9,
    span=(1e-9, 10),
    bounds=(1e-15, 1e6),
    log=True,
    auto=True,
    candidates=lambda data, settings: (10, 3, 1, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-6, 1e-9),
    help="The share of the largest feature's variance that naive Bayes adds to every variance.",
)
LAYERS = LayerSizes(
    "layers",
    label="hidden layers",
    default=(16, 16),
    effect=Effect.REPLAY,
    help="How many units each hidden layer of the network has.",
)
ACTIVATION = Choice(
    "activation",
    label="activation",
    default="tanh",
    options={"tanh": "tanh", "relu": "ReLU", "logistic": "Sigmoid", "identity": "None (linear)"},
    effect=Effect.REPLAY,
    help="The function that each hidden unit applies to its weighted sum.",
)
DECAY = Number(
    "decay",
    label="weight decay",
    default=0.01,
    span=(1e-4, 10),
    bounds=(0, 1e6),
    log=True,
    auto=True,
    candidates=lambda data, settings: (10, 3, 1, 0.3, 0.1, 0.01, 1e-3, 1e-4),
    help="The strength of the penalty on the network's squared weights: scikit-learn's alpha.",
)
EPOCHS = Count(
    "epochs",
    label="epochs",
    default=300,
    span=(1, 3000),
    bounds=(1, 100_000),
    log=True,
    effect=Effect.REPLAY,
    help="The most passes that the network makes over the training points.",
)
RATE = Number(
    "rate",
    label="learning rate",
    default=0.03,
    span=(1e-4, 1),
    bounds=(1e-9, 100),
    log=True,
    more=True,
    effect=Effect.REPLAY,
    help="The step size of Adam, which trains the network.",
)
