"""Nothing in a file is dropped or reinterpreted without a note or a refusal."""

import locale

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.data.column_choice import usual_choice
from explorer.data.dataset import Selection, Task, select
from explorer.data.readers.formats import read_table, read_text
from explorer.errors import DataError

COMPANIES = "company,x,y\nAlder,1,3\nBirch,2,5\nCedar,4,10\n"


def column(cells):
    return read_text("x;it\n" + "".join(f"{x};{c}\n" for x, c in enumerate(cells))).columns[1]


def numbers(text):
    return select(read_text(text), Task.NUMBERS)


@pytest.mark.parametrize(
    "units",
    ["mm,kN", "m/s²,°C", "%,years", "[-],(furlong)", ",kg", "s,", "-,mg/L", "1/s,N·m", "-,-"],
)
@pytest.mark.parametrize("named", [False, True])
def test_a_row_of_units_is_neither_the_header_nor_a_point(units, named):
    rows = ["Extension,Load", units, "1,3", "2,5", "3,7"]
    if named:
        rows = [f"{name},{row}" for name, row in zip(["Bar", "", *"pqr"], rows, strict=True)]
    data = numbers("\n".join(rows))
    assert (data.features, data.target, len(data), data.skipped) == (("Extension",), "Load", 3, 0)
    assert len(data.notes) == 1 + named and data.notes[0].startswith("Line 2 (")
    assert data.notes[0].endswith("a row of units.")


@pytest.mark.parametrize(
    "rows",
    ["<0.1,<0.1", "<0.1,<0.5\n>9,>8", "n.d.,<LOD", "ND,ND", "none yet,none yet", "5 kg,6 m",
     "1,oops\nsome,words"],
)  # fmt: skip
def test_an_unreadable_first_point_is_refused_by_line(rows):
    with pytest.raises(DataError, match=r"line 2\b"):
        numbers(f"x,y\n{rows}\n1,2.1\n2,4.2\n3,5.9\n4,8.5")


def test_every_row_left_out_is_quoted():
    text = "Trial 7\nby Ann\n# raw\nx,y\n1,2\n# a pause\n3,4\n5,7\nSource: a survey"
    assert read_text(text).notes == (
        "Lines 1 ('Trial 7') and 2 ('by Ann') are left out as titles.",
        "Line 3 ('# raw') is left out as a comment.",
        "Line 6 ('# a pause') is left out as a comment.",
        "Line 9 ('Source: a survey') is left out as a remark.",
    )


@pytest.mark.parametrize(
    "footer",
    ["Total,7,18", "Grand total:,,18", "Total,7,6", ",7,18",
     "Mean,2.33,6", "Median,2,5", "Count,3,3",
     "Min,1,3\nMax,4,10", "SD,1.53,3.61", "Total,7,18\nAverage,2.3,6\nSource: a survey"],
)  # fmt: skip
def test_a_closing_row_that_is_what_it_says_is_left_out(footer):
    data = numbers(COMPANIES + footer)
    assert (len(data), data.skipped, len(data.notes)) == (3, 0, footer.count("\n") + 2)


@pytest.mark.parametrize(
    "footer", ["Total,5,11", "Max,4,7", "Mean,9,9", ",7,19", "Total,5,11\nTotal,12,29"]
)
def test_a_closing_row_that_is_not_what_it_says_is_a_point(footer):
    data = numbers(COMPANIES + footer)
    assert (len(data), data.y[-1]) == (4, float(footer.split("\n")[0].split(",")[2]))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (COMPANIES + "Total,7,19", 5),
        ("x,y\n1,2\n3,4\nTotal,7", 4),
        ("n,y\na,1\nb,2\nSubtotal,3\nc,4\nd,5\nSubtotal,9\nTotal,12", 4),
        ("n,y\na,1\nb,2\nSpring total,3\nc,4", 4),
    ],
)
def test_an_ambiguous_total_is_refused_by_line(text, line):
    with pytest.raises(DataError, match=rf"line {line}\b"):
        select(read_text(text), Task.UNLABELLED)


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(2, 300), st.sampled_from([np.sum, np.mean]))
def test_a_summary_taken_before_rounding_is_still_found(seed, m, summary):
    values = np.random.default_rng(seed).uniform(1, 50, (m, 2))
    rows = [f"r{i},{a:.2f},{b:.2f}" for i, (a, b) in enumerate(values)]
    a, b = summary(values, axis=0)
    assert len(read_text("\n".join(["n,a,b", *rows, f"{summary.__name__},{a:.2f},{b:.2f}"]))) == m


