"""The canvas's background: each region in the colour of what is predicted there."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from explorer.arrays import Array
from explorer.models.fit import Fit
from explorer.numerics.grid import Grid
from explorer.plots.canvas.slice import CanvasSlice, machine
from explorer.plots.canvas.steps import outlines
from explorer.plots.figure import Colour, Image, Ink, Line, Mark, Shade
from explorer.plots.marks import around, coarse, contours, shaded
from explorer.plots.plot import Frame
from explorer.scene.scene import Box

BOUNDARY_WIDTH = 2.2
# From the least confidence to the most. Even the least shows which class is predicted.
OPACITIES = 0.06, 0.32


def regions(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    """For classes and clusters: shading that deepens with confidence, and the boundary."""
    fit = frame.fit
    grid, scores = scores_on(canvas, fit, frame.at)
    if cut := fit.decision.cut:
        scores = scores - cut
    colours: Sequence[Colour] = fit.data.colours if fit.supervised else range(len(scores))
    alone = machine(frame.settings, fit.data) if fit.supervised else None
    if alone is not None:
        scores, colours = scores[[alone]], (Ink.MUTED, colours[alone])
    if len(scores) == 1 and fit.supervised:
        # A score of exactly 0, as before the first step, is predicted to be the negative class.
        middle = 127.9999 if fit.decision.positive else 128
        depth = _confidence(scores[0], fit.sharpness, 127.99, middle)
        yield Image(depth, _shades(colours[0], 128)[::-1] + _shades(colours[1], 128), canvas.box)
    else:
        yield _winners(fit, scores, colours, canvas.box)
    if fit.stepped:
        x, y = outlines(grid, scores[0] > 0 if len(scores) == 1 else _top_two(scores)[0])
    else:
        x, y = boundary(grid, scores) if fit.supervised else _borders(grid, scores)
    yield Line(
        x,
        y,
        width=BOUNDARY_WIDTH,
        label="boundary" if fit.supervised else "",
        layer=canvas.line_layer,
    )


def heights(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    """For a regression on a map: h as a depth of colour, on the scale of the points' own y."""
    assert frame.fit.data.y is not None
    grid, (h,) = canvas.field(frame.fit, frame.at)
    low, high = around(frame.fit.data.y, 0)
    yield shaded((h - low) / (high - low), canvas.box, strength=0.5)
    x, y = contours(grid.xs, grid.ys, h, np.linspace(low, high, 9))
    yield Line(x, y, colour=Ink.ACCENT, width=1, opacity=0.6, label="equal h")


def _confidence(scores: Array, sharpness: float, reach: float, middle: float) -> Array:
    """tanh of the scores, which for logistic regression is 2h − 1, as bytes around `middle`."""
    depth = np.multiply(scores, sharpness, dtype=np.float32)
    np.tanh(depth, out=depth)
    depth *= reach
    depth += middle
    return depth.astype(np.uint8)


@cache
def _shades(colour: Colour, levels: int) -> tuple[Shade, ...]:
    return tuple((colour, opacity) for opacity in np.linspace(*OPACITIES, levels).tolist())


def scores_on(canvas: CanvasSlice, fit: Fit, at: int) -> tuple[Grid, Array]:
    """A grid over the canvas and the scores on it. On a graph they do not vary with height."""
    if canvas.up is not None:
        return canvas.field(fit, at)
    x, X = canvas.line()
    scores = np.repeat(fit.scores(X, at).T[:, None], 2, axis=1)
    return Grid(canvas.origin, canvas.across, canvas.across, x, np.array(canvas.box[2:])), scores


def boundary(grid: Grid, scores: Array) -> tuple[Array, Array]:
    """Where the one score is 0, or where the winner among several changes."""
    return (
        contours(grid.xs, grid.ys, scores[0], [0]) if len(scores) == 1 else _borders(grid, scores)
    )


def _top_two(scores: Array) -> tuple[Array, Array, Array]:
    """The winner, its score and the runner-up's. This loop is much faster than argmax."""
    winner = np.zeros(scores.shape[1:], np.uint8)
    best, second = scores[0].copy(), np.full_like(scores[0], -np.inf)
    for index, score in enumerate(scores[1:], 1):
        np.maximum(winner, (score > best) * np.uint8(index), out=winner)
        np.maximum(second, np.minimum(best, score), out=second)
        np.maximum(best, score, out=best)
    return winner, best, second


def _winners(fit: Fit, scores: Array, colours: Sequence[Colour], box: Box) -> Image:
    winner, best, second = _top_two(scores)
    if not fit.supervised:
        return Image(winner, tuple((colour, 0.16) for colour in colours), box)
    levels = min(256 // len(scores), 128)
    depth = _confidence(best - second, fit.sharpness / 2, levels - 0.01, 0)
    shades = tuple(shade for colour in colours for shade in _shades(colour, levels))
    return Image(winner * np.uint8(levels) + depth, shades, box)


def _borders(grid: Grid, scores: Array) -> tuple[Array, Array]:
    """Where two neighbouring regions have equal scores, as far as no third score is higher."""
    rows, columns = coarse(len(grid.ys)), coarse(len(grid.xs))
    scores = scores[:, rows][:, :, columns]
    across, up = np.arange(len(columns), dtype=float), np.arange(len(rows), dtype=float)
    winner = _top_two(scores)[0]
    pieces = [np.empty((2, 0))]
    for pair in _neighbours(winner):
        line = np.array(contours(across, up, scores[pair[1]] - scores[pair[0]], [0]))
        pieces.append(line if len(scores) == 2 else _cut(line, _lead(line, scores, winner, pair)))
    x, y = np.hstack(pieces)
    return np.interp(x, across, grid.xs[columns]), np.interp(y, up, grid.ys[rows])


def _neighbours(winner: Array) -> list[tuple[int, int]]:
    """The pairs of regions that touch, each with its lower index first."""
    pairs = set()
    for one, other in (winner[1:], winner[:-1]), (winner[:, 1:], winner[:, :-1]):
        differ = one != other
        pairs |= set(zip(one[differ].tolist(), other[differ].tolist(), strict=True))
    return sorted({(min(pair), max(pair)) for pair in pairs})


def _lead(line: Array, scores: Array, winner: Array, pair: tuple[int, int]) -> Array:
    """How far the pair's score is above all others, at each vertex of a line along grid edges."""
    places = np.nan_to_num(line[::-1]).round(9)
    start, end = tuple(np.floor(places).astype(int)), tuple(np.ceil(places).astype(int))
    share = (places % 1).sum(axis=0)
    values = scores[:, *start] * (1 - share) + scores[:, *end] * share
    lead = values[pair[0]] - np.delete(values, pair, axis=0).max(axis=0)
    # Between scores that come in steps, such as votes, a class that wins nowhere near can seem to.
    nearby = sliding_window_view(np.pad(winner, 2, mode="edge"), (5, 5))[start]
    alone = ((nearby == pair[0]) | (nearby == pair[1])).all(axis=(1, 2))
    return np.where(alone, np.maximum(lead, np.finfo(float).tiny), lead)


def _cut(line: Array, lead: Array) -> Array:
    """The parts of a line where `lead` is positive, each ending exactly where that reaches 0."""
    crossed = np.flatnonzero((lead[:-1] > 0) != (lead[1:] > 0))
    share = lead[crossed] / (lead[crossed] - lead[crossed + 1])
    ends = line[:, crossed] * (1 - share) + line[:, crossed + 1] * share
    return np.insert(np.where(lead > 0, line, np.nan), crossed + 1, ends, axis=1)
