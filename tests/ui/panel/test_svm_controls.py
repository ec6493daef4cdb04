import numpy as np
import pytest

from explorer.data.builtin import load
from explorer.models.settings import Settings
from explorer.scene.scene import Scene
from explorer.ui.table.points_model import PointsModel
from tests.drawn import frame_of


def test_the_hard_margin_is_at_the_sliders_end_and_can_be_typed(drive):
    app = drive(Scene(load("separable"), Settings({"model": "svm", "kernel": "linear"})))
    assert app.slide("C", 0.8, 1).result["settings"]["C"] == "inf"
    assert app.editor("C").box.text() == "inf"
    assert app.type("C", "10000").result["settings"]["C"] == 10_000
    assert app.editor("C").bar.value() < app.editor("C").bar.maximum()
    assert app.type("C", "inf").result["settings"]["C"] == "inf"
    assert app.editor("C").bar.value() == app.editor("C").bar.maximum()


def test_the_table_lists_alpha_slack_and_margin_for_the_training_rows(qapp):
    frame = frame_of("overlap", holdout=0.25)
    model, data = PointsModel(None), frame.fit.data
    model.show_scene(frame.scene, frame.fit, -1)
    assert model.added[-3:] == ("α", "ξ", "y·g(x)")
    columns = range(model.columnCount())[-3:]
    cells = np.array([[model.index(row, j).data() for j in columns] for row in range(80)])
    assert (cells[data.test.rows] == "").all()
    margins = (2 * data.y - 1) * frame.fit.scores(data.X)[:, 0]
    expected = np.c_[frame.fit.alpha(), np.maximum(1 - margins, 0), margins]
    assert cells[data.rows].astype(float) == pytest.approx(expected, rel=1e-3, abs=1e-6)
