from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from explorer.cli import main
from explorer.errors import SettingError
from explorer.render.export.options import PictureOptions, PictureSize
from tests.pdf import pages_of, text_sizes

SVG = "{http://www.w3.org/2000/svg}"


def export(path, *flags):
    assert main(["export", "line", *flags, "-o", str(path)]) == 0
    return path


@pytest.mark.parametrize(("size", "mm"), [("85x60mm", (85, 60)), ("6.5x2in", (165.1, 50.8))])
def test_a_pdf_has_exactly_its_size_and_its_text_size(qapp, tmp_path, size, mm):
    path = export(tmp_path / "a.pdf", "--size", size, "--text-size", "7")
    [page] = pages_of(path)
    assert np.array(page.get_size()) * 25.4 / 72 == pytest.approx(mm, abs=0.001)
    assert min(text_sizes(page)) == pytest.approx(7, abs=0.01)


def test_an_svg_has_exactly_its_size_and_its_text_size(qapp, tmp_path):
    path = export(tmp_path / "a.svg", "--size", "8.5x6cm", "--text-size", "8")
    root = ElementTree.parse(path).getroot()
    assert (root.get("width"), root.get("height")) == ("85mm", "60mm")
    points_per_unit = 85 / 25.4 * 72 / float(root.get("viewBox").split()[2])
    sizes = [float(each.get("font-size")) for each in root.iter(f"{SVG}text")]
    assert min(sizes) * points_per_unit == pytest.approx(8, abs=1e-3)


@pytest.mark.parametrize(
    ("flags", "pixels", "dpi"),
    [
        (["--size", "4x3in"], (1200, 900), 300),
        (["--size", "4x3in", "--dpi", "150"], (600, 450), 150),
        (["--size", "900x600", "--dpi", "200"], (900, 600), 200),
        (["--dpi", "48"], (400, 300), 48),
    ],
)
def test_a_png_records_its_resolution(qapp, tmp_path, flags, pixels, dpi):
    picture = Image.open(export(tmp_path / "a.png", *flags))
    assert picture.size == pixels
    assert picture.info["dpi"] == pytest.approx((dpi, dpi), abs=0.02)


def test_a_transparent_picture_on_white_is_the_opaque_one(qapp, tmp_path):
    clear = Image.open(export(tmp_path / "a.png", "--size", "400x300", "--transparent"))
    opaque = Image.open(export(tmp_path / "b.png", "--size", "400x300"))
    assert clear.getpixel((0, 0))[3] == 0
    on_white = Image.alpha_composite(Image.new("RGBA", clear.size, "white"), clear).convert("RGB")
    assert np.abs(np.asarray(on_white, float) - np.asarray(opaque)).mean() < 0.5


@given(st.floats(60, 400), st.floats(50, 400))
def test_chosen_text_is_never_below_8_points(width, height):
    page, _, inches = PictureOptions(PictureSize(width, height, "mm")).geometry()
    assert 12 * 72 * inches[0] / page[0] > 7.999
    assert page[0] / page[1] == pytest.approx(width / height)


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"size": "85mm"}, "not a width and height"),
        ({"size": "8.5x6"}, "not a width and height"),
        ({"size": "85x60mm", "text_size": 20}, "at most 13.6 pt"),
        ({"size": "40x30in"}, "limit is 10,000"),
        ({"text_size": "nan"}, "from 4 to 96"),
    ],
)
def test_an_impossible_picture_is_refused_with_the_reason(given, reason):
    with pytest.raises(SettingError, match=reason):
        PictureOptions.parse(**given).geometry()
