"""The kernel trick in numbers: φ(x)·φ(z) term by term, beside the equal value (1 + x·z)ᵖ."""

from collections.abc import Iterator
from dataclasses import replace
from textwrap import shorten

import numpy as np

from explorer.arrays import Indices, Matrix
from explorer.data.dataset import Dataset
from explorer.notation import number, pretty, superscript
from explorer.numerics.kernels.kernel import Kernel, Linear, Polynomial
from explorer.numerics.optimise.terms import Term, name_term, polynomial_terms
from explorer.plots.figure import Axis, Figure, Line, Mark, Points, Prompt, Tabulation, Text
from explorer.plots.kernels import shared_words
from explorer.plots.kernels.kernel_view import KernelView, has_kernel, row_name, sample, view_of
from explorer.plots.marks import data_points
from explorer.plots.plot import Frame, Plot
from explorer.scene.lessons.marking import open_question

# φ is computed only up to this many components. The kernel's own value is always shown.
MOST_COMPONENTS = 5000
# The height in pixels of one row of the table, and of everything else on the page.
ROW_HEIGHT, OTHER_HEIGHT = 26, 250
FEWEST_ROWS = 6
# A page this tall has room above six components for a picture of the two points.
TALL = 520
MOST_PICTURED = 1000
# A text is cut to fit the page, at about this many pixels a character.
CHARACTER_WIDTH, SHORTEST_TEXT = 10, 12


def pair(data: Dataset, picked: tuple[int, ...]) -> Indices:
    """Two training rows: those last clicked, and otherwise the first of each class."""
    clicked = [index for row in picked for index in np.flatnonzero(data.rows == row)]
    firsts = [np.argmax(data.y == code) for code in range(len(data.classes))]
    chosen = list(dict.fromkeys([*clicked, *firsts, 0, len(data) - 1]))
    return np.array((chosen * 2)[:2])


def draw(frame: Frame) -> Figure:
    view = view_of(frame.fit)
    data, chosen = view.data, pair(view.data, frame.scene.view.picked)
    both = view.points(chosen)
    only_words = all(each.sparse for each in data.encoding.encoders())
    if only_words and isinstance(view.kernel, Linear):
        width, height = frame.viewport.page
        length = max(SHORTEST_TEXT, int(width / CHARACTER_WIDTH))
        texts = [row_name(frame.scene.table, row, length) for row in data.rows[chosen]]
        return shared_words.figure(both, data.features, texts, height)
    kernel = view.kernel if isinstance(view.kernel, Polynomial) else Polynomial(2)
    power, dot = superscript(kernel.power), both[0] @ both[1]
    question = open_question(frame.scene)
    value = "?" if question and question.asks_number else _value(kernel, both)
    short_way = f"(1 + x·z){power} = {_bracket(dot)}{power}", value
    rows = int(max(FEWEST_ROWS, (frame.viewport.page[1] - OTHER_HEIGHT) // ROW_HEIGHT))
    notes: list[str | Tabulation] = [
        _points(data, both),
        _components(kernel, data, both, rows),
        Tabulation([short_way], strong=[(0, 0), (0, 1)]),
    ]
    if len(frame.scene.view.picked) < 2:
        notes.append(Prompt("Click two points to choose x and z."))
    remarks = []
    if view.scaled:
        remarks.append(f"The {'numbers' if data.encoding.categories else 'features'} are scaled.")
    if kernel is not view.kernel:
        remarks.append(f"The kernel in use gives {_value(view.kernel, both)}.")
    notes += [" ".join(remarks)] if remarks else []
    if frame.viewport.page[1] >= TALL and both.shape[1] == kernel.power == 2:
        axes = (Axis(pretty(name)) for name in data.encoding.titles)
        return Figure(list(_vectors(view, chosen)), *axes, notes=notes, equal=True, grid=True)
    return Figure(notes=notes)


def _vectors(view: KernelView, chosen: Indices) -> Iterator[Mark]:
    """x and z from the origin, among the other points: the angle between them shows x·z."""
    others = sample(view.data, MOST_PICTURED)
    for mark in data_points(view.data.take(others), *view.points(others).T):
        yield replace(mark, opacity=0.35)
    for name, (across, up) in zip("xz", view.points(chosen), strict=True):
        yield Line(np.array([0, across]), np.array([0, up]))
        yield Text(across, up, name, anchor=(-0.4 if across > 0 else 1.4, 0.5), bold=True)
    yield Points(np.zeros(1), np.zeros(1), size=6)
    yield from data_points(view.data.take(chosen), *view.points(chosen).T, size=14)


def _value(kernel: Kernel, both: Matrix) -> str:
    return number(kernel(both[:1], both[1:]).item())


def _bracket(dot: float) -> str:
    return f"(1 {'−' if dot < 0 else '+'} {number(abs(dot))})"


def _points(data: Dataset, both: Matrix) -> Tabulation:
    cells = []
    for name, x in zip("xz", both, strict=True):
        values = ", ".join(number(value, 3) for value in x[:4]) + (", …" if len(x) > 4 else "")
        if data.encoding.sparse:
            values = shorten(" ".join(np.array(data.features)[x > 0]), 44, placeholder=" …")
        cells.append(f"{name} = ({values})")
    return Tabulation([cells] if len(both[0]) <= 2 else [[cell] for cell in cells])


def _components(kernel: Polynomial, data: Dataset, both: Matrix, most: int) -> str | Tabulation:
    """The table of φ's components. If it is too long, the smallest products share one row."""
    words = None
    if data.encoding.sparse:  # only the words in these two texts give components that are not 0
        used = np.flatnonzero(both.any(axis=0))
        both, words = both[:, used], [data.features[j] for j in used]
    if (count := kernel.dimension(both.shape[1])) > MOST_COMPONENTS:
        return f"φ has {number(count)} components: too many to write out."
    terms = (), *polynomial_terms(both.shape[1], kernel.power).products
    of_x, of_z, factors = kernel.features(np.vstack([both, np.ones(both.shape[1])]))
    products = of_x * of_z
    shown = np.arange(len(products))
    if len(shown) > most:
        shown = np.sort(np.argsort(-np.abs(products), kind="stable")[: most - 1])
    rows = [
        [_name(terms[j], round(factors[j] ** 2), words)]
        + [number(values[j]) for values in (of_x, of_z, products)]
        for j in shown
    ]
    if rest := len(products) - len(shown):
        rows.append([f"{rest:,} more", "", "", number(np.delete(products, shown).sum())])
    rows.append(["φ(x)·φ(z)", "", "", number(products.sum())])
    last = len(rows) - 1
    return Tabulation(rows, ("", "φ(x)", "φ(z)", "product"), strong=[(last, 0), (last, 3)])


def _name(term: Term, multinomial: int, words: list[str] | None) -> str:
    product = "·".join(words[j] for j in term) if words else pretty(name_term(term))
    root = multinomial**0.5
    factor = "" if root == 1 else f"{root:.0f}·" if root.is_integer() else f"√{multinomial}·"
    return factor + (product or "1")


PLOT = Plot(
    "trick",
    "Kernel trick",
    "For two points, φ(x)·φ(z) written out, beside the kernel that gives it in one step.",
    draw,
    suits=has_kernel,
    follows_step=False,
)
