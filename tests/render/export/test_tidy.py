"""What an exported picture leaves out, and how its words read and fit."""

import re

import pytest

from explorer.cli import main
from explorer.notation import in_sentence

SEPARATED = "moons --model svm --C 1000 --sigma 0.3"


@pytest.fixture
def words(qapp, tmp_path, capsys):
    """Export an SVG, and return its texts with what the command printed."""

    def export(command):
        path = tmp_path / "figure.svg"
        assert main(["export", *command.split(), "-o", str(path)]) == 0
        return re.findall(r">([^<>]+)</text>", path.read_text("utf-8")), capsys.readouterr().err

    return export


def test_the_legend_lists_only_what_is_in_the_picture(words):
    assert {"wrong", "α = C"} <= set(words("moons --model svm")[0])
    texts, _ = words(SEPARATED)
    assert "boundary" in texts and not {"wrong", "α = C"} & set(texts)


def test_an_entry_stays_if_any_panel_uses_it(words):
    assert "wrong" in words("moons --C 1000 --compare sigma=0.3,20")[0]


def test_a_picture_does_not_ask_for_a_click(words):
    texts, _ = words("moons --kernel polynomial --plot trick")
    assert "φ(x)·φ(z)" in texts and not any("Click" in text for text in texts)


@pytest.mark.parametrize(
    "command",
    [
        "line --optimizer gd --plot race",
        "line --optimizer gd --plot step",
        "moons --kernel polynomial --plot trick",
    ],
)
def test_tables_keep_the_text_size_in_a_journal_column(words, command):
    assert "text size" not in words(f"{command} --size 85x70mm --text-size 8")[1]


def test_a_table_that_must_shrink_is_reported(words):
    _, printed = words("line --optimizer gd --plot step --size 60x45mm --text-size 8")
    assert "% of the text size" in printed


def test_a_caption_capitalises_only_names(words):
    caption = " ".join(words("moons --scaling none --solver smo")[0])
    assert all(part in caption for part in ("Gaussian kernel", "no scaling", "solver SMO"))


@pytest.mark.parametrize("title", ["Newton's method", "L-BFGS", "L1 (lasso)", "Adam"])
def test_a_name_keeps_its_capitals_in_a_sentence(title):
    assert in_sentence(title) == title


def test_the_caption_of_a_slice_says_where_it_is(words, tmp_path):
    path = tmp_path / "bills.csv"
    rows = (f"{n},{n * n % 11},{'AB'[n % 2]},2024-01-{n:02},{3.5 * n}\n" for n in range(1, 21))
    path.write_text("age,size,ward,day,bill\n" + "".join(rows))
    axes = f"{path} --across age --up size"
    assert "Sliced at the means of the other columns." in " ".join(words(axes)[0])
    moved = " ".join(words(f"{axes} --slice 0,0,B,2024-01-03")[0])
    assert "Sliced at ward = B, day = 2024-01-03." in moved


def test_a_panel_says_that_its_hard_margin_has_no_solution(words):
    assert "No boundary" in " ".join(words("moons --kernel linear --compare C=1,inf")[0])


def test_a_slice_is_swept_through_dates_as_dates(qapp, tmp_path):
    path, page = tmp_path / "bills.csv", tmp_path / "days.html"
    rows = (f"{n},{n * n % 11},2024-01-{n:02},{3.5 * n}\n" for n in range(1, 21))
    path.write_text("age,size,day,bill\n" + "".join(rows))
    flags = "--across age --up size --sweep slice3=2024-01-21:2024-01-01:3 --size 400x300"
    assert main(["export", str(path), *flags.split(), "-o", str(page)]) == 0
    days = re.findall(r"day = (2024-01-\d\d)", page.read_text("utf-8"))
    assert list(dict.fromkeys(days)) == ["2024-01-21", "2024-01-11", "2024-01-01"]
    mistyped = flags.replace("2024-01-21", "soon").split()
    assert main(["export", str(path), *mistyped, "-o", str(page)]) == 2  # a setting's error


def test_the_caption_of_a_slice_through_categories_says_where_it_is(words, tmp_path):
    path = tmp_path / "bills.csv"
    rows = (f"{'PQR'[n % 3]},{'XY'[n // 10]},{'AB'[n % 2]},{3.5 * n}\n" for n in range(20))
    path.write_text("town,plan,ward,bill\n" + "".join(rows))
    assert "Sliced at ward = B." in " ".join(words(f"{path} --slice P,X,B")[0])


def test_the_table_of_scores_does_not_tell_its_reader_to_pin(words):
    texts = " ".join(words("line --plot scores")[0])
    assert "training" in texts and "Pin this fit" not in texts
