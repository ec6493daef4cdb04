"""The commands of the command line."""

import argparse
import errno
import io
import json
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from explorer.arguments import WORDS, flag, parse
from explorer.data.builtin import DATASETS
from explorer.data.readers.options import ReadOptions, Undecided, gap_marks
from explorer.errors import DataError, ExplorerError, SettingError
from explorer.models.catalogue import MODEL_SETTINGS, idle_notes
from explorer.models.fit import Fit
from explorer.models.fitting import fit_table
from explorer.models.settings import Settings, parse_settings
from explorer.models.summary import notes_on, summarise
from explorer.numerics.run import Status
from explorer.plots.catalogue import PLOTS, SETTINGS, checked
from explorer.plots.offered import check_offered
from explorer.render.export.options import PictureOptions
from explorer.render.export.sweep import SweepRequest
from explorer.scene.annotations import LABELS, with_given
from explorer.scene.comparison import COMPARE, is_side_by_side
from explorer.scene.formats.overwriting import check_not_data, data_beside
from explorer.scene.lessons.course import lesson_names
from explorer.scene.scene import Scene
from explorer.scene.sources import (
    UndecidedFile,
    check_readable,
    is_scene_file,
    open_source,
    source_file,
)
from explorer.ui import launch
from explorer.ui.system import check_drawing

# Windows would write to a file or a pipe in a code page that has no Greek.
ENCODING = "utf-8" if sys.platform == "win32" else None
# What writing fails with once a reader such as `head` has closed the pipe.
CLOSED_PIPE = {errno.EPIPE, errno.EINVAL} if sys.platform == "win32" else {errno.EPIPE}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    command = words.pop(0) if words and words[0] in COMMANDS else ""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=ENCODING, errors="backslashreplace")  # not all have θ
    try:
        return COMMANDS[command](parse(command, words))
    except ExplorerError as error:
        print(f"ml-explorer: {error}", file=sys.stderr)
        return 2 if isinstance(error, SettingError) else 1
    except MemoryError:
        print("ml-explorer: There is not enough memory. Use fewer rows or terms.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _window(arguments: argparse.Namespace) -> int:
    source, instant = arguments.source, arguments.speed == "instant"
    # The preview reads the file again, which a pipe does not allow.
    can_preview = source and Path(source).is_file() and not is_scene_file(source)

    def with_words(scene: Scene) -> Scene:
        return _with_words(scene, scene.plots[0], arguments)

    try:
        scene = _scene(arguments)
        if can_preview:
            check_readable(scene)
    except Undecided:
        if not can_preview:
            raise
        path, meanwhile = Path(source).absolute(), open_source(None)
        with_words(meanwhile)  # so that a malformed note is refused before the window opens
        pending = UndecidedFile(path, _reading(arguments), _given(arguments), with_words)
        launch(meanwhile, instant=instant, pending=pending)
        return 0
    _note_idle(arguments, scene, scene.plots)
    launch(
        with_words(scene),
        path=source_file(source),
        instant=instant,
        resume=source is None and not (_given(arguments).given or _word_flags(arguments)),
    )
    return 0


def _fit(arguments: argparse.Namespace) -> int:
    scene = _scene(arguments)
    _check_unplotted(arguments, scene)
    fit = fit_table(scene.table, scene.fit_settings)
    _print_notes(notes_on(fit))
    _print(summarise(fit))
    return _status(fit)


def _export(arguments: argparse.Namespace) -> int:
    from explorer.render.export.formats import TEXTS, export_scene, needs_qt

    sweep = None if arguments.sweep is None else SweepRequest.parse(arguments.sweep)
    if sweep and sweep.name in MODEL_SETTINGS:
        setattr(arguments, sweep.name, sweep.start)  # so that the model chosen is one that uses it
    output, scene = arguments.output, _scene(arguments)
    plot = PLOTS[arguments.plot or (COMPARE.name if is_side_by_side(scene) else "canvas")]
    scene = _with_words(scene, plot.name, arguments)
    options = PictureOptions.parse(
        arguments.size, arguments.text_size, arguments.dpi, arguments.transparent
    )
    check_not_data(output, _data_files(arguments.source, scene, output))
    if needs_qt(output):
        _note_idle(arguments, scene, [plot.name])
        check_offered(_given(arguments), scene, plot, flag)
        check_drawing()
    elif arguments.plot:
        raise SettingError(f"A plot is for pictures, and {output.name} is not one. Leave it out.")
    elif output.suffix.lower() in TEXTS:
        if flags := _word_flags(arguments):
            raise SettingError(f"{flags[0]} is for pictures and scenes. Leave it out.")
        _check_unplotted(arguments, scene)
    fit = export_scene(scene, output, plot, options, sweep, _print_notes)
    _print_notes(notes_on(fit) if fit else scene.table.notes)
    return _status(fit) if fit and not sweep else 0


def _data_files(source: str | None, scene: Scene, output: Path) -> list[Path]:
    """The files that an export must not replace. A scene may be saved over itself."""
    if not (path := source_file(source)):
        return []
    if not is_scene_file(path):
        return [path]
    return data_beside(path, scene) + ([] if is_scene_file(output) else [path])


def _grade(arguments: argparse.Namespace) -> int:
    from explorer.grading import marks, pile

    pile.check_not_input(arguments.output, [Path(arguments.master), *arguments.files])
    lesson = pile.master_lesson(checked(open_source(arguments.master)))
    found = list(filter(None, pile.mark_pile(lesson, arguments.files, arguments.time_limit)))
    marks.save_marks(found, lesson, arguments.output)
    _print_notes([marks.summary(found)])
    return 0


def _grade_worker(_: argparse.Namespace) -> int:
    """The process that `grade` starts. It is a command so that the bundled program has it too."""
    from explorer.grading import worker

    worker.main()
    return 0


def _list(_: argparse.Namespace) -> int:
    _print({"datasets": list(DATASETS), "lessons": lesson_names(), "plots": list(PLOTS)})
    return 0


def _version(_: argparse.Namespace) -> int:
    from importlib.metadata import version

    print(f"ml-explorer {version('ml-explorer')}")
    return 0


COMMANDS = {
    "": _window,
    "fit": _fit,
    "export": _export,
    "grade": _grade,
    "grade-worker": _grade_worker,
    "list": _list,
    "--version": _version,
}


def _print(result: object) -> None:
    try:
        print(json.dumps(result, indent=2, allow_nan=False), flush=True)
    except OSError as error:
        # Python would otherwise try the same text again at exit, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in CLOSED_PIPE:
            raise DataError(f"The result cannot be written: {error.strerror}.") from None


def _status(fit: Fit) -> int:
    if fit.outcome.status is Status.DIVERGED:
        raise ExplorerError(fit.outcome.message)
    return 0


def _note_idle(arguments: argparse.Namespace, scene: Scene, plots: Sequence[str] = ()) -> None:
    """Note the settings that have no effect. A plot that varies the settings may use any."""
    if not any(PLOTS[name].varies_settings for name in plots):
        _print_notes(idle_notes(_given(arguments), scene.settings))


def _print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"ml-explorer: note: {note}", file=sys.stderr)


