import pytest

from explorer.data.readers.options import Undecided
from explorer.models.fitting import make_problem
from explorer.models.settings import Settings
from explorer.scene.sources import open_source


def target_of(tmp_path, first_year, **given):
    path = tmp_path / "birds.csv"
    rows = (f"{40 + row % 7},{3000 + 37 * row},{first_year + row % 3}\n" for row in range(12))
    path.write_text("bill,mass,year\n" + "".join(rows))
    scene = open_source(str(path), Settings(given))
    return make_problem(scene.table, scene.settings).data.target


def test_calendar_years_in_the_last_column_are_y_only_if_named(tmp_path):
    with pytest.raises(Undecided, match=r"holds years.*'bill' or 'mass'"):
        target_of(tmp_path, 2007)
    assert target_of(tmp_path, 2007, y="year") == "year"


def test_a_count_of_years_can_be_y(tmp_path):
    assert target_of(tmp_path, 1) == "year"
