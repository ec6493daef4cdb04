"""Categories and dates as features, against pandas' get_dummies with scikit-learn."""

import contextlib
import datetime
import io
import re
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.svm import SVC

import explorer
from explorer.data.dataset import Selection, Task, select
from explorer.data.table import Column, Table
from explorer.errors import DataError
from explorer.models.summary import summarise
from explorer.numerics.optimise.terms import count_terms, polynomial_terms
from explorer.scene.formats.scripts import PYTHON
from explorer.scene.predictions import predictions
from tests.drawn import frame_of
from tests.mixed import insurance, table_from

FRAME = insurance()
X, Y = FRAME.drop(columns="charges"), FRAME.charges
THETA = [100 - 2 * 19_723, 1, 500, 0, 40, 2]
FEATURES = ["age", "smoker=yes", "region=south", "region=west", "day"]
ROWS = 80


@st.composite
def mixed_frames(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    kinds = draw(
        st.lists(st.sampled_from(["number", "text", "flag", "date"]), min_size=1, max_size=5)
    )
    columns = {}
    for index, kind in enumerate(kinds):
        if kind == "text":
            values = draw(
                st.lists(
                    st.text("abAB é", min_size=1, max_size=3).map("k{}".format),
                    min_size=2,
                    max_size=4,
                    unique=True,
                )
            )
            column = random.permutation(np.resize(values, ROWS))
        elif kind == "date":
            column = np.datetime64("2020-01-01") + random.integers(0, 900, ROWS)
        else:
            column = random.normal(5, 3, ROWS) if kind == "number" else random.random(ROWS) < 0.5
        columns[f"c{index}"] = column
    return pd.DataFrame(columns), random


def dummies(frame, drop_first):
    """The columns in their own order, and which of them are indicators."""
    parts, indicators = [], []
    for name, column in frame.items():
        if column.dtype.kind == "M":
            column = (column - pd.Timestamp(0)).dt.days.astype(float)
        part = column.to_frame()
        if indicator := column.dtype.kind != "f":
            part = pd.get_dummies(column, prefix=name, prefix_sep="=", drop_first=drop_first)
        parts.append(part.astype(float))
        indicators += [indicator for _ in part]
    return pd.concat(parts, axis=1), np.array(indicators)


@settings(max_examples=25, deadline=None)
@given(mixed_frames())
def test_regressions_on_random_mixed_tables_equal_scikit_learns(drawn):
    frame, random = drawn
    D, _ = dummies(frame, drop_first=True)
    Z = (D - D.mean()) / D.std()
    y = Z @ random.normal(size=Z.shape[1]) + random.normal(size=ROWS)
    ours, theirs = explorer.fit(frame, y), LinearRegression(tol=1e-12).fit(D, y)
    assert ours.summary()["features"] == list(D.columns)
    assert ours.summary()["theta"] == pytest.approx([theirs.intercept_, *theirs.coef_], abs=1e-6)
    assert ours.predict(frame[frame.columns[::-1]]) == pytest.approx(theirs.predict(D))

    ours = explorer.fit(frame, y > y.median(), model="logistic", lambda_=2)
    theirs = LogisticRegression(C=0.5, tol=1e-10, solver="newton-cholesky").fit(Z, y > y.median())
    assert ours.decision_function(frame) == pytest.approx(theirs.decision_function(Z), abs=1e-5)


@settings(max_examples=15, deadline=None)
@given(mixed_frames())
def test_an_svm_has_every_indicator_unscaled(drawn):
    frame, random = drawn
    D, indicators = dummies(frame, drop_first=False)
    Z = np.where(indicators, D, (D - D.mean()) / D.std())
    y = Z @ random.normal(size=Z.shape[1]) + random.normal(size=ROWS)
    ours = explorer.fit(frame, y > np.median(y), model="svm", sigma=1)
    theirs = SVC(gamma=0.5, tol=1e-9).fit(Z, y > np.median(y))
    assert ours.summary()["features"] == list(D.columns)
    if (abs(theirs.dual_coef_) < 1 - 1e-6).any():  # otherwise b is not unique
        assert ours.decision_function(frame) == pytest.approx(theirs.decision_function(Z), abs=5e-3)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=4), st.integers(1, 4))
