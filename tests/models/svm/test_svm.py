import json
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import explorer
from explorer.data.readers.formats import read_table
from explorer.data.table import Column, Table, drawing
from explorer.errors import SettingError
from explorer.models.fit import Progress
from explorer.models.fitting import finish, fit_table, make_problem, solve
from explorer.models.settings import Settings
from explorer.models.summary import summarise
from explorer.models.svm.warm_start import matching_rows
from explorer.numerics.kernels import gram
from explorer.numerics.kernels.gram_loops import add_exponentials
from explorer.numerics.kernels.kernel import Gaussian
from explorer.numerics.svm import smo, smo_block
from explorer.numerics.svm.dual import dual_objective
from explorer.numerics.svm.schedule import QUICK
from explorer.numerics.svm.smo_newton import newton

MERCER = [
    {"kernel": "linear"},
    {"kernel": "polynomial", "power": 2},
    {"kernel": "polynomial", "power": 3},
    {"kernel": "gaussian", "sigma": 0.4},
    {"kernel": "gaussian", "sigma": 2.0},
    {"kernel": "0.5*gaussian(0.7) + linear"},
    {"kernel": "exp(-dist)"},
]
seeds = st.integers(0, 2**32 - 1)


def sample(m, seed=0, n=2, classes=2):
    """Classes that overlap along curved boundaries."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, n))
    height = X[:, 0] + 0.5 * X[:, -1] ** 2 + 0.4 * rng.normal(size=m)
    return X, np.argsort(np.argsort(height)) * classes // m


def problem(X, y, **given):
    X = np.array(X, float)
    columns = [Column(f"x{j + 1}", column) for j, column in enumerate(X.T)]
    target = Column.of_text("y", y) if isinstance(y[0], str) else Column("y", np.array(y, float))
    table = Table("points", (*columns, target))
    return make_problem(table, Settings({"model": "svm", "scaling": "none", **given}))


def fitted(X, y, previous=None, watched=False, **given):
    return finish(replace(problem(X, y, **given), previous=previous, watched=watched))


def assert_kkt(fit, tolerance=1e-5):
    """From g computed afresh, not from the solver's own gradient."""
    margins, alpha, C = fit.setup.Y.T * fit.scores(fit.data.X), fit.alpha(), fit.setup.C
    assert fit.outcome.status == "converged"
    assert np.array_equal(fit.weights(), alpha * fit.setup.Y.T)
    assert alpha.max() <= C
    assert np.abs(fit.weights().sum(axis=0)).max() <= 1e-9 * C
    assert (margins[alpha < C] >= 1 - tolerance).all()
    assert (margins[alpha > 0] <= 1 + tolerance).all()
    assert np.allclose(fit.margins(), margins, atol=tolerance)


