import numpy as np
import pytest

from tests.scene.lessons.student import choose, facts, fitted, worked


def better_line(scene):
    costs = [facts(choose(start=theta)(scene))["cost"] for theta in ((7, 0), (1, 3))]
    return 2 if np.isclose(*costs) else np.argmin(costs)


def another_best_fit_disagrees(scene):
    fits = fitted(scene), fitted(choose(optimizer="gd", start=(7, 0))(scene))
    assert fits[0].costs[-1] == pytest.approx(fits[1].costs[-1])
    return int(np.ptp([fit.predict(np.array([[4.0]]))[0] for fit in fits]) > 1)


SOLUTIONS = {2: [choose(start=(1, 3))]}
ANSWERS = {1: better_line, 3: another_best_fit_disagrees}


def test_rides_of_one_length_get_the_smallest_theta():
    result = facts(worked("many-best-lines", 3))
    assert "singular" in result["message"]
    assert result["theta"] == pytest.approx(np.linalg.pinv([[1, 2]]) @ [7])