def test_a_term_has_at_most_one_indicator_of_each_category(widths, degree):
    """A width of 0 stands for a number."""
    owners = [index for index, width in enumerate(widths) for _ in range(width or 1)]
    groups = tuple(range(owners.index(i), owners.index(i) + w) for i, w in enumerate(widths) if w)
    expected = [
        term
        for order in range(1, degree + 1)
        for term in combinations_with_replacement(range(len(owners)), order)
        if all(sum(j in group for j in term) <= 1 for group in groups)
    ]
    assert list(polynomial_terms(len(owners), degree, exclusive=groups).products) == expected
    assert count_terms(len(owners), degree, groups) == len(expected)


def test_degree_two_gives_each_category_its_own_slope():
    y = 1 + X.age.to_numpy() * np.where(X.smoker == "yes", 5, 2)
    summary = explorer.fit(X[["age", "smoker"]], y, degree=2).summary()
    assert summary["terms"] == ["x1", "x2", "x1^2", "x1*x2"]
    assert summary["theta"] == pytest.approx([1, 2, 0, 0, 3], abs=1e-7)


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.astype(
            {"smoker": "category", "region": object, "day": "datetime64[ns]"}
        ),
        lambda frame: frame.assign(day=frame.day.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
        lambda frame: frame.assign(day=frame.day.dt.date),
        lambda frame: frame.astype(str),
        lambda frame: pl.DataFrame(frame.to_dict("list")),
        lambda frame: pl.DataFrame(frame.to_dict("list")).cast(
            {"smoker": pl.Categorical, "day": pl.Date, "age": pl.Int32}
        ),
    ],
)
def test_every_kind_of_frame_gives_the_same_fit(convert):
    result = explorer.fit(convert(X), Y.to_numpy())
    assert result.summary()["features"] == FEATURES
    assert result.summary()["theta"] == pytest.approx(THETA, abs=1e-6)
    assert explorer.fit(X, Y).predict(convert(X.head(3))) == pytest.approx(Y[:3])


@pytest.mark.parametrize(
    "library", [lambda cells: pd.DataFrame(cells).convert_dtypes(), pl.DataFrame]
)
def test_a_missing_value_of_any_type_leaves_its_row_out(library):
    cells = X.assign(smoker=X.smoker == "yes", day=X.day.dt.date).to_dict("list")
    for row, name in enumerate(cells):
        cells[name][row] = None
    result = explorer.fit(library(cells), Y.to_numpy())
    summary = result.summary()
    assert (summary["skipped_rows"], summary["features"][1]) == (4, "smoker=True")
    assert summary["theta"] == pytest.approx(THETA, abs=1e-6)
    with pytest.raises(DataError, match=r"'age' is empty .* in row 0"):
        result.predict(library(cells))


def test_rows_of_mixed_values_need_no_frame():
    result = explorer.fit(X.to_numpy().tolist(), Y.to_numpy())
    assert result.predict([[30, "yes", "west", datetime.date(2024, 1, 11)]]) == pytest.approx([690])
    assert result.predict([[30, "yes", "west", "11 Jan 2024"]]) == pytest.approx([690])


def test_numbers_declared_as_categories_are_sorted_as_numbers():
    rooms = pd.DataFrame({"rooms": pd.Categorical([10, 2, 3] * 3)})
    result = explorer.fit(rooms, [7.5, 1, 2] * 3)
    assert result.summary()["features"] == ["rooms=3", "rooms=10"]
    assert result.predict(pd.DataFrame({"rooms": [10.0, 3.0]})) == pytest.approx([7.5, 2])


def test_predict_refuses_a_value_never_seen_in_training():
    with pytest.raises(DataError, match=r"No training row has region = 'east'.*north, south, west"):
        explorer.fit(X, Y).predict(X.assign(region="east"))


def test_a_category_with_one_value_is_refused_only_when_it_is_alone():
    assert explorer.fit(X.assign(smoker="no"), Y).summary()["status"] == "converged"
    with pytest.raises(DataError, match="same in every training row"):
        explorer.fit(["a"] * 4, [1.5, 2, 3, 4])


def test_too_many_indicators_are_refused_before_they_are_made():
    names = Column.of_text("name", [f"n{row}" for row in range(8000)])
    table = Table("", (names, Column("x", np.ones(8000)), Column("y", np.ones(8000))))
    with pytest.raises(DataError, match="'name' has 8,000 different values"):
        select(table, Task.NUMBERS, Selection(["name", "x"]))


