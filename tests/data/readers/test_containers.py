import bz2
import gzip
import io
import lzma
import pickle
import sqlite3
import zipfile

import numpy as np
import polars
import pytest

from explorer.data.readers import options
from explorer.data.readers.arff import read_arff
from explorer.data.readers.formats import read_table, read_text
from explorer.data.readers.matrices import read_npy
from explorer.data.readers.options import ReadOptions
from explorer.data.readers.records import read_records
from explorer.errors import DataError

LINE = b"x,y\n1,3\n2,5\n"


def zipped(data, names=("t.csv", "__MACOSX/._t.csv")):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, data)
    return packed.getvalue()


def saved(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def texts(reader, data):
    table = reader("file", data, ReadOptions(), lambda share: None).table
    return {each.name: each.plain_texts(np.arange(len(table))) for each in table.columns}


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "file").write_bytes(data)
        return read_table(tmp_path / "file")

    return read


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_a_packed_table_is_read_within_the_limit(read, pack, monkeypatch):
    assert read(pack(LINE)).columns[1].values.tolist() == [3, 5]
    with pytest.raises(DataError, match="damaged"):
        read(pack(LINE)[:-9])
    monkeypatch.setattr(options, "MOST_BYTES", 1000)
    with pytest.raises(DataError, match="past the limit"):
        read(pack(LINE * 100))


def test_an_archive_of_several_files_names_them(read):
    with pytest.raises(DataError, match="'train' and 'test'"):
        read(zipped(LINE, ["train", "test"]))


def test_formats_that_are_not_read_are_named(read, tmp_path):
    frame = polars.DataFrame({"x": [1, 2]})
    frame.write_parquet(tmp_path / "Parquet")
    frame.write_ipc(tmp_path / "Feather")
    (tmp_path / "pickle").write_bytes(pickle.dumps([1, 2]))
    (database := sqlite3.connect(tmp_path / "SQLite")).execute("create table t (x)")
    database.close()
    for name in "Parquet", "Feather", "pickle", "SQLite":
        with pytest.raises(DataError, match=f"{name}.*does not read"):
            read((tmp_path / name).read_bytes())


def test_arff_gives_names_categories_dates_and_gaps():
    text = (
        "% trial\n@RELATION t\n@attribute 'dose mg' real\n@attribute town {Köln,'New York'}\n"
        "@attribute day date yyyy-MM-dd\n@attribute class {1,2}\n@data\n"
        "1.5,Köln,2024-01-31,2\n?,'New York',2024-02-01,?\n"
    )
    assert texts(read_arff, text.encode()) == {
        "dose mg": ["1.5", ""],
        "town": ["Köln", "New York"],
        "day": ["2024-01-31", "2024-02-01"],
        "class": ["2", ""],
    }


@pytest.mark.parametrize(
    "form", ["[{one},\n{two}]", "{one}\n{two}\n", '{{"count": 2, "data": [{one}, {two}]}}']
)
def test_json_records_are_rows(form):
    one, two = '{"x": 1.234, "ok": true, "y": 3}', '{"y": 5, "ok": false, "x": null}'
    read = texts(read_records, form.format(one=one, two=two).encode())
    assert read == {"x": ["1.234", ""], "ok": ["true", "false"], "y": ["3", "5"]}


def test_other_json_is_refused():
    with pytest.raises(DataError, match="not a list of records"):
        texts(read_records, b'{"x": 1}')


def test_a_structured_array_keeps_its_names_and_objects_are_never_unpickled():
    array = np.array([(1.5, "a"), (2, "b")], [("size", float), ("kind", "U1")])
    assert texts(read_npy, saved(array)) == {"size": ["1.5", "2"], "kind": ["a", "b"]}
    with pytest.raises(DataError, match="array of numbers"):
        texts(read_npy, saved(np.array([{}], object)))


@pytest.mark.parametrize("mark", ["..", ":", "****", "#NULL!", ".a", "n.a.", "(X)", r"\N"])
def test_the_gap_marks_of_other_programs_are_gaps(mark):
    column = read_text(f"x,y\n1,3\n{mark},5\n3,7\n").columns[0]
    assert not column.error and np.isnan(column.values).tolist() == [False, True, False]


def test_missing_matches_whole_cells_in_any_notation():
    text = "x;kind\n-999;a\n-999,00;b\n-9990;refused\n1,5;b\n"
    x, kind = read_text(text, ReadOptions(missing=("-999", "refused"))).columns
    np.testing.assert_array_equal(x.values, [np.nan, np.nan, -9990, 1.5])
    assert kind.labels == ("a", "b")


@pytest.mark.parametrize("form", ["Rs. {}", "Rs{}", "CHF {}", "{} kr.", "{} zł", "USD {}"])
def test_currencies_in_letters_are_numbers(form):
    rows = "".join(f"{row};{form.format(price)}\n" for row, price in enumerate((120, 85, 9)))
    assert read_text(f"x;price\n{rows}").columns[1].values.tolist() == [120, 85, 9]


def test_lines_are_counted_past_cells_of_several_lines_in_a_long_file():
    rows = ['"two\nlines",1\n' if row % 97 == 0 else "one,1\n" for row in range(20_000)]
    text = "kind,y\n" + "".join(rows) + "one,oops\n" + "one,1\n" * 50
    line = text[: text.index("oops")].count("\n") + 1
    assert read_text(text).columns[1].error.startswith(f"On line {line},")


@pytest.mark.parametrize("odd", ["", "# note", " 7, 8", "7,", ",8", "7,8,", "7", "7,8,9\n7", "7,x"])
def test_an_odd_row_far_down_is_read_the_same_with_and_without_quotes(odd):
    def outcome(header):
        rows = "1.25,22.5\n" * 15_000
        try:
            table = read_text(f"{header}\n{rows}{odd}\n{rows}")
        except DataError as error:
            return str(error)
        return table.notes, [(each.error, each.values.tobytes()) for each in table.columns]

    assert outcome("x,y") == outcome('"x","y"')
