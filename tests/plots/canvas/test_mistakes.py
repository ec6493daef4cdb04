import numpy as np
import pytest

from explorer.plots.canvas import canvas
from tests.drawn import frame_of, labelled


@pytest.mark.parametrize("code", range(3))
def test_a_classifier_shown_alone_has_rings_on_its_own_mistakes(code):
    settings = {"x": ["bill_length_mm", "flipper_length_mm"], "lambda": 1}
    name = ("Adelie", "Chinstrap", "Gentoo")[code]
    frame = frame_of("penguins", "logistic", machine=name, **settings)
    data, theta = frame.fit.data, frame.fit.theta(-1)[code]
    wrong = (theta[0] + data.X @ theta[1:] > 0) != (data.y == code)
    assert np.array_equal(labelled(canvas.draw(frame), "wrong"), data.X[wrong])
