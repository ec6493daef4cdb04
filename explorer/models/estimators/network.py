"""A small neural network, shown epoch by epoch."""

import math
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.models.common import SCALING
from explorer.models.estimators.fit import EstimatorFit, outputs_of
from explorer.models.estimators.running import Checkpoint
from explorer.models.fit import Reading
from explorer.notation import counted, number
from explorer.numerics.grid import Grid, smooth_field
from explorer.numerics.run import Outcome, Status, Trace
from explorer.numerics.scaling import Scaling, fit_scaling

TRACE_DENSITY = 30
# A larger network has fewer of its epochs recorded, so that they stay within about 200 MB.
DENSITY_TIMES_WEIGHTS = 2_000_000
FIELD_NODES = 150  # along each side: as many as a boundary is traced on
SMALL_NETWORK = 2000  # with up to this many weights, those nodes take less than a frame

Weights = tuple[list[Array], list[Array]]  # each layer's matrix, and each layer's biases


@dataclass(frozen=True, eq=False)
class NetworkFit(EstimatorFit):
    weights: tuple[Weights, ...] = ()  # at each recorded epoch
    y_scaling: Scaling | None = None  # a regression's y is standardised, unless X is unscaled

    iterative = True

    def trained(self, checkpoint: Checkpoint, watched: bool) -> Self:
        network, y, y_scaling = self.estimator, self.data.y, None
        assert y is not None
        if not self.classifies and self.settings[SCALING] != "none":
            y_scaling = fit_scaling(y[:, None], "standard")
            y = y_scaling(y)
        widths = self.data.X.shape[1], *network.hidden_layer_sizes
        size = sum(inputs * units for inputs, units in pairwise(widths))
        density = min(DENSITY_TIMES_WEIGHTS // size, TRACE_DENSITY)
        trace: Trace[Weights] = Trace(density if watched else 0)
        end_epoch = network._update_no_improvement_count

        def record_epoch(*arguments: Any) -> None:
            end_epoch(*arguments)
            checkpoint()
            trace.add(([*map(np.copy, network.coefs_)], [*map(np.copy, network.intercepts_)]))

        # `fit` has no public callback, and `partial_fit` checks its input again at every epoch,
        # which takes longer than the epoch. So this wraps a method that ends each epoch.
        network._update_no_improvement_count = record_epoch
        self._fit_to(y)
        del network._update_no_improvement_count
        steps, epochs = tuple(each + 1 for each in trace.numbers), counted(network.n_iter_, "epoch")
        if network.n_iter_ < network.max_iter:
            outcome = Outcome(Status.CONVERGED, f"The loss stopped falling after {epochs}.")
        else:
            outcome = Outcome(Status.STOPPED, f"Stopped after {epochs}. Raise epochs to go on.")
        weights = tuple(trace.steps)
        return replace(self, outcome=outcome, steps=steps, weights=weights, y_scaling=y_scaling)

    def outputs(self, Z: Matrix, at: int) -> Matrix:
        network = copy(self.estimator)
        network.coefs_, network.intercepts_ = self.weights[at]
        found = outputs_of(network, Z, self.classifies)
        return self.y_scaling.undo(found) if self.y_scaling else found

    def field(self, grid: Grid, at: int = -1) -> Array:
        """The scores are smooth even where probabilities are steep, so they are interpolated."""
        return smooth_field(lambda X: self.scores(X, at), grid, FIELD_NODES)

    def finest_field(self) -> float:
        size = sum(layer.size for layer in self.estimator.coefs_)
        quick = size <= SMALL_NETWORK and len(self.data.classes) <= 2
        return math.inf if quick else 5e7 / (size + 1000)

    def curves(self) -> Mapping[str, Vector]:
        return {"loss": np.take(self.estimator.loss_curve_, np.subtract(self.steps, 1))}

    def readings(self, at: int = -1) -> list[Reading]:
        return [("Epochs", f"{self.steps[at]:,}"), ("Loss", number(self.curves()["loss"][at]))]

    def results(self) -> dict[str, object]:
        return {"cost": self.estimator.loss_curve_[-1]}