def assert_same_answer(fit, other):
    ours, theirs = fit.results(), other.results()
    assert ours["support_vectors"] == theirs["support_vectors"]
    assert ours["dual"] == pytest.approx(theirs["dual"], rel=1e-8)
    assert ours["b"] == pytest.approx(theirs["b"], rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("solver", ["smo", "interior-point"])
@pytest.mark.parametrize("kernel", MERCER, ids=str)
@settings(max_examples=6)
@given(seeds, st.sampled_from([3, 25, 150, 420]), st.integers(1, 4), st.sampled_from([0.02, 1, 30]))
def test_the_answer_meets_kkt_and_is_as_good_as_libsvms(solver, kernel, seed, m, n, C):
    X, y = sample(m, seed, n)
    fit = fitted(X, y, solver=solver, C=float(C), **kernel)
    assert_kkt(fit)
    K = fit.setup.kernel(X, X)
    svc = SVC(C=C, kernel="precomputed").fit(K, y)
    beta, rows = svc.dual_coef_[0], svc.support_
    libsvm = np.abs(beta).sum() - beta @ K[np.ix_(rows, rows)] @ beta / 2
    assert fit.results()["dual"] >= libsvm * (1 - 1e-4)
    dual, primal = (curve[-1] for curve in fit.curves().values())
    assert primal == pytest.approx(dual, rel=1e-5)


@pytest.mark.parametrize(
    ("n", "given"),
    [
        (2, {"sigma": 0.5}),
        (12, {"sigma": 1.5, "C": 10.0}),
        (5, {"sigma": 1.7, "C": 1e6}),
        (3, {"kernel": "linear", "solver": "smo"}),
        (2, {"kernel": "polynomial", "power": 8, "C": 100.0}),
    ],
)
def test_a_problem_of_many_blocks_meets_kkt(n, given):
    assert_kkt(fitted(*sample(2000, n=n), **given), tolerance=1e-4)


@pytest.mark.parametrize(("m", "n", "sigma"), [(200, 1, 0.2), (2500, 1, 0.03), (2500, 2, 0.1)])
def test_a_narrow_gaussian_meets_kkt_in_few_rounds(m, n, sigma):
    fit = fitted(*sample(m, n=n), sigma=sigma)
    assert_kkt(fit)
    assert fit.steps[-1] < 60


def test_newtons_method_alone_reaches_the_optimum_from_a_few_free_points():
    X, y = sample(40)
    K, y, beta = Gaussian(0.8)(X, X), 2.0 * y - 1, np.zeros(40)
    low, high = np.minimum(y, 0), np.maximum(y, 0)
    free = np.append(np.flatnonzero(y < 0)[:5], np.flatnonzero(y > 0)[:5])
    beta[free] = y[free] / 2
    gap, _ = newton(K, beta, y - K @ beta, low, high, free, 1e-10, 1000)
    svc = SVC(kernel="precomputed", tol=1e-9).fit(K, y)
    assert gap <= 1e-10
    assert set(np.flatnonzero(beta)) == set(svc.support_)
    assert beta[svc.support_] == pytest.approx(svc.dual_coef_[0], abs=1e-4)


def test_newtons_method_factors_a_gaussian_that_has_lost_digits():
    X = np.append(0, np.linspace(300, 303, 300))[:, None]
    K, y = Gaussian(1)(X, X), np.resize([1.0, -1], 301)
    beta, low, high = y / 2, np.minimum(y, 0), np.maximum(y, 0)
    gap, changes = newton(K, beta, y - K @ beta, low, high, np.arange(301), 1e-9, 0)
    assert np.isfinite(gap)
    assert changes > 200


def test_the_solvers_own_exponential_has_every_digit_that_its_argument_has():
    def exponentiate(x):
        add_exponentials(total := np.zeros(len(x)), np.ones(1), x[None])
        return total

    x = -np.geomspace(1e-9, 300, 5000)
    assert (np.abs(exponentiate(x) / np.exp(x) - 1) < 1e-15 * (1 - x)).all()
    assert 0 < exponentiate(np.array([-1e200]))[0] < 1e-100


def test_the_margins_width_keeps_its_digits_under_a_huge_price():
    X, y = sample(400)
    fits = [fitted(X[::way], y[::way], kernel="polynomial", C=1e6) for way in (1, -1)]
    assert fits[0].readings() == fits[1].readings()


def test_more_free_points_than_a_block_or_the_memory_holds(monkeypatch):
    monkeypatch.setattr("explorer.models.svm.setup.QUICK", replace(QUICK, most_free=100))
    monkeypatch.setattr(gram, "MOST_REMEMBERED", 50 * 2000)
    monkeypatch.setattr(gram, "FEW_FEATURES", 3)
    assert_kkt(fitted(*sample(2000, n=12), sigma=1.5, C=10.0), tolerance=1e-4)


def test_the_known_answers_hold(reference):
    entries = json.loads((reference / "expected.json").read_text())
    entries = [entry for entry in entries if entry["settings"]["model"] == "svm"]
    assert entries
    for entry in entries:
        result = summarise(
            fit_table(read_table(reference / entry["file"]), Settings(entry["settings"]))
        )
        for key, value in entry["expect"].items():
            assert result[key] == pytest.approx(value, rel=entry["rtol"]), (entry["file"], key)


def test_each_class_has_its_machine_against_the_rest():
    X, y = sample(150, classes=3)
    fit = fitted(X, y)
    each = [SVC(gamma=0.5, tol=1e-8).fit(X, y == k).decision_function(X + 0.1) for k in range(3)]
    assert fit.scores(X + 0.1) == pytest.approx(np.transpose(each), abs=1e-4)
    assert [len(value) for value in fit.results().values()] == [3, 3, 3]


@pytest.mark.parametrize("scaling", ["none", "standard", "max"])
def test_w_and_b_are_in_the_datas_units(scaling):
    fit = fitted([[10, 7], [14, 7]], [0, 1], kernel="linear", C=1000.0, scaling=scaling)
    assert fit.results()["w"] == pytest.approx([0.5, 0])
    assert fit.results()["b"] == pytest.approx(-6)


def test_the_readings_give_the_margins_width():
    fit = fitted([[10, 7], [14, 7], [20, 7]], [0, 1, 1], kernel="linear")
    assert dict(fit.readings()) == {
        "Support vectors": "2 of 3",
        "Dual objective": "0.125",
        "½‖w‖²": "0.125",
        "C·Σξ": "0",
        "w": "(0.5, 0)",
        "b": "−6",
        "Margin width": "4",
    }
    assert fit.describe(np.array([13.0, 0])) == "1, g(x) = 0.5"


@pytest.mark.parametrize("kernel", ["linear", "gaussian"])
def test_moving_every_point_far_away_changes_nothing(kernel):
    X, y = sample(80)
    near, far = fitted(X, y, kernel=kernel), fitted(X + 1e9, y, kernel=kernel)
    assert far.scores(X + 1e9) == pytest.approx(near.scores(X), abs=1e-4)


@pytest.mark.parametrize(
    ("text", "built_in"),
    [("exp(-dist^2/2)", "gaussian"), ("(1 + dot)^2", "polynomial"), ("tanh(dot)", "sigmoid")],
)
def test_a_typed_kernel_gives_the_built_in_ones_fit(text, built_in):
    X, y = sample(120)
    assert_same_answer(fitted(X, y, kernel=text), fitted(X, y, kernel=built_in))


def edited(edit, X, y, given, row):
    match edit:
        case "add":
            return np.insert(X, row, X[row] + 0.25, axis=0), np.insert(y, row, 1), given
        case "erase":
            return np.delete(X, row, axis=0), np.delete(y, row), given
        case "move":
            return X + 0.5 * (np.arange(len(X)) == row)[:, None], y, given
        case "relabel":
            return X, np.where(np.arange(len(y)) == row, (y + 1) % (y.max() + 1), y), given
    return X, y, {**given, edit: 1.7 * given.get(edit, 1)}


EDITS = ["add", "erase", "move", "relabel", "C", "sigma"]


@pytest.mark.parametrize("edit", EDITS)
@given(
    seeds,
    st.sampled_from([9, 40, 800]),
    st.sampled_from(MERCER[:-1]),
    st.sampled_from([0.01, 1.0, 50.0]),
    st.sampled_from(["none", "standard"]),
    st.sampled_from([0, 6]),
    st.sampled_from([2, 3]),
)
def test_a_warm_start_and_a_cold_one_agree(edit, seed, m, kernel, C, scaling, decimals, classes):
    """Whole-number points repeat and line up, so α is not unique. A small C leaves no α free."""
    X, y = sample(m, seed, classes=classes)
    X, given = X.round(decimals), {**kernel, "C": C, "scaling": scaling}
    previous = fitted(X, y, **given)
    X, y, given = edited(edit, X, y, given, seed % m)
    assert_same_answer(fitted(X, y, previous, watched=True, **given), fitted(X, y, **given))


@pytest.mark.parametrize("kernel", ["0.5*gaussian(0.7) + linear", "gaussian", "sigmoid"])
@pytest.mark.parametrize("m", [250, 800])
def test_watching_several_classes_does_not_change_which_optimum_is_reached(kernel, m):
    """Repeated points leave many optima, and the least change in rounding leads to another."""
    X, y = sample(m, classes=3)
    watched, unwatched = (
        fitted(X.round(), y, watched=each, kernel=kernel) for each in (True, False)
    )
    assert np.array_equal(watched.alpha(), unwatched.alpha())


@pytest.mark.parametrize("edit", EDITS)
def test_after_an_edit_the_run_stays_near_the_last_answer(edit):
    X, y = sample(200)
    previous = fitted(X, y)
    X, y, given = edited(edit, X, y, {}, int(previous.alpha().argmax()))
    fit = fitted(X, y, previous, watched=True, **given)
    duals = fit.curves()["dual objective"]
    assert fit.continued
    assert duals.min() > 0.5 * duals[-1]
    assert fit.training_scores(0) == pytest.approx(fit.scores(X, 0))


@pytest.mark.parametrize("given", [{"iterations": 500}, {"kernel": "sigmoid"}])
def test_a_run_whose_end_could_depend_on_its_start_begins_at_zero(given):
    X, y = sample(60)
    fit = fitted(X, y, fitted(X[1:], y[1:], **given), watched=True, **given)
    assert not fit.continued
    assert not fit.alpha(0).any()


@given(st.lists(st.integers(0, 5), min_size=1), st.lists(st.integers(0, 5), min_size=1))
def test_rows_are_matched_once_each_wherever_they_have_moved(before, after):
    old, new = matching_rows(*(np.outer(rows, [1.0, -2]) for rows in (before, after)))
    assert np.array_equal(np.take(before, old), np.take(after, new))
    common = sum(min(before.count(value), after.count(value)) for value in range(6))
    assert len(set(old)) == len(set(new)) == len(old) == common


def test_a_watched_run_goes_pair_by_pair_to_the_same_answer():
    X, y = sample(60)
    fit = fitted(X, y, watched=True)
    pairs = {at: fit.pairs(at)[0] for at in range(len(fit.steps)) if fit.pairs(at)[0]}
    assert len(pairs) > 20
    for at, pair in pairs.items():
        assert set(np.flatnonzero(fit.alpha(at) != fit.alpha(at - 1))) == set(pair)
    assert (np.diff(fit.curves()["dual objective"]) > -1e-12).all()
    assert np.array_equal(fit.alpha(), fitted(X, y).alpha())


@pytest.mark.parametrize("solver", ["smo", "interior-point"])
def test_iterations_caps_the_steps(solver):
    fit = fitted(*sample(60), iterations=5, solver=solver)
    assert (fit.outcome.status, fit.steps[-1]) == ("stopped", 5)


def test_the_trace_is_thinned_as_the_problem_grows(monkeypatch):
    monkeypatch.setattr("explorer.models.svm.solve.TRACE_VALUES", 1000)
    fit = fitted(*sample(200), watched=True, C=100.0)
    assert len(fit.steps) <= 50 < fit.steps[-1]


def test_the_shares_add_up_to_g():
    X, y = sample(50)
    fit, x = fitted(X + 3, y, kernel="polynomial", scaling="standard"), np.array([3.3, 2.5])
    assert fit.shares(x).sum() + fit.results()["b"] == pytest.approx(fit.scores(x[None]).item())


def test_a_stored_gram_matrix_gives_the_same_dual():
    X, y = sample(900)
    fit = fitted(X, y)
    *_, last = smo.smo(*fit.setup.duals(gram.Stored(fit.setup.kernel(X, X))))
    assert dual_objective(last, fit.setup.Y[0]) == pytest.approx(fit.results()["dual"])


@pytest.mark.parametrize("labels", [(-1, 1), (2, 1), ("yes", "no")])
@pytest.mark.parametrize("X", [[[0, 0], [1, 1]], [[0, 0], [0, 1], [1, 1], [1, 0]]])
@pytest.mark.parametrize("kernel", ["gaussian", "polynomial"])
def test_two_points_and_xor_are_each_given_their_own_class(X, labels, kernel):
    y = list(labels) * (len(X) // 2)
    fit = fitted(X, y, kernel=kernel, C=100.0)
    assert [fit.data.classes[code] for code in fit.predict(np.array(X, float))] == y


@pytest.mark.parametrize("solver", ["smo", "interior-point"])
@pytest.mark.parametrize("kernel", MERCER, ids=str)
def test_opposite_labels_at_one_place_converge(kernel, solver):
    fit = fitted([[1, 2], [1, 2]], [0, 1], solver=solver, **kernel)
    assert_kkt(fit)
    assert fit.results()["dual"] == pytest.approx(2)
    assert fit.results()["b"] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("power", [2, 3, 8])
def test_two_unscaled_points_under_a_polynomial_kernel_are_separated(power):
    X = np.array([[1.0, 99999], [2, 99999]])
    fit = fitted(X, [0, 1], kernel="polynomial", power=power)
    assert_kkt(fit, tolerance=1e-4)
    assert fit.scores(X).ravel() == pytest.approx([-1, 1], abs=1e-4)


@pytest.mark.parametrize("solver", ["smo", "interior-point"])
def test_kernel_values_beyond_the_digits_stop_soon_and_offer_a_scaling_that_works(solver):
    X, y = sample(60)
    X, given = X + np.array([0, 99999]), {"kernel": "polynomial", "power": 3, "solver": solver}
    fit = fitted(X, y, **given)
    assert fit.outcome.status == "stopped"
    assert fit.steps[-1] < 110
    assert_kkt(fitted(X, y, **given, **fit.outcome.remedy.changes))


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "gaussian"])
@pytest.mark.parametrize("m", [150, 1000])
def test_a_huge_price_on_overlapping_classes_converges(kernel, m):
    assert_kkt(fitted(*sample(m), kernel=kernel, C=1e6), tolerance=1e-4)


