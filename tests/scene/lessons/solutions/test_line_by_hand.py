from dataclasses import replace

import numpy as np
import pytest

from explorer.plots.canvas import canvas
from explorer.plots.compose import compose
from explorer.plots.plot import Frame
from tests.scene.lessons.student import choose, facts, fitted, worked


def residuals(scene):
    fit = fitted(scene)
    return fit.predict(fit.data.X) - fit.data.y


SOLUTIONS = {4: [choose(start=[3.4, 1.8])], 5: [choose(start=[3, 2])]}
ANSWERS = {
    1: lambda scene: fitted(scene).predict(np.array([[2.0]]))[0],
    2: lambda scene: residuals(scene)[-1],
    3: lambda _: 3**2 / 1**2,
}


def test_the_best_line_for_the_eight_rides_is_three_euros_plus_two_a_km():
    best = facts(choose(optimizer="normal", iterations=1)(worked("line-by-hand", 5)))
    assert best["rows"] == 8
    assert best["theta"] == pytest.approx([3, 2], abs=0.05)


def test_the_lessons_own_limit_on_the_steps_gets_no_notice():
    scene = worked("line-by-hand", 1)
    assert not compose(canvas.PLOT, Frame(scene, fitted(scene))).notice
    assert compose(canvas.PLOT, Frame(replace(scene, lesson=None), fitted(scene))).notice
