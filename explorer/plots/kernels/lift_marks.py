"""The marks of the lift plot: the lifted surface, the plane and their intersection."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.plots.figure import Colour, Ink, Layer, Line, Mark, Mesh, Points
from explorer.plots.kernels.lifting import Lifting, nodes, spaced
from explorer.plots.marks import around, contours, quantised, two_ramps, two_sided
from explorer.scene.scene import Box

SURFACE_NODES, PLANE_NODES, CUT_NODES, CURVE_NODES = 29, 13, 81, 241
# The axes extend beyond the points by up to this share of their range, to show the surface.
HEADROOM = 0.2
# The share of the height left under the surface, so that the boundary on the floor is visible.
CLEARANCE = 0.18
# The bisection steps that bring a node within a pixel of the edge of the axes.
HALVINGS = 8


@dataclass(frozen=True, eq=False)
class PartialLift:
    """A lifting, interpolated between the flat canvas and the feature space."""

    lifting: Lifting
    rise: float  # from 0, flat on the floor, to 1
    X: Matrix  # the training rows
    rough: bool = False  # in motion, when a coarser mesh will do

    def node_count(self, count: int) -> int:
        """The number of nodes along a side: `count`, or fewer for a rough drawing."""
        return count * 3 // 5 if self.rough else count

    @cached_property
    def limits(self) -> Matrix:
        """The lowest corner of the axes and the highest."""
        lifting = self.lifting
        needed = np.vstack([lifting.lift_rows(self.X), lifting.lift(self.anchor[None])])
        if not lifting.w[:-1].any():  # a level plane is kept in view
            level = -lifting.b / (lifting.w[-1] or np.inf)
            needed = np.vstack([needed, [*needed[-1, :-1], level]])
        canvas = lifting.lift(nodes(lifting.extent, SURFACE_NODES)).reshape(-1, needed.shape[1])
        room = np.array([around(values, HEADROOM) for values in needed.T]).T
        held = np.vstack([needed, canvas.clip(*room)])
        limits = np.array([around(values, 0.02) for values in held.T]).T
        if lifting.upright:
            limits[:, :-1] = lifting.lift(lifting.extent)[:, :-1]
            limits[0, -1] -= CLEARANCE * np.ptp(limits[:, -1])
        return limits

    @property
    def view(self) -> Matrix:
        """The limits, with room in a flat picture for the points that lie on its edge."""
        spare = 0.04 * np.ptp(self.limits, axis=0) if self.limits.shape[1] == 2 else np.zeros(3)
        return self.limits + np.array([-spare, spare])

    @cached_property
    def anchor(self) -> Vector:
        """The place of the most central training point, where the map is known to be finite."""
        places, (low, high) = self.X[:, self.lifting.features], self.lifting.extent
        return places[np.square((places - low) / (high - low) - 0.5).sum(axis=1).argmin()]

    def flat(self, places: Array) -> Array:
        """The surface spread over the floor, before it rises."""
        (low, high), n = self.lifting.extent, places.shape[-1]
        shares = np.zeros((*places.shape[:-1], self.limits.shape[1]))
        shares[..., :n] = (places - low) / (high - low)
        return self.limits[0] + shares * (self.limits[1] - self.limits[0])

    def risen(self, places: Array, lifted: Array | None = None) -> Array:
        lifted = self.lifting.lift(places) if lifted is None else lifted
        return self.rise * lifted + (1 - self.rise) * self.flat(places)

    def contains(self, points: Array) -> Array:
        low, high = self.limits
        rounding = 1e-6 * (high - low)
        return ((points >= low - rounding) & (points <= high + rounding)).all(axis=-1)

    def shown(self, places: Array) -> Array:
        """`risen`, with NaN for what would be outside the axes."""
        points = self.risen(places)
        return np.where(self.contains(points)[..., None], points, np.nan)

    @property
    def plane(self) -> tuple[Vector, float] | None:
        """The plane's w and b at this rise. A map that is not upright has one only at rise 1."""
        w, b, floor = self.lifting.w.copy(), self.lifting.b, self.limits[0, -1]
        if not (w.any() and self.rise) or (self.rise < 1 and not self.lifting.upright):
            return None
        w[-1] /= self.rise
        return w, b - w[-1] * floor * (1 - self.rise)


def cut(extent: Matrix, g: Callable[[Array], Array], count: int) -> Matrix:
    """The places where g is 0: a path with NaN between its pieces, or single places on a line."""
    if extent.shape[1] == 2:
        xs, ys = spaced(extent, count)
        return np.column_stack(contours(xs, ys, g(nodes(extent, count)), [0]))
    xs = nodes(extent, CURVE_NODES)
    values = g(xs)
    i = np.flatnonzero((values[:-1] > 0) != (values[1:] > 0))
    return xs[i] + (xs[1] - xs[0]) * (values[i] / (values[i] - values[i + 1]))[:, None]