def test_classes_that_no_line_helps_with_give_w_zero():
    rng = np.random.default_rng(0)
    fit = fitted(rng.normal(size=(2000, 5)).round(), rng.random(2000) < 0.3, kernel="linear", C=1e6)
    assert_kkt(fit, tolerance=1e-4)
    assert fit.results()["w"] == pytest.approx(np.zeros(5), abs=1e-4)
    assert dict(fit.readings())["Margin width"] == "∞"


def test_a_run_stops_at_its_cap_with_advice(monkeypatch):
    monkeypatch.setattr(smo, "MOST_ROUNDS", 1)
    monkeypatch.setattr(smo, "MOST_WORK", smo_block.FEWEST_PAIRS)
    fit = fitted(*sample(100), C=1e6, scaling="standard")
    assert fit.outcome.status == "stopped"
    assert fit.outcome.remedy.changes == {"C": 1e4}


@pytest.mark.skipif(sys.platform != "linux", reason="which optimum is reached depends on rounding")
def test_a_local_optimum_is_the_one_that_version_1_found():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 2))
    y = X[:, 0] ** 2 + X[:, 1] + 0.5 * rng.normal(size=1000) > 1
    assert explorer.fit(X, y, kernel="sigmoid").summary()["dual"] == pytest.approx(5207.0453)


