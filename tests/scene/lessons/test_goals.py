from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.errors import SettingError
from explorer.models.fitting import fit_table
from explorer.models.settings import parse_settings
from explorer.models.summary import summarise
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.scene.lessons import goals
from explorer.scene.lessons.lesson import Lesson, Step
from explorer.scene.sources import open_source

KEYS = goals.keys_for(SETTINGS, PLOTS)
FACTS = {
    "status": "converged",
    "accuracy": 0.9,
    "r2": None,
    "cost": [0.1, 0.2, 0.3],
    "settings.cost": "t1^2 + t2^2",
    "theta": [0.1 + 0.2, -2.0],
    "centroids": [[0.0, 1.0], [2.0, 3.0]],
    "classes": [0, 1],
    "plots": ("canvas", "race"),
    "machine": "2",
    "C": 100.0,
}


def scene_and_fit(source, **settings):
    scene = open_source(source, parse_settings(settings, SETTINGS))
    return scene, fit_table(scene.table, scene.fit_settings)


@pytest.mark.parametrize(
    ("condition", "met"),
    [
        ("accuracy > 0.9", False),
        ("accuracy>=.9", True),
        ("  accuracy < 1 and status == converged ", True),
        ("accuracy < 1 and status != converged", False),
        ("theta[0] == 0.3", True),
        ("theta[0] == 0.3001", False),
        ("theta[1] <= −2", True),
        ("centroids[1][0] == 2", True),
        ("classes.count == 2", True),
        ("classes has 1", True),
        ("plots has race", True),
        ("plots has timing", False),
        ("machine == 2", True),
        ("settings.C >= 1e2", True),
        ('settings.cost == "t1^2+t2^2"', True),
        ("cost[2] > 0.25", True),
        # A key with no value, or with one for each class, fails a comparison and its opposite.
        ("cost < 5", False),
        ("cost != 5", False),
        ("r2 != 1", False),
        ("test_accuracy < 2", False),
        ("theta[7] != 0", False),
        ("theta[0][0] != 0", False),
    ],
)
def test_comparisons(condition, met):
    assert goals.is_met(condition, KEYS, FACTS) is met


@pytest.mark.parametrize(
    ("condition", "advice"),
    [
        ("", "A comparison is missing"),
        ("accuracy > 0.9 and", "A comparison is missing"),
        ("accuracy = 1", "Cannot read “accuracy = 1”"),
        ("accuracy > 90%", "Cannot read"),
        ("r2 > 0.5 or steps < 3", "Join comparisons with and"),
        ("acuracy > 0.9", "Try accuracy"),
        ("accuracy > high", "needs a number"),
        ("accuracy > nan", "needs a number"),
        ("steps < 9^9^9^9", "needs a number"),
        ("sigma == auto", "Write auto has sigma"),
        ("status == diverge", "converged, stopped, diverged"),
        ("status > 1", "is a word"),
        ("plots has movie", "canvas"),
        ("theta > 1", "theta[0]"),
        ("steps[0] > 1", "not a list"),
        ("theta.count has 1", "not a list"),
        ("__import__('os').getcwd() == 1", "Cannot read"),
        ("theta.__class__ == list", "Cannot read"),
        ("steps > 1 and " * 50 + "steps > 1", "500 characters"),
    ],
)
def test_a_bad_condition_is_explained(condition, advice):
    with pytest.raises(SettingError) as refusal:
        goals.parse(condition, KEYS)
    assert advice in str(refusal.value)


@given(
    st.text()
    | st.tuples(
        st.sampled_from(list(FACTS)),
        st.sampled_from(["", "[0]", "[1][1]", ".count"]),
        st.sampled_from([" < ", " == ", " != ", " has "]),
        st.sampled_from(["1", "1e999", "race", '""', "٣"]),
    ).map("".join)
)
def test_any_text_is_judged_or_refused(condition):
    with suppress(SettingError):
        assert goals.is_met(condition, KEYS, FACTS) in (True, False)


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        ("curve", {"degree": "auto", "holdout": 0.2}),
        ("blobs", {"model": "logistic", "lambda": 1}),
        ("overlap", {"kernel": "linear", "holdout": 0.2}),
        ("blobs", {"model": "kmeans"}),
        ("circles", {"model": "kernel-pca"}),
        (None, {"model": "function"}),
    ],
)
def test_every_key_of_a_result_is_on_offer(source, settings):
    scene, fit = scene_and_fit(source, **settings)
    facts, result = goals.gather(scene, fit, SETTINGS), summarise(fit)
    del result["settings"]
    assert set(facts) <= set(KEYS)
    assert result.items() <= facts.items()


def test_settings_are_those_in_force():
    scene, fit = scene_and_fit("curve", degree="auto", true_curve="on")
    facts = goals.gather(scene, fit, SETTINGS)
    assert goals.is_met("auto has degree and degree >= 3 and true_curve == on", KEYS, facts)
    assert goals.is_met("optimizer == normal and pins == 0 and picked == 0", KEYS, facts)
    assert not goals.is_met("auto has alpha", KEYS, facts)  # the normal equation has no α
    assert not goals.is_met("sigma > 0", KEYS, facts)


def test_the_settings_that_a_lesson_turns_on():
    conditions = "cost < 1 and scaling == mean", "drop.count > 0 and settings.C > 1", "nonsense"
    lesson = Lesson("", tuple(Step(goal=each) for each in conditions), None)
    assert [each.name for each in goals.settings_named(lesson, SETTINGS)] == [
        "scaling",
        "drop",
        "C",
    ]
