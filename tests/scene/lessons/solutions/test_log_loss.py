import numpy as np
import pytest
from scipy.special import logit

from explorer.plots.evaluation.loss import LOSSES
from tests.scene.lessons.student import choose, facts, worked


def loss_of_a_pass(name, h):
    return LOSSES[name][0](logit(np.array(h)))


SOLUTIONS = {1: [choose(iterations=300)], 4: [choose(iterations=300)], 5: [choose(loss="log")]}
ANSWERS = {
    2: lambda scene: loss_of_a_pass("squared", 1e-9),
    3: lambda scene: np.argmax(loss_of_a_pass("log", [0.99, 0.5, 0.01])),
}


def test_the_log_loss_rescues_the_start_at_which_the_squared_error_stalls():
    stalled, rescued = facts(worked("log-loss", 2)), facts(worked("log-loss", 4))
    assert all(stalled[key] == rescued[key] for key in ("start", "alpha", "iterations"))
    assert np.sum(stalled["confusion"], axis=0).tolist() == [30, 0]
    assert rescued["accuracy"] > 0.9
    longer = facts(choose(iterations=50_000)(worked("log-loss", 2)))
    assert longer["confusion"] == stalled["confusion"]


def test_the_stated_prices_are_the_log_loss():
    prices = loss_of_a_pass("log", [0.99, 0.5, 0.01, 0.0001])
    assert prices == pytest.approx([0.01, 0.69, 4.6, 9.2], rel=0.01)
    assert loss_of_a_pass("squared", [0.01, 0.0001]) == pytest.approx(0.5, abs=0.01)
