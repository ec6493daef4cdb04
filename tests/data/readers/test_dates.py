from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.data.dataset import Selection, Task, select
from explorer.data.dates import date_text, typed_date
from explorer.data.readers.formats import read_text
from explorer.data.readers.options import ReadOptions
from explorer.errors import DataError

FORMS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%Y", "%d-%m-%y", "%d %b %Y", "%d-%b-%y"),
    *("%B %d, %Y", "%A, %d %B %Y", "%d%b%Y", "%Y%m%d", "%Y%m%dT%H%M%S", "%Y-%m-%dT%H:%M:%SZ"),
    *("%Y-%m-%d %H:%M", "%m/%d/%Y %I:%M:%S %p", "%d/%m/%Y, %H:%M", "%Y-%m"),
]


def column(cells, **options):
    rows = "".join(f"{cell};{row}\n" for row, cell in enumerate(cells))
    return read_text(f"date;y\n{rows}", ReadOptions(**options)).columns[0]


def days(moment):
    return (moment - datetime(1970, 1, 1)) / timedelta(days=1)


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.lists(st.datetimes(datetime(1969, 1, 1), datetime(2068, 1, 1)), min_size=2, max_size=6))
def test_the_usual_spellings_are_read(form, moments):
    texts = [moment.strftime(form) for moment in (*moments, datetime(2024, 3, 31, 12, 30))]
    read = column([*texts, "NA"])
    assert read.dates and not read.error
    expected = [days(datetime.strptime(text, form)) for text in texts]
    np.testing.assert_allclose(read.values, [*expected, np.nan], rtol=0, atol=1e-9)


def test_a_time_zone_is_converted_to_utc():
    read = column(["2024-01-01T01:30:00+02:00", "2024-01-01 22:00-0500"])
    assert list(map(date_text, read.values)) == ["2023-12-31 23:30", "2024-01-02 03:00"]


def test_times_of_day_are_hours():
    assert column(["9:15", "14:30:00", "12:00 AM"]).values.tolist() == [9.25, 14.5, 0]


def test_a_swappable_date_stops_only_a_fit_that_uses_it():
    table = read_text("day,x,y\n02/01/2024,1,3\n03/01/2024,2,5\n")
    assert select(table, Task.NUMBERS, Selection(["x"])).features == ("x",)
    with pytest.raises(DataError, match=r"2024-01-02 or 2024-02-01\? Settle it with --day-first"):
        select(table, Task.NUMBERS)
    assert date_text(column(["02/01/2024"] * 2, day_first=False).values[0]) == "2024-02-01"


def test_one_column_of_dates_settles_the_order_of_another():
    table = read_text("a,b,y\n02/01/2024,13/01/2024,3\n03/01/2024,14/01/2024,5\n")
    assert date_text(table.columns[0].values[0]) == "2024-01-02"


@pytest.mark.parametrize("wrong", ["2024-02-30", "soon", "24-01-05", "2024", "2024-01-05 25:00"])
def test_a_cell_that_is_no_date_is_refused_by_line(wrong):
    read = column(["2024-01-01", "2024-01-02", wrong, "2024-01-04"])
    assert read.error.startswith(f"On line 4, {wrong!r}")


def test_a_swappable_date_far_down_among_iso_dates_is_not_guessed():
    assert "line 1002" in column([*["2024-01-01"] * 1000, "02/01/2024", "2024-01-01"]).error


def test_both_orders_in_one_column_are_refused():
    assert "line 4" in column(["13/01/2024", "14/01/2024", "01/15/2024"]).error


@pytest.mark.parametrize("cells", [["1.2.10", "1.3.11"], ["2011-12", "2012-13"], ["May", "June"]])
def test_codes_are_not_dates(cells):
    assert not column(cells).dates


@pytest.mark.parametrize("text", ["2024-03-31", "31 March 2024", "31/3/2024", "2024/03/31"])
def test_a_date_can_be_typed(text):
    assert typed_date(text) == days(datetime(2024, 3, 31))


@pytest.mark.parametrize("text", ["2/1/2024", "31 March", "7", "soon"])
def test_an_unclear_date_cannot_be_typed(text):
    with pytest.raises(DataError, match="not a clear date"):
        typed_date(text)
