"""A scene as a file, in the format that the file's ending names. Only pictures import Qt."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from explorer.data.dataset import Task
from explorer.errors import SettingError
from explorer.models.catalogue import MODELS
from explorer.models.fit import Fit, Progress
from explorer.models.fitting import fit_table
from explorer.plots.plot import Frame, Plot
from explorer.render.export.job import Encoding, carry_out, saving
from explorer.scene.formats import scene_file
from explorer.scene.formats.points_csv import csv_pieces
from explorer.scene.formats.scripts import OCTAVE, PYTHON
from explorer.scene.scene import Scene


@dataclass(frozen=True)
class TextFormat:
    title: str
    pieces: Callable[[Scene, Fit], Iterator[str]]
    models: Collection[str]  # those that it suits
    from_start: bool = False  # it needs a fit that did not go on from an earlier one

    def check(self, scene: Scene) -> None:
        if scene.model.name not in self.models:
            raise _unsuited(self.title, scene, self.models)

    def encode(self, scene: Scene, fit: Fit) -> Encoding:
        for piece in self.pieces(scene, fit):
            yield piece.encode(errors="backslashreplace")
            yield Progress("Writing the rows")


TEXTS = {
    ".csv": TextFormat(
        "table of points",
        lambda scene, fit: csv_pieces(scene.table, fit),
        [name for name, model in MODELS.items() if model.task is not Task.NO_DATA],
    ),
    ".py": TextFormat("Python script", lambda _, fit: PYTHON.script(fit), PYTHON.models, True),
    ".m": TextFormat("Octave script", lambda _, fit: OCTAVE.script(fit), OCTAVE.models, True),
}


def needs_qt(path: Path) -> bool:
    return path.suffix.lower() not in (*TEXTS, scene_file.SUFFIX)


def export_scene(
    scene: Scene, path: Path, plot: Plot, size: tuple[int, int] | None = None
) -> Fit | None:
    """Fit the scene if the format needs that, write the file, and return the fit."""
    if needs_qt(path):
        return _export_picture(scene, path, plot, size)
    if size:
        raise SettingError(f"A size is for pictures, and {path.name} is not one. Leave it out.")
    if path.suffix.lower() == scene_file.SUFFIX:
        scene_file.save(scene, path)
        return None
    kind = TEXTS[path.suffix.lower()]
    kind.check(scene)
    fit = fit_table(scene.table, scene.fit_settings)
    carry_out(saving(kind.encode(scene, fit), path))
    return fit


def _export_picture(scene: Scene, path: Path, plot: Plot, size: tuple[int, int] | None) -> Fit:
    from explorer.render.export.offscreen import Snapshot, checked_size, page_for
    from explorer.render.export.picture import PICTURES, temporary_offscreen

    if not (kind := PICTURES.get(path.suffix.lower())):
        endings = " ".join([*PICTURES, *TEXTS, scene_file.SUFFIX])
        raise SettingError(f"The ending of {path.name} names no format. Use one of {endings}")
    if not plot.suits(scene.model.name):
        raise _unsuited(f"{plot.name} plot", scene, plot.models)
    size = checked_size(*size or kind.usual_size)
    fit = fit_table(scene.table, scene.fit_settings, watched=True)
    snapshot = Snapshot(plot, Frame(scene, fit), page_for(*size))
    with temporary_offscreen() as offscreen:
        carry_out(saving(kind.encode(offscreen, snapshot, size), path))
    return fit


def _unsuited(what: str, scene: Scene, models: Collection[str]) -> SettingError:
    return SettingError(
        f"There is no {what} for the {scene.model.name} model. It is for: {', '.join(models)}."
    )
