import numpy as np

from explorer.plots.catalogue import PLOTS
from explorer.plots.plot import Frame
from tests.scene.lessons.student import choose, fitted


def best_power(scene):
    """The row of the Scores plot with the least CV error. The rows are the powers 8, 4 and 2."""
    study = PLOTS["scores"].study
    *_, found = study.answer(study.ask(Frame(scene, fitted(scene))))
    return np.argmin([found[each].validation for each in (None, *scene.pins)])


SOLUTIONS = {1: [choose(power=8)]}
ANSWERS = {2: lambda scene: int(best_power(scene) != 0), 3: best_power}
