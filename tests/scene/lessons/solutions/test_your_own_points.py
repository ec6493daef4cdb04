import numpy as np

from explorer.plots.canvas import strokes
from explorer.plots.catalogue import PLOTS
from explorer.plots.plot import Frame
from tests.scene.lessons.student import choose, worked

ANGLES = np.linspace(0, 2 * np.pi, 20, endpoint=False)
RING = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def draw_rings(scene):
    """The first points of an empty drawing, which has no fit yet."""
    for colour, radius in enumerate((2, 0.6)):
        frame = Frame(scene, None)
        canvas, (x, y) = PLOTS["canvas"].slice(frame), radius * RING.T
        scene = strokes.add(scene, frame, canvas, x, y, strokes.PointKind(colour))
    return scene


SOLUTIONS = {
    3: [draw_rings],
    4: [choose(holdout=0.25)],
    5: [choose(degree="auto")],
}


def test_the_learners_points_last_to_the_end():
    assert len(worked("your-own-points", 5).table) == 40
