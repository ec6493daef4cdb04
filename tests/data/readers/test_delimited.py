import contextlib
import csv
import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.data.dataset import Selection, Task, select
from explorer.data.readers.formats import (
    ReadOptions,
    inspect_file,
    inspect_text,
    read_table,
    read_text,
)
from explorer.data.readers.options import MOST_BYTES, MOST_COLUMNS
from explorer.data.readers.parsing import layout
from explorer.data.readers.parsing.batches import Batch
from explorer.data.readers.parsing.rows import read_rows
from explorer.errors import DataError

FORMS = Path(__file__).parent / "forms"
NAN = pytest.approx(np.nan, nan_ok=True)


def cells(table):
    """The rows, with None for an empty cell."""
    return [
        [
            None if np.isnan(each.values[row]) else each.label(each.values[row])
            for each in table.columns
        ]
        for row in range(len(table))
    ]


def points(text, **options):
    data = select(read_text(text, ReadOptions(**options)), Task.NUMBERS)
    return np.c_[data.X, data.y].tolist()


@pytest.mark.parametrize("path", sorted(FORMS.glob("[!.]*")), ids=lambda path: path.name)
def test_one_table_reads_the_same_however_it_was_saved(path):
    if path.name.startswith("refuse"):
        with pytest.raises(DataError, match="line 4"):
            select(read_table(path), Task.NUMBERS)
        return
    data = select(read_table(path), Task.NUMBERS)
    assert np.c_[data.X, data.y].tolist() == [
        [0.5, 2.25], [1, 3.5], [1.5, 4], [2, 5.75], [2.5, 6], [3, 7.5]
    ]  # fmt: skip
    assert data.skipped == (3 if path.name == "missing-cells.csv" else 0)


@pytest.mark.parametrize(
    ("name", "rows", "columns"),
    [("ex1data1.txt", 97, 2), ("ex2data2.txt", 118, 3), ("iris.csv", 150, 5),
     ("penguins.csv", 344, 8), ("nist-longley.csv", 16, 7), ("ex6data2.mat", 863, 3)],
)  # fmt: skip
def test_public_files_read_whole(reference, name, rows, columns):
    table = read_table(reference / name)
    assert (len(table), len(table.columns)) == (rows, columns)


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n1,2.5\n3,4\nTotal,6.5\n",
        "a,b\n1,2.5\n3,4\n\nMean,3.25\nSource: a survey\n",
        "Report\nExported:,2024-01-01\n\na,b\n1,2.5\n,\n3,4\n",
        "Spring, as counted\na,b\n1,2.5\n3,4",
        "2024 results\na,b\n1,2.5\n3,4",
        "a,b\n(m),(kg)\n1,2.5\n3,4",
        "in,\na,b\n1,2.5\n3,4",
        "sep=;\na;b\n1;2,5\n3;4",
        "# made by hand\n# a b\n1 2.5\n# a pause\n3 4",
        "# a,b\n1,2.5\n3,4",
        "a,b,\n1,2.5,\n3,4,\n",
        "a,b\n1,2.5,\n3,4,\n",
        "a,b,\n1,2.5\n3,4\n",
        "a b\n1 2,5\n3 4",
        "n a b\nAnn 1,0 2,5\nBo 3,0 4",
        "a\tb\n1\t2,5\n3\t4",
        "a,\tb\n1,\t2.5\n3,\t4",
        "  a \t b\n  1 \t 2.5\n  3 \t 4",
        "| a | b |\n|---|---|\n| 1 | 2.5 |\n| 3 | 4 |",
        '"a","b"\r"1","2,5"\r"3","4"\r',
        "'a','b'\n'1','2.5'\n'3','4'\n",
        "```csv\na,b\n1,2.5\n3,4\n```",
        "\ufeffa,b\n1e0,+2.5\n3.,4.0",
        "#,a,b\n1,1,2.5\n2,3,4",
        'a,b\n"1",1,2.5\n"2",3,4'.replace("a,b", '"a","b"'),
    ],
)
def test_the_table_is_found_among_what_surrounds_it(text):
    assert points(text) == [[1, 2.5], [3, 4]]
    assert read_text(text).names[-2:] == ("a", "b")


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["1,234.5", "2,000", "12"], [1234.5, 2000, 12]),
        (["1.234,5", "2.000", "12"], [1234.5, 2000, 12]),
        (["1\u00a0234,5", "2 000", "1'000"], [1234.5, 2000, 1000]),
        (["1,234,567", "2,000", "12,34,567"], [1234567, 2000, 1234567]),
        (["0,125", "2,500", "1,5e3"], [0.125, 2.5, 1500]),
        (["−1.5", "(2.5)", "3-"], [-1.5, -2.5, -3]),
        (["$1.50", "-$2", "$-3"], [1.5, -2, -3]),
        (["1,5 €", "2 €", "3€"], [1.5, 2, 3]),
        (["7%", "12.5%", "100%"], [0.07, 0.125, 1]),
        (["5 kg", "6.5 kg", "7kg"], [5, 6.5, 7]),
        (["1.5", "n/a", " - "], [1.5, NAN, NAN]),
    ],
)
def test_numbers_are_read_in_their_usual_spellings(written, values):
    text = "x;y\n" + "".join(f"{row};{cell}\n" for row, cell in enumerate(written))
    column = read_text(text).columns[1]
    assert (column.values.tolist(), column.error, column.labels) == (values, "", ())


