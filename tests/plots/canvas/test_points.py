import numpy as np
import pytest

from explorer.models.fitting import fit_table
from explorer.plots.canvas import points
from explorer.plots.canvas.canvas import PLOT
from explorer.plots.canvas.position import SLICE
from explorer.plots.compose import compose
from explorer.plots.figure import Points
from explorer.plots.plot import Frame
from tests.pictures import scene_from


def drawn(scene):
    figure = compose(PLOT, Frame(scene, fit_table(scene.table, scene.fit_settings)))
    shown = (mark for mark in figure.marks if isinstance(mark, Points) and mark.rows is not None)
    return [(m.colour, m.opacity, m.fill, m.x.tolist(), m.y.tolist()) for m in shown]


@pytest.mark.parametrize("x", ["a,kind", "a,b,kind"])
def test_the_marks_kept_for_a_crowd_follow_the_axes_and_the_slice(tmp_path, monkeypatch, x):
    random, path = np.random.default_rng(0), tmp_path / "table.csv"
    rows = [f"{a},{b},{'pqr'[i % 3]},{a + b}" for i, (a, b) in enumerate(random.random((60, 2)))]
    path.write_text("\n".join(["a,b,kind,y", *rows]))
    scene = scene_from(path, x=x, y="y")
    changes = {}, {"across": "b"}, {"up": "y"}, {"slice": SLICE.parse("kind=r")}
    scenes = [scene.with_settings(each) for each in changes]
    expected = [drawn(each) for each in scenes]
    monkeypatch.setattr(points, "MOST_CHECKED", 10)
    assert [drawn(each) for each in scenes] == expected and expected[0]
