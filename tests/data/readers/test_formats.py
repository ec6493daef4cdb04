"""Workbooks, .mat files and LIBSVM's format."""

import contextlib
import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from explorer.data.dataset import Task, select
from explorer.data.readers.formats import ReadOptions, inspect_file, read_table, read_text
from explorer.data.readers.matlab import read_matlab
from explorer.data.readers.workbook import read_workbook
from explorer.errors import DataError

POINTS = [["x", "y"], [1.125, 2], [2.375, 3], [3.625, 5]]
X, Y = np.arange(8.0).reshape(4, 2), np.array([1, 0, 0, 1])


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def mat(**variables):
    scipy.io.savemat(data := io.BytesIO(), variables)
    return data.getvalue()


def here(reader, data, **options):
    """In this process, which is quicker where the file is known to be valid."""
    return reader("file", data, ReadOptions(**options), lambda share: None)


def values(table):
    return np.column_stack([column.values for column in table.columns]).tolist()


def test_the_sheet_with_the_points_is_found():
    read = here(read_workbook, workbook(notes=[["Collected in", 2020]], points=POINTS, empty=[]))
    assert (read.options.sheet, read.sheets) == ("points", ("notes", "points", "empty"))
    assert values(read.settled()) == POINTS[1:]


def test_two_sheets_of_points_are_asked_about(tmp_path):
    path = tmp_path / "two.xlsx"
    path.write_bytes(workbook(a=POINTS, b=[*POINTS, [9, 9]]))
    with pytest.raises(DataError, match=r"a, b\? .*--sheet"):
        read_table(path)
    assert len(read_table(path, ReadOptions(sheet="2"))) == 4
    with pytest.raises(DataError, match="no sheet 'c'"):
        read_table(path, ReadOptions(sheet="c"))


def test_a_sheets_own_numbers_need_no_decimal_mark():
    data = workbook(a=[*POINTS, ["4,5", 6]])
    for mark in None, "comma":
        assert values(here(read_workbook, data, decimal=mark).settled()) == [*POINTS[1:], [4.5, 6]]


def test_dates_are_dates_booleans_are_text_and_error_cells_are_refused():
    day = datetime.date(2020, 1, 2)
    rows = [[], [None, "day", "x", "ok"], *([None, day, x, x == 1] for x in (1, 2, "#DIV/0!"))]
    day, x, ok = here(read_workbook, workbook(a=rows)).table.columns
    assert (day.dates, day.values[0], ok.labels) == (True, 18263, ("FALSE", "TRUE"))
    assert x.error.startswith("On row 5, '#DIV/0!'")


@pytest.mark.parametrize("corner", [(1, 1), (4, 3)])
def test_a_cell_merged_down_holds_for_each_of_its_rows(corner):
    rows = [["Trial"], ["kind", "x"], [None, "mm"], ["a", 1], [None, 2], [None, 3], ["b", 4]]
    rows += [[None, 5], [None, 6]]
    book, (top, left) = openpyxl.Workbook(), corner
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            book.active.cell(top + i, left + j, cell)
    book.active.merge_cells(None, top, left, top, left + 1)
    for first, last in (1, 2), (3, 5), (6, 7):
        book.active.merge_cells(None, top + first, left, top + last, left)
    book.save(data := io.BytesIO())
    table = here(read_workbook, data.getvalue()).settled()
    assert table.names == ("kind", "x")
    assert table.columns[0].plain_texts(np.arange(len(table))) == [*"aaabb", ""]
    assert "merged down" in table.notes[0]


def test_a_sheets_numbers_are_quoted_and_kept_as_it_shows_them():
    rows = [["x", 0.5], [1.5, "a"], [2.25, "b"], ["3,5", "c"], [4, 2.5], ["Total", 7.25]]
    table = here(read_workbook, workbook(a=rows), header=True).table
    assert (table.names, table.columns[1].labels) == (("x", "0.5"), ("2.5", "7.25", *"abc"))
    assert table.columns[0].written_texts(np.arange(4)) == ["1.5", "2.25", "3.5", "4"]
    assert "('Total, 7.25')" in table.notes[0]


def test_sheets_and_matrices_that_were_passed_over_are_named():
    book = workbook(notes=[["Collected in", 2020]], points=POINTS, empty=[])
    assert here(read_workbook, book).table.notes == (
        "The points are read from the sheet 'points', and not 'notes'.",
    )
    assert not here(read_workbook, book, sheet="points").table.notes
    assert "'Xval'" in here(read_matlab, mat(X=X, y=Y, Xval=X)).table.notes[0]


