"""Every lesson is worked through as its text asks."""

import numpy as np
import pytest

from explorer.data.builtin import DATASETS
from explorer.models.fitting import fit_table
from explorer.plots.canvas import strokes
from explorer.plots.catalogue import PLOTS, SETTINGS, checked
from explorer.plots.compose import compose
from explorer.plots.plot import Frame
from explorer.scene import edits, pins
from explorer.scene.changes import change
from explorer.scene.lessons import goals
from explorer.scene.lessons.course import lesson_names, load_lesson

KEYS = goals.keys_for(SETTINGS, PLOTS)


def fitted(scene):
    return fit_table(scene.table, scene.fit_settings)


def facts(scene):
    return goals.gather(scene, fitted(scene), SETTINGS)


def choose(**settings):
    values = {name.rstrip("_"): value for name, value in settings.items()}
    values = {name: SETTINGS[name].parse(value) for name, value in values.items()}
    return lambda scene: change(scene, values, SETTINGS.values())


def click(*places, colour=0):
    def add(scene):
        frame, (x, y) = Frame(scene, fitted(scene)), np.array(places, float).T
        canvas = PLOTS["canvas"].slice(frame)
        return strokes.add(scene, frame, canvas, x, y, strokes.PointKind(colour))

    return add


def open_plot(name):
    return lambda scene: scene.with_view(plots=(name, *scene.plots[1:]))


def pick(row):
    return lambda scene: edits.pick_row(scene, row)


def pin(scene):
    return pins.pinned(scene, fitted(scene))


def add_class(scene):
    return edits.add_class(scene, strokes.class_column(scene))


# For each goal, what a student does. Clicks are a little off, as a person's are.
WORK = {
    "kinds-of-learning": [[choose(model="linear")], [choose(model="kmeans")]],
    "line-by-hand": [[choose(start=[1.4, 0.5])], [choose(start=[1.0, 0.9])]],
    "gradient-descent": [[choose(alpha=0.5)], [choose(alpha=0.9)]],
    "step-in-numbers": [[choose(alpha=0.1)], [choose(optimizer="normal"), choose(degree=4)]],
    "several-features": [
        [choose(x=["sepal_length_cm", "sepal_width_cm", "petal_width_cm"])],
        [open_plot("timing")],
    ],
    "feature-scaling": [[choose(scaling="mean")], [choose(scaling="standard")]],
    "sigmoid": [[click((19.6, 1.03))], [choose(model="logistic")]],
    "decision-boundary": [
        [choose(degree=2)],
        [choose(iterations=0), choose(start="1, 0, 0, -1, 0, -1")],
    ],
    "log-loss": [[choose(start=[-6, 2])], [choose(loss="log"), choose(start=[8, -4])]],
    "one-against-the-rest": [
        [add_class, click((-2, 2), (-1.7, 2.2), (-2.2, 1.6), colour=2)],
        [choose(machine="C")],
    ],
    "faster-optimisers": [[choose(optimizer="bfgs")], [choose(cost="(t1-3)^2 + (t2-4)^2")]],
    "bias-and-variance": [[choose(degree=5)], [choose(degree=12)]],
    "overfitting": [
        [choose(drop=[f"x1^{power}" for power in range(9, 13)])],
        [choose(degree="auto")],
    ],
    "regularisation": [[choose(lambda_=0.01)], [choose(lambda_=1000)]],
    "soft-margin": [[choose(C=0.02)], [choose(C=100)]],
    "feature-maps": [[choose(lift=1)], [choose(lift_map="squares")]],
    "kernel-trick": [[pick(3), pick(8)], [open_plot("timing")]],
    "choosing-a-kernel": [
        [pin, choose(power=4), pin, choose(power=8)],
        [choose(kernel="gaussian"), choose(sigma="auto"), choose(C="auto")],
    ],
    "dual": [[choose(sigma=0.1)], [open_plot("timing")]],
    "mercer": [[choose(kernel="sigmoid")], [choose(kernel="gaussian(0.5)+linear")]],
    "text-similarity": [[choose(holdout=0.2)]],
    "kernel-pca-rings": [[choose(kernel="gaussian")], [choose(component="2")]],
}


def worked(name, goals_done):
    scene = checked(load_lesson(name))
    for actions in WORK[name][:goals_done]:
        for act in actions:
            scene = act(scene)
    return scene


def test_the_course_is_in_teaching_order_under_names_of_its_own():
    assert lesson_names() == list(WORK)
    assert not set(WORK) & set(DATASETS)
    assert len({load_lesson(name).lesson.title for name in WORK}) == len(WORK)


@pytest.mark.parametrize("name", WORK)
def test_a_goal_is_met_by_doing_what_it_asks_and_not_before(name):
    lesson = load_lesson(name).lesson
    assert len(lesson.goals) == len(WORK[name])
    stages = [facts(worked(name, done)) for done in range(len(lesson.goals) + 1)]
    for place, goal in enumerate(lesson.goals):
        met = [goals.is_met(goal.condition, KEYS, each) for each in stages[: place + 2]]
        assert met == [False] * (place + 1) + [True], goal.text


@pytest.mark.parametrize("name", WORK)
def test_a_lesson_opens_on_plots_that_suit_its_model(name):
    scene = worked(name, 0)
    assert all(PLOTS[plot].suits(scene.model) for plot in scene.plots)


def test_degree_four_on_four_points_is_singular():
    assert "singular" in facts(worked("step-in-numbers", 2))["message"]


def test_the_squared_loss_stalls_where_the_lesson_starts():
    assert "stalled" in facts(worked("log-loss", 0))["message"]


def test_a_far_pass_moves_the_line_but_not_the_sigmoid():
    def crossing(scene, height):
        intercept, slope = facts(scene)["theta"]
        return (height - intercept) / slope

    before, after = worked("sigmoid", 0), worked("sigmoid", 1)
    logistic = choose(model="logistic")
    assert crossing(before, 0.5) < 4.5 < 5 < crossing(after, 0.5)  # on these hours, two passed
    assert crossing(logistic(after), 0) == pytest.approx(crossing(logistic(before), 0), abs=0.01)


def test_the_sigmoid_kernel_fails_mercers_condition():
    scene = worked("mercer", 1)
    notes = compose(PLOTS["gram"], Frame(scene, fitted(scene))).notes
    assert "fails" in " ".join(notes)


def test_the_first_kernel_component_separates_the_rings():
    fit = fitted(worked("kernel-pca-rings", 1))
    first = fit.scores(fit.data.X)[:, 0]
    low, high = sorted((first[fit.data.y == each] for each in (0, 1)), key=np.mean)
    assert low.max() < high.min()
