import pytest

from tests.scene.lessons.student import (
    choose,
    click,
    facts,
    worked,
)

SOLUTIONS = {
    1: [click((19.6, 1.03))],
    2: [choose(model="logistic")],
}


def test_a_far_pass_moves_the_line_but_not_the_sigmoid():
    def crossing(scene, height):
        intercept, slope = facts(scene)["theta"]
        return (height - intercept) / slope

    before, after = worked("sigmoid", 0), worked("sigmoid", 1)
    logistic = choose(model="logistic")
    assert crossing(before, 0.5) < 4.5 < 5 < crossing(after, 0.5)  # on these hours, two passed
    assert crossing(logistic(after), 0) == pytest.approx(crossing(logistic(before), 0), abs=0.01)
