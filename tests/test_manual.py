import ast
import csv
import doctest
import json
import re
import shutil
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import pytest

from explorer.cli import main
from explorer.models.fitting import fit_table
from explorer.plots.catalogue import PLOTS, SETTINGS, checked
from explorer.scene.formats.scene_file import loads
from explorer.scene.lessons import goals
from explorer.scene.sources import open_source
from tests.manual import DOCS, PAGE, PAGES, commands, page

each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


@pytest.fixture
def reader(qapp, tmp_path, monkeypatch):
    """Work in a folder with the manual's example files. Fit a scene in place of showing it."""

    def launch(scene, *_, **__):
        fit_table(scene.table, scene.fit_settings)

    shutil.copytree(DOCS / "examples", tmp_path / "docs" / "examples")
    (tmp_path / "docs" / "images").mkdir()
    monkeypatch.chdir(tmp_path)
    for module in "explorer.cli", "explorer.ui":
        monkeypatch.setattr(f"{module}.launch", launch)


def prose(path):
    return re.sub(r"(?ms)^```.*?^```", "", path.read_text("utf-8"))


def blocks(name, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / name).read_text("utf-8"))


def rows(name, heading):
    """The cells of each row of the first table below a heading."""
    table = re.search(rf"(?s){heading}\n.*?---\|\n(.*?)\n\n", prose(DOCS / name))[1]
    return [line.strip("| ").split(" | ") for line in table.splitlines()]


def code(text):
    return re.findall(r"`(.*?)`", text)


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
def test_every_command_runs(path, reader, capsys):
    for words in commands(path):
        if words[:1] == ["grade"]:  # it needs a lesson, which the next test gives it
            continue
        assert main(words) == 0, (words, capsys.readouterr().err)
        assert "-o" not in words or Path(words[words.index("-o") + 1]).stat().st_size


def test_the_marking_command_marks_the_example_lesson(reader):
    Path("submissions").mkdir()
    for name in "master.mlscene", "submissions/ada.mlscene":
        Path(name).write_text(blocks("scene-format.md", "json")[-1], "utf-8")
    [words] = commands(DOCS / "teaching.md")
    assert main([word.replace("*", "ada") for word in words]) == 0
    [row] = csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    assert (row["name"], row["total"], row["problem"]) == ("Ada", "2", "")


@each_page
def test_the_python_examples_give_the_answers_shown(path, reader):
    found = doctest.testfile(str(path), module_relative=False, encoding="utf-8")
    assert not found.failed
    assert found.attempted == path.read_text("utf-8").count(">>> ")


def test_the_python_recipes_run():
    """They run in another process, since they register models, kernels and optimisers."""
    recipes = [recipe for path in PAGES for recipe in blocks(path, "python")]
    whole = [recipe for recipe in recipes if "import " in recipe]
    assert whole
    program = f"for recipe in {whole!a}: exec(recipe, {{'__name__': '__main__'}})"
    subprocess.run([sys.executable, "-c", program], cwd=DOCS.parent, check=True)
    for fragment in set(recipes) - set(whole):
        ast.parse(fragment)


def test_the_example_step_opens_and_the_example_goals_are_valid():
    [step] = map(json.loads, blocks("lessons.md", "json"))
    lesson = {"title": "Example", "steps": [step]}
    scene = {"version": 2, "data": {"builtin": "line"}, "lesson": lesson}
    assert checked(loads(json.dumps(scene))).step.goal == step["goal"]
    examples = [goal for _, cell in rows("lessons.md", "### Goals") for goal in code(cell)]
    assert examples
    for goal in examples:
        goals.parse(goal, goals.keys_for(SETTINGS, PLOTS))


def test_numbers_and_dates_are_read_as_the_table_says(tmp_path):
    for examples, meaning in rows("data.md", "### Numbers and dates"):
        for cell in code(examples.partition(", under")[0]):
            number = re.match(r"-?[\d.]+", meaning.replace("−", "-"))
            heading, file = "x" if number else "date", tmp_path / "cells.csv"
            file.write_text(f"{heading}\ty\n{cell}\t1\n{cell}\t2\n{cell}\t4\n", "utf-8")
            column = open_source(str(file)).table.columns[0]
            if number:
                assert column.values[0] == pytest.approx(float(number[0])), cell
            else:
                day = date(1970, 1, 1) + timedelta(column.values[0])
                assert column.dates and day == date(2024, 3, 1 if "first" in meaning else 31), cell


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
