import pytest

from explorer.plots.canvas import canvas
from explorer.plots.compose import compose
from explorer.plots.figure import Points
from tests.drawn import frame_of


@pytest.mark.parametrize(("data", "model"), [("moons", "svm"), ("line", "linear")])
def test_without_the_fit_only_the_points_are_drawn(data, model):
    frame = frame_of(data, model=model, show_fit=False)
    figure = compose(canvas.PLOT, frame)
    assert all(isinstance(mark, Points) for mark in figure.marks)
    assert sum(len(mark.x) for mark in figure.marks) == len(frame.fit.data)


@pytest.mark.parametrize("shown", [True, False])
def test_the_best_fit_can_be_left_for_the_user_to_find(shown):
    frame = frame_of("line", model="linear", optimizer="gd", iterations=2, show_best=shown)
    labels = {mark.label for mark in compose(canvas.PLOT, frame).marks}
    assert "this step" in labels and ("best fit" in labels) == shown
