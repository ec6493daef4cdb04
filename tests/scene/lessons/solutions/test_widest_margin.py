import numpy as np
import pytest
from sklearn.svm import SVC

from tests.scene.lessons.student import facts, fitted, worked

NAME = "widest-margin"


def clearance(scene, pin):
    """The distance from a pinned line to the nearest bird. It is negative if one is misplaced."""
    data, (b, *w) = fitted(scene).data, pin.settings.given["start"]
    return ((2 * data.y - 1) * (data.X @ w + b)).min() / np.hypot(*w)


def gentoo_is_negative(scene):
    fit = fitted(scene)
    return int(fit.training_scores()[fit.data.y == fit.data.classes.index("Gentoo")].min() < 0)


def effect_of_removal(scene):
    every, three = facts(scene), facts(worked(NAME, 7))
    if three["margin"] > 1.01 * every["margin"]:
        return 2
    return int([*three["w"], three["b"]] == pytest.approx([*every["w"], every["b"]], rel=1e-2))


SOLUTIONS = {}
ANSWERS = {
    1: lambda scene: np.argmax([clearance(scene, pin) for pin in scene.pins]),
    3: gentoo_is_negative,
    4: lambda _: -1 * -2,
    5: lambda scene: facts(scene)["margin"] * np.hypot(*facts(scene)["w"]) / 0.25,
    6: effect_of_removal,
}


def test_both_lines_sort_every_bird():
    scene = worked(NAME, 1)
    assert all(clearance(scene, pin) > 0 for pin in scene.pins)


def test_the_stated_counts_and_widths():
    scene = worked(NAME, 6)
    data, every, three = fitted(scene).data, facts(scene), facts(worked(NAME, 7))
    w = SVC(kernel="linear", C=1e6, tol=1e-8).fit(data.X, data.y).coef_[0]
    assert (every["rows"], every["support_vectors"], three["rows"]) == (30, 3, 3)
    assert (round(np.hypot(*w), 3), round(every["margin"], 2)) == (0.506, 3.95)


def test_the_notes_point_at_the_scores_that_they_name():
    scene = worked(NAME, 4)
    [annotation] = scene.annotations
    scores = fitted(scene).scores(np.array([note.tip for note in annotation.notes]))
    assert [note.text for note in annotation.notes] == ["g = −1", "g = 0", "g = +1"]
    assert scores.ravel() == pytest.approx([-1, 0, 1], abs=0.05)
