"""The table of plots. Importing it adds their settings to the table of all settings."""

from dataclasses import replace

from explorer.errors import DataError, SettingError
from explorer.models.catalogue import SETTINGS, declare
from explorer.models.settings import parse_settings
from explorer.plots import predicted, residuals, timing
from explorer.plots.canvas import canvas
from explorer.plots.compare import compare
from explorer.plots.descent import cost, path, plane, race, step, surface, surface3d, theta
from explorer.plots.evaluation import loss, point_loss, roc
from explorer.plots.kernels import gram, lift, margins, projection, triangle, trick
from explorer.plots.selection import grid, learning, scores, validation
from explorer.plots.switches import SWITCHES
from explorer.scene.lessons.steps import checked_step
from explorer.scene.scene import Scene

# By the submenu that lists them in a plot's title. The first group has no submenu.
GROUPS = {
    title: [module.PLOT for module in modules]
    for title, modules in {
        "": (canvas, compare),
        "Cost and descent": (cost, surface, surface3d, plane, step, race),
        "Parameters": (theta, path),
        "Predictions": (predicted, residuals, roc, loss, point_loss),
        "Kernels and margins": (margins, lift, trick, gram, triangle, projection),
        "Choosing a model": (validation, learning, grid, scores, timing),
    }.items()
}
PLOTS = {plot.name: plot for plots in GROUPS.values() for plot in plots}

declare(setting for plot in PLOTS.values() for setting in plot.settings)
declare(SWITCHES)

__all__ = ["GROUPS", "PLOTS", "SETTINGS", "checked"]


def checked(scene: Scene) -> Scene:
    """Check the plots and the plot settings that a scene from a file names."""
    plots = scene.view.plots
    if plots and (len(plots) != 3 or not set(plots) <= set(PLOTS)):
        raise DataError(f"The scene must name three known plots, not {list(plots)!r:.80}.")
    if unknown := [each.plot for each in scene.annotations if each.plot not in PLOTS]:
        raise DataError(f"The scene has annotations for {unknown[0]!r:.60}, which is not a plot.")
    try:
        if lesson := scene.lesson:
            steps = tuple(checked_step(step, SETTINGS, PLOTS) for step in lesson.steps)
            scene = replace(scene, lesson=replace(lesson, steps=steps, start=checked(lesson.start)))
        return replace(scene, settings=parse_settings(scene.settings.given, SETTINGS))
    except SettingError as error:
        raise DataError(f"The scene cannot be used. {error}") from None
