import csv
import os
import subprocess
import sys
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from explorer.data.readers.options import ReadOptions
from explorer.errors import DataError, SettingError
from explorer.models.fitting import fit_table
from explorer.plots.catalogue import PLOTS
from explorer.plots.figure import Image as Field
from explorer.plots.plot import Frame, Study
from explorer.render.export import film, offscreen
from explorer.render.export.formats import export_scene
from explorer.render.export.job import run_job, saving
from explorer.render.export.offscreen import Snapshot, with_study
from explorer.render.export.options import SHORTEST_PAGE_SIDE, PictureOptions, page_for
from explorer.render.export.picture import PICTURES, temporary_offscreen
from explorer.render.export.svg_text import OTHER_TYPEFACES
from explorer.render.theme import DARK
from explorer.scene.formats import scene_file
from explorer.scene.pins import pinned
from explorer.scene.scene import Box
from explorer.scene.sources import open_source
from tests.pdf import pages_of, texts_of
from tests.pictures import on_screen, pixels, scene_from, worst_difference

SVG = "{http://www.w3.org/2000/svg}"
CANVAS = PLOTS["canvas"]
SIZE = 600, 480
TOLERANCE = 30  # a lost marker scores about 100
NAMES = "<b>a</b>", "=1+1", '"); import os #'


@cache
def snapshot_of(name):
    """A snapshot of this plot, for the first of these scenes that it suits."""
    plot = PLOTS[name]
    scenes = (
        scene_from("moons", points=30, sigma=0.7),
        scene_from("irises", model="linear", x="1,2", y="3", optimizer="gd", iterations=9),
        scene_from("circles", model="kernel-pca"),
        scene_from("exam", model="logistic"),
    )
    scene = next(scene for scene in scenes if plot.suits(scene.model))
    frame = Frame(scene, fit_table(scene.table, scene.fit_settings, watched=True))
    work = with_study(Snapshot(plot, frame, QSizeF(*SIZE)))
    # The timing study is slow and differs on each run, so use only its first few results.
    if name == "timing":
        answers = plot.study.answer(plot.study.ask(frame))
        return Snapshot(
            plot, replace(frame, study=[next(answers) for _ in range(3)][-1]), QSizeF(*SIZE)
        )
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


def write(snapshot, path, size=SIZE):
    with temporary_offscreen() as hidden:
        run_job(saving(PICTURES[path.suffix].encode(hidden, snapshot, size), path))
    return path


def rasterise(path, size=SIZE):
    """The file's pixels, as a reader that is independent of our writer sees them."""
    if path.suffix == ".pdf":
        return pixels(pages_of(path)[0].render(scale=192 / 72).to_pil(), size)
    if path.suffix == ".svg":
        # QtSvg ignores clips, but it does honour masks.
        text = (
            path.read_text("utf-8").replace("clip-path=", "mask=").replace("</clipPath", "</mask")
        )
        mask = '<mask maskUnits="userSpaceOnUse" x="0" y="0" width="600" height="480" fill="#fff"'
        text = text.replace(f", {OTHER_TYPEFACES}", "")  # and it reads no list of typefaces
        image = QImage(*size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            QSvgRenderer(text.replace("<clipPath", mask).encode()).render(painter)
        return pixels(image)
    return pixels(path, size)


def words(path):
    return [each.text for each in ElementTree.parse(path).iter(f"{SVG}text")]


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
@pytest.mark.parametrize("name", PLOTS)
def test_every_plot_exports_as_it_looks(qtbot, tmp_path, name, suffix):
    screen = on_screen(qtbot, snapshot_of(name))
    assert worst_difference(screen, np.full_like(screen, 255)) > TOLERANCE
    assert (
        worst_difference(screen, rasterise(write(snapshot_of(name), tmp_path / f"a{suffix}")))
        < TOLERANCE
    )


def test_the_comparison_notices_one_point(qtbot):
    snapshot = snapshot_of("canvas")
    scene = snapshot.frame.scene.with_settings({"rings": False})  # a halo would stand in for it
    snapshot = replace(snapshot, frame=replace(snapshot.frame, scene=scene))

    def draw(frame):
        figure = CANVAS.draw(frame)
        *marks, last = figure.marks
        return replace(figure, marks=[*marks, replace(last, x=last.x[1:], y=last.y[1:])])

    fewer = replace(snapshot, plot=replace(CANVAS, draw=draw))
    assert worst_difference(on_screen(qtbot, snapshot), on_screen(qtbot, fewer)) > TOLERANCE


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_marks_stay_inside_the_axes(qtbot, tmp_path, suffix):
    scene = scene_from("moons", points=2000, noise=1)
    scene = scene.with_view(box=Box(-1, 1, -1, 1))
    snapshot = Snapshot(
        CANVAS, Frame(scene, fit_table(scene.table, scene.fit_settings)), QSizeF(*SIZE)
    )
    exported = rasterise(write(snapshot, tmp_path / f"a{suffix}"))
    assert exported[40:400, -9:].min() > 250
    assert exported[40:400, -20:-14].min() < 100


def test_three_times_the_size_is_the_same_picture(qapp, tmp_path):
    scene = scene_from("moons")
    for name, size in ("one.png", (800, 600)), ("three.png", (2400, 1800)):
        export_scene(scene, tmp_path / name, CANVAS, PictureOptions.parse(size))
    assert Image.open(tmp_path / "three.png").size == (2400, 1800)
    assert (
        worst_difference(pixels(tmp_path / "one.png"), pixels(tmp_path / "three.png", (800, 600)))
        < 20
    )


def test_the_field_is_computed_for_the_size(qapp):
    with temporary_offscreen() as hidden:
        run_job(hidden.set_up(snapshot_of("canvas"), 3))
        (field,) = [mark for mark in hidden.view.figure.marks if isinstance(mark, Field)]
        assert field.pixels.shape[1] == pytest.approx(3 * hidden.view.axes.area.width(), abs=1)


def test_bands_leave_no_seam(qapp, tmp_path, monkeypatch):
    whole = pixels(write(snapshot_of("canvas"), tmp_path / "whole.png"))
    monkeypatch.setattr(offscreen, "BAND_PIXELS", SIZE[0] * 37)
    assert (
        worst_difference(whole, pixels(write(snapshot_of("canvas"), tmp_path / "banded.png"))) < 2
    )


def test_the_export_is_the_same_on_a_dense_screen_and_with_no_display(qapp, tmp_path):
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "QT_QPA_PLATFORM")}
    for name, scale in ("plain.png", "1"), ("sharp.png", "2"):
        command = [sys.executable, "-m", "explorer", "export", "-o", tmp_path / name]
        subprocess.run(command, env=bare | {"QT_SCALE_FACTOR": scale}, check=True)
    assert worst_difference(pixels(tmp_path / "plain.png"), pixels(tmp_path / "sharp.png")) < 2


