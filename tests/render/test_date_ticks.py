import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.plots.figure import Axis
from explorer.render.ticks import ticks


def days(text):
    return (pd.Timestamp(text) - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)


@pytest.mark.parametrize(
    ("first", "last", "labels"),
    [
        ("1958-03-01", "2001-01-01", ["1960", "1970", "1980", "1990", "2000"]),
        ("2023-12-20", "2024-10-05", ["Jan 2024", "Mar 2024", "May 2024", "Jul 2024", "Sep 2024"]),
        ("2024-02-27", "2024-03-01", ["27 Feb 2024", "28 Feb 2024", "29 Feb 2024", "1 Mar 2024"]),
    ],
)
def test_ticks_are_round_dates_at_their_own_places(first, last, labels):
    found = ticks(Axis(limits=(days(first), days(last)), dates=True), 500)
    assert found == [(days(label), label) for label in labels]


@given(st.floats(-1e7, 1e7), st.floats(1e-7, 1e7))
def test_any_view_has_few_ticks_all_inside_it(low, width):
    found = ticks(Axis(limits=(low, low + width), dates=True), 600)
    assert len({label for _, label in found}) == len(found) <= 12
    assert all(low <= place <= low + width for place, _ in found)
