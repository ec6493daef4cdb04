import numpy as np

from explorer.plots.catalogue import PLOTS
from explorer.plots.plot import Frame
from tests.scene.lessons.student import choose, facts, fitted, worked

NAME = "choosing-a-kernel"


def errors(scene):
    """The rows of the Scores plot, for the powers 2, 4 and 8."""
    study = PLOTS["scores"].study
    *_, found = study.answer(study.ask(Frame(scene, fitted(scene))))
    return [found[each] for each in (*scene.pins, None)]


SOLUTIONS = {1: [choose(power=8)], 3: [choose(sigma="auto"), choose(C="auto")]}
ANSWERS = {2: lambda scene: np.argmin([each.validation for each in errors(scene)])}


def test_the_highest_power_has_the_lowest_training_error():
    assert np.argmin([each.training for each in errors(worked(NAME, 2))]) == 2


def test_the_test_trees_do_not_change_the_choice():
    chosen, tested = facts(worked(NAME, 3)), facts(worked(NAME, 4))
    assert (tested["sigma"], tested["C"], tested["test_rows"]) == (chosen["sigma"], chosen["C"], 60)