@pytest.mark.parametrize("size", [(1, 1), (10_000, 1), (3, 10_000)])
def test_any_size_within_the_limit_is_written(qapp, tmp_path, size):
    export_scene(scene_from("moons"), tmp_path / "a.PNG", CANVAS, PictureOptions.parse(size))
    assert pixels(tmp_path / "a.PNG").shape == (size[1], size[0], 3)


@given(st.integers(1, 2000), st.integers(1, 2000), st.integers(2, 5))
def test_sizes_of_one_shape_share_a_page(width, height, times):
    first, second = page_for(width, height), page_for(times * width, times * height)
    assert first == pytest.approx(second, abs=1)
    assert min(first) >= SHORTEST_PAGE_SIDE


def test_only_the_field_is_an_image(qapp, tmp_path):
    drawing = ElementTree.parse(write(snapshot_of("canvas"), tmp_path / "a.svg"))
    assert len(list(drawing.iter(f"{SVG}image"))) == 1
    assert len(list(drawing.iter(f"{SVG}path"))) > 30
    assert b"/Subtype /Image" not in write(snapshot_of("cost"), tmp_path / "a.pdf").read_bytes()


def test_a_line_of_latin_and_greek_is_one_text(qapp, tmp_path):
    assert {"0 < α < C", "α = C"} <= set(words(write(snapshot_of("canvas"), tmp_path / "a.svg")))


def test_names_stay_text(qapp, tmp_path):
    with (tmp_path / "in.csv").open("w", newline="") as table:
        rows = [(i, i * i % 7, [*NAMES, 'font-family="x'][i % 4]) for i in range(12)]
        csv.writer(table).writerows([NAMES, *rows])
    scene = open_source(str(tmp_path / "in.csv"), reading=ReadOptions(header=True))
    scene = replace(scene, table=replace(scene.table, name="</title>\x01&"))
    for suffix in "svg", "pdf", "csv":
        export_scene(scene, tmp_path / f"out.{suffix}", CANVAS)
    assert {*NAMES, 'font-family="x'} <= set(words(tmp_path / "out.svg"))
    with (tmp_path / "out.csv").open() as table:
        assert not any(cell.startswith("=") for row in csv.reader(table) for cell in row)
    assert "<b>a</b>" in texts_of(tmp_path / "out.pdf")[0]