@pytest.mark.parametrize(
    "typo", ["4.o", "4o", "1_0", "inf", "1e999", "1.2.3", "#DIV/0!", "4,5", "4 5"]
)
@pytest.mark.parametrize("line", [2, 3, 5])
def test_a_typo_is_refused_by_line_only_where_its_column_is_used(typo, line):
    rows = ["a;b;c", "1;1.5;2", "2;2.5;3", "3;3.5;5", "4;4.5;7"]
    rows[line - 1] = f"9;{typo};9"
    table = read_text("\n".join(rows))
    with pytest.raises(DataError, match=f"line {line}, '{typo}' in the column 'b'"):
        select(table, Task.NUMBERS)
    assert len(select(table, Task.NUMBERS, Selection(["a"]))) == 4


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a,b\n1,2\n3\n5,6\n7,8", 3),
        ("a,b\n1,2\n3,4\n5,6\n7", 5),
        ("a,b\n1,2,3\n3,4\n5,6\n7,8", 2),
        ("a,b\n1,5,2,5\n2,5,3,5\n", 2),
        ("a,b\n1,2,5\n2,3,5\n3,4,5", 2),
        ("1,2,3\n3,4\n5,6\n7,8", 1),
        ('n,b\n"two\nlines",1\n\nx,2,3\ny,3\nz,4', 5),
        ('a,n\n1,x\n2,"open\n3,y\n4,z', 3),
        ("n,b\nAnn,about 5\nBo,2\nCy,3\nDi,4", 2),
        ("a,b\n#DIV/0!,#REF!\n1,2\n3,4", 2),
        ("a,b\n1,2\n3,4\n\na,b\n5,6\n7,8", 5),
        ("a,b\n" + "1,2\n" * 9000 + "1,2,3\n1,2\n", 9002),
    ],
)
def test_a_malformed_row_is_refused_by_line(text, line):
    with pytest.raises(DataError, match=rf"line {line}\b"):
        select(read_text(text), Task.UNLABELLED)


@pytest.mark.parametrize(
    "text", ["x;y\n1;1.250\n2;2.500", 'x,y\n1,"1,250"\n2,"2,500"', "x\ty\n1\t1.250\n2\t980"]
)
def test_a_mark_that_could_be_either_is_asked_about(text):
    with pytest.raises(DataError, match=r"line 2, does '1.250' mean 1.25 or 1250\? .*--decimal"):
        read_text(text)
    assert {points(text, decimal=mark)[0][1] for mark in ("point", "comma")} == {1.25, 1250}


