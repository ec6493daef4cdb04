import csv
import io

import numpy as np
import pytest
from sklearn.decomposition import PCA

from explorer.data import builtin
from explorer.data.readers.formats import read_text
from explorer.data.roles import Role, in_role
from explorer.data.table import Column, Table
from explorer.models.fitting import fit_table
from explorer.models.settings import Settings
from explorer.scene import edits
from explorer.scene.formats.points_csv import csv_pieces
from explorer.scene.formats.scene_file import dumps, loads
from explorer.scene.scene import Scene


def exported(table, **settings):
    return "".join(csv_pieces(table, fit_table(table, Settings(settings))))


def columns(text):
    rows = csv.reader(io.StringIO(text.encode().decode("utf-8-sig")))
    return {name: cells for name, *cells in zip(*rows, strict=True)}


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
    assert table.target == -1 and not any(column.left_out for column in table.columns)


def test_text_stays_text_in_a_spreadsheet_and_reads_back():
    labels = ["=1+1", "@a", "-x", "'=b", '"); import os #', "<b>a</b>"]
    x = Column("predicted", np.arange(6.0))
    table = Table("", (x, Column.of_text("=2+2", labels)))
    text = exported(table, model="logistic", **{"lambda": 1.0})
    assert not any(cell[0] in "=+-@" for row in csv.reader(io.StringIO(text)) for cell in row)
    back = read_text(text)
    assert back.names[:3] == ("predicted", "=2+2", "predicted =2+2")
    assert [back.columns[1].label(code) for code in back.columns[1].values] == labels


@pytest.mark.parametrize(
    ("source", "settings", "names"),
    [
        ("overlap", {"model": "logistic", "positive": "A"}, ["probability of A"]),
        ("overlap", {"model": "svm", "positive": "A"}, ["g(x)"]),
        ("blobs", {"model": "svm"}, ["g(x) of A", "g(x) of B", "g(x) of C"]),
        ("patients", {"model": "logistic"}, ["probability of ill"]),
    ],
)
def test_a_classifiers_scores_are_written_and_are_no_features_when_reopened(
    source, settings, names
):
    table = builtin.load(source)
    fit = fit_table(table, Settings(settings))
    text = "".join(csv_pieces(table, fit))
    written = np.array([columns(text)[name] for name in names], float).T
    wanted = fit.scores(fit.data.X)
    if fit.probabilistic:
        wanted = 1 / (1 + np.exp(wanted if "positive" in settings else -wanted))
    assert written == pytest.approx(wanted)
    back = read_text(text)
    again = fit_table(back, Settings(settings))
    assert back.drawn == table.drawn
    assert np.array_equal(again.data.X, fit.data.X) and np.array_equal(again.data.y, fit.data.y)


@pytest.mark.parametrize(
    ("labels", "role", "heading"),
    [
        (["1", "2", "10"], Role.CATEGORY, "a (category)"),
        (["01", "1", "1.0"], Role.CATEGORY, "a (category)"),
        (["1", "2", "3", "other"], Role.CATEGORY, "a (category)"),
        (["2024-01-01", "2024-01-02", "2024-03-01"], Role.CATEGORY, "a (category)"),
        (["1st", "2nd", "3rd"], Role.CATEGORY, "a"),
        (["very good", "not good", "very bad"], Role.TEXT, "a (text)"),
        ([f"word {letter}" for letter in "abcdefghijkl"], Role.TEXT, "a"),
    ],
)
def test_a_feature_reopens_in_the_role_that_it_was_fitted_in(labels, role, heading):
    feature = in_role(Column.of_text("a", [*np.resize(labels, 12).tolist(), None]), role)
    table, settings = Table("", (feature, Column("y", np.arange(13) / 7))), {"model": "linear"}
    text = exported(table, **settings)
    assert list(columns(text)) == [heading, "y", "predicted y"]
    before, after = (fit_table(each, Settings(settings)).data for each in (table, read_text(text)))
    assert after.features == before.features and np.array_equal(after.X, before.X)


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


SURVEY = """Field trial
id,zip,code,Größe,price,ok,sum,y
01,01234,12345678901234567890,5 kg,$10.50,Yes,=1+1,2.10
02,00501,12345678901234567891,6 kg,-$12.00,yes,-,4.20
03,02139,12345678901234567892,8 kg,1O.5,NA,-1.50,5.90
04,NA,12345678901234567893,9 kg,,no,2,8.10
"""


@pytest.mark.parametrize("saved", [False, True])
def test_columns_that_the_fit_does_not_use_keep_their_text(saved):
    table = read_text(SURVEY)
    if saved:
        original, table = table, loads(dumps(Scene(table, Settings({"model": "linear"})))).table
        assert table.notes == original.notes != ()
        assert table.columns[3].notes == original.columns[3].notes != ()
    text = exported(table, model="linear", x=("Größe",))
    assert text.startswith("\ufeffid,") and text.count("\ufeff") == 1
    written, source = columns(text), columns(SURVEY.partition("\n")[2])
    for name in "id", "zip", "code", "price", "ok":
        assert written[name] == source[name]
    assert written["sum"] == ["'=1+1", "-", "-1.50", "2"]
    assert written["Größe"] == ["5", "6", "8", "9"]
    again = columns(exported(read_text(text), model="linear"))
    assert again["sum"] == written["sum"] and again["code"] == source["code"]


def test_the_text_stays_with_its_row_through_edits():
    scene = Scene(read_text(SURVEY), Settings({"model": "linear", "x": ("Größe",)}))
    scene = edits.set_cells(edits.remove_rows(scene, np.array([0])), 1, {1: 777.0})
    scene = loads(dumps(edits.add_rows(scene, 1, {3: 7.0, 7: 5.0})))
    written = columns(exported(scene.table, model="linear", x=("Größe",)))
    assert written["zip"] == ["00501", "777", "NA", ""]
    assert written["price"] == ["-$12.00", "1O.5", "", ""]


def test_an_export_of_decimal_commas_reads_back_with_the_same_numbers():
    table = read_text("x;rest;y\n1,125;1.000,50;2\n2,375;0,50;3\n3,625;-;5")
    text = exported(table, model="linear", x=("x",))
    assert columns(text)["rest"] == ["1,000.50", "0.50", "-"]
    back = read_text(text)
    assert back.columns[0].values.tolist() == [1.125, 2.375, 3.625]
    assert back.columns[-1].values[:2].tolist() == [1000.5, 0.5]


def test_a_scene_holds_no_text_that_its_values_give():
    settings = Settings({"model": "linear"})
    assert '"written"' not in dumps(Scene(read_text("x,y\n1.5,a\n,b\n-3,"), settings))
    assert '"written": ["", "2.50"]' in dumps(Scene(read_text("x,y\n1.5,1\n2.50,2"), settings))
