"""What a tree and a forest share, and a decision tree that is shown level by level."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from explorer.arrays import Array, Matrix
from explorer.models.estimators.fit import Estimator, EstimatorFit
from explorer.models.estimators.running import Checkpoint
from explorer.models.fit import Reading
from explorer.numerics.grid import Grid

# With up to this many values in all their nodes, trees have few thresholds, and any field is quick.
FEW_VALUES = 8000


class Tree(NamedTuple):
    nodes: Estimator  # a fitted estimator's `tree_`
    values: Matrix  # for each node, the class shares or the mean y of the rows that end there

    def outputs(self, X: Matrix) -> Matrix:
        return self.values[self.nodes.apply(np.ascontiguousarray(X, np.float32))]

    def on_grid(self, grid: Grid) -> Array:
        cells, spread = _cells([self], grid)
        return spread(self.outputs(cells.points()).T.reshape(-1, *cells.shape))


def _cells(trees: list[Tree], grid: Grid) -> tuple[Grid, Callable[[Array], Array]]:
    """A grid with one node between each two thresholds, and the way from values on it to `grid`."""
    kept, inverses = [], []
    for feature, places in (grid.across, grid.xs), (grid.up, grid.ys):
        thresholds = [nodes.threshold[nodes.feature == feature] for nodes, _ in trees]
        intervals = np.sort(np.concatenate(thresholds)).searchsorted(places.astype(np.float32))
        first = np.r_[True, intervals[1:] != intervals[:-1]]
        kept.append(places[first])
        inverses.append(first.cumsum() - 1)
    cells = replace(grid, xs=kept[0], ys=kept[1])
    return cells, lambda values: values.take(inverses[0], axis=2).take(inverses[1], axis=1)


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
        first, *others = trees = self.trees(at)
        cells, spread = _cells(trees, grid)
        total = first.on_grid(cells)
        for tree in others:
            total += tree.on_grid(cells)
        return spread(self.as_scores(total / len(trees)))

    def finest_field(self) -> float:
        trees, outputs = self.trees(-1), max(len(self.data.classes), 2)
        if sum(tree.nodes.node_count for tree in trees) * outputs <= FEW_VALUES:
            return math.inf
        return 2e6 / (len(trees) + 10) / outputs

    def results(self) -> dict[str, object]:
        """A feature's importance is its share of a tree's fall in impurity, averaged."""
        total = np.sum([tree.nodes.compute_feature_importances() for tree in self.trees(-1)], 0)
        return {"importances": total / (total.sum() or 1)}


@dataclass(frozen=True, eq=False)
class TreeFit(TreesFit):
    def trained(self, checkpoint: Checkpoint, watched: bool) -> Self:
        self._fit_to(self.data.y)
        return replace(self, steps=tuple(range(self.estimator.get_depth() + 1)))

    def trees(self, at: int) -> list[Tree]:
        """The tree cut off at a level: each node below it takes its ancestor's values."""
        nodes, values = self.estimator.tree_, self.estimator.tree_.value[:, 0]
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
