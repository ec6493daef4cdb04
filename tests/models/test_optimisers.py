"""Adam, and what an optimiser gets when it declares only its steps."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

from explorer.errors import SettingError
from explorer.models import optimising
from explorer.models.catalogue import register_optimiser
from explorer.models.fitting import last
from explorer.models.function import COST
from explorer.numerics.run import Status
from explorer.plots.catalogue import PLOTS
from explorer.plots.figure import Tabulation
from explorer.scene.formats.scripts import OCTAVE, PYTHON
from tests.drawn import frame_of
from tests.extensions.rmsprop import RMSPROP
from tests.regressions import fit, noisy_line

BANANA = "(1-t1)^2 + 100*(t2-t1^2)^2"


def banana_gradient(theta):
    a, b = theta
    return np.array([-2 * (1 - a) - 400 * a * (b - a**2), 200 * (b - a**2)])


def reference_adam(gradient, start, alpha, beta1, steps):
    """scikit-learn's Adam. It adds ε before the bias correction, so ε is rescaled at each step."""
    theta = np.array(start, float)
    adam, path = AdamOptimizer([theta], alpha, beta1), [theta.copy()]
    for t in range(1, steps + 1):
        adam.epsilon = 1e-8 * np.sqrt(1 - 0.999**t)
        adam.update_params([theta], [gradient(theta)])
        path.append(theta.copy())
    return np.array(path), adam


def tables(name, frame):
    notes = PLOTS[name].draw(frame).notes
    return [note for note in notes if isinstance(note, Tabulation)]


def column(table, name):
    return [float(row[list(table.header).index(name)].replace("−", "-")) for row in table.rows]


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.floats(0.001, 0.2), st.floats(0, 0.99), st.integers(0, 99))
def test_adam_takes_the_steps_of_an_independent_adam(alpha, beta1, seed):
    X, y = noisy_line(n=2, seed=seed)
    A = np.c_[np.ones(len(y)), X]
    run = fit(X, y, optimizer="adam", alpha=alpha, momentum=beta1, scaling="none", iterations=25)
    path, _ = reference_adam(lambda t: A.T @ (A @ t - y) / len(y), [0, 0, 0], alpha, beta1, 25)
    assert run.thetas[:, 0] == pytest.approx(path, rel=1e-7)


def test_a_typed_cost_runs_adam_itself_under_auto_alpha():
    run = fit(model="function", cost=BANANA, optimizer="adam", start="-1,2", iterations=40)
    path, _ = reference_adam(banana_gradient, [-1, 2], run.tuning.alpha, 0.9, 40)
    assert run.thetas[:, 0] == pytest.approx(path, rel=1e-9)
    assert run.alpha_limit is None and not run.hints()["alpha"].note


@pytest.mark.parametrize("cost", COST.options)
def test_adam_finds_each_presets_minimum_under_auto_alpha(cost):
    run = fit(model="function", cost=cost, optimizer="adam")
    assert run.outcome.status is Status.CONVERGED
    assert run.costs[-1, 0] == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("unit", [1e-3, 1, 1e6])
def test_adams_auto_alpha_follows_the_units_of_y(unit):
    X, y = noisy_line(n=3)
    run, exact = fit(X, y * unit, optimizer="adam"), LinearRegression().fit(X, y * unit)
    assert run.outcome.status is Status.CONVERGED and run.steps[-1] < 500
    assert run.theta()[0] == pytest.approx([exact.intercept_, *exact.coef_], rel=1e-5)


def test_adam_is_not_called_diverged_when_j_rises_and_comes_back():
    run = fit(*noisy_line(), optimizer="adam", alpha=2000)
    assert run.costs.max() > 1e4 * run.costs[0, 0]
    assert run.outcome.status is Status.CONVERGED


def test_adam_says_when_it_cannot_settle():
    outcome = fit(model="function", cost="abs(t1-1)", optimizer="adam", alpha=0.3).outcome
    assert outcome.status is Status.STOPPED and "Adam has not settled" in outcome.message
    assert outcome.remedy.changes == {"alpha": 0.03}


def test_the_inspector_shows_adams_moments_and_their_correction():
    frame = frame_of(
        "line", "function", cost=BANANA, optimizer="adam", alpha=0.1, start="0.5,0.3", iterations=5
    )
    first, second, update = tables("step", replace(frame, at=2))
    path, adam = reference_adam(banana_gradient, [0.5, 0.3], 0.1, 0.9, 3)
    m, v = adam.ms[0], adam.vs[0]
    assert column(first, "new m") == pytest.approx(m, rel=1e-3)
    assert column(second, "new v") == pytest.approx(v, rel=1e-3)
    assert column(first, "m̂") == pytest.approx(m / (1 - 0.9**3), rel=1e-3)
    assert column(second, "v̂") == pytest.approx(v / (1 - 0.999**3), rel=1e-3)
    assert column(update, "new θ") == pytest.approx(path[3], rel=1e-3)


def test_adams_learning_rates_are_raced_around_the_one_in_use():
    frame = frame_of("line", "linear", optimizer="adam", alpha=0.1, race_by="alpha", iterations=5)
    study = PLOTS["race"].study
    entries = last(study.answer(study.ask(frame)))
    assert [each.fit.tuning.alpha for each in entries] == [0.01, 0.03, 0.1, 0.3, 1]
    assert {each.fit.optimiser.title for each in entries} == {"Adam"}


@pytest.fixture
def registered():
    register_optimiser("trial", replace(RMSPROP, title="Trial"))
    yield "trial"
    del optimising.OPTIMISERS["trial"], optimising.OPTIMIZER.options["trial"]
    optimising.OPTIMIZER.lasting.remove("trial")


@pytest.mark.parametrize("model", ["linear", "function"])
def test_a_bare_optimiser_is_run_as_written_and_nothing_is_claimed_for_it(registered, model):
    frame = frame_of("line", model, optimizer=registered, iterations=3)
    run = frame.fit
    # From rest, RMSProp's first step is α/√0.1 in every component.
    move = abs(run.thetas[1, 0] - run.thetas[0, 0])
    assert move == pytest.approx(run.tuning.alpha / np.sqrt(0.1))
    assert run.alpha_limit is None and not run.hints()["alpha"].note
    shown = tables("step", replace(frame, at=0))[-1]
    assert np.abs(column(shown, "move")) == pytest.approx(move, rel=1e-3)
    assert registered in PLOTS["race"].hints(frame)["racers"].options
    for dialect in PYTHON, OCTAVE:
        with pytest.raises(SettingError, match=r"Trial has no \w+ script"):
            "".join(dialect.script(run))


def test_a_script_is_offered_in_just_the_languages_that_it_has(registered, tmp_path, capsys):
    script = tmp_path / "trial.txt"
    script.write_text("@@ python minimise\ndef minimise(theta, steps):\n    return theta + steps\n")
    optimising.OPTIMISERS[registered] = replace(RMSPROP, script=script)
    run = fit(model="function", optimizer=registered, iterations=3)
    exec("".join(PYTHON.script(run)), {})
    assert "theta: [3.0, 3.0]" in capsys.readouterr().out
    with pytest.raises(SettingError, match="no Octave script"):
        "".join(OCTAVE.script(run))


@pytest.mark.parametrize(("name", "title"), [("gd", "New"), ("auto", "New"), ("new", "Adam")])
def test_a_name_or_title_that_is_taken_is_refused(name, title):
    with pytest.raises(ValueError, match="taken"):
        register_optimiser(name, replace(RMSPROP, title=title))
