"""A decision tree, shown level by level, and a random forest, shown tree by tree."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from explorer.arrays import Array, Matrix
from explorer.models.estimators.fit import Estimator, EstimatorFit
from explorer.models.estimators.running import Checkpoint
from explorer.models.fit import Reading
from explorer.numerics.grid import Grid

# A forest can be dropped after each batch of trees, which has about this many rows in all.
ROWS_PER_BATCH = 50_000
# With up to this many nodes, a tree's thresholds cut the canvas into far fewer cells than pixels.
SMALL_TREE = 600


class Tree(NamedTuple):
    nodes: Estimator  # a fitted estimator's `tree_`
    values: Matrix  # for each node, the class shares or the mean y of the rows that end there

    def outputs(self, X: Matrix) -> Matrix:
        return self.values[self.nodes.apply(np.ascontiguousarray(X, np.float32))]

    def on_grid(self, grid: Grid) -> Array:
        """The outputs change only at thresholds, so one node between each two is enough."""
        kept, spread = [], []
        for feature, places in (grid.across, grid.xs), (grid.up, grid.ys):
            thresholds = np.sort(self.nodes.threshold[self.nodes.feature == feature])
            intervals = thresholds.searchsorted(places.astype(np.float32))
            _, first, inverse = np.unique(intervals, return_index=True, return_inverse=True)
            kept.append(places[first])
            spread.append(inverse)
        cells = replace(grid, xs=kept[0], ys=kept[1])
        table = self.outputs(cells.points()).T.reshape(-1, *cells.shape)
        return table.take(spread[0], axis=2).take(spread[1], axis=1)


def whole(estimator: Estimator) -> Tree:
    return Tree(estimator.tree_, estimator.tree_.value[:, 0])


@dataclass(frozen=True, eq=False)
class TreesFit(EstimatorFit):
    """Its outputs are the mean of those of some trees."""

    scaled = False
    stepped = True

    def trees(self, at: int) -> list[Tree]:
        raise NotImplementedError

    def outputs(self, Z: Matrix, at: int) -> Matrix:
        trees, rows = self.trees(at), np.ascontiguousarray(Z, np.float32)
        return np.divide(sum(tree.outputs(rows) for tree in trees), len(trees))

    def field(self, grid: Grid, at: int = -1) -> Array:
        first, *others = self.trees(at)
        total = first.on_grid(grid)
        for tree in others:
            total += tree.on_grid(grid)
        return self.as_scores(total / (1 + len(others)))

    def finest_field(self) -> float:
        trees = self.trees(-1)
        budget = 4e6 if trees[0].nodes.node_count <= SMALL_TREE else 5e5
        return budget / (len(trees) + 20) / max(len(self.data.classes) / 2, 1)

    def results(self) -> dict[str, object]:
        return {"importances": self.estimator.feature_importances_}


@dataclass(frozen=True, eq=False)
class TreeFit(TreesFit):
    def trained(self, checkpoint: Checkpoint, watched: bool) -> Self:
        self._fit_to(self.data.y)
        return replace(self, steps=tuple(range(self.estimator.get_depth() + 1)))

    def trees(self, at: int) -> list[Tree]:
        """The tree cut off at a level: each node below it takes its ancestor's values."""
        nodes, values = whole(self.estimator)
        if self.steps[at] == nodes.max_depth:
            return [Tree(nodes, values)]
        values, levels = values.copy(), self._levels()
        for level in range(self.steps[at], nodes.max_depth):
            parents = np.flatnonzero((levels == level) & (nodes.children_left >= 0))
            for children in nodes.children_left, nodes.children_right:
                values[children[parents]] = values[parents]
        return [Tree(nodes, values)]

    def _levels(self) -> Array:
        return self.estimator.tree_.compute_node_depths() - 1

    def _leaves(self, at: int) -> int:
        splits = self.estimator.tree_.children_left >= 0
        return 1 + int((splits & (self._levels() < self.steps[at])).sum())

    def readings(self, at: int = -1) -> list[Reading]:
        return [("Levels", str(self.steps[at])), ("Leaves", f"{self._leaves(at):,}")]

    def results(self) -> dict[str, object]:
        return {"leaves": self._leaves(-1), **super().results()}


@dataclass(frozen=True, eq=False)
class ForestFit(TreesFit):
    def trained(self, checkpoint: Checkpoint, watched: bool) -> Self:
        """A forest that is grown in batches has the same trees as one that is grown at once."""
        count, batch = self.estimator.n_estimators, max(ROWS_PER_BATCH // len(self.data), 1)
        for grown in *range(batch, count, batch), count:
            checkpoint()
            self.estimator.set_params(n_estimators=grown, warm_start=True)
            self._fit_to(self.data.y)
        self.estimator.set_params(warm_start=False)
        return replace(self, steps=tuple(range(1, count + 1)))

    def trees(self, at: int) -> list[Tree]:
        return [whole(each) for each in self.estimator.estimators_[: self.steps[at]]]

    def readings(self, at: int = -1) -> list[Reading]:
        return [("Trees", str(self.steps[at]))]
