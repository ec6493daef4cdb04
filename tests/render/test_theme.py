import os
import subprocess
import sys

import pytest

from explorer.cli import main
from tests.pdf import texts_of
from tests.pictures import pixels, worst_difference


@pytest.mark.parametrize("title", ["C = 1, σ = 0.5", "(A+B) -> 3x4: [2-1]", "θᵀx and ∇J"])
def test_text_copied_from_a_pdf_is_the_text_that_was_given(qapp, tmp_path, title):
    assert main(["export", "line", "--title", title, "-o", str(tmp_path / "a.pdf")]) == 0
    assert title.replace(" ", "") in "".join(texts_of(tmp_path / "a.pdf")[0].split())


@pytest.mark.skipif(sys.platform != "linux", reason="hides the system's fonts through fontconfig")
def test_a_picture_is_the_same_on_a_computer_with_no_fonts(qapp, tmp_path):
    words = ["export", "line", "--title", r"Rent $\theta_1 x$", "--x-label", "θᵀx and ∇J", "-o"]
    assert main([*words, str(tmp_path / "usual.png")]) == 0
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    no_fonts = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    command = [sys.executable, "-m", "explorer", *words, tmp_path / "bare.png"]
    subprocess.run(command, env=no_fonts, check=True)
    assert worst_difference(pixels(tmp_path / "usual.png"), pixels(tmp_path / "bare.png")) < 2
