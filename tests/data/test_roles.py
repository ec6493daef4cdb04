import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

from explorer.data import builtin
from explorer.data.column_choice import doubt_about_y
from explorer.data.dataset import Selection, Task, select
from explorer.data.readers.formats import read_text
from explorer.data.roles import Role, in_role, possible_roles
from explorer.errors import DataError
from explorer.models.fitting import fit_table, make_problem
from explorer.models.settings import Settings
from explorer.models.summary import summarise
from explorer.scene import edits
from explorer.scene.formats.points_csv import csv_pieces
from explorer.scene.formats.scene_file import dumps, loads
from explorer.scene.sources import scene_of

M = 12
X = [3.5, 1, 4, 1.5, 9, 2, 6, 5, 3, 5.5, 8, 7]


def table_with(header=True, **columns):
    frame = pd.DataFrame({**columns, "x": X, "y": np.square(X)})
    return read_text(frame.to_csv(index=False, header=header))


def used(table, task=Task.NUMBERS, **keywords):
    return select(table, task, Selection(**keywords)).encoding.columns


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("patient_id", [7, 7, 9, 9, 4, 4] * 2),
        ("id", [*range(11), "A4"]),
        ("Sr. No.", range(M, 0, -1)),
        ("zip code", range(90210, 90210 + M)),
        ("name", [f"Person {letter}" for letter in "abcdefghijkl"]),
        ("ticket", [*range(500, 508), "A/5 21", "PC 17", "STON 3", "W/C 9"]),
        ("weight", [1.5, 2.5] + [None] * 10),
        ("country", ["Peru"] * M),
    ],
)
def test_a_column_that_says_nothing_general_is_left_out_with_a_note(name, cells):
    data = select(table_with(**{name: cells}), Task.NUMBERS)
    assert (data.features, data.skipped) == (("x",), 0)
    assert [repr(name) in note for note in data.notes] == [True]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("week", range(1, M + 1)),
        ("number", [3, 4, 5] * 4),
        ("index", np.linspace(1, 2, M)),
        ("paid", [True, False] * 6),
        ("children", ["0", "1", "2", "3+"] * 3),
    ],
)
def test_a_real_feature_is_kept(name, cells):
    assert used(table_with(**{name: cells})) == (name, "x")


@pytest.mark.parametrize("odd", [["4O"], ["<1", "<2", "<3"], ["absent"] * 4])
def test_typos_among_numbers_are_refused_by_line(odd):
    table = table_with(a=[*range(20, 20 + M - len(odd)), *odd])
    with pytest.raises(DataError, match=f"line {M + 2 - len(odd)}"):
        used(table)


def test_with_no_header_a_counter_is_left_out_only_among_many_features():
    counter = range(1, M + 1)
    assert used(table_with(False, a=counter)) == ("x1", "x2")
    assert used(table_with(False, a=counter, b=X[::-1], c=sorted(X))) == ("x2", "x3", "x4")


def test_skip_leaves_out_more_and_x_brings_a_column_back():
    table = table_with(id=range(M), kind=["a", "b"] * 6)
    assert used(table, skip=["kind"]) == ("x",)
    named = select(table, Task.NUMBERS, Selection(["id", "x"]))
    assert (named.features, named.notes) == (("id", "x"), ())


def test_a_model_with_no_y_is_not_given_the_classes():
    assert len(used(builtin.load("irises"), Task.UNLABELLED)) == 4
    assert len(used(builtin.load("penguins"), Task.CLASSES)) == 4


def test_roles_outlast_edits_and_the_scene_file():
    scene = scene_of(table_with(id=range(M), kind=["a", "b"] * 6), Settings())
    scene = edits.remove_rows(edits.set_cells(scene, 0, {0: 0.5}), np.arange(2, M))
    assert used(loads(dumps(scene)).table) == ("kind", "x")


@pytest.mark.parametrize(
    "last",
    [
        [f"n{row}" for row in range(M)],
        pd.date_range("2024-01-01", periods=M),
        [5] * M,
        ["check", "redo"] * 2 + [None] * 8,
    ],
)
def test_a_last_column_that_cannot_be_y_is_doubted(last):
    frame = pd.DataFrame({"id": range(M), "a": X, "b": X[::-1], "remarks": last})
    assert doubt_about_y(read_text(frame.to_csv(index=False))).endswith("could be 'a' or 'b'.")


def test_a_y_that_is_mostly_still_to_be_predicted_is_not_doubted():
    frame = pd.DataFrame({"a": X, "b": X[:4] + [None] * 8})
    assert not doubt_about_y(read_text(frame.to_csv(index=False)))


def test_numbers_become_a_category_and_back():
    column = table_with(grade=[10, 2, None, 1] * 3).columns[0]
    category = in_role(column, Role.CATEGORY)
    assert category.plain_texts(np.arange(4)) == ["10", "2", "", "1"]
    assert Role.NUMBER in possible_roles(category)
    np.testing.assert_array_equal(in_role(category, Role.NUMBER).values, column.values)


@pytest.mark.parametrize(
    ("given_x", "features"), [({}, ("id", "x")), ({"x": ["kind"]}, ("a", "b"))]
)
def test_a_version_1_scene_keeps_its_features(given_x, features):
    columns = {"id": list(range(5, 5 + M)), "kind": ["a", "b"] * 6, "x": X, "y": X[::-1]}
    data = {"columns": [{"name": name, "values": cells} for name, cells in columns.items()]}
    scene = loads(json.dumps({"version": 1, "settings": given_x, "data": data}))
    for each in scene, loads(dumps(scene)):
        assert make_problem(each.table, each.fit_settings).data.features == features


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from(["%Y-%m-%d", "%d/%m/%Y %H:%M", "%b %d, %Y"]))
def test_a_mixed_table_is_fitted_as_by_get_dummies_and_its_export_too(seed, form):
    rng, m = np.random.default_rng(seed), 60
    frame = pd.DataFrame(
        {
            "order_id": rng.permutation(m),
            "day": pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(0, 900, m), "D"),
            "shop": rng.choice(["north", "south", "east"], m),
            "member": rng.random(m) < 0.5,
            "price": np.where(rng.random(m) < 0.1, np.nan, rng.normal(size=m)),
            "sales": rng.normal(size=m),
        }
    )
    scene = scene_of(read_text(frame.to_csv(index=False, date_format=form)), Settings())
    fit = fit_table(scene.table, scene.fit_settings)
    frame = frame.dropna().assign(day=lambda rows: (rows.day - pd.Timestamp(0)).dt.days)
    shops = pd.get_dummies(frame.shop, drop_first=True)
    rival = LinearRegression(tol=0).fit(
        np.column_stack([frame.day, shops, frame.member, frame.price]), frame.sales
    )
    exported = read_text("".join(csv_pieces(scene.table, fit)))
    for each in fit, fit_table(exported, scene.fit_settings):
        assert summarise(each)["theta"] == pytest.approx([rival.intercept_, *rival.coef_], 1e-6)
