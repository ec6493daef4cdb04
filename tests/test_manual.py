import doctest
import json
import re
import shlex

from explorer.cli import main
from tests.manual import DOCS, PAGE, page


def test_the_tables_of_settings_are_up_to_date():
    assert PAGE.read_text("utf-8") == page(), "Run `python -m tests.manual`."


def test_the_python_examples_give_the_answers_shown():
    found = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    assert found.attempted and not found.failed


def test_the_example_fits_run_and_every_key_of_their_results_is_explained(capsys):
    text = PAGE.read_text("utf-8")
    explained = re.findall(r"`(\w+)`", text.partition("## The result")[2].partition("## Limits")[0])
    examples = re.findall(r"^    ml-explorer (fit [^[].*)", text, re.MULTILINE)
    assert examples
    for example in examples:
        assert main(shlex.split(example)) == 0
        assert set(json.loads(capsys.readouterr().out)) <= set(explained), example
