"""Runs the benchmarks, printing each of our figures beside another library's or a budget.

Usage: python -m tests.benchmarks [--quick] [NAME ...]
"""

import argparse
import subprocess
import sys
from importlib import import_module

NAMES = (
    "svm",
    "regression",
    "lasso",
    "unsupervised",
    "selection",
    "reading",
    "window",
    "sweep",
    "compare",
    "evaluation",
    "estimators",
    "grading",
)

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
parser.add_argument("--quick", action="store_true", help="Leave out the largest sizes.")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"There is no benchmark called {unknown.pop()}.")
if len(arguments.names) == 1:
    print(f"\n{arguments.names[0]:<66}{'ours':>10}{'rival':>11}{'ratio':>13}")
    for row in import_module(f"tests.benchmarks.{arguments.names[0]}").run(arguments.quick):
        print(row, flush=True)
else:  # each in a process of its own, so that none inherits another's threads or memory
    for name in arguments.names or NAMES:
        options = ["--quick"] if arguments.quick else []
        subprocess.run([sys.executable, "-m", __package__, name, *options], check=True)
