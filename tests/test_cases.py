"""Small files that are easy to get wrong, each fitted on the command line.

Each of `LISTS` in data/cases holds runs of `ml-explorer fit FILE ARGS`, with what must hold:

- `expect`: these keys of the result, with numbers to 1e-6;
- `least`: these keys are at least this large;
- `note`: one of the result's notes contains this text;
- `refuse`: the exit status is 1, and the message contains this text.
"""

import json
from pathlib import Path

import pytest

from explorer.cli import main

FOLDER = Path(__file__).parent / "data" / "cases"
LISTS = ["misread.json", "tables.json"]
CASES = [case for name in LISTS for case in json.loads((FOLDER / name).read_text("utf-8"))]
CHECKS = {"expect", "least", "note", "refuse"}


def about(value):
    if isinstance(value, list):
        return [about(each) for each in value]
    return value if isinstance(value, str) else pytest.approx(value, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join([case["file"], *case["args"]]))
def test_a_file_is_fitted_or_refused_as_listed(case, capsys):
    assert set() < case.keys() - {"file", "args"} <= CHECKS
    status = main(["fit", str(FOLDER / case["file"]), *case["args"]])
    printed = capsys.readouterr()
    if "refuse" in case:
        assert (status, printed.out) == (1, "")
        assert case["refuse"] in printed.err
        return
    assert status == 0, printed.err
    result = json.loads(printed.out)
    for key, value in case.get("expect", {}).items():
        assert result[key] == about(value), key
    for key, value in case.get("least", {}).items():
        assert result[key] >= value, key
    if "note" in case:
        assert any(case["note"] in note for note in result["notes"])
    assert all(note in printed.err for note in result["notes"])
