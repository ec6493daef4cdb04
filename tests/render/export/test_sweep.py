"""Sweeps of a slider, and the formats that hold many frames."""

import base64
import io
import re
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PySide6.QtCore import QSizeF

from explorer.cli import main
from explorer.models.fit import Progress
from explorer.models.fitting import fit_table
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.plots.plot import Frame
from explorer.render.export.film import film
from explorer.render.export.job import run_job, saving
from explorer.render.export.offscreen import Snapshot
from explorer.render.export.picture import PICTURES, temporary_offscreen
from explorer.render.export.sweep import Slider, SweepRequest, sliders
from tests.drawn import frame_of
from tests.pdf import texts_of
from tests.pictures import pixels, scene_from, worst_difference


def values(name, *arguments):
    stops = Slider(SETTINGS[name], lambda value: {name: value}).sweep(*arguments).stops
    assert len({stop.label for stop in stops}) == len(stops)
    return [stop.changes[name] for stop in stops]


def swept(scene, plot, text):
    frame = Frame(scene, fit_table(scene.table, scene.fit_settings, watched=True))
    sweep = SweepRequest.parse(text).sweep(PLOTS[plot], frame)
    return Snapshot(PLOTS[plot], frame, QSizeF(520, 400), sweep=sweep)


def laid_out(snapshot):
    """Each frame's snapshot, figure and area inside the axes."""
    found = []

    def job(offscreen):
        for shot in (yield from film(offscreen, snapshot)):
            yield from offscreen.set_up(shot.snapshot, 1, 1)
            found.append((shot.snapshot, offscreen.view.figure, offscreen.view.axes.area.getRect()))

    with temporary_offscreen() as offscreen:
        run_job(job(offscreen))
    return found


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags = []
        self.feed(path.read_text("utf-8"))
        self.images = [attributes for tag, attributes in self.tags if tag == "img"]

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("C", (0.01, 100, 5), [0.01, 0.1, 1, 10, 100]),
        ("momentum", (0.9, 0, 4), [0.9, 0.6, 0.3, 0]),
        ("degree", (1, 5), [1, 2, 3, 4, 5]),
        ("degree", (1, 9, 3), [1, 5, 9]),
        ("iterations", (1, 1000, 4), [1, 10, 100, 1000]),
        ("lambda", (0, 1, 4), [0, 0.0001, 0.01, 1]),
        ("lambda", (0, 1, 2), [0, 1]),
    ],
)
def test_values_are_spaced_as_on_the_slider(name, arguments, expected):
    assert values(name, *arguments) == expected


@given(st.floats(1e-6, 1e3), st.floats(1.000001, 1e6), st.integers(2, 200))
def test_rounding_keeps_the_ends_and_the_spacing(low, ratio, count):
    found, exact = values("sigma", low, low * ratio, count), np.geomspace(low, low * ratio, count)
    assert (found[0], found[-1]) == (low, low * ratio)
    assert (abs(found - exact)[1:] <= 0.11 * np.diff(exact)).all()


@pytest.mark.parametrize(
    ("source", "settings", "plot", "text"),
    [
        ("moons", {"points": 30}, "canvas", "noise=0:1:3"),
        ("moons", {"points": 30}, "canvas", "C=0.01:1000:3"),
        ("line", {"optimizer": "gd"}, "cost", "alpha=0.01:3:4"),
        ("curve", {}, "theta", "degree=1:9:3"),
        ("curve", {"degree": 4}, "surface", "lambda=0:100:3"),
        ("curve", {"degree": 4}, "surface3d", "lambda=0:100:3"),
    ],
)
def test_frames_share_their_axes_and_state_their_values(qapp, source, settings, plot, text):
    frames = laid_out(swept(scene_from(source, **settings), plot, text))
    limits = {(each.x.limits, each.y.limits, each.z and each.z.limits) for _, each, _ in frames}
    assert len(limits) == len({area for *_, area in frames}) == 1
    assert len({figure.title for _, figure, _ in frames}) == len(frames) > 2
    assert all(figure.title.endswith(snapshot.stamp) for snapshot, figure, _ in frames)


def test_a_run_that_diverges_does_not_stretch_the_axes(qapp):
    *_, (last, figure, _) = laid_out(
        swept(scene_from("line", optimizer="gd"), "cost", "alpha=0.1:3:3")
    )
    assert last.frame.fit.outcome.status.value == "diverged" and figure.y.limits[1] < 10


def test_a_slice_is_swept_by_its_features_number_with_one_fit(qapp):
    frames = laid_out(swept(scene_from("irises"), "canvas", "slice2=2:4:3"))
    assert [each.frame.settings.given["slice"][1] for each, *_ in frames] == [2, 3, 4]
    assert len({each.frame.fit for each, *_ in frames}) == 1


