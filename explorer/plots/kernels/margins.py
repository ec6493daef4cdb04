"""Each point's α against its margin y·g(x). At the optimum they obey the KKT conditions."""

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.models.svm.fit import SvmFit
from explorer.plots.canvas.slice import machine
from explorer.plots.figure import Axis, Figure, Ink, Layer, Mark, Points, Rule, Text
from explorer.plots.marks import around, data_points
from explorer.plots.plot import Frame, Plot, needs

# A polynomial's margins run into the thousands, and everything of interest happens near 1.
WIDEST = (-4.0, 6.0)


def draw(frame: Frame) -> Figure:
    fit = frame.fit
    assert isinstance(fit, SvmFit)
    chosen, C = machine(frame.settings, fit.data), fit.setup.C

    def shown(values: Matrix) -> Vector:
        """With several binary classifiers, each point is shown for its own class's."""
        if fit.machines > 1 and chosen is None:
            return values[np.arange(len(values)), fit.data.y]
        return values[:, chosen or 0]

    margins, alpha = shown(fit.margins(frame.at)), shown(fit.alpha(frame.at))
    # The axes fit the final step, so that they hold still while the run plays.
    x = around(np.append(shown(fit.margins()), [0, 2]).clip(*WIDEST))
    highest = max(alpha.max(), shown(fit.alpha()).max()) or C
    y = around(np.array([0, highest]), 0.08)

    marks: list[Mark] = [Rule(x=0, colour=Ink.FAINT, dashed=False), Rule(x=1, colour=Ink.MUTED)]
    if highest > 0.95 * C:
        marks += [
            Rule(y=C, colour=Ink.FAINT),
            Text(x[1], C, "α = C", anchor=(1, 1.2), colour=Ink.MUTED),
        ]
    marks += data_points(fit.data, margins, alpha)
    if beyond := np.count_nonzero(margins > x[1]):
        marks.append(Text(x[1], 0, f"{beyond:,} more →", anchor=(1, -0.6), colour=Ink.MUTED))
    if beyond := np.count_nonzero(margins < x[0]):
        marks.append(Text(x[0], highest, f"← {beyond:,} more", anchor=(0, 1.6), colour=Ink.MUTED))
    if (fit.machines == 1 or chosen is not None) and (pair := fit.pairs(frame.at)[chosen or 0]):
        moved = margins[list(pair)], alpha[list(pair)]
        marks.append(
            Points(*moved, colour=Ink.RUN, size=20, fill=None, width=2.4, layer=Layer.FRONT)
        )

    title = ""
    if fit.machines > 1:
        title = (
            "Margins, each in its class's machine"
            if chosen is None
            else f"Margins, {fit.data.classes[chosen]} against the rest"
        )
    return Figure(marks, Axis("y · g(x)", x), Axis("α", y), title=title)


PLOT = Plot(
    "margins",
    "Margins",
    "Each point's α against y·g(x): 0 beyond the margin, C inside it, and in between only on it.",
    draw,
    suits=needs(SvmFit),
)
