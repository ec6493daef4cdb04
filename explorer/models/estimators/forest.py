"""A random forest, shown tree by tree."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from explorer.errors import SettingError
from explorer.models.classes import row_weights
from explorer.models.estimators.running import Checkpoint
from explorer.models.estimators.trees import Tree, TreesFit
from explorer.models.fit import Reading

MOST_BYTES = 1e9


@dataclass(frozen=True, eq=False)
class ForestFit(TreesFit):
    """Its `estimator` holds the parameters, and is not itself fitted."""

    grown: tuple[Tree, ...] = ()

    def trained(self, checkpoint: Checkpoint, watched: bool) -> Self:
        count, grown, size = self.estimator.n_estimators, [], 0
        for tree in self._grow():
            checkpoint()
            grown.append(tree)
            size += 64 * tree.nodes.node_count + tree.values.nbytes  # a node takes 64 bytes
            if (expected := size / len(grown) * count) > MOST_BYTES:
                raise SettingError(
                    f"This forest would take {expected / 1e9:.1f} GB, and the limit is "
                    f"{MOST_BYTES / 1e9:g} GB. Use fewer trees, or a smaller depth."
                )
        return replace(self, steps=tuple(range(1, count + 1)), grown=tuple(grown))

    def _grow(self) -> Iterator[Tree]:
        """The same trees as the estimator's `fit` would grow, from the same random draws.

        On a few hundred rows, `fit` spends most of its time cloning and checking an estimator for
        each tree.
        """
        from sklearn import config_context
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
        from sklearn.utils import check_array

        forest, m = self.estimator, len(self.data)
        X, weights = (
            check_array(self.data.X, dtype=np.float32),
            row_weights(self.data, self.settings),
        )
        chances = None if weights is None else weights / weights.sum()
        random = np.random.RandomState(forest.random_state)
        tree = (DecisionTreeClassifier if self.classifies else DecisionTreeRegressor)(
            max_depth=forest.max_depth,
            min_samples_leaf=forest.min_samples_leaf,
            max_features=forest.max_features,
            random_state=random,
        )
        for seed in random.randint(2**31 - 1, size=forest.n_estimators):
            random.seed(seed)
            times_drawn = np.bincount(random.choice(m, m, p=chances), minlength=m)
            random.seed(seed)
            with config_context(assume_finite=True, skip_parameter_validation=True):
                tree.fit(X, self.data.y, times_drawn.astype(float), check_input=False)
            yield Tree(tree.tree_, tree.tree_.value[:, 0])

    def trees(self, at: int) -> list[Tree]:
        return list(self.grown[: self.steps[at]])

    def readings(self, at: int = -1) -> list[Reading]:
        return [("Trees", str(self.steps[at]))]
