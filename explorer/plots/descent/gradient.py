"""The gradient at the present θ: a tangent to J's curve, or an arrow across its contours."""

from collections.abc import Iterator

import numpy as np

from explorer.models.settings import Switch
from explorer.notation import number
from explorer.plots.descent.cost_slice import CostSlice
from explorer.plots.figure import Ink, Layer, Line, Mark, Text
from explorer.plots.marks import named_arrow
from explorer.plots.plot import Frame
from explorer.scene.scene import Box

# In pixels. The gradient is not in θ's units, so the arrow shows only its direction.
ARROW, HALF_TANGENT = 64, 110
# A gradient that would change J by less than this share across the picture is rounding error.
FLAT = 1e-4

SHOW_GRADIENT = Switch(
    "show_gradient",
    label="show the gradient",
    default=False,
    more=True,
    help="Draw the direction of ∇J at the present θ or, with one parameter, the tangent to J.",
)


def marks(frame: Frame, section: CostSlice, box: Box) -> Iterator[Mark]:
    if not frame.settings[SHOW_GRADIENT]:
        return
    theta, axes = section.landscape.path[frame.index], [section.across, section.up]
    value, gradient = section.landscape.cost(section.theta_at(*theta[axes]))
    if not np.isfinite([value, *gradient]).all():
        return
    spans = np.array([box.right - box.left, box.top - box.bottom])
    unit = spans / [frame.viewport.width, frame.viewport.height]
    if section.across == section.up:
        x, slope = theta[section.across], gradient[section.across]
        slope = slope if abs(slope) * spans[0] > FLAT * abs(value) else 0.0
        run = np.array([-HALF_TANGENT, HALF_TANGENT]) / np.hypot(1 / unit[0], slope / unit[1])
        yield Line(
            x + run, value + slope * run, colour=Ink.GOOD, width=3, layer=Layer.FRONT, symbol="∇J"
        )
        # The label lies on the side where the curve falls, so that it covers neither line.
        text, above = f"slope = {number(slope, 3)}", value + 24 * unit[1]
        anchor = (0.5 + 0.55 * float(np.sign(slope)), 0.0)
        yield Text(
            x, above, text, colour=Ink.GOOD, anchor=anchor, bold=True, backed=True, symbol="∇J"
        )
    elif abs(gradient[axes]) @ spans > FLAT * abs(value):
        uphill = gradient[axes] / unit
        yield from named_arrow("∇J", theta[axes], ARROW * uphill / np.hypot(*uphill), unit)