@pytest.mark.parametrize(
    ("cells", "odd"),
    [
        (["5%", "6", "7%"], "6"),
        (["850k", "1.2M", "900k", "2.5M", "3M"], "850k"),
        (["5 kg", "600 g", "7 kg"], "600 g"),
        (["$5", "€6", "$7"], "€6"),
        (["5 kg"] * 500 + ["6"], "6"),
        (["5 kg"] * 70 + ["6"] * 500, "5 kg"),
        (["5%"] * 30_000 + ["6"] * 13_000, "6"),
        (["<0.1"] * 70 + ["1.5"] * 30, "<0.1"),
        (["pending"] * 70 + ["1.5"] * 500, "pending"),
    ],
)
def test_a_column_of_numbers_in_several_forms_is_refused_wherever_they_stand(cells, odd):
    rows = "".join(f"{x};{cell};{x}\n" for x, cell in enumerate(cells))
    with pytest.raises(DataError) as refusal:
        numbers(f"x;it;y\n{rows}")
    assert f"line {cells.index(odd) + 2}, '{odd}' in the column 'it'" in str(refusal.value)


@pytest.mark.parametrize(
    "cells",
    [["1st", "2nd", "3rd"], ["<=50K", ">50K"], ["6 months", "1 year", "6 months", "6 months"],
     ["AA", "Aa", "aa"], ["AaBb", "AABB", "aabb"], ["AB", "Ab", "aB", "ab"], ["A", "a", "b"],
     ["NA", "EU"]],
)  # fmt: skip
def test_distinct_labels_stay_distinct(cells):
    assert column(cells).labels == tuple(sorted(set(cells)))


def test_labels_that_differ_in_case_take_their_most_frequent_spelling():
    merged = column(["MALE", "Male", "female", "Male", "male"])
    assert merged.plain_texts(np.arange(5)) == ["Male", "Male", "female", "Male", "Male"]
    assert "'MALE' as 'Male' and 'male' as 'Male'" in merged.notes[0]


@pytest.mark.parametrize("other", ["No", "EUR"])
def test_na_among_other_labels_is_a_gap_with_a_note(other):
    read = column(["EU", "NA", other])
    assert np.isnan(read.values).tolist() == [False, True, False]
    assert read.notes == ("In 'it', a cell that says 'NA' is read as empty.",)


def test_a_note_on_a_column_is_given_only_where_it_is_used():
    table = read_text("a,b,y\n5 kg,1,2\n6 kg,2,4\n7 kg,4,5")
    note = "The numbers in 'a' are read without their 'kg'."
    assert select(table, Task.NUMBERS).notes == (note,)
    assert usual_choice(table).notes() == [note]
    assert select(table, Task.NUMBERS, Selection(["b"])).notes == ()


@pytest.mark.parametrize(
    ("system", "encoding", "names"),
    [
        ("cp1251", "cp1251", ("Площадь", "Цена")),
        ("cp1250", "cp1250", ("Długość", "Wysokość")),
        ("cp936", "cp936", ("面积", "价格")),
        ("cp932", "cp932", ("面積", "価格")),
        ("cp1251", "utf-8", ("Площадь", "Цена")),
        ("ARMSCII-8", "cp1252", ("Größe", "Länge")),
    ],
)
def test_the_systems_own_code_page_is_recognised(tmp_path, monkeypatch, system, encoding, names):
    monkeypatch.setattr(locale, "getencoding", lambda: system)
    rows = "".join(f"{x},5;{2 * x}\r\n" for x in range(40))
    (path := tmp_path / "excel.csv").write_bytes(f"{';'.join(names)}\r\n{rows}".encode(encoding))
    assert read_table(path).names == names


def test_a_final_point_or_wide_letters_do_not_make_another_label():
    cells = ["north", "north", "north.", "\uff4eorth", "south"]
    table = read_text("shop,y\n" + "".join(f"{cell},1\n" for cell in cells))
    assert table.columns[0].labels == ("north", "south")
