"""Sweeps from the export dialog."""

from PySide6.QtCore import QSizeF, Qt

from explorer.models.fitting import fit_table
from explorer.plots.catalogue import PLOTS
from explorer.plots.plot import Frame
from explorer.render.export.formats import export_scene
from explorer.render.export.offscreen import Snapshot
from explorer.render.export.sweep import SweepRequest
from tests.pictures import scene_from
from tests.ui.export.test_exporting import exporter, save, type_into, wait_until_idle  # noqa: F401


def test_the_dialog_makes_the_same_sweep_as_the_command(qtbot, exporter, tmp_path):  # noqa: F811
    scene, canvas = scene_from("moons", points=20), PLOTS["canvas"]
    frame = Frame(scene, fit_table(scene.table, scene.fit_settings, watched=True))
    exporter.export_picture([Snapshot(canvas, frame, QSizeF(800, 600))])
    dialog, controls = exporter.dialog, exporter.dialog.sweeps
    assert not controls.isVisible()  # a PNG has one frame
    qtbot.keyClicks(dialog.formats, "G")
    wait_until_idle(qtbot, exporter)
    assert controls.isVisible() and not controls.start.isVisible()
    qtbot.keyClick(controls.swept, Qt.Key.Key_Down)
    assert controls.swept.currentText() == "Sweep σ"
    assert (controls.start.text(), controls.end.text()) == ("0.1", "10")

    type_into(qtbot, controls.end, "wide")
    assert not dialog.save.isEnabled() and "sigma must be" in dialog.status.text()
    type_into(qtbot, controls.end, 2)
    type_into(qtbot, controls.count, 3)
    save(qtbot, exporter, tmp_path / "window")
    wait_until_idle(qtbot, exporter)
    export_scene(scene, tmp_path / "command.gif", canvas, sweep=SweepRequest.parse("sigma=0.1:2:3"))
    assert (tmp_path / "window.gif").read_bytes() == (tmp_path / "command.gif").read_bytes()
