import numpy as np
import pytest

from explorer.models.fitting import fit_table
from explorer.notation import percent
from tests.drawn import labelled
from tests.pictures import scene_from
from tests.plots.compare.test_compare import panels


def test_each_panel_has_its_own_threshold():
    scene = scene_from("overlap", model="logistic", compare="threshold=0.05,0.9")
    fit = fit_table(scene.table, scene.fit_settings)
    for panel, threshold in zip(panels(scene), (0.05, 0.9), strict=True):
        on_boundary = fit.probabilities(labelled(panel.figure, "boundary"))[:, 1]
        assert on_boundary == pytest.approx(threshold, abs=1e-3)
        right = (fit.probabilities(fit.data.X)[:, 1] > threshold) == fit.data.y
        assert panel.score == f"accuracy {percent(np.mean(right))}"
