"""The picture that the Python API's `Result.plot` returns."""

import html
import re
import warnings
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from explorer.data.table import Table
from explorer.errors import SettingError
from explorer.models.catalogue import MODEL_SETTINGS
from explorer.models.fit import Fit
from explorer.models.fitting import fit_table
from explorer.models.settings import Settings, parse_settings
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.plots.offered import check_offered
from explorer.plots.plot import Frame, Plot
from explorer.render.export.formats import check_suits, export_scene
from explorer.render.export.options import PictureOptions
from explorer.render.export.sweep import SweepRequest
from explorer.scene.annotations import LABELS, with_given
from explorer.scene.comparison import COMPARE
from explorer.scene.formats.savable import unsaved_note
from explorer.scene.scene import Scene
from explorer.scene.sources import is_scene_file, open_source, scene_of

CANVAS = "canvas"
OPTIONS = "size", "text_size", "dpi", "transparent"
# Where an SVG names a clip. The user's text cannot match, since Qt escapes its quotes.
CLIP_NAME = re.compile(r'<clipPath id="|clip-path="url\(#')
PLAYER_STYLE = "width: 100%; max-width: 830px; height: 700px; max-height: 100vw; border: 0"


@dataclass(frozen=True, eq=False, repr=False)
class Picture:
    """A plot of a fit. A notebook shows it, and `save` writes it to a file."""

    _scene: Scene
    _plot: Plot
    _fit: Fit
    _options: PictureOptions
    _sweep: SweepRequest | None
    _recorded: bool  # whether the fit has every step of its run, as an animation needs

    def save(self, path: str | PathLike[str]) -> None:
        """Write the picture in the format that the path's ending names, such as .pdf or .png."""
        from explorer.render.export.picture import PICTURES

        path = Path(path)
        kind = PICTURES.get(path.suffix.lower())
        fit = None if kind and kind.moves and not self._recorded else self._fit
        export_scene(self._scene, path, self._plot, self._options, self._sweep, _warn, fit)
        if is_scene_file(path) and (note := unsaved_note(self._scene)):
            _warn([note])

    def __repr__(self) -> str:
        return f"<Picture: {self._plot.name}>"

    def _repr_svg_(self) -> str:
        document = replace(self, _sweep=None)._as_text(".svg")
        # A notebook may put several pictures in one page, where their clips' names must differ.
        prefix = f"c{zlib.crc32(document.encode()):x}"
        return CLIP_NAME.sub(lambda start: start[0] + prefix, document)

    def _repr_html_(self) -> str | None:
        """A sweep shows as a web page with a slider. Any other picture leaves it to the SVG."""
        if not self._sweep:
            return None
        page = html.escape(self._as_text(".html"))
        return f'<iframe sandbox="allow-scripts" style="{PLAYER_STYLE}" srcdoc="{page}"></iframe>'

    def _as_text(self, suffix: str) -> str:
        with TemporaryDirectory() as folder:
            self.save(path := Path(folder, f"picture{suffix}"))
            return path.read_text("utf-8")


def _warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=5)  # at the call of `save`


def picture_of(
    table: Table | None, fit: Fit, fitted_with: Settings, name: str | None, keywords: dict[str, Any]
) -> Picture:
    """A plot of the fit of a table, or of no data. The keywords are those of `Result.plot`."""
    if name is not None and name not in PLOTS:
        raise SettingError(f"There is no plot called {name!r:.60}. Use one of: {', '.join(PLOTS)}.")
    options = PictureOptions.parse(**{key: keywords.pop(key) for key in OPTIONS if key in keywords})
    sweep = SweepRequest.parse(str(text)) if (text := keywords.pop("sweep", None)) else None
    words = {key: keywords.pop(key, None) for key in LABELS}
    notes = keywords.pop("notes", None)
    given = parse_settings(keywords, SETTINGS)
    settings = fitted_with.updated(given.given)
    scene = open_source(None, settings) if table is None else scene_of(table, settings)
    plot = PLOTS[name or (COMPARE.name if COMPARE in given else CANVAS)]
    check_suits(plot, scene)
    scene = replace(scene, annotations=with_given((), plot.name, notes, **words))
    # The caller's fit has only its last step, which is all that a supervised canvas shows.
    serves = (
        plot.name == CANVAS and fit.supervised and given.given.keys().isdisjoint(MODEL_SETTINGS)
    )
    if not serves:
        fit = fit_table(scene.table, scene.fit_settings, watched=True)
    check_offered(given, scene, plot, fit=fit)
    options.geometry()  # so that a size or a sweep is refused now, and not when it is shown
    if sweep:
        sweep.sweep(plot, Frame(scene, fit))
    return Picture(scene, plot, fit, options, sweep, not serves)