def test_the_sigmoid_kernel_ends_and_says_that_it_fails_mercers_condition():
    fit = fitted(*sample(300), kernel="sigmoid")
    assert_kkt(fit)
    assert fit.outcome.notable
    assert "Mercer" in fit.outcome.message
    assert not fitted(*sample(300), kernel="exp(-dist)").outcome.notable


@pytest.mark.parametrize(
    ("given", "reason"), [({"sigma": 0.02}, "rank 500"), ({"kernel": "sigmoid"}, "Mercer")]
)
def test_the_interior_point_refuses_what_it_cannot_factor(given, reason):
    with pytest.raises(SettingError, match=reason) as refusal:
        fitted(*sample(700), solver="interior-point", **given)
    assert refusal.value.remedy.changes == {"solver": "smo"}


def test_a_kernel_that_is_not_finite_for_just_one_pair_is_refused():
    X, y = sample(250)
    X[[1, 3]] = [[40, 0], [-40, 0]]
    with pytest.raises(SettingError, match="not finite"):
        fitted(X, y, kernel="sqrt(1000 + dot)")


def test_slow_preparation_can_be_cancelled(monkeypatch):
    monkeypatch.setattr("explorer.models.svm.warm_start.VALUES_AT_ONCE", 4000)
    X, y = sample(400)
    work = solve(replace(problem(X, y, sigma=0.9), previous=fitted(X, y)))
    assert isinstance(next(work), Progress)


