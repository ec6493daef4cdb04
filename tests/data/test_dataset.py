"""Tables, the choice of their columns, and the rows held out."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.data.column_choice import usual_choice
from explorer.data.dataset import Selection, Task, select
from explorer.data.holdout import hold_out
from explorer.data.readers.formats import ReadOptions, read_text
from explorer.data.table import Column, drawing
from explorer.errors import DataError

TABLE = read_text("id,name,a,b,kind\n1,p,1,10,z\n2,q,2,,y\n3,r,3,30,y\n4,s,4,40,x")


def test_columns_are_found_by_name_before_number():
    table = read_text("b,1\n5,6\n7,8", ReadOptions(header=True))
    assert [table.find(key) for key in ("b", "1", "2")] == [0, 1, 1]
    with pytest.raises(DataError, match=r"no column '3'\. The columns are: b, 1"):
        table.find("3")


@pytest.mark.parametrize(
    ("values", "classes"),
    [([0, 1, 0, 1], True), ([0, 1, 2, 1], False), ([0.5, 1, 0.5, 1], False),
     (list(range(10)) * 2, True), (list(range(11)) * 2, False)],
)  # fmt: skip
def test_few_whole_numbers_are_classes(values, classes):
    assert Column("y", np.array(values, float)).holds_classes() is classes


def test_the_usual_features_are_the_measured_numbers():
    data = select(TABLE, Task.CLASSES)
    assert (data.features, data.classes, data.skipped) == (("a", "b"), ("x", "y", "z"), 1)
    assert (data.rows.tolist(), data.y.tolist()) == ([0, 2, 3], [2, 1, 0])
    assert select(TABLE, Task.NUMBERS, Selection(["id"], "a")).skipped == 0


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [(["a"], "a", "both x and y"), (["a", "3"], "b", "twice"),
     (["a"], "name", "needs numbers")],
)  # fmt: skip
def test_an_impossible_choice_of_columns_says_why(x, y, message):
    with pytest.raises(DataError, match=message):
        select(TABLE, Task.NUMBERS, Selection(x, y))


def test_a_drawing_serves_every_task():
    table = drawing("", np.array([1.0, 2]), np.array([3.0, 4]), np.array([0, 2]))
    line, classes = select(table, Task.NUMBERS), select(table, Task.CLASSES)
    assert (line.X.tolist(), line.y.tolist()) == ([[1], [2]], [3, 4])
    assert (classes.classes, classes.colours) == (("A", "C"), (0, 2))
    assert select(table, Task.UNLABELLED).X.tolist() == [[1, 3], [2, 4]]


def test_a_class_with_only_test_points_is_not_trained_on():
    data = select(replace(TABLE, test=np.array([True, False, False, False])), Task.CLASSES)
    assert (data.classes, data.test.y.tolist(), data.test.rows.tolist()) == (("x", "y"), [-1], [0])


@given(
    st.lists(st.integers(1, 40), min_size=1, max_size=5), st.floats(0.01, 0.9), st.integers(0, 99)
)
def test_each_class_gives_its_share_and_keeps_a_training_row(sizes, share, seed):
    classes = np.random.default_rng(seed).permutation(np.repeat(np.arange(len(sizes)), sizes))
    held, sizes = hold_out(classes, share, seed), np.array(sizes)
    counts = np.bincount(classes[held], minlength=len(sizes))
    assert (abs(counts - share * sizes) <= 1).all() and (counts < sizes).all()
    if (np.floor(share * sizes) < sizes - 1).all():
        assert held.sum() == max(round(share * len(classes)), 1)


def test_only_an_unusual_choice_becomes_settings():
    choice = usual_choice(TABLE)
    assert choice.opened() == (TABLE, {})
    assert choice.with_y(3).opened() == (TABLE, {"y": "b"})
    assert replace(choice, x=(0, 3)).with_y(3).opened()[1] == {"x": ("id",), "y": "b"}
    assert choice.with_y(None).opened()[0].target is None
    assert not replace(choice, x=(1, 2)).problem()


@pytest.mark.parametrize("late", [0.5, 2])
def test_classes_are_judged_by_every_row_and_not_only_the_first(late):
    values = np.r_[np.arange(3000.0) % 2, np.nan, late]
    assert Column("y", values).holds_classes() is (late == 2)
    assert not Column("y", np.r_[values, np.arange(11)]).holds_classes()


def test_a_regression_on_two_labels_says_which_is_one():
    table = read_text("x,answer\n1,yes\n2,no\n3,yes")
    data = select(table, Task.NUMBERS)
    assert list(data.y) == [1, 0, 1]
    assert data.notes == ("'answer' is text, so the regression reads 'no' as 0 and 'yes' as 1.",)
    assert not select(table, Task.CLASSES).notes
