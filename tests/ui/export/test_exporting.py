import threading
from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPushButton, QWidget

from explorer.models.fitting import finish, fit_table, make_problem
from explorer.plots.catalogue import PLOTS
from explorer.plots.plot import Frame, Study
from explorer.render.export.formats import export_scene
from explorer.render.export.offscreen import Snapshot
from explorer.render.theme import DARK
from explorer.ui.export.exporter import Exporter
from tests.pictures import on_screen, pixels, scene_from, worst_difference
from tests.platforms import needs_symlinks

WAIT = 30_000


@pytest.fixture
def exporter(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    window.show()
    exporter = Exporter(window)
    yield exporter
    exporter.stop()


@pytest.fixture
def snapshots():
    scene = scene_from(None)
    frame = Frame(scene, fit_table(scene.table, scene.fit_settings, watched=True), at=2)
    return [
        Snapshot(PLOTS["canvas"], frame, QSizeF(600, 500)),
        Snapshot(PLOTS["cost"], frame, QSizeF(348, 280)),
    ]


def wait_until_idle(qtbot, exporter):
    qtbot.waitUntil(lambda: exporter.idle, timeout=WAIT)


def type_into(qtbot, box, text):
    box.selectAll()
    qtbot.keyClicks(box, str(text))


def name_the_file(qtbot, exporter, path):
    box = exporter.dialog.findChild(QLineEdit, "fileNameEdit")
    box.setText(str(path))  # typed keys would open the completer, which needs a real screen
    qtbot.keyClick(box, Qt.Key.Key_Return)


def save(qtbot, exporter, path):
    qtbot.mouseClick(exporter.dialog.save, Qt.MouseButton.LeftButton)
    name_the_file(qtbot, exporter, path)


def test_the_usual_export_is_the_screen_at_twice_the_size(qtbot, exporter, snapshots, tmp_path):
    exporter.export_picture(snapshots)
    with qtbot.waitSignal(exporter.done, timeout=WAIT) as said:
        save(qtbot, exporter, tmp_path / "fit")
    assert "fit.png" in said.args[0] and exporter.dialog is None
    assert Image.open(tmp_path / "fit.png").size == (1200, 1000)
    assert (
        worst_difference(pixels(tmp_path / "fit.png", (600, 500)), on_screen(qtbot, snapshots[0]))
        < 30
    )


def test_the_preview_and_the_file_follow_the_choices(qtbot, exporter, snapshots, tmp_path):
    exporter.export_picture(snapshots)
    dialog = exporter.dialog
    for box in dialog.plots, dialog.themes:
        qtbot.keyClick(box, Qt.Key.Key_Down)
    assert dialog.picture()[0].page == snapshots[1].page
    type_into(qtbot, dialog.sizes.width_box, 1044)
    type_into(qtbot, dialog.sizes.height_box, 840)
    wait_until_idle(qtbot, exporter)
    screen = on_screen(qtbot, replace(snapshots[1], theme=DARK))
    assert worst_difference(pixels(dialog.preview.image, (348, 280)), screen) < 30
    save(qtbot, exporter, tmp_path / "alpha 0.5")
    wait_until_idle(qtbot, exporter)
    assert Image.open(tmp_path / "alpha 0.5.png").size == (1044, 840)
    assert worst_difference(pixels(tmp_path / "alpha 0.5.png", (348, 280)), screen) < 30


def test_copy_puts_the_plot_on_the_clipboard(qtbot, exporter, snapshots):
    with qtbot.waitSignal(exporter.done, timeout=WAIT):
        exporter.copy(snapshots[0])
    copied = pixels(QGuiApplication.clipboard().image(), (600, 500))
    QGuiApplication.clipboard().clear()
    assert worst_difference(copied, on_screen(qtbot, snapshots[0])) < 30


@pytest.mark.parametrize("suffix", [".py", ".m", ".gif"])
def test_a_warm_started_run_is_exported_from_its_start(qtbot, exporter, tmp_path, suffix):
    scene = scene_from("line", optimizer="gd", alpha=0.9)
    problem = make_problem(scene.table, scene.fit_settings)
    warm = finish(replace(problem, previous=finish(problem), watched=True))
    assert warm.steps[-1] < finish(problem).steps[-1]
    export_scene(scene, tmp_path / f"command{suffix}", PLOTS["canvas"])
    if suffix == ".gif":
        exporter.export_picture([Snapshot(PLOTS["canvas"], Frame(scene, warm), QSizeF(800, 600))])
        qtbot.keyClicks(exporter.dialog.formats, "G")
        save(qtbot, exporter, tmp_path / "window")
    else:
        exporter.export_text(suffix, scene, warm)
        name_the_file(qtbot, exporter, tmp_path / "window")
    wait_until_idle(qtbot, exporter)
    written = (tmp_path / f"window{suffix}").read_bytes()
    assert written == (tmp_path / f"command{suffix}").read_bytes()


def test_a_format_that_does_not_suit_is_refused_before_any_question(qtbot, exporter):
    with qtbot.waitSignal(exporter.failed) as said:
        exporter.export_text(".m", scene_from("moons"))
    assert "linear, logistic" in said.args[0] and exporter.dialog is None


@needs_symlinks
def test_a_failed_save_is_reported(qtbot, exporter, snapshots, tmp_path):
    (tmp_path / "a.py").symlink_to(tmp_path / "gone" / "a.py")
    exporter.export_text(".py", snapshots[0].frame.scene)
    exporter.dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    with qtbot.waitSignal(exporter.failed, timeout=WAIT) as said:
        name_the_file(qtbot, exporter, tmp_path / "a.py")
    assert "was not saved" in said.args[0]


@pytest.mark.parametrize("by", ["button", "closing"])
def test_a_long_export_can_be_cancelled_and_leaves_the_old_file(
    qtbot, exporter, snapshots, tmp_path, by
):
    threads = set()

    def endless(_):
        while True:
            threads.add(threading.current_thread())
            yield

    (tmp_path / "a.png").write_text("old")
    slow = replace(PLOTS["cost"], study=Study(lambda _: 1, endless))
    exporter.export_picture([replace(snapshots[1], plot=slow)])
    qtbot.mouseClick(exporter.dialog.save, Qt.MouseButton.LeftButton)
    exporter.dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    name_the_file(qtbot, exporter, tmp_path / "a.png")
    progress = exporter.requests[0].progress
    qtbot.waitUntil(lambda: progress.isVisible() and bool(threads), timeout=WAIT)
    with qtbot.waitSignal(exporter.done, timeout=WAIT):
        exporter.copy(snapshots[1])  # copying must not cancel the export
    QGuiApplication.clipboard().clear()
    assert not exporter.idle
    if by == "button":
        qtbot.mouseClick(progress.findChild(QPushButton), Qt.MouseButton.LeftButton)
    else:
        exporter.stop()
    assert exporter.idle and not progress.isVisible()
    exporter.stop()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    assert threading.main_thread() not in threads
