from dataclasses import replace

import numpy as np

from explorer.data.table import drawing
from explorer.plots.canvas import strokes
from explorer.plots.catalogue import PLOTS
from explorer.plots.plot import Frame
from tests.scene.lessons.student import choose, facts, worked

ANGLES = np.linspace(0, 2 * np.pi, 20, endpoint=False)
RING = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def draw_rings(scene):
    """The first points of an empty drawing, which has no fit yet."""
    for colour, radius in enumerate((2, 0.6)):
        frame = Frame(scene, None)
        canvas, (x, y) = PLOTS["canvas"].slice(frame), radius * RING.T
        scene = strokes.add(scene, frame, canvas, x, y, strokes.PointKind(colour))
    return scene


def pattern_that_defeats_a_line(scene):
    clouds = [(x + 4 * side, y, side) for side in (0, 1) for x, y in RING]
    rings = [(*(radius * place), code) for code, radius in enumerate((2, 0.6)) for place in RING]
    tables = [drawing("Drawing", *np.transpose(rows)) for rows in (clouds, rings)]
    return np.argmin([facts(replace(scene, table=table))["accuracy"] for table in tables])


ANSWERS = {1: pattern_that_defeats_a_line}
SOLUTIONS = {
    3: [draw_rings],
    4: [choose(holdout=0.25)],
    5: [choose(degree="auto")],
}


def test_the_learners_points_last_to_the_end():
    assert len(worked("your-own-points", 5).table) == 40
