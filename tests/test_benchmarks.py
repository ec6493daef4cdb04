"""The benchmarks are not run with the tests, so this keeps them from falling behind the code."""

from importlib import import_module
from pathlib import Path

import pytest

NAMES = sorted(path.stem for path in (Path(__file__).parent / "benchmarks").glob("[a-z]*.py"))


@pytest.mark.parametrize("name", NAMES)
def test_a_benchmark_finds_all_that_it_imports(name):
    assert import_module(f"tests.benchmarks.{name}").__doc__
