"""The table of plots, and with it the table of every setting."""

from typing import Any

from explorer.models.catalogue import MODEL_SETTINGS
from explorer.models.settings import Setting
from explorer.plots import (
    cost,
    gram,
    grid,
    learning,
    lift,
    margins,
    plane,
    predicted,
    projection,
    race,
    scores,
    step,
    surface,
    surface3d,
    theta,
    timing,
    trick,
    validation,
)
from explorer.plots.canvas import canvas

PLOTS = {
    module.PLOT.name: module.PLOT
    for module in (
        *(canvas, cost, surface, surface3d, plane, theta, step, race, predicted),
        *(margins, lift, trick, gram, projection),
        *(validation, learning, grid, scores, timing),
    )
}

SETTINGS: dict[str, Setting[Any]] = MODEL_SETTINGS | {
    setting.name: setting for plot in PLOTS.values() for setting in plot.settings
}
