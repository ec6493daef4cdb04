"""The symbols that have a colour of their own, and lighting up the marks that they stand for."""

from dataclasses import dataclass, replace

from explorer.plots.figure import Colour, Figure, Image, Ink, Line, Mark, Segments, Text

VIOLET, PINK = 6, 3  # in the classes' palette
DIMMED, THICKENED = 0.25, 1.5  # the other marks' opacity, and the pixels that a lit line gains


@dataclass(frozen=True)
class Symbol:
    """A mark or a setting stands for a symbol by having its name as `symbol`."""

    name: str
    colour: Colour
    meaning: str


SYMBOLS = {
    each.name: each
    for each in (
        Symbol("θ", Ink.RUN, "The parameters: the numbers that fitting adjusts."),
        Symbol("h", Ink.RUN, "The hypothesis: what the model predicts."),
        Symbol("J", Ink.ACCENT, "The cost: one number for how badly the model fits."),
        Symbol("∇J", Ink.GOOD, "The gradient: the direction in which the cost rises fastest."),
        Symbol("α", VIOLET, "The learning rate, which sets the length of each step."),
        Symbol("λ", Ink.GOOD, "The strength of the penalty on large parameters."),
        Symbol("residual", Ink.MUTED, "The gap between a point and its prediction."),
        Symbol("w", Ink.GOOD, "The weights: a vector at right angles to the boundary."),
        Symbol("margin", Ink.MUTED, "The band on both sides of the boundary."),
        Symbol("ξ", PINK, "The slack: how far a point falls short of its margin."),
        Symbol("αᵢ", Ink.RUN, "A point's weight in the fit. Only support vectors have any."),
        Symbol("C", VIOLET, "The price of each unit of slack."),
        Symbol("σ", Ink.GOOD, "The Gaussian kernel's width: how far a point's influence reaches."),
    )
}


def lit(figure: Figure, symbol: str) -> Figure:
    """The figure with the symbol's marks emphasised and the others dimmed, if it has any."""
    if not (symbol and any(mark.symbol == symbol for part in figure.parts for mark in part.marks)):
        return figure
    marks = [_lit(mark, symbol) for mark in figure.marks]
    return replace(figure, marks=marks).with_inner(lambda inner: lit(inner, symbol))


def _lit(mark: Mark, symbol: str) -> Mark:
    if mark.symbol != symbol:
        stays = isinstance(mark, Image | Text)
        return mark if stays else replace(mark, opacity=DIMMED * mark.opacity)
    if isinstance(mark, Line | Segments):
        mark = replace(mark, width=mark.width + THICKENED, opacity=1.0)
    return replace(mark, colour=SYMBOLS[symbol].colour)
