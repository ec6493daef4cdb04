import csv
import io

import numpy as np
import pytest
from sklearn.decomposition import PCA

from explorer.data import builtin
from explorer.data.read import read_text
from explorer.data.table import Column, Table
from explorer.models.fitting import fit_table
from explorer.models.settings import Settings
from explorer.scene.points_csv import csv_pieces


def exported(table, **settings):
    return "".join(csv_pieces(table, fit_table(table, Settings(settings))))


def columns(text):
    return {name: cells for name, *cells in zip(*csv.reader(io.StringIO(text)), strict=True)}


def test_every_row_with_its_features_is_predicted():
    written = columns(exported(read_text("x,y\n1,5\n2,7\n3,9\n10,\n,4"), model="linear"))
    assert written["y"] == ["5", "7", "9", "", "4"]
    assert [*map(float, written["predicted y"][:4])] == pytest.approx([5, 7, 9, 23])
    assert written["predicted y"][4] == "" and "test" not in written


def test_many_rows_read_back_exactly_with_their_test_flags():
    table = builtin.load("line", 8000)
    fit = fit_table(table, Settings({"model": "linear", "holdout": 0.25}))
    back = read_text("".join(csv_pieces(table, fit)))
    assert back.names == ("x1", "x2", "predicted x2", "class")
    assert (back.columns[1].values == table.columns[1].values).all()
    assert (np.flatnonzero(back.test) == fit.data.test.rows).all()


@pytest.mark.parametrize(
    "header", ["a,b,predicted", "a,predicted,y", "y,predicted y", "a,predicted b,y", "a,b,cluster"]
)
def test_a_table_that_only_resembles_an_export_keeps_its_last_column_as_y(header):
    width = header.count(",") + 1
    table = read_text(header + "\n1.5" + ",2" * (width - 1) + "\n2.5" + ",7" * (width - 1))
    assert table.target == -1 and not any(column.counter for column in table.columns)


def test_text_stays_text_in_a_spreadsheet_and_reads_back():
    labels = ["=1+1", "@a", "-x", "'=b", '"); import os #', "<b>a</b>"]
    x = Column("predicted", np.arange(6.0))
    table = Table("", (x, Column.of_text("=2+2", labels)))
    text = exported(table, model="logistic", **{"lambda": 1.0})
    assert not any(cell[0] in "=+-@" for row in csv.reader(io.StringIO(text)) for cell in row)
    back = read_text(text)
    assert back.names == ("predicted", "=2+2", "predicted =2+2")
    assert [back.columns[1].label(code) for code in back.columns[1].values] == labels


def test_numeric_classes_stay_numbers():
    table = read_text("x,y\n1,-1\n2,-1\n3,1\n4,1")
    assert columns(exported(table, model="logistic"))["predicted y"] == ["-1", "-1", "1", "1"]


def test_sentences_are_classified():
    written = columns(exported(builtin.load("messages"), model="svm", C=100.0))
    assert written["predicted topic"] == written["topic"]


def test_clusters_and_components_are_written():
    table = builtin.load("blobs", noise=0.1)
    written = columns(exported(table, model="kmeans"))
    assert set(zip(written["class"], written["predicted cluster"], strict=True)) == {
        ("A", "1"), ("C", "2"), ("B", "3")
    }  # fmt: skip
    written = columns(exported(table, model="kernel-pca", kernel="linear"))
    rival = PCA().fit_transform(np.c_[table.columns[0].values, table.columns[1].values])
    found = np.array([written["predicted PC1"], written["predicted PC2"]], float).T
    assert abs(found) == pytest.approx(abs(rival))
