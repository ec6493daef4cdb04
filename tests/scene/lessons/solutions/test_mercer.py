from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import compose
from explorer.plots.plot import Frame
from tests.scene.lessons.student import (
    choose,
    fitted,
    worked,
)

SOLUTIONS = {
    1: [choose(kernel="sigmoid")],
    2: [choose(kernel="gaussian(0.5)+linear")],
}


def test_the_sigmoid_kernel_fails_mercers_condition():
    scene = worked("mercer", 1)
    notes = compose(PLOTS["gram"], Frame(scene, fitted(scene))).notes
    assert "fails" in " ".join(notes)
