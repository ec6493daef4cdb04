"""Every lesson is worked through as its steps ask, by its module in `solutions`."""

from itertools import pairwise

import pytest

from explorer.data.builtin import DATASETS
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.scene.lessons import goals
from explorer.scene.lessons.course import lesson_names, load_lesson
from explorer.scene.lessons.marking import Marker, is_right, record_of
from explorer.scene.lessons.steps import plots_shown, set_up
from tests.scene.lessons.student import KEYS, facts, solutions, walk

MARKER = Marker(SETTINGS, PLOTS)
every_lesson = pytest.mark.parametrize("name", lesson_names())


def test_lessons_have_names_and_titles_of_their_own():
    names = lesson_names()
    assert not set(names) & set(DATASETS)
    assert len({load_lesson(name).lesson.title for name in names}) == len(names)


@every_lesson
def test_a_goal_is_met_by_doing_what_it_asks_and_not_before(name):
    for index, (before, after) in enumerate(walk(name)):
        if before.step.goal:
            lesson, where = before.lesson, f"step {index + 1}"
            assert not MARKER.broken_rule(lesson, index, record_of(after)), where
            assert not MARKER.meets(lesson, index, record_of(before)), where
            assert MARKER.meets(lesson, index, record_of(after)), where


@every_lesson
def test_an_answer_agrees_with_the_fit(name):
    computed = getattr(solutions(name), "ANSWERS", {})
    for number, (_, scene) in enumerate(walk(name), 1):
        step, where = scene.step, f"step {number}"
        if number in computed:
            assert is_right(step, computed[number](scene)), where
        elif step.asks_number:
            assert step.check, f"{where} needs a check, or an entry in ANSWERS"
        if step.check and step.choices:
            assert goals.is_met(step.check, KEYS, facts(scene)), where
        elif step.check:
            (subject,) = goals.parse(f"{step.check} == 0", KEYS)
            assert is_right(step, subject.value(facts(scene))), where
        assert (step.answer is not None) == bool(step.choices or step.asks_number), where


@every_lesson
def test_a_step_shows_plots_that_suit_its_model(name):
    for index, (scene, _) in enumerate(walk(name)):
        shown = scene.plots[: plots_shown(scene.lesson, index)]
        assert all(PLOTS[plot].suits(scene.model) for plot in shown), f"step {index + 1}"


@every_lesson
def test_each_step_has_an_id_so_that_progress_outlasts_a_change_of_order(name):
    assert all(step.id for step in load_lesson(name).lesson.steps)


@every_lesson
def test_plots_do_not_swap_sides_between_steps(name):
    lesson = load_lesson(name).lesson
    shown = [set_up(lesson, at).plots[: plots_shown(lesson, at)] for at in range(len(lesson.steps))]
    assert all(one == other for one, other in pairwise(shown) if set(one) == set(other))
