"""A fit as a small HTML table, which is how a notebook shows a `Result`."""

import html
from collections.abc import Iterator

from explorer.models.catalogue import model_of
from explorer.models.evaluation.advice import class_readings
from explorer.models.fit import Fit, Reading
from explorer.models.summary import notes_on
from explorer.notation import counted
from explorer.scene.pins import stated

LONGEST_CELL = 300  # characters
MOST_NOTES = 5
CELL = 'style="text-align: left; vertical-align: top"'


def result_table(fit: Fit) -> str:
    model = model_of(fit)
    rows = "".join(
        f"<tr><th {CELL}>{_text(label)}</th><td {CELL}>{_text(value)}</td></tr>"
        for label, value in _rows(fit)
    )
    head = f'<thead><tr><th colspan="2" {CELL}>{_text(model.title)}</th></tr></thead>'
    # These classes stop MathJax from reading dollar signs in the user's names as LaTeX.
    return f'<table class="tex2jax_ignore mathjax_ignore">{head}<tbody>{rows}</tbody></table>'


def _rows(fit: Fit) -> Iterator[Reading]:
    model, data, settings = model_of(fit), fit.data, fit.settings
    main = dict.fromkeys([*model.headlines, *model.hyperparameters])
    if shown := [stated(each, settings[each]) for each in main if each.when(settings)]:
        yield "Settings", ", ".join(shown)
    if model.has_data:
        held_out = f", and {len(data.test):,} held out" if data.test else ""
        size = f"{counted(len(data), 'row')} of {counted(len(data.features), 'feature')}"
        yield "Data", size + held_out
    yield "Status", fit.outcome.message or fit.outcome.status.value.capitalize()
    yield from fit.readings()
    yield from fit.quality_readings()
    yield from class_readings(fit, -1, model.settings)
    yield from (("Note", note) for note in notes_on(fit)[:MOST_NOTES])


def _text(words: str) -> str:
    shortened = words if len(words) <= LONGEST_CELL else f"{words[: LONGEST_CELL - 1]}…"
    return html.escape(shortened).replace("\n", "<br>")