def test_a_drawing_is_left_unscaled():
    X, y = sample(30)
    fit = fit_table(drawing("points", *(5 * X.T), y), Settings({"model": "svm"}))
    assert_same_answer(fit, fitted(5 * X, y))


@pytest.mark.parametrize("name", ["digits", "wine", "breast_cancer"])
def test_the_default_is_as_good_as_scikit_learns_on_wide_tables(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    X, unseen, y, truth = train_test_split(X, y, test_size=0.3, random_state=0, stratify=y)
    theirs = make_pipeline(StandardScaler(), SVC()).fit(X, y).score(unseen, truth)
    assert np.mean(explorer.fit(X, y).predict(unseen) == truth) >= theirs - 0.02


@pytest.mark.parametrize(
    ("n", "scaling", "sigma"), [(2, "none", 1), (8, "standard", 2), (3, "none", 21**0.5)]
)
def test_the_default_sigma_follows_the_spread_of_the_scaled_features(n, scaling, sigma):
    X = np.outer([-1, 0, 1], np.resize([1, 4, 5], n))  # the variances are 1, 16 and 25
    summary = explorer.fit(X, ["a", "b", "a"], scaling=scaling).summary()
    assert summary["settings"]["sigma"] == pytest.approx(sigma)


def test_the_linear_margin_is_in_the_units_of_the_data():
    summary = explorer.fit([0, 10, 40, 90], list("aabb"), kernel="linear", C=1e6).summary()
    assert summary["margin"] == pytest.approx(30)
