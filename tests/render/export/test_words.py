from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer.cli import main
from explorer.render.typesetting import math_text
from explorer.scene.formats import scene_file
from tests.pdf import texts_of

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def words(qapp, tmp_path):
    """Exports an SVG by a command, and gives its pieces of text."""

    def export(*command):
        assert main(["export", *command, "-o", str(tmp_path / "a.svg")]) == 0
        texts = ElementTree.parse(tmp_path / "a.svg").iter(f"{SVG}text")
        return [each.text.strip() for each in texts if each.text]

    return export


@pytest.mark.parametrize(
    "source",
    [["line"], ["line", "--plot", "surface3d"], ["curve", "--compare", "degree=1,3"]],
    ids=["2-D", "3-D", "panels"],
)
def test_the_title_and_labels_stay_text(words, source):
    given = "<b>Rent</b> &amp;", "from $5 to $10", "-y"
    found = words(*source, "--title", given[0], "--x-label", given[1], "--y-label", given[2])
    assert set(given) <= set(found)


def test_latex_becomes_characters(words, tmp_path):
    flags = "--title", r"$\theta_{17}$ and $\oops{$", "--note", r"1,2:$\lambda$ here"
    assert {"θ", "17", "λ", "here"} <= set(words("line", *flags))
    assert main(["export", "line", *flags, "-o", str(tmp_path / "a.pdf")]) == 0
    [text] = texts_of(tmp_path / "a.pdf")
    assert "θ" in text and "λ" in text and "oops" in text


def test_a_columns_name_is_never_typeset(words, tmp_path):
    (tmp_path / "in.csv").write_text("$x_1$,y\n" + "".join(f"{i},{i * i}.5\n" for i in range(9)))
    assert "$x_1$" in words(str(tmp_path / "in.csv"))


def test_a_long_title_and_label_wrap_and_lose_nothing(words):
    title, label = (" ".join(f"{name}{i}" for i in range(n)) for name, n in (("t", 30), ("y", 16)))
    found = " ".join(words("line", "--size", "85x70mm", "--title", title, "--y-label", label))
    assert title in found and label in found


def test_the_caption_states_the_settings_in_force(words):
    text = " ".join(words("moons", "--sigma", "0.35", "--C", "20"))
    assert "σ = 0.35" in text and "C = 20" in text and "p =" not in text
    assert "σ =" not in " ".join(words("moons", "--sigma", "0.35", "--caption", "off"))


def test_the_caption_leaves_out_what_the_panels_vary(words):
    found = words("moons", "--sigma", "0.35", "--compare", "C=0.1,100")
    [caption] = [each for each in found if "σ = 0.35" in each]
    assert "C =" not in caption


@pytest.mark.parametrize(
    ("source", "switch", "gone", "kept"),
    [
        ("moons", "--rings", "α = C", "margins"),
        ("moons", "--legend", "margins", "Two moons"),
        ("line", "--residuals", "residual", "best fit"),
    ],
)
def test_a_switch_hides_its_part_alone(words, source, switch, gone, kept):
    assert {gone, kept} <= set(words(source))
    assert {gone, kept} & set(words(source, switch, "off")) == {kept}


def test_flags_are_saved_in_a_scene_and_override_it(words, tmp_path):
    path = str(tmp_path / "a.mlscene")
    assert main(["export", "line", "--title", "", "--note", "-1,2,3,4:a: b", "-o", path]) == 0
    [saved] = scene_file.load(path).annotations
    [note] = saved.notes
    assert (saved.title, note.text, note.tip, note.at) == ("", "a: b", (-1, 2), (3, 4))
    assert "New" in words(path, "--title", "New")


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--note", "here", "-o", "a.png"], "is not a note"),
        (["--note", "1,nan:here", "-o", "a.png"], "is not a note"),
        (["--title", "x" * 301, "-o", "a.png"], "up to 300 characters"),
        (["--title", "x", "-o", "a.csv"], "for pictures"),
    ],
)
def test_words_that_cannot_be_shown_are_refused(qapp, tmp_path, monkeypatch, capsys, flags, reason):
    monkeypatch.chdir(tmp_path)
    assert main(["export", "line", *flags]) == 2
    assert reason in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.parametrize(("plot", "reason"), [("canvas", "outside the axes"), ("surface3d", "2-D")])
def test_a_note_that_is_left_out_is_reported(words, capsys, plot, reason):
    assert "far" not in words("line", "--plot", plot, "--note", "1e6,0:far")
    assert reason in capsys.readouterr().err


PIECES = [*"$$${}_^\\ ab1=&<", r"\frac", r"\sqrt", r"\hat", r"\left(", r"\hspace{1pt}", r"\sum"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_can_be_laid_out(qapp, text):
    assert math_text.lay_out(text, 100, 13).size.width() >= 0


def test_python_takes_the_words_as_keywords(qapp, monkeypatch):
    X, y, shown = [[0.0], [1.0], [2.0], [3.0]], [0.1, 1.2, 1.9, 3.3], []
    given = {"title": "Rent", "x_label": "area", "notes": [(1, 1.2, "this one")]}
    drawing = explorer.fit(X, y).plot(**given)._repr_svg_()
    assert all(f">{text}<" in drawing for text in ("Rent", "area", "this one"))
    monkeypatch.setattr("explorer.ui.launch", shown.append)
    explorer.show(X, y, **given)
    [saved] = shown[0].annotations
    assert (saved.plot, saved.title, saved.notes[0].tip) == ("canvas", "Rent", (1, 1.2))
