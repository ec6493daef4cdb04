"""Exports a scene in the format that the file's extension names. Only pictures import Qt."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from explorer.data.dataset import Task
from explorer.errors import SettingError
from explorer.models.catalogue import models_where
from explorer.models.fit import Fit, Progress
from explorer.models.fitting import fit_table
from explorer.models.model import Model
from explorer.plots.plot import Frame, NoResult, Plot
from explorer.render.export.job import Encoding, run_job, saving
from explorer.render.export.options import PictureOptions
from explorer.render.export.sweep import SweepRequest
from explorer.scene.formats import scene_file
from explorer.scene.formats.points_csv import csv_pieces
from explorer.scene.formats.scripts import OCTAVE, PYTHON
from explorer.scene.scene import Scene

Report: TypeAlias = Callable[[Iterable[str]], None]


@dataclass(frozen=True)
class TextFormat:
    title: str
    pieces: Callable[[Scene, Fit], Iterator[str]]
    suits: Callable[[Model], bool]
    from_start: bool = False  # it needs a fit that was not warm-started from an earlier one

    def check(self, scene: Scene) -> None:
        if not self.suits(scene.model):
            raise _unsuited(self.title, scene, self.suits)

    def encode(self, scene: Scene, fit: Fit) -> Encoding:
        for piece in self.pieces(scene, fit):
            yield piece.encode(errors="backslashreplace")
            yield Progress("Writing the rows")


TEXTS = {
    ".csv": TextFormat(
        "table of points",
        lambda scene, fit: csv_pieces(scene.table, fit),
        lambda model: model.has_data,
    ),
    ".py": TextFormat("Python script", lambda _, fit: PYTHON.script(fit), PYTHON.suits, True),
    ".m": TextFormat("Octave script", lambda _, fit: OCTAVE.script(fit), OCTAVE.suits, True),
}


def needs_qt(path: Path) -> bool:
    return path.suffix.lower() not in (*TEXTS, scene_file.SUFFIX)


def export_scene(
    scene: Scene,
    path: Path,
    plot: Plot,
    options: PictureOptions | None = None,
    sweep: SweepRequest | None = None,
    report: Report = lambda _: None,
    fit: Fit | None = None,
) -> Fit | None:
    """Fit the scene if the format needs that, write the file, and return the fit.

    `report` is given a sentence on each thing that was left out of a picture. A picture uses
    `fit`, if that is given, in place of a new fit of the scene.
    """
    options = options or PictureOptions()
    if needs_qt(path):
        return _export_picture(scene, path, plot, options, sweep, report, fit)
    if sweep:
        raise _unswept(path)
    if options != PictureOptions():
        raise SettingError(
            "A size is for pictures, as are a text size, a resolution and transparency, and "
            f"{path.name} is not one. Leave it out."
        )
    if path.suffix.lower() == scene_file.SUFFIX:
        scene_file.save(scene, path)
        return None
    kind = TEXTS[path.suffix.lower()]
    kind.check(scene)
    fit = fit_table(scene.table, scene.fit_settings)
    run_job(saving(kind.encode(scene, fit), path))
    return fit


def _export_picture(
    scene: Scene,
    path: Path,
    plot: Plot,
    options: PictureOptions,
    sweep: SweepRequest | None,
    report: Report,
    fit: Fit | None,
) -> Fit:
    from PySide6.QtCore import QSizeF

    from explorer.render.export.offscreen import Snapshot
    from explorer.render.export.picture import PICTURES, temporary_offscreen

    if not (kind := PICTURES.get(path.suffix.lower())):
        endings = " ".join([*PICTURES, *TEXTS, scene_file.SUFFIX])
        raise SettingError(f"The ending of {path.name} names no format. Use one of {endings}")
    if sweep and not kind.sweeps:
        raise _unswept(path)
    check_suits(plot, scene)
    snapshot, size = kind.sized(Snapshot(plot, Frame(scene, NoResult.PENDING), QSizeF()), options)
    fit = fit or fit_table(scene.table, scene.fit_settings, watched=True)
    frame = Frame(scene, fit)
    snapshot = replace(snapshot, frame=frame, sweep=sweep.sweep(plot, frame) if sweep else None)
    with temporary_offscreen() as offscreen:
        run_job(saving(kind.encode(offscreen, snapshot, size), path))
        report(offscreen.unseen_notes(snapshot))
        report(offscreen.shrunken_text(snapshot))
    return fit


def check_suits(plot: Plot, scene: Scene) -> None:
    if not plot.suits(scene.model):
        raise _unsuited(f"{plot.name} plot", scene, plot.suits)


def _unswept(path: Path) -> SettingError:
    return SettingError(f"{path.name} cannot hold a sweep. Export it as .gif, .pdf or .html.")


def _unsuited(what: str, scene: Scene, suits: Callable[[Model], bool]) -> SettingError:
    models = models_where(suits)
    if scene.model.name in models:  # the model's other form
        does = "classifies" if scene.model.task is Task.CLASSES else "fits a numeric y"
        return SettingError(
            f"There is no {what} for the {scene.model.name} model when it {does}. "
            "The task setting chooses which it does."
        )
    return SettingError(
        f"There is no {what} for the {scene.model.name} model. It is for: {', '.join(models)}."
    )