def test_opendocument_is_read(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = "".join(
        f"<table:table-row>{cell.format(x)}{cell.format(y)}</table:table-row>"
        for x, y in POINTS[1:]
    )
    with zipfile.ZipFile(path := tmp_path / "points.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr(
            "content.xml",
            '<office:document-content><office:body><office:spreadsheet><table:table table:name="a">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    assert values(read_table(path)) == POINTS[1:]


def test_a_sheet_of_vast_extent_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(path := tmp_path / "vast.xlsx")
    with pytest.raises(DataError, match=r"too large|past the limit"):
        read_table(path)


@pytest.mark.parametrize("features", [X, X.T, scipy.sparse.csc_array(X), X.astype("uint8")])
def test_mat_gives_x_and_y(features):
    table = here(read_matlab, mat(X=features, y=Y)).settled()
    assert (values(table), table.target) == (np.c_[X, Y].tolist(), 2)


def test_mat_variables_are_paired_by_name():
    assert here(read_matlab, mat(X=X)).table.target is None
    assert here(read_matlab, mat(data=X)).table.names == ("x1", "y")
    both = mat(X=X, y=Y, Xval=X[:3], yval=1 - Y[:3])
    assert values(here(read_matlab, both, sheet="Xval").table) == np.c_[X, 1 - Y][:3].tolist()
    assert "--sheet" in str(here(read_matlab, mat(a=X, b=X)).ambiguities[0])
    names = np.array(["b", "aa", "aa", "b"], object)
    assert here(read_matlab, mat(X=X, y=names)).table.columns[2].labels == ("aa", "b")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (mat(X=X, y=Y[:3]), "4 rows and y has 3"),
        (mat(X=X, y=X), "must be a vector"),
        (mat(X=X * 1j), "complex"),
        (mat(note="hello"), "no matrix"),
        (mat(X=scipy.sparse.csc_array((10**6, 100))), "past the limit"),
        (b"MATLAB 7.3 MAT-file", "save -v7"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_mat_says_why(data, message):
    with pytest.raises(DataError, match=message):
        here(read_matlab, data)


def test_a_mat_that_crashes_its_reader_is_only_an_error(tmp_path):
    data = bytearray(mat(X=X))
    data[176] = 0xEE  # the type of the matrix's numbers
    (path := tmp_path / "damaged.mat").write_bytes(data)
    with pytest.raises(DataError, match="damaged"):
        read_table(path)


@settings(max_examples=8)
@given(st.sampled_from([mat(X=X, y=Y), workbook(a=POINTS)]), st.floats(0, 1), st.binary(min_size=1))
def test_damage_anywhere_gives_a_table_or_a_clear_error(tmp_path_factory, data, share, damage):
    path, at = tmp_path_factory.getbasetemp() / "damaged.mat", int(share * len(data))
    path.write_bytes(data[:at] + damage + data[at + len(damage) :])
    with contextlib.suppress(DataError):
        assert len(inspect_file(path).table) > 0


def test_reading_in_a_separate_process_can_be_cancelled(tmp_path):
    (path := tmp_path / "points.mat").write_bytes(mat(X=X))

    def cancel(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_table(path, progress=cancel)


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_matches_scikit_learn(zero_based):
    dump_svmlight_file(
        X * [[0], [1], [1], [1]], Y, file := io.BytesIO(), zero_based=zero_based, comment="c"
    )
    table = read_text(file.getvalue().decode())
    assert (values(table), table.target) == ([[0, 0, 1], *np.c_[X, Y][1:].tolist()], 2)


def test_heart_scale_matches_scikit_learn(reference):
    features, labels = load_svmlight_file(reference / "heart_scale")
    data = select(read_table(reference / "heart_scale"), Task.NUMBERS)
    assert (features.toarray() == data.X).all() and (data.y == labels).all()


@pytest.mark.parametrize("row", ["1 1:o.5", "1 1:2 1:3", "1:2", "1 2:1e999"])
def test_a_malformed_libsvm_row_is_refused_by_line(row):
    with pytest.raises(DataError, match="line 3"):
        read_text(f"1 1:2 2:3\n\n{row}\n")


def test_a_vast_libsvm_index_is_refused():
    with pytest.raises(DataError, match="past the limit"):
        read_text("1 1:2 999999999:3\n")
