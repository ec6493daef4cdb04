import ast
import doctest
import json
import re
import shutil
from unittest.mock import Mock

import pytest

from explorer.cli import COMMANDS, main
from tests.manual import DOCS, PAGE, PAGES, commands, page

each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


@pytest.fixture
def reader(qapp, tmp_path, monkeypatch):
    """Work in a folder with the manual's example files, and open no window."""
    shutil.copytree(DOCS / "examples", tmp_path / "docs" / "examples")
    monkeypatch.chdir(tmp_path)
    for module in "explorer.cli", "explorer.ui":
        monkeypatch.setattr(f"{module}.launch", Mock())


def prose(path):
    return re.sub(r"(?ms)^```.*?^```", "", path.read_text("utf-8"))


def links(path):
    """The file and the anchor of each relative link."""
    for target in re.findall(r"\]\((?!\w+:)(\S+?)\)", prose(path)):
        name, _, anchor = target.partition("#")
        yield (path.parent / name).resolve() if name else path, anchor


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", prose(path))
    return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


@each_page
def test_every_link_leads_to_a_file_and_a_heading(path):
    for target, anchor in links(path):
        assert target.exists()
        assert not anchor or anchor in anchors(target), target.name


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    readme, *others = PAGES
    assert set(others) <= {target for target, _ in links(readme)}
    shown = {target for path in PAGES for target, _ in links(path)}
    assert set((DOCS / "images").iterdir()) <= shown


@each_page
def test_every_command_is_accepted(path, reader, monkeypatch, capsys):
    """Fits run in full. An export is checked up to the drawing, and marking is only parsed."""
    monkeypatch.setattr("explorer.render.export.formats.export_scene", Mock(return_value=None))
    monkeypatch.setitem(COMMANDS, "grade", Mock(return_value=0))
    for words in commands(path):
        assert main(words) == 0, (words, capsys.readouterr().err)


@each_page
def test_the_python_examples_give_the_answers_shown(path, reader):
    found = doctest.testfile(str(path), module_relative=False, encoding="utf-8")
    assert not found.failed
    assert found.attempted == path.read_text("utf-8").count(">>> ")


@each_page
def test_the_python_recipes_parse_and_their_imports_exist(path):
    """They are not run, since they would register models for every later test."""
    for recipe in re.findall(r"(?s)```python\n(.*?)```", path.read_text("utf-8")):
        for statement in ast.parse(recipe).body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                exec(ast.unparse(statement), {})


def test_the_tables_of_settings_are_up_to_date():
    assert PAGE.read_text("utf-8") == page(), "Run `python -m tests.manual`."


def test_the_example_fits_run_and_every_key_of_their_results_is_explained(capsys):
    text = PAGE.read_text("utf-8")
    explained = re.findall(r"`(\w+)`", text.partition("## The result")[2].partition("## Limits")[0])
    examples = [words for words in commands(PAGE) if words[:1] == ["fit"]]
    assert examples
    for example in examples:
        assert main(example) == 0
        assert set(json.loads(capsys.readouterr().out)) <= set(explained), example