def test_a_mark_shown_anywhere_settles_it():
    assert points("x,y\n1,1.250\n2,2.500")[0] == [1, 1.25]
    assert points("x;y\n0,5;1.250\n2;2.500")[0] == [0.5, 1250]
    assert points("x;y\n" + "1;1,250\n" * 9000 + "2;2,5")[0] == [1, 1.25]


def test_a_given_mark_is_never_overruled():
    with pytest.raises(DataError, match=r"line 2.* with a decimal point"):
        points("x;y\n1;1,5\n2;2,5", decimal="point")


@pytest.mark.parametrize(
    "text",
    [
        "x,2020\n1,2\n3,4\n5,6",
        "4.o,1\n1,2\n3,4\n5,6",
        "one,A\n1,A\n3,B\n5,B",
        "2019,2020\n1,2\n3,4\n5,6",
        "0,1\n.5,.2\n.1,.4\n.3,.6",
    ],
)
def test_a_first_row_that_could_be_either_is_asked_about(text):
    with pytest.raises(DataError, match=r"line 1 .*--header"):
        read_text(text)
    assert len(read_text(text, ReadOptions(header=True))) == 3
    assert len(read_text(text, ReadOptions(header=False))) == 4


def test_columns_get_distinct_names():
    assert read_text("0,1,2\n1,3,4\n2,5,6\n3,7,8").names == ("x1", "x2", "y")
    assert read_text("a,a,,a (2)\n1,2,3,4").names == ("a", "a (3)", "column 3", "a (2)")
    assert read_text(",0,1\n0,5,6\n1,7,8\n2,9,9").names == ("row", "0", "1")


@pytest.mark.parametrize(
    ("heading", "first", "counter"),
    [("", 0, True), ("ID", 1, True), ("PassengerId", 1, True), ("Unnamed: 0", 0, True),
     ("id", 5, True), ("day", 1, False), ("acid", 1, False)],
)  # fmt: skip
def test_row_numbers_are_no_feature(heading, first, counter):
    rows = "".join(f"{first + row},{row * row},{row}\n" for row in range(4))
    assert (read_text(f"{heading},a,b\n{rows}").columns[0].left_out is not None) is counter


def test_text_stays_text():
    table = read_text("x,kind\n1,<b>a</b>\n2, None \n3,NA\n4,-\n5,e\u0301\n6,é\n7,1st")
    assert [row[1] for row in cells(table)] == ["<b>a</b>", "None", None, "-", "é", "é", "1st"]
    assert len(read_text("kind,x\ngood,1\npoor,2\naverage,3")) == 3
    assert len(read_text("tag,x\n#1,1\n#2,2\n#3,3")) == 3


def test_a_table_of_text_alone_has_its_header_found():
    rows = 'ham\t"Hi" she said\nspam\tWin, now\nham\tsee you\nspam\tcall us\n'
    assert cells(read_text(rows))[0] == ["ham", '"Hi" she said']
    assert read_text(f"kind\ttext\n{rows}").names == ("kind", "text")


def test_what_was_left_out_is_noted():
    result = inspect_text("Title\n\na,b\n1,2\n3,4\nTotal,6")
    assert result.table.notes == (
        "Line 1 ('Title') is left out as a title.",
        "Line 6 ('Total, 6') is left out as the total of the rows above it.",
    )
    assert result.options == ReadOptions(header=True, decimal="point")
    assert not result.clean
    assert inspect_file(FORMS / "excel-german.csv").clean


@pytest.mark.parametrize("text", ["", " \n\n", "a,b\n", "# nothing\n"])
def test_a_file_without_rows_is_refused(text):
    with pytest.raises(DataError, match=r"empty|no rows"):
        read_text(text)