@pytest.mark.parametrize("value", ["a", "z"])
def test_a_test_row_with_an_unseen_value_is_predicted_as_the_average(value):
    kinds = Column.of_text("kind", ["p", "p", "p", "q", value, value])
    table = Table("", (kinds, Column("y", np.array([1, 1, 1, 9, 0, np.nan]))), np.arange(6) == 4)
    fit = frame_of(table, "linear", x="kind").fit
    assert fit.data.features == ("kind=q",)
    assert (
        f"In 1 test row, 'kind' has a value that no training row has, such as '{value}'"
        in fit.data.notes[-1]
    )
    predicted = predictions(table, fit, np.arange(6))[0].values
    np.testing.assert_allclose(predicted, [1, 1, 1, 9, 3, np.nan])


@pytest.mark.parametrize("every_value", [False, True])
@pytest.mark.parametrize("absent", ["north", "south", "west"])
def test_a_fold_is_encoded_as_if_its_scored_rows_were_test_rows(absent, every_value):
    table, scored = table_from(FRAME), (FRAME.region == absent).to_numpy() | (np.arange(60) < 5)
    selection = Selection(table.names[:-1], every_value=every_value)
    whole = select(table, Task.NUMBERS, selection)
    training, unseen = whole.fold(np.flatnonzero(~scored), np.flatnonzero(scored))
    apart = select(Table("", table.columns, scored), Task.NUMBERS, selection)
    kept = [whole.features.index(name) for name in apart.features]
    np.testing.assert_allclose(training.X[:, kept], apart.X)
    np.testing.assert_allclose(unseen.X[:, kept], apart.test.X)
    assert not np.delete(np.vstack([training.X, unseen.X]), kept, axis=1).any()


@pytest.mark.parametrize(
    "given",
    [
        {"lambda_": "auto", "degree": "auto"},
        {"model": "logistic", "lambda_": "auto"},
        {"model": "svm", "C": "auto"},
    ],
)
def test_a_value_that_only_one_row_has_does_not_stop_cross_validation(given):
    rare = X.assign(region=["aaa", *X.region[1:]])
    summary = explorer.fit(rare, Y.median() < Y if "model" in given else Y, **given).summary()
    assert summary["status"] == "converged" and 0 <= summary["cv_error"] < Y.var() / 100


@pytest.mark.parametrize(
    ("model", "given", "keys"),
    [
        ("linear", {"degree": 2, "lambda": 1, "holdout": 0.2}, ("cost", "test_r2")),
        ("svm", {"y": "smoker", "x": "age,region,day,charges"}, ("dual",)),
        ("kmeans", {"y": "charges"}, ("cost",)),
    ],
)
def test_the_python_script_repeats_a_fit_with_categories(model, given, keys):
    fit = frame_of(table_from(FRAME), model, **{"x": ",".join(X), **given}).fit
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec("".join(PYTHON.script(fit)), {})
    printed = dict(re.findall(r"^(\w+): (.*)$", output.getvalue(), re.MULTILINE))
    for key in keys:
        assert float(printed[key]) == pytest.approx(summarise(fit)[key], rel=1e-4)


@pytest.mark.parametrize("columns", [["age"], ["age", "smoker"]])
def test_a_frames_identifiers_are_left_out_with_a_note_unless_named(columns):
    frame = X[columns].assign(id=np.arange(60) + 1)
    result = explorer.fit(frame, Y)
    summary = result.summary()
    assert summary["settings"]["x"] == columns and "'id'" in summary["notes"][0]
    expected = result.predict(frame[columns])
    assert result.predict(frame.to_numpy()) == pytest.approx(expected)
    assert explorer.fit(frame, Y, x=["age", "id"]).summary()["features"] == ["age", "id"]
    assert explorer.fit(X, Y, skip=["region", "day"]).summary()["features"] == FEATURES[:2]


def test_dates_in_text_are_read_as_in_a_file_and_never_guessed():
    frame = X.assign(day=X.day.dt.strftime("%d/%m/%Y"))
    result = explorer.fit(frame, Y)
    assert result.predict(frame) == pytest.approx(Y)
    with pytest.raises(DataError, match="does '03/04/2024' mean"):
        result.predict(frame.assign(day="03/04/2024"))
    with pytest.raises(DataError, match="'soon' is not a date"):
        explorer.fit(frame.assign(day=["soon", *frame.day[1:]]), Y)


def test_long_values_that_repeat_are_categories_and_not_word_counts():
    frame = pd.DataFrame({"school": ["some college, no degree", "a degree or more"] * 3})
    summary = explorer.fit(frame, [1.5, 2.5] * 3).summary()
    assert summary["features"] == ["school=some college, no degree"]