def surface_marks(partial_lift: PartialLift, colours: tuple[Colour, Colour]) -> Iterator[Mark]:
    """The lifted canvas: a curve for one feature, grid lines in 2-D, a shaded mesh in 3-D."""
    lifting = partial_lift.lifting
    if len(lifting.features) == 1:
        curve = partial_lift.shown(nodes(lifting.extent, CURVE_NODES))
        yield Line(*curve.T, colour=Ink.MUTED, width=1.5, opacity=0.7, layer=Layer.BACK)
    elif len(lifting.names) == 2:
        lattice = nodes(lifting.extent, 49)
        lines = np.concatenate([lattice[::4], lattice.transpose(1, 0, 2)[::4]])
        gapped = np.pad(partial_lift.risen(lines), ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        yield Line(*gapped.reshape(-1, 2).T, colour=Ink.MUTED, width=1, opacity=0.16)
    else:
        places = nodes(lifting.extent, partial_lift.node_count(SURFACE_NODES))
        places = _trimmed(places, partial_lift.anchor, partial_lift.risen, partial_lift)
        g = lifting.g((places[1:, 1:] + places[:-1, :-1]) / 2)
        faces = quantised((1 + np.tanh(1.3 * g)) / 2)
        corners = partial_lift.risen(places)
        x, y, z = np.moveaxis(corners, -1, 0)
        yield Mesh(x, y, z, faces=faces, shades=two_ramps(*colours, 0.45), opacity=0.55)
        yield _rim(corners, 0.3)


def plane_marks(partial_lift: PartialLift, colours: tuple[Colour, Colour]) -> Iterator[Mark]:
    if partial_lift.plane is None:
        return
    (w, b), limits = partial_lift.plane, partial_lift.view
    if len(w) == 2:
        g = nodes(limits, CUT_NODES) @ w + b
        yield two_sided(np.tanh(g * partial_lift.rise / 2), Box(*limits.T.ravel()), *colours, 0.25)
        yield Line(*cut(limits, lambda points: points @ w + b, 2).T, width=2.2, label="line")
        return
    # The plane is a height over the two axes that it lies most nearly along.
    steep = int(np.abs(w * (limits[1] - limits[0])).argmax())
    floor = np.delete(limits, steep, axis=1)

    def on_plane(places: Array) -> Array:
        return np.insert(places, steep, -(places @ np.delete(w, steep) + b) / w[steep], axis=-1)

    places = nodes(floor, partial_lift.node_count(PLANE_NODES))
    if (inside := partial_lift.contains(on_plane(places))).any():
        corners = on_plane(_trimmed(places, places[inside].mean(axis=0), on_plane, partial_lift))
        x, y, z = np.moveaxis(corners, -1, 0)
        yield Mesh(x, y, z, colour=Ink.MUTED, opacity=0.2, label="plane")
        yield _rim(corners, 0.55)


def _rim(mesh: Array, opacity: float) -> Line:
    rim = np.vstack([mesh[0], mesh[:, -1], mesh[-1, ::-1], mesh[::-1, 0]])
    return Line(*rim.T, colour=Ink.MUTED, width=1, opacity=opacity)


def trace_marks(points: Matrix, n: int, label: str, faint: bool = False) -> Mark:
    """The boundary on a surface of n dimensions. If `faint`, it is dashed or hollow."""
    if n == 2:
        colour, width = (Ink.MUTED, 1.5) if faint else (Ink.TEXT, 2.4)
        return Line(*points.T, colour=colour, width=width, dashed=faint, label=label)
    fill = 0.0 if faint else 1.0
    return Points(*points.T, shape=3, size=12, fill=fill, label=label, layer=Layer.FRONT)


def _trimmed(
    places: Array, anchor: Vector, lift: Callable[[Array], Array], partial_lift: PartialLift
) -> Array:
    """Move nodes that would lie outside the axes towards the anchor, for a clean edge."""
    outside = ~partial_lift.contains(lift(places))
    if not outside.any():
        return places
    reach, shares = places[outside] - anchor, np.zeros((np.count_nonzero(outside), 1))
    for halving in range(1, HALVINGS + 1):
        further = shares + 0.5**halving
        inside = partial_lift.contains(lift(anchor + further * reach))
        shares[inside] = further[inside]
    places = places.copy()
    places[outside] = anchor + shares * reach
    return places