def _check_unplotted(arguments: argparse.Namespace, scene: Scene) -> None:
    """Refuse plot settings in a command that draws no plot."""
    given = _given(arguments)
    if names := [name for name in given.given if name not in MODEL_SETTINGS]:
        raise SettingError(f"{flag(names[0])} is for plots, and none is drawn. Leave it out.")
    _note_idle(arguments, scene)


def _given(arguments: argparse.Namespace) -> Settings:
    values = {name: value for name, value in vars(arguments).items() if name in SETTINGS}
    return parse_settings(values, SETTINGS)


def _scene(arguments: argparse.Namespace) -> Scene:
    return checked(open_source(arguments.source, _given(arguments), _reading(arguments)))


def _word_flags(arguments: argparse.Namespace) -> list[str]:
    return [flag(name) for name in WORDS if getattr(arguments, name) is not None]


def _with_words(scene: Scene, plot: str, arguments: argparse.Namespace) -> Scene:
    labels = {name: getattr(arguments, name) for name in LABELS}
    return replace(scene, annotations=with_given(scene.annotations, plot, arguments.note, **labels))


def _reading(arguments: argparse.Namespace) -> ReadOptions:
    answers = {"yes": True, "no": False}
    return ReadOptions(
        sheet=arguments.sheet,
        header=answers.get(arguments.header),
        decimal=arguments.decimal,
        day_first=answers.get(arguments.day_first),
        missing=gap_marks(arguments.missing or ()),
    )