@pytest.mark.parametrize(("first", "step"), [(0, 10_000), (10**9, 1)])
def test_large_values_and_unequal_scales_export_with_true_ticks(qtbot, tmp_path, first, step):
    rows = "".join(f"{first + step * i},{i / 2 + i % 3 / 9}\n" for i in range(11))
    (tmp_path / "in.csv").write_text("x,y\n" + rows)
    scene = scene_from(tmp_path / "in.csv")
    snapshot = Snapshot(
        CANVAS, Frame(scene, fit_table(scene.table, scene.fit_settings)), QSizeF(*SIZE)
    )
    for suffix in "png", "svg":
        exported = rasterise(write(snapshot, tmp_path / f"a.{suffix}"))
        assert worst_difference(on_screen(qtbot, snapshot), exported) < TOLERANCE
    ticks = {"".join(filter(str.isdecimal, word)) for word in words(tmp_path / "a.svg")}
    assert len(ticks & {str(first + step * i) for i in range(1, 11)}) >= 2


def test_a_study_is_run_to_its_end(qapp, tmp_path):
    seen = []

    def draw(frame):
        seen.append(frame.study)
        return CANVAS.draw(replace(frame, study=None))

    plot = replace(CANVAS, draw=draw, study=Study(lambda _: 3, range))
    export_scene(scene_from("moons"), tmp_path / "a.png", plot, None)
    assert set(seen) == {2}


def test_the_gif_shows_the_whole_run_and_pauses_at_the_end(qtbot, tmp_path):
    scene = scene_from("moons", model="logistic", optimizer="gd", iterations=6, points=20)
    scene = scene.with_settings({"caption": False})  # in a GIF, the title gives the step instead
    fit = fit_table(scene.table, scene.fit_settings, watched=True)
    snapshot = Snapshot(CANVAS, Frame(scene, fit), QSizeF(*SIZE), DARK)
    animation = Image.open(write(snapshot, tmp_path / "a.gif"))
    assert animation.info["loop"] == 0 and animation.n_frames == 7
    for at, frame in enumerate(ImageSequence.Iterator(animation)):
        screen = on_screen(qtbot, replace(snapshot, frame=replace(snapshot.frame, at=at)))
        assert worst_difference(screen[32:], pixels(frame)[32:]) < TOLERANCE  # below the title
        assert pixels(frame)[0, 0].tolist() == screen[0, 0].tolist()
    assert frame.info["duration"] == film.LAST_PAUSE


@given(st.integers(1, 5000))
def test_the_pace_is_slow_at_first_and_ends_on_the_answer(count):
    steps = list(film.pace(count))
    assert steps == sorted(steps) and steps[-1] == count - 1 and len(steps) < 60
    assert steps[:3] == [0, 1, 2][:count]


@pytest.mark.parametrize(
    ("name", "plot", "size", "reason"),
    [
        ("a.jpg", "canvas", None, r"\.png .*\.mlscene"),
        ("a", "canvas", None, "names no format"),
        ("a.png", "theta", None, "no theta plot for the svm"),
        ("a.gif", "canvas", (10_001, 10), "limit is 10,000"),
        ("a.svg", "canvas", (0, 10), "least is 1"),
        ("a.m", "canvas", None, "no Octave script for the svm"),
        ("a.csv", "canvas", (10, 10), "size is for pictures"),
    ],
)
def test_wrong_usage_is_refused_and_writes_nothing(tmp_path, name, plot, size, reason):
    with pytest.raises(SettingError, match=reason):
        export_scene(scene_from("moons"), tmp_path / name, PLOTS[plot], PictureOptions.parse(size))
    assert not list(tmp_path.iterdir())


def test_a_scene_that_cannot_be_fitted_can_still_be_saved(tmp_path):
    scene = scene_from("blobs", model="kmeans", points=4, clusters=9)
    with pytest.raises(DataError, match="at least 9 points"):
        export_scene(scene, tmp_path / "a.png", CANVAS)
    assert export_scene(scene, tmp_path / "a.mlscene", CANVAS) is None
    assert scene_file.load(tmp_path / "a.mlscene").settings == scene.settings


def test_text_formats_do_not_import_qt(tmp_path):
    code = """if True:
        import sys
        from explorer.cli import main
        assert not any(main(["export", "-o", f"a.{end}"]) for end in ("csv", "py", "m", "mlscene"))
        assert "PySide6" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize("size", [(400, 1400), (1400, 400)])
def test_a_narrow_picture_keeps_its_whole_legend(size, tmp_path):
    scene = scene_from("moons", model="logistic", points=30)
    for changes in {"degree": 2, "lambda": 0.003}, {"degree": 3, "lambda": 0.001}:
        scene = scene.with_settings(changes)
        scene = pinned(scene, fit_table(scene.table, scene.fit_settings))
    export_scene(scene, tmp_path / "a.svg", CANVAS, PictureOptions.parse(size))
    words = {"".join(each.itertext()) for each in ElementTree.parse(tmp_path / "a.svg").iter()}
    assert {"boundary", *(pin.label for pin in scene.pins)} <= words
