"""`Result.plot`, and how results and pictures show in a notebook."""

import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.datasets import make_moons

import explorer
from explorer.plots.catalogue import PLOTS

X, Y = make_moons(40, noise=0.2, random_state=0)
MARKUP = "<b>$a$</b>"


def words(picture):
    return "|".join(ElementTree.fromstring(picture._repr_svg_()).itertext())


def test_a_picture_takes_its_words_and_size_and_saves_in_any_format(qapp, tmp_path):
    result = explorer.fit(X, Y, sigma=0.5)
    picture = result.plot(title="Moons", x_label="across", notes=[(0, 0, "here")], size="85x70mm")
    assert all(each in words(picture) for each in ("Moons", "across", "here", "0.5"))
    assert 'width="85mm"' in picture._repr_svg_() and picture._repr_html_() is None
    picture.save(str(tmp_path / "a.pdf"))
    picture.save(tmp_path / "a.png")
    picture.save(tmp_path / "a.gif")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert Image.open(tmp_path / "a.png").width == round(85 / 25.4 * 300)
    assert Image.open(tmp_path / "a.gif").n_frames > 5


@pytest.mark.parametrize("name", ["surface3d", "validation", "theta"])
def test_any_plot_can_be_drawn(qapp, name):
    result = explorer.fit(X[:, 0], X[:, 1], optimizer="gd")
    document = result.plot(name)._repr_svg_()
    assert document.count("<path") > 3
    assert PLOTS[name].title in document


def test_the_cost_plot_has_every_step_of_the_run(qapp):
    result = explorer.fit(X[:, 0], X[:, 1], optimizer="gd", alpha=0.01, iterations=30)
    paths = re.findall(r' d="([^"]*)"', result.plot("cost")._repr_svg_())
    assert max(path.count("L") for path in paths) >= 30


def test_compare_selects_its_plot(qapp):
    shown = words(explorer.fit(X, Y).plot(compare="C=0.25,64"))
    assert "0.25" in shown and "64" in shown


def test_models_without_y_or_without_data_have_pictures(qapp):
    assert "k-means" in words(explorer.fit(X, clusters=2).plot())
    assert "θ" in words(explorer.fit(cost="(t1-5)^2 + t2^2").plot())


def test_a_picture_shows_the_columns_that_were_fitted(qapp):
    frame = pd.DataFrame(
        {"a": X[:, 0], "unused": X[:, 0] ** 2, "b": X[:, 1], "kind": ["p", "q"] * 20}
    )
    shown = words(explorer.fit(frame, Y, skip="unused").plot())
    assert "|a|" in shown and "|b|" in shown and "unused" not in shown


def test_changing_an_array_after_the_fit_does_not_change_the_picture(qapp):
    mine, labels = X.copy(), Y.astype(float)
    result = explorer.fit(mine, labels)
    before = result.plot()._repr_svg_()
    mine *= 10
    labels[:5] = 1 - labels[:5]
    assert result.plot()._repr_svg_() == before


def test_changing_a_row_of_a_list_after_the_fit_does_not_change_the_picture(qapp):
    rows = X.tolist()
    result = explorer.fit(rows, Y)
    before = result.plot()._repr_svg_()
    rows[0][0] += 10
    assert result.plot()._repr_svg_() == before


def test_two_pictures_in_one_page_do_not_share_the_names_of_their_clips(qapp):
    result = explorer.fit(X, Y)
    documents = [result.plot(size=size)._repr_svg_() for size in ("800x600", "600x600")]
    first, second = (set(re.findall(r'<clipPath id="(\w+)"', each)) for each in documents)
    assert first and not first & second
    assert set(re.findall(r"url\(#(\w+)\)", documents[0])) <= first


def test_a_sweep_shows_as_a_page_with_a_slider(qapp):
    page = explorer.fit(X, Y).plot(sweep="C=1:10:2", size="400x300")._repr_html_()
    assert page.startswith("<iframe sandbox") and page.count("data:image/webp") == 2


@pytest.mark.parametrize(
    ("name", "keywords", "message"),
    [
        ("bowl", {}, "no plot called 'bowl'"),
        ("surface", {}, "no surface plot for the svm"),
        (None, {"colour": "red"}, "no setting called 'colour'"),
        (None, {"size": "big"}, "not a width and height"),
        (None, {"across": "x9"}, "across"),
        (None, {"sweep": "alpha=1:2"}, "No slider called alpha"),
    ],
)
def test_bad_keywords_are_refused_at_once(name, keywords, message):
    with pytest.raises(explorer.SettingError, match=message):
        explorer.fit(X, Y).plot(name, **keywords)


def test_plotting_with_no_display_leaves_nothing_to_spoil_a_later_window():
    program = """if True:
        import os, explorer
        result = explorer.fit([1, 2, 3], [2, 4, 7])
        assert result.plot()._repr_svg_() == result.plot()._repr_svg_()
        from PySide6.QtWidgets import QApplication
        assert QApplication.instance() is None and os.environ["QT_QPA_PLATFORMTHEME"] == "gtk3"
    """
    bare = {key: value for key, value in os.environ.items() if not re.match("QT_|DISPLAY", key)}
    environment = bare | {"QT_QPA_PLATFORMTHEME": "gtk3"}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)


def test_a_result_shows_as_a_table_in_which_names_stay_text():
    frame = pd.DataFrame({"x": [1, 2, 3, 4], MARKUP: [None, None, None, 1.0]})
    result = explorer.fit(frame, np.array([5, 7, 9, 12]))
    table = ElementTree.fromstring(result._repr_html_())
    rows = {row[0].text: row[1].text for row in table.find("tbody")}
    assert float(rows["R²"]) == round(result.summary()["r2"], 4)
    assert rows["Data"].startswith("4 rows") and table.find(".//b") is None


@pytest.mark.parametrize("settings", [{"clusters": 2}, {"model": "kernel-pca"}])
def test_a_result_without_y_has_a_table_too(settings):
    assert "40 rows of 2 features" in explorer.fit(X, **settings)._repr_html_()
