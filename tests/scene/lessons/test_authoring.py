from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from explorer.models.fitting import fit_table
from explorer.plots.catalogue import PLOTS, SETTINGS, checked
from explorer.scene.formats import scene_file
from explorer.scene.lessons import authoring
from explorer.scene.lessons.handout import giveaways, handout
from explorer.scene.lessons.lesson import Record, Work
from explorer.scene.lessons.marking import Marker
from explorer.scene.lessons.steps import at_step, plots_shown, set_up
from explorer.scene.pins import pinned
from explorer.scene.sources import open_source

SCENES = [
    open_source(None),
    open_source(None).with_settings({"alpha": 3.0, "start": None}),
    open_source("moons").with_view(plots=("gram", "canvas", "cost")),
    open_source("moons").with_settings({"model": "logistic"}),
    open_source("curve").with_settings({"degree": 4}).with_view(turn=(1.0, 2.0)),
]


def recorded(scenes):
    scene = scenes[0]
    for number, each in enumerate(scenes):
        scene = authoring.add_step(replace(each, lesson=scene.lesson, work=scene.work))
        scene = authoring.edit_step(scene, text=str(number))
    return scene


def looks(scene):
    return scene.table.name, dict(scene.settings.given), scene.plots[:2], scene.view.turn


@given(st.permutations(SCENES), st.lists(st.tuples(*[st.integers(0, 4)] * 2), max_size=4))
def test_each_step_keeps_its_scene_however_the_others_are_moved_or_removed(scenes, moves):
    scene = recorded(scenes)
    for start, end in moves:
        scene = authoring.move_step(at_step(scene, start), end)
    scene = authoring.remove_step(scene)
    lesson = checked(scene_file.loads(scene_file.dumps(scene))).lesson
    assert len(lesson.steps) == len(scenes) - 1
    for index, step in enumerate(lesson.steps):
        assert looks(set_up(lesson, index)) == looks(scenes[int(step.text)])


def test_a_side_plot_is_chosen_for_one_step_alone():
    scene = authoring.with_side_plot(at_step(recorded(SCENES[:1] * 3), 1), "")
    assert [plots_shown(scene.lesson, index) for index in range(3)] == [2, 1, 2]
    lesson = authoring.with_side_plot(scene, "cost").lesson
    assert [authoring.side_plot(lesson, k) for k in range(3)] == ["surface", "cost", "surface"]


def test_a_new_step_offers_the_settings_that_were_just_changed():
    assert [step.controls for step in recorded(SCENES[:2]).lesson.steps] == [(), ("alpha",)]


def test_a_reopened_lesson_keeps_each_pin_on_its_own_points():
    def with_pin(scene):
        return pinned(scene, fit_table(scene.table, scene.fit_settings))

    first = authoring.add_step(with_pin(open_source("moons")))
    second = authoring.add_step(with_pin(replace(first, table=open_source("irises").table)))
    reopened = scene_file.loads(scene_file.dumps(second))
    assert [pin.table is reopened.table for pin in reopened.pins] == [False, True]
    assert not authoring.has_left_step(reopened)


def test_a_handout_holds_no_trace_of_the_answers():
    scene = authoring.edit_step(
        recorded(SCENES[:1]), tolerance=0.5, answer=71717, check="steps", takeaway="Secret."
    )
    solved = scene.with_settings({"alpha": 0.61616})
    solved = replace(solved, work=Work("Teacher", (Record(71717),)))
    text = scene_file.dumps(handout(solved.lesson))
    for secret in "71717", "0.61616", "Secret", "Teacher", '"check"':
        assert secret in scene_file.dumps(solved)
        assert secret not in text
    assert scene_file.loads(text).lesson.steps[0].asks_number


def test_a_step_that_opens_on_a_solution_is_pointed_out():
    scene = at_step(recorded([SCENES[0], SCENES[0].with_settings({"alpha": 3.0})]), 0)
    scene = authoring.edit_step(scene, goal="status == diverged", controls=("alpha",))
    marker = Marker(SETTINGS, PLOTS)
    assert list(giveaways(scene.lesson, marker)) == ["Step 2 opens on a solution to step 1."]
    scene = authoring.edit_step(scene, goal="status == converged")
    assert list(giveaways(scene.lesson, marker)) == ["Step 1 opens with its goal already met."]


def test_recorded_work_moves_with_its_step_and_goes_with_its_question():
    scene = replace(recorded(SCENES[:3]), work=Work(steps=(Record(0), Record(1), Record(2))))
    scene = authoring.move_step(scene, 2)
    assert [record.answer for record in scene.work.steps] == [1, 2, 0]
    scene = authoring.remove_step(at_step(scene, 0))
    assert authoring.edit_step(scene, text="Reworded").work.steps == (Record(2), Record(0))
    assert authoring.edit_step(scene, goal="rows > 0").work.steps == (None, Record(0))
