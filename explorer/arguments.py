"""The flags that each command takes, and their help."""

import argparse
import re
from pathlib import Path
from typing import NoReturn

from explorer.errors import SettingError
from explorer.models.catalogue import MODEL_SETTINGS
from explorer.models.settings import Switch
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.render.export.options import DPI, TEXT_POINTS
from explorer.render.export.sweep import SWEEP_HELP
from explorer.scene.annotations import LABELS
from explorer.scene.comparison import COMPARE

USAGE = """
  ml-explorer [SOURCE] [settings] [--speed instant]    open the window
  ml-explorer fit [SOURCE] [settings]                  print the result as JSON
  ml-explorer export [SOURCE] [settings] -o OUT        write a picture, table, script or scene
  ml-explorer grade MASTER FILE... -o marks.csv        mark students' files against a lesson
  ml-explorer list                                     name the data sets, lessons and plots
  ml-explorer --version                                print the version"""
WORDS = *LABELS, "note"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SettingError(f"{message}. See `{self.prog} --help`.")


def parse(command: str, words: list[str]) -> argparse.Namespace:
    return _parser(command).parse_args(_joined(words))


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _joined(words: list[str]) -> list[str]:
    """Join a value such as -1,2 or -t1^2 to its flag with =, or argparse reads it as a flag."""
    joined: list[str] = []
    for word in words:
        awaits_value = joined and joined[-1] in map(flag, (*SETTINGS, *WORDS, "missing"))
        if awaits_value and re.match(r"-(?!-|[oh]$)", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _parser(command: str) -> Parser:
    parser = Parser(f"ml-explorer {command}".strip(), usage=USAGE, allow_abbrev=False)
    if command in ("list", "--version"):
        return parser
    add = parser.add_argument
    if command == "grade":
        add("master", metavar="MASTER", help="The teacher's lesson, with its answers.")
        add("files", metavar="FILE", type=Path, nargs="+", help="The students' scene files.")
        add("-o", "--output", metavar="OUT", type=Path, required=True, help="The CSV to write.")
        add("--time-limit", metavar="SECONDS", help="The most time to spend on one file.")
        return parser
    add("source", nargs="?", metavar="SOURCE", help="A file, a built-in data set or a lesson.")
    if command == "export":
        formats = "Its ending picks the format: png svg pdf gif html csv py m mlscene."
        add("-o", "--output", metavar="OUT", type=Path, required=True, help=formats)
        add("--plot", choices=PLOTS, metavar="NAME", help=", ".join(PLOTS))
        add("--size", metavar="WxH", help="In pixels, as 1600x1200, or in mm, cm or in: 85x60mm.")
        add("--text-size", metavar="PT", help=TEXT_POINTS.help)
        add("--dpi", metavar="N", help=DPI.help)
        add("--sweep", metavar="NAME=FROM:TO[:COUNT]", help=SWEEP_HELP)
        add("--transparent", action="store_true", help="Leave the picture's background clear.")
    elif command == "":
        add("--speed", choices=["instant"], help="Show each finished answer, with no animation.")
    if command in ("", "export"):
        group = parser.add_argument_group("words on the plot", "LaTeX goes between dollar signs.")
        for name, what in zip(LABELS, ("title", "x axis's label", "y axis's label"), strict=True):
            group.add_argument(flag(name), metavar="TEXT", help=f'The {what}, or "" for none.')
        note = "A note with an arrow to (X, Y). X,Y,X2,Y2:TEXT also places its text. Repeatable."
        group.add_argument("--note", action="append", metavar="X,Y:TEXT", help=note)
    add = parser.add_argument_group("reading a file").add_argument
    add("--sheet", help="A workbook's sheet, by name or by number from 1.")
    add("--header", choices=["yes", "no"], help="Whether the first row names the columns.")
    add("--decimal", choices=["point", "comma"], help="The decimal mark.")
    add("--day-first", choices=["yes", "no"], help="Whether 02/01/2024 is the 2nd of January.")
    add("--missing", action="append", metavar="MARK,MARK", help="More marks that mean a gap.")
    models, plots = (parser.add_argument_group(f"{each} settings") for each in ("model", "plot"))
    for name, setting in SETTINGS.items():
        (models if name in MODEL_SETTINGS else plots).add_argument(
            flag(name),
            action="append" if setting is COMPARE else "store",
            default=argparse.SUPPRESS,
            metavar="on|off" if isinstance(setting, Switch) else "VALUE",
            help=f"{setting.help} Takes {setting.values}.".replace("%", "%%"),
        )
    return parser
