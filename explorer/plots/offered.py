"""Checks the plot settings that a command or a call gives for one picture."""

from collections.abc import Callable

from explorer.errors import SettingError
from explorer.models.catalogue import MODEL_SETTINGS
from explorer.models.fit import Fit
from explorer.models.fitting import fit_table
from explorer.models.settings import Hint, Settings
from explorer.plots.canvas.position import point_at
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.plots.compare.variants import variants
from explorer.plots.plot import Frame, Plot
from explorer.plots.switches import SWITCHES
from explorer.scene.comparison import COMPARE
from explorer.scene.scene import Scene


def check_offered(
    given: Settings,
    scene: Scene,
    plot: Plot,
    spelt: Callable[[str], str] = str,
    fit: Fit | None = None,
) -> None:
    """Refuse a plot setting that does not apply to this picture. The window just ignores one.

    `spelt` gives a setting's name as the user typed it.
    """
    chosen = [SETTINGS[name] for name in given.given if name not in MODEL_SETTINGS]
    chosen = [each for each in chosen if each not in SWITCHES]  # these are for every plot
    if COMPARE in plot.settings:
        variants(scene, scene.table)  # refuses a comparison that has no panels
        chosen = [each for each in chosen if each is not COMPARE]
    if not chosen or not plot.suits(scene.model):
        return
    frame = Frame(scene, fit := fit or fit_table(scene.table, scene.fit_settings))
    canvas = PLOTS["canvas"]  # other plots follow its axes and its class
    hints = {**canvas.hints(frame), **plot.hints(frame)}
    for setting in chosen:
        hint, value, name = hints.get(setting.name, Hint()), given[setting], spelt(setting.name)
        idle = hint.hidden and not hint.options
        if idle or setting not in (*plot.settings, *canvas.settings):
            raise SettingError(f"{name} has no effect on this {plot.name} plot. Leave it out.")
        items = value if isinstance(value, tuple) else (value,)
        if hint.options and (unknown := [item for item in items if item not in hint.options]):
            offered = ", ".join(filter(None, hint.options))
            raise SettingError(f"{name} takes {offered:.200}, not {unknown[0]!r:.60}.")
        if hint.spans or hint.menus:
            point_at(fit.data, items)  # which refuses values that do not suit the columns