def test_limits_are_refused_before_the_rows_are_read(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(DataError, match="500 MB"):
        read_table(path)
    shares = []
    with pytest.raises(DataError, match="50,000,000 values"):
        read_text(("1," * 99 + "1\n") * 200 + "1\n" * 500_000, progress=shares.append)
    assert not any(shares)
    with pytest.raises(DataError, match="columns are past"):
        read_text("1," * 60_000)
    with pytest.raises(DataError, match="cannot be read"):
        read_table(tmp_path)


def test_too_many_columns_are_refused_at_the_first_row():
    rows = (Batch.of([(line, ["1"] * (MOST_COLUMNS + 1))]) for line in range(1, 500))
    with pytest.raises(DataError, match="50,001 columns"):
        read_rows("wide", rows, 499, layout.RowFormat(), ReadOptions(), lambda share: None)
    assert next(rows).lines[0] == 2


def test_the_cells_examined_before_a_refusal_do_not_grow_with_the_width(monkeypatch):
    examined, spelling = [], layout.spelling
    monkeypatch.setattr(layout, "spelling", lambda cell: examined.append(cell) or spelling(cell))

    def cells_examined(width):
        examined.clear()
        rows = (Batch.of([(line, ["1"] * width)]) for line in range(1, 6))
        with pytest.raises(DataError, match="50,000,000 values"):
            read_rows("wide", rows, 10**6, layout.RowFormat(), ReadOptions(), lambda share: None)
        return len(examined)

    assert 0 < cells_examined(1000) == cells_examined(MOST_COLUMNS)


def test_progress_rises_and_can_cancel():
    text, shares = "1.5,2\n" * 40_000, []
    assert len(read_text(text, progress=shares.append)) == 40_000
    assert shares == sorted(shares) and len(set(shares)) > 6 and shares[-1] <= 1

    def cancel(share):
        if share > 0.2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_text(text, progress=cancel)


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from(",;\t| "),
    mark=st.sampled_from(".,"),
    header=st.booleans(),
    labelled=st.booleans(),
    title=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_usual_form_reads_back(
    tmp_path_factory, seed, separator, mark, header, labelled, title, encoding, ending, quoting
):
    random = np.random.default_rng(seed)
    m, n = random.integers(3, 30), random.integers(2, 5)
    rows = (random.normal(size=(m, n)) * 10.0 ** random.integers(0, 5, n)).round(2).tolist()
    if labelled:
        rows = [[*row, str(random.choice(["café", "b, c", "it's", "x;y z"]))] for row in rows]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([["Données"], []] if title else [])
    writer.writerows([[f"größe {j}" for j in range(len(rows[0]))]] if header else [])
    writer.writerows([[str(cell).replace(".", mark) for cell in row] for row in rows])
    path = tmp_path_factory.getbasetemp() / "form.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    table = read_table(path)
    assert cells(table) == rows
    assert table.names[0] == ("größe 0" if header else "x1")


PIECES = [*"0123456789,,,;\t \n\n\n\r\"'#.-e:|%(\0é", "NA", "Total", "a", "1,234", "sep=", "2020"]


@settings(max_examples=300)
@given(
    st.binary(max_size=200) | st.lists(st.sampled_from(PIECES)).map(lambda s: "".join(s).encode()),
    st.builds(
        ReadOptions, header=st.none() | st.booleans(), decimal=st.sampled_from([None, "comma"])
    ),
)
def test_arbitrary_bytes_give_a_valid_table_or_a_clear_error(tmp_path_factory, data, options):
    path = tmp_path_factory.getbasetemp() / "anything.csv"
    path.write_bytes(data)
    with contextlib.suppress(DataError):
        table = inspect_file(path, options).table
        assert len(set(table.names)) == len(table.columns) > 0
        for column in table.columns:
            assert len(column.values) == len(table) > 0
            assert not np.isinf(column.values).any()
