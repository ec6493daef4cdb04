import numpy as np
import pytest

from explorer.errors import SettingError
from explorer.models.function import COST
from explorer.models.summary import summarise
from explorer.numerics.run import Status
from tests.regressions import fit

MINIMA = dict(zip(COST.options, [(5, 5), (5, 2), (1, 1), (3, 2)], strict=True))
HIMMELBLAU = list(MINIMA)[-1]


def minimise(**given):
    return fit(model="function", **given)


@pytest.mark.parametrize("optimizer", ["auto", "gd", "momentum", "cg", "lbfgs", "newton"])
@pytest.mark.parametrize("cost", MINIMA)
def test_every_optimiser_finds_each_presets_minimum(cost, optimizer):
    run = minimise(cost=cost, optimizer=optimizer)
    assert run.outcome.status is Status.CONVERGED
    assert summarise(run)["theta"] == pytest.approx(MINIMA[cost], rel=5e-5)
    assert (np.diff(run.costs[:, 0]) <= 0).all()


def test_the_start_decides_which_minimum():
    run = minimise(cost=HIMMELBLAU, start="-3, 3", previous=minimise(cost=HIMMELBLAU))
    assert summarise(run)["theta"] == pytest.approx([-2.805118, 3.131312], rel=1e-5)


def test_a_given_alpha_is_used_as_it_is():
    run = minimise(optimizer="gd", alpha=0.1, iterations=2)
    assert summarise(run)["theta"] == pytest.approx([1.8, 1.8])


@pytest.mark.parametrize(
    ("given", "status", "words"),
    [
        ({"optimizer": "gd", "alpha": 1.1}, Status.DIVERGED, "limit of 1 "),
        ({"optimizer": "gd", "alpha": 1}, Status.STOPPED, "oscillates"),
        ({"cost": "t1"}, Status.STOPPED, "without end"),
        ({"cost": "-exp(t1)", "optimizer": "gd"}, Status.STOPPED, "without end"),
        ({"cost": "t1", "optimizer": "cg"}, Status.STOPPED, "minimum"),
        ({"cost": "t1^2 - t2^2"}, Status.STOPPED, "saddle"),
    ],
)
def test_a_run_with_no_minimum_in_reach_says_why(given, status, words):
    run = minimise(**given)
    assert run.outcome.status is status and words in run.outcome.message
    assert run.steps[-1] < 1000 and np.isfinite(run.costs).all()


@pytest.mark.parametrize(
    "given",
    [
        {"cost": "9^9^9^9 + t1"},
        {"cost": "t1.__class__"},
        {"cost": "__import__('os')"},
        {"cost": "log(t1)"},
        {"cost": "3"},
        {"optimizer": "sgd"},
    ],
)
def test_what_cannot_be_minimised_is_refused(given):
    with pytest.raises(SettingError):
        minimise(**given)


OPTIMIZERS = ["gd", "momentum", "cg", "bfgs", "lbfgs", "newton"]


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    "cost",
    [
        "-t1^4",
        "t1^3",
        "t1^2 - t2^4",
        "t1^2*t2",
        "t1^3 - 3*t1*t2^2",
        "t1*t2*t3",
        "1000000 - t1^8",
        "-abs(t1)",
        "t1^4 + t2^4 - 2.1*t1^2*t2^2",
        "(t2-t1^2)*(t2-2*t1^2)",  # rises along every straight line from the origin
        "(t2-t1^2)^2 - t1^6",
    ],
)
def test_a_level_point_that_is_no_minimum_is_not_converged(cost, optimizer):
    run = minimise(cost=cost, optimizer=optimizer)
    assert run.outcome.status is Status.STOPPED and "no minimum" in run.outcome.message
    lower = np.array(run.outcome.remedy.changes["start"])
    assert run.cost(lower)[0] < run.costs[-1, 0]


@pytest.mark.parametrize("cost", ["t1^3", "(t1+5)^3 + 7", "t1^5"])
def test_an_inflection_reached_from_above_is_no_minimum(cost):
    run = minimise(cost=cost, optimizer="newton", start=[1])
    assert run.outcome.status is Status.STOPPED and not run.landscape().minima


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    ("cost", "start"),
    [
        ("t1^4", [0]),
        ("t1^4", [1]),
        ("t1^2*t2^2", [0, 0]),
        ("t1^2*t2", [0, 1]),
        ("t1^4 - 1000*t1^6", [0]),  # lower beyond 0.032
        ("cos(t1) - 1 + t1^2/2", [0]),  # rounding makes it negative near 0
        ("(t1-t2)^2", [3, -1]),
        ("t1^2 - 2*t1*t2 + t2^2", [3.3, -1]),
        ("(t1^2+t2^2-1)^2", [1, 0.5]),
        ("max(t1, 0)^2", [-2]),
    ],
)
def test_a_flat_minimum_is_converged(cost, start, optimizer):
    run = minimise(cost=cost, optimizer=optimizer, start=start)
    assert run.outcome.status is Status.CONVERGED
    assert run.costs[-1, 0] == pytest.approx(0, abs=1e-9)