@pytest.mark.parametrize("suffix", [".gif", ".html"])
def test_a_frame_is_the_picture_of_its_value(qapp, tmp_path, suffix):
    common = ["export", "moons", "--points", "30", "--size", "800x600", "-o"]
    path = tmp_path / f"a{suffix}"
    assert main([*common, str(path), "--sweep", "sigma=0.25:4:3"]) == 0
    if suffix == ".gif":
        (frame := Image.open(path)).seek(2)
    else:
        content = Page(path).images[2]["src"].partition(",")[2]
        frame = Image.open(io.BytesIO(base64.b64decode(content)))
    differences = []
    for sigma in "4", "1":
        main([*common, str(tmp_path / "b.png"), "--sigma", sigma])
        still = pixels(tmp_path / "b.png", (800, 600))
        differences.append(worst_difference(np.array(frame.convert("RGB"))[40:] * 1.0, still[40:]))
    assert differences[0] < 30 < differences[1]


def test_a_pdf_has_a_page_for_each_value_and_the_model_follows_the_slider(qapp, tmp_path):
    path = str(tmp_path / "a.pdf")
    assert main(["export", "moons", "--sweep", "degree=1:3", "-o", path]) == 0
    pages = texts_of(tmp_path / "a.pdf")
    assert [re.search(r"· degree = (\d)", page)[1] for page in pages] == ["1", "2", "3"]
    assert "Logistic" in pages[0]


def test_a_page_scrubs_the_run_loads_nothing_and_keeps_the_users_words_as_text(qapp, tmp_path):
    path, title = tmp_path / "a.html", '</title><i>"$last & co'
    words = ["line", "--optimizer", "gd", "--iterations", "3", "--size", "400x300"]
    assert main(["export", *words, "--title", title, "-o", str(path)]) == 0
    page = Page(path)
    assert [each["data-label"] for each in page.images] == [f"step {step}" for step in range(4)]
    assert page.images[0]["alt"] == f"{title} · step 0" and "i" not in dict(page.tags)
    assert ["hidden" in each for each in page.images] == [False, True, True, True]
    sources = [each[key] for _, each in page.tags for key in ("src", "href") if key in each]
    assert all(source.startswith("data:") for source in sources)
    assert dict(page.tags)["input"]["max"] == "3"


@pytest.mark.parametrize("suffix", [".gif", ".pdf", ".html"])
def test_a_sweep_reports_progress_and_leaves_no_file_if_it_is_cancelled(qapp, tmp_path, suffix):
    snapshot = swept(scene_from("line"), "canvas", "degree=1:4")
    with temporary_offscreen() as offscreen:
        job = saving(PICTURES[suffix].encode(offscreen, snapshot, (520, 400)), tmp_path / "a")
        for each in job:
            if not isinstance(each, Progress):
                each()
            elif each.message == "Painting frame 3 of 4":
                job.close()
    assert each.share == 0.5 and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("sweep", "name", "message"),
    [
        ("sigma", "a.gif", "NAME=FROM:TO"),
        ("sigma=1:1", "a.gif", "two different"),
        ("sigma=1:auto", "a.gif", "two different"),
        ("sigma=1:-2", "a.gif", "sigma must be"),
        ("sigma=1:2:1", "a.gif", "from 2 to 200"),
        ("sigma=1:2:201", "a.gif", "from 2 to 200"),
        ("power=1:3", "a.gif", "Sweep one of: sigma, C"),
        ("sigma=1:2", "a.png", "cannot hold a sweep"),
        ("sigma=1:2", "a.csv", "cannot hold a sweep"),
    ],
)
def test_a_bad_sweep_is_explained(tmp_path, capsys, sweep, name, message):
    assert main(["export", "moons", "--sweep", sweep, "-o", str(tmp_path / name)]) == 2
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_swept_columns_name_is_not_typeset_after_the_users_title(qapp, tmp_path):
    path = tmp_path / "prices.csv"
    rows = (f"{n},{n * n % 7},{n % 5},{3.5 * n}\n" for n in range(20))
    path.write_text("a,b,US$/CA$,y\n" + "".join(rows))
    output, flags = tmp_path / "sweep.pdf", ["--title", "Rates", "--sweep", "slice3=1:2:2"]
    flags += ["--across", "a", "--up", "b", "--caption", "off"]
    assert main(["export", str(path), *flags, "-o", str(output)]) == 0
    assert "Rates · US$/CA$ = 1" in "".join(texts_of(output))


def test_a_sweep_of_the_threshold_fits_only_once(qapp):
    snapshot = swept(scene_from("moons", model="logistic"), "canvas", "threshold=0.2:0.8:3")
    fits = [each.frame.fit for each, _, _ in laid_out(snapshot)]
    assert [fit.decision.threshold for fit in fits] == [0.2, 0.5, 0.8]
    assert all(fit.as_solved is snapshot.frame.fit.as_solved for fit in fits)


@pytest.mark.parametrize(
    ("plot", "degree", "offered"),
    [("canvas", 2, False), ("canvas", "auto", True), ("validation", 2, True)],
)
def test_folds_is_offered_only_where_something_is_cross_validated(plot, degree, offered):
    assert ("folds" in sliders(PLOTS[plot], frame_of("curve", "linear", degree=degree))) == offered
