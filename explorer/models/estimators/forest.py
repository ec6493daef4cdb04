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

        On a few hundred rows, `fit` spends over nine tenths of its time making and checking an
        estimator for each tree. So this calls scikit-learn's tree builder directly.
        """
        from sklearn.tree import _criterion, _splitter, _tree
        from sklearn.utils import check_array

        forest, (m, n), classes = self.estimator, self.data.X.shape, len(self.data.classes)
        X, y = check_array(self.data.X, dtype=np.float32), np.array(self.data.y, float)[:, None]
        weights, leaf = row_weights(self.data, self.settings), forest.min_samples_leaf
        chances = None if weights is None else weights / weights.sum()
        features_tried, width = int(n**0.5) if classes else n, np.array([classes or 1], np.intp)
        random = np.random.RandomState(forest.random_state)
        for seed in random.randint(2**31 - 1, size=forest.n_estimators):
            random.seed(seed)
            times_drawn = np.bincount(random.choice(m, m, p=chances), minlength=m)
            random.seed(seed)
            criterion = _criterion.Gini(1, width) if classes else _criterion.MSE(1, m)
            builder = _tree.DepthFirstTreeBuilder(
                _splitter.BestSplitter(criterion, features_tried, leaf, 0.0, random, None),
                min_samples_split=2 * leaf,
                min_samples_leaf=leaf,
                min_weight_leaf=0.0,
                max_depth=forest.max_depth,
                min_impurity_decrease=0.0,
            )
            builder.build(nodes := _tree.Tree(n, width, 1), X, y, times_drawn.astype(float))
            yield Tree(nodes, nodes.value[:, 0])

    def trees(self, at: int) -> list[Tree]:
        return list(self.grown[: self.steps[at]])

    def readings(self, at: int = -1) -> list[Reading]:
        return [("Trees", str(self.steps[at]))]
