import pytest

from explorer.data.readers import isolated
from explorer.data.readers.options import ReadOptions
from explorer.errors import DataError


@pytest.mark.parametrize("size", [6000, 10**6])
def test_a_reader_that_dies_before_it_has_the_whole_file_is_only_an_error(monkeypatch, size):
    monkeypatch.setattr(isolated, "__name__", "a_module_that_does_not_exist")
    with pytest.raises(DataError, match=r"a\.xlsx cannot be read"):
        isolated.read_isolated(print, "a.xlsx", bytes(size), ReadOptions(), lambda share: None)
