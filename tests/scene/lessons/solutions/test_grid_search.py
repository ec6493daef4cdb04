import numpy as np

from explorer.plots.catalogue import PLOTS
from explorer.plots.plot import Frame
from tests.scene.lessons.student import choose, facts, fitted, worked

NAME = "grid-search"


def sigma_is_too_large(scene):
    return int(facts(choose(sigma="auto")(scene))["sigma"] < facts(scene)["sigma"])


def slant(scene):
    """0, 1 or 2, as C falls, stays or rises with σ among the best tenth of the grid's cells."""
    study = PLOTS["grid"].study
    *_, found = study.answer(study.ask(Frame(scene, fitted(scene))))
    cells = np.argwhere(found.validation <= np.quantile(found.validation, 0.1))
    pairs = [found.settings_at(tuple(cell)) for cell in cells]
    correlation = np.corrcoef(*np.log([[pair["sigma"], pair["C"]] for pair in pairs]).T)[0, 1]
    return 1 + round(correlation)


SOLUTIONS = {3: [choose(sigma="auto"), choose(C="auto")]}
ANSWERS = {1: sigma_is_too_large, 2: slant}


def test_the_chosen_pair_gets_two_training_trees_wrong():
    found = facts(worked(NAME, 3))
    assert round(found["rows"] * (1 - found["accuracy"])) == 2


def test_the_test_trees_do_not_change_the_choice():
    chosen, tested = facts(worked(NAME, 3)), facts(worked(NAME, 4))
    assert (tested["sigma"], tested["C"], tested["test_rows"]) == (chosen["sigma"], chosen["C"], 60)
